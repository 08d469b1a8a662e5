//! The fields that the lab's forms share. They nest as a question does: `data-object` and `data-list` give the shape,
//! and the value of each option is JSON.

use maud::{Markup, html};
use serde_json::{Value, json};
use triad_odds::encounter::{MOST_FIGHTERS, MOST_FIGHTS};
use triad_rules::rules::PartKind;

use super::tools::{MOST_ROWS, USUAL_FIGHTS};
use crate::web::{controls, parts};

pub(super) fn number(label: &str, name: &str, (least, most): (u64, u64), usual: &str) -> Markup {
    html! { label { span { (label) } input type="number" name=(name) min=(least) max=(most) placeholder=(usual); } }
}

pub(super) fn seed() -> Markup {
    number("Seed", "seed", (0, u32::MAX.into()), "Any")
}

/// The page's script fills in the fighters.
pub(super) fn fighter(label: &str, name: &str, chosen: &Value) -> Markup {
    html! {
        div.fighter {
            label { span { (label) } select name=(name) data-fighter=(chosen) { @if chosen.is_null() { option value="null" { "Someone with a plain sword" } } } }
            button.link type="button" data-paste { "Paste a sheet" span.unseen { " for " (label) } }
        }
    }
}

pub(super) fn remove(what: &str) -> Markup {
    html! { button.remove type="button" data-remove aria-label={ "Remove this " (what) } { "×" } }
}

pub(super) fn rows(rows: &[(&Value, u16)]) -> Markup {
    html! {
        ul data-list="fighters" data-least="1" data-most=(MOST_ROWS) {
            @for (chosen, count) in rows {
                li.row {
                    select name="fighter" data-fighter=(chosen) aria-label="Fighter" {}
                    input type="number" name="count" value=(count) min="1" max=(MOST_FIGHTERS) required aria-label="How many";
                    (remove("fighter"))
                }
            }
        }
        div.adders { button.link type="button" data-add { "Add a fighter" } button.link type="button" data-add data-paste { "Paste a sheet" } }
    }
}

pub(super) fn play() -> Markup {
    let targets =
        [("first", "The first enemy still up"), ("weakest", "The weakest enemy"), ("random", "An enemy at random")];
    html! {
        details data-object="play" {
            summary { "How the fights are played" }
            div.pair {
                div.both { (controls::choice("Everyone attacks", "targeting", targets.map(|(value, label)| (json!(value), label)))) }
                (number("Fights", "fights", (1, MOST_FIGHTS), &USUAL_FIGHTS.to_string()))
                (seed())
            }
        }
    }
}

pub(super) fn games(chosen: &str) -> Markup {
    html! {
        @for (name, part) in parts::builtin(PartKind::Game) {
            option value=(json!({ "game": name })) selected[parts::is_among(chosen, name)] { (name) ": " (part.about.trim_end_matches('.')) }
        }
    }
}
