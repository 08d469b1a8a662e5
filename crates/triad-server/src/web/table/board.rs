//! Whose turn it is, and how everyone is.

use maud::{Markup, html};
use triad_rules::fight::State;
use triad_rules::name::{Name, list};
use triad_rules::rules::WeaponKind;
use triad_table::{FighterView, OrderView};

use super::{Sight, rolls};
use crate::web::controls::{self, button, main_button};

pub(super) fn turn(sight: &Sight) -> Markup {
    let view = &sight.view;
    let is_own = |name: &str| sight.fighter(name).is_some_and(|fighter| fighter.is_yours);
    let may_end_turn = view.question.is_none()
        && !view.waits_for_gm
        && view.round.is_some()
        && (sight.is_gm() || sight.turn().is_some_and(is_own));
    html! {
        div.status.yours[!sight.is_gm() && may_end_turn] data-role=(view.role.title()) data-turn=[sight.turn()] {
            p {
                @match (view.round, sight.turn()) {
                    (Some(round), Some(name)) => { span.round { "Round " (round) } b { (name) } @if is_own(name) && !sight.is_gm() { ": your turn" } @else { "’s turn" } }
                    (Some(round), None) => span.round { "Round " (round) " is over" },
                    (None, _) => b { (view.scene.as_deref().unwrap_or("No fight is on")) },
                }
            }
            div.buttons {
                @if sight.is_gm() { (button("Undo", "undo")) (button("Redo", "redo")) }
                @if may_end_turn { (main_button(if sight.is_gm() { "Next turn" } else { "End turn" }, "next")) }
                @if sight.is_gm() && view.round.is_none() && !view.fighters.is_empty() { (main_button("Start a fight", "fight")) }
            }
        }
        @if let Some(question) = &view.question {
            div.question {
                @if question.is_yours { (answers(sight, &question.fighter, question.answers)) } @else { p { "Waiting for " (question.fighter) "." } }
            }
        }
        @if view.waits_for_gm { div.question { p { "Waiting for the GM." } } }
        @if let Some((check, names)) = &view.call {
            div.question {
                p { "The GM calls for " b { (check) } " from " (list(names, "and")) "." }
                div.buttons {
                    @for name in names.iter().filter(|name| is_own(name)) { (main_button(format!("Roll for {name}"), format!("as {name} check"))) }
                    @if sight.is_gm() { (button("Drop it", "call/end")) }
                }
            }
        }
    }
}

fn answers(sight: &Sight, name: &str, [yes, no]: [&str; 2]) -> Markup {
    let sheet = sight.sheets().find(|sheet| sheet.name == name);
    html! {
        @if let Some(sheet) = sheet.filter(|_| yes == "defend") {
            div.heading-row { p { "Does " b { (name) } " defend?" } (button("Take the blow", no)) }
            @let is_defence = |skill: &Name| WeaponKind::ALL.iter().any(|kind| sight.rules().kinds[*kind].defences.contains(skill));
            @let specs: Vec<_> = sheet.character.skills.iter().filter(|skill| is_defence(&skill.name)).flat_map(|skill| &skill.specs).collect();
            @let fields = html! {
                @if !specs.is_empty() { (controls::optional("Specialisation", " with ", "None", specs)) }
                (rolls::energy(sight, &sheet)) (rolls::real_dice(sight))
            };
            (controls::form_with_odds("defence", yes, fields, "Defend"))
        } @else {
            p { "Does " b { (name) } " use a re-roll?" }
            div.buttons { (main_button("Re-roll", yes)) (button("Keep the roll", no)) }
        }
    }
}

pub(super) fn gauge(class: &str, label: &str, left: Option<i64>, full: Option<i64>) -> Markup {
    html! {
        @if let Some((left, full)) = left.zip(full).filter(|(_, full)| *full > 0) {
            span.gauge.(class) { progress value=(left.max(0)) max=(full) aria-label=(label) {} span { (left) "/" (full) } }
        }
    }
}

pub(super) fn gauges(fighter: &FighterView) -> Markup {
    html! { div.gauges { (gauge("health", "Health", fighter.health, fighter.full_health)) (gauge("energy", "Energy", fighter.energy, fighter.full_energy)) } }
}

fn fighter(sight: &Sight, fighter: &FighterView, place: Option<&OrderView>) -> Markup {
    let is_turn = place.is_some_and(|place| place.is_turn);
    html! {
        li.fighter.turn[is_turn].down[fighter.state != State::Up].npc[fighter.is_npc] aria-current=[is_turn.then_some("true")] {
            span.initiative { @if let Some(number) = place.and_then(|place| place.initiative) { (number) } }
            div {
                div.who {
                    @if fighter.is_yours { a href=(sight.sheet_link(&fighter.name)) { (fighter.name) } } @else { b { (fighter.name) } }
                    small { (fighter.player.as_deref().unwrap_or(&fighter.side)) }
                }
                (gauges(fighter))
                div.tags {
                    @if fighter.health.is_none() || fighter.state != State::Up { span.tag.looks { (fighter.looks) } }
                    @for tag in &fighter.tags { span.tag { (tag) } }
                }
            }
        }
    }
}

pub(super) fn fighters(sight: &Sight) -> Markup {
    let view = &sight.view;
    let rest: Vec<_> =
        view.fighters.iter().filter(|fighter| view.order.iter().all(|it| it.name != fighter.name)).collect();
    html! {
        @if !view.order.is_empty() {
            h2 { "Turn order" }
            ol.fighters {
                @for place in &view.order {
                    @match sight.fighter(&place.name) {
                        Some(known) => (fighter(sight, known, Some(place))),
                        None => li.fighter.turn[place.is_turn] {
                            span.initiative { (place.initiative.unwrap_or_default()) }
                            div.who { i { (place.name) } @if sight.is_gm() { (button("Unpin", format!("unpin {}", place.name))) } }
                        },
                    }
                }
            }
        }
        @if !rest.is_empty() {
            h2 { @if view.order.is_empty() { "At the table" } @else { "Not in the fight" } }
            ul.fighters { @for each in rest { (fighter(sight, each, None)) } }
        }
        @if view.fighters.is_empty() {
            h2 { "At the table" }
            p.empty { "No characters yet. " a href={ (sight.path) "/characters" } { "Make or bring one in" } "." }
        }
    }
}
