//! The lab's page, with a form for each question.

use std::sync::LazyLock;

use maud::{Markup, html};
use serde_json::{Value, json};
use triad_odds::compare::{HIGHEST_LEVEL, MOST_RULES};
use triad_odds::encounter::MOST_FIGHTERS;
use triad_rules::sheet::{Sheet, examples};
use triad_store::AccountId;

use super::fields::{fighter, games, number, play, remove, rows, seed};
use super::tools::{MOST_SIDES, TERMS};
use crate::hub::Seat;
use crate::web::{controls, parts};

pub(super) const TABS: [(&str, &str); 5] = [
    ("duel", "Duel"),
    ("encounter", "Encounter"),
    ("balance", "Balance"),
    ("compare", "Compare"),
    ("rules", "House rules"),
];

/// The name of each example, the name on its sheet, and its game.
static EXAMPLES: LazyLock<Vec<(&str, String, String)>> = LazyLock::new(|| {
    let describe = |(name, sheet): (_, Sheet)| {
        (name, sheet.name.clone().unwrap_or_default().to_string(), sheet.rules_named().to_string())
    };
    examples::sheets().map(describe).collect()
});

pub(super) struct Forms<'a> {
    pub account: AccountId,
    /// The table that the lab was opened from.
    pub here: Option<&'a Seat>,
    pub seats: &'a [Seat],
}

/// The characters that someone may use, by name and as a question names them.
fn characters(seat: &Seat) -> Vec<(String, Value)> {
    let table = seat.table();
    let with_sheets = table.sheets(seat.member).filter(|view| view.papers.is_some() && !view.own_self.is_vehicle());
    with_sheets.map(|view| (view.name.to_owned(), json!({ "table": seat.id, "name": view.name }))).collect()
}

fn tool(id: &str, title: &str, fields: Markup, go: &str, about: &str) -> Markup {
    html! {
        section.tool data-panel=(id) aria-label=(title) hidden[id != TABS[0].0] {
            form.card data-tool=(id) { (fields) button.primary { (go) } }
            div.answer {
                div.working hidden { p {} progress aria-label="Working" {} span.hint {} button type="button" { "Stop" } }
                p.problem role="alert" {}
                div.result { div.empty { h2 { (title) } p { (about) } p { "Press " b { (go) } " to try the one that is set up." } } }
            }
        }
    }
}

impl Forms<'_> {
    pub fn main(&self) -> Markup {
        let fighters = self.usual_fighters();
        html! {
            main.lab data-account=(self.account.0) {
                div.heading-row {
                    h1 { "Lab" }
                    nav.tools aria-label="Tools" { @for (id, label) in TABS { a href={ "#" (id) } { (label) } } }
                }
                (self.duel(&fighters)) (self.encounter(&fighters)) (self.balance(&fighters)) (self.compare()) (self.editor())
                template #fighters { (self.fighter_options()) }
                dialog #paste .card aria-labelledby="paste-title" {
                    form.stack {
                        h2 #paste-title { "Paste a sheet" }
                        label { span { "The sheet's text" } textarea rows="10" spellcheck="false" required placeholder="name = \"Mei\"\nstats = { body = 5, mind = 7, soul = 6 }" {} }
                        p.hint { "The " a href="/builder" { "builder" } " makes sheets, and " a href="/import" { "Import" } " makes them from stat blocks." }
                        p.problem role="alert" {}
                        div.buttons {
                            button.primary { "Use this sheet" }
                            label.button.file { "Upload a file" input.unseen type="file" accept=".toml,text/plain"; }
                            button type="button" data-close { "Cancel" }
                        }
                    }
                }
            }
        }
    }

    fn fighter_options(&self) -> Markup {
        html! {
            @for (seat, characters) in self.seats.iter().map(|seat| (seat, characters(seat))).filter(|(_, it)| !it.is_empty()) {
                optgroup label=(seat.name) { @for (name, value) in characters { option value=(value) { (name) } } }
            }
            @for of_game in EXAMPLES.chunk_by(|one, other| one.2 == other.2) {
                optgroup label={ "Examples for " (of_game[0].2) } {
                    @for (example, name, _) in of_game { option value=(json!({ "example": example })) { (name) } }
                }
            }
        }
    }

    /// Two heroes, who are the user's own at this table if there are any, and a foe from the examples of its game.
    fn usual_fighters(&self) -> [Value; 3] {
        let own = self.here.map(characters).unwrap_or_default().into_iter().map(|(_, value)| value);
        let fitting = self.here.map(|seat| examples::names_for(seat.table().rules())).filter(|names| !names.is_empty());
        let examples = fitting.unwrap_or_else(|| examples::names().collect()).into_iter();
        let mut examples = examples.cycle().map(|example| json!({ "example": example }));
        let mut heroes = own.chain(examples.clone());
        [heroes.next(), heroes.next(), examples.nth(2)].map(Option::unwrap_or_default)
    }

    /// Away from a table, the rules are the first fighter's unless `game` names some.
    fn rules(&self, label: &str, game: Option<&str>, overlays: &str) -> Markup {
        html! {
            label {
                span { (label) }
                select name="base" {
                    @if game.is_none() { option value="null" { "As on the first fighter's sheet" } }
                    @for seat in self.seats {
                        option value=(json!({ "table": seat.id })) selected[self.here.is_some_and(|here| here.id == seat.id)] { "As at " (seat.name) }
                    }
                    (games(game.filter(|_| self.here.is_none()).unwrap_or_default()))
                }
            }
            (parts::overlay_picker("Overlays", "overlays", overlays))
            label.tick { input type="checkbox" name="house"; span { "With my house rules" } }
        }
    }

    fn fight_rules(&self) -> Markup {
        html! { div.part data-object="rules" { (self.rules("Rules", None, "")) } }
    }

    fn duel(&self, [first, second, _]: &[Value; 3]) -> Markup {
        let fields = html! {
            (fighter("First fighter", "first", first))
            (fighter("Second fighter", "second", second))
            label.tick { input type="checkbox" name="best"; span { "Find the first fighter's best tactics" } }
            div.if-best { (number(TERMS.energy, "energy", (0, u32::MAX.into()), "The price of one bonus a roll")) }
            (self.fight_rules())
            details {
                summary { "How the fight is played" }
                label.tick { input type="checkbox" name="rerolls"; span { "Both use their re-rolls" } }
                (seed())
            }
        };
        let about =
            "Each side's exact chance in a fight of two, how long it lasts, and the tactics that win most often.";
        tool("duel", "One against one", fields, "Solve the duel", about)
    }

    fn encounter(&self, [first, second, foe]: &[Value; 3]) -> Markup {
        let side = |name: &str, fighters: &[(&Value, u16)]| {
            html! {
                li.side {
                    div.row { label { span { "Side" } input name="name" value=(name) placeholder="Named after its fighters" autocomplete="off"; } (remove("side")) }
                    (rows(fighters))
                }
            }
        };
        let fields = html! {
            ul data-list="sides" data-least="2" data-most=(MOST_SIDES) { (side("Heroes", &[(first, 1), (second, 1)])) (side("Foes", &[(foe, 5)])) }
            div.adders { button type="button" data-add { "Add a side" } }
            (self.fight_rules())
            (play())
        };
        let about = "Plays a fight of any size thousands of times, to show who wins and who is likely to fall.";
        tool("encounter", "A whole encounter", fields, "Play the encounter", about)
    }

    fn balance(&self, [first, second, foe]: &[Value; 3]) -> Markup {
        let ways = [(json!("count"), "How many"), (json!("points"), "Its points")];
        let fields = html! {
            fieldset data-object="party" { legend { "The party" } (rows(&[(first, 1), (second, 1)])) }
            (fighter("Foe", "foe", foe))
            div.pair {
                (controls::choice("Find", "by", ways))
                label { span { "Party's chance, in %" } input type="number" name="percent" value="75" min="0.1" max="99.9" step="any" required; }
                div.both.if-points { (number("Number of foes", "count", (1, MOST_FIGHTERS as u64), "1")) }
            }
            (self.fight_rules())
            (play())
        };
        let about = "Finds how many of a foe, or how strong a one, leaves a party the chance to win that you choose.";
        tool("balance", "The right foe", fields, "Find the balance", about)
    }

    fn compare(&self) -> Markup {
        let set = |label, overlays| html! { li.side { (self.rules(label, Some(Sheet::USUAL_RULES), overlays)) (remove("set of rules")) } };
        let fields = html! {
            ul.sets data-list="sets" data-least="2" data-most=(MOST_RULES) { (set("Rules", "")) (set("Rules", "gritty")) }
            div.adders { button type="button" data-add { "Add a set of rules" } }
            details {
                summary { "Who is measured" }
                div.stack { (fighter("Gear and skills of", "fighter", &Value::Null)) (number("Typical stat", "level", (1, HIGHEST_LEVEL as u64), "Half the highest")) }
            }
        };
        let about = "Sets other rules against the first: success on checks, damage, the length of a fight, and how far skill beats luck.";
        tool("compare", "What a rule changes", fields, "Compare the rules", about)
    }
}
