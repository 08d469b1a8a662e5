//! The GM's tools.

use maud::{Markup, html};
use triad_rules::sheet::examples;
use triad_table::{Review, Role, SheetView};

use super::{Sight, actions, board, rolls};
use crate::web::controls::{
    SWITCH, button, choice, choice_of, fixed, fold, form, main_button, number, optional, text, tick,
};

pub(super) fn approvals(sight: &Sight) -> Markup {
    let waiting =
        sight.sheets().filter_map(|sheet| Some((sheet, sheet.papers.filter(|it| it.review == Review::Submitted)?)));
    html! {
        @for (sheet, papers) in waiting.filter(|_| sight.is_gm()) {
            @let (name, revision) = (sheet.name, papers.revision);
            div.card.waiting {
                p { b { (name) } " is waiting for your approval." }
                div.buttons {
                    (main_button("Approve", format!("approve {name}={revision}")))
                    (button("Show changes", format!("diff {name}")))
                    a.button href=(sight.builder_link(Some(name))) { "Read it" }
                    (button("Approve, legal or not", format!("approve/force {name}={revision}")))
                }
                (form(format!("return-{}", sheet.key()), "return", html! { (fixed(" ", name)) (text("Note", "=", "What should change", true)) }, "Send back"))
            }
        }
    }
}

pub(super) fn one_character(sight: &Sight, actor: Option<&SheetView>) -> Markup {
    let Some(sheet) = actor.filter(|_| sight.is_gm()) else { return html! {} };
    let (name, key, who) = (sheet.name, sheet.key(), fixed(" ", sheet.name));
    let on = |label: &str, verb: &str| button(label, format!("{verb} {name}"));
    let own_form = |verb: &str, fields: Markup, submit: &str| {
        form(format!("{verb}-{key}"), verb, html! { (who) (fields) }, submit)
    };
    let effect = html! {
        (text("Effect", "=", "Poison", true))
        (number("Rounds", " for ", Some(1), false)) input type="hidden" name=" " value="rounds" data-follows;
        (number("Hurt a round", ", hurt ", Some(1), false)) (number("Armour", ", armour ", None, false)) (number("Damage", ", damage ", None, false))
        @for (label, kind) in [("Attacks", ", attack "), ("Defences", ", defence "), ("Checks", ", checks ")] {
            (optional(label, kind, "As usual", ["harder", "easier"].iter().flat_map(|way| (1..=4).map(move |by| format!("{by} {way}")))))
        }
    };
    let players =
        sight.table.members().filter(|(_, member)| member.role == Role::Player).map(|(_, member)| member.name.as_str());
    let fields = ["health", "energy", "prone", "stunned", "aiming", "defences", "attacks", "name"];
    html! {
        div.heading-row { (actions::picker(sight, "subject", "Character", sheet)) @if let Some(seen) = sight.fighter(name) { (board::gauges(seen)) } }
        div.pair { (own_form("damage", number("Damage", "=", Some(0), true), "Deal")) (own_form("heal", number("Healing", "=", Some(0), true), "Heal")) }
        div.buttons {
            @if sheet.is_hidden { (on("Reveal", "reveal")) } @else { (on("Hide", "hide")) }
            @if sight.fighter(name).is_some_and(|fighter| fighter.is_npc) {
                @if sheet.is_revealed { (on("Hide numbers", "hide/numbers")) } @else { (on("Show numbers", "reveal/numbers")) }
                (on("File in library", "file"))
            }
            @if sheet.is_automatic { (button("Play by hand", format!("auto {name}=off"))) } @else { (on("Play by itself", "auto")) }
            @for effect in &sheet.condition().effects { (button(format!("End {}", effect.name), format!("effect/end {name}={}", effect.name))) }
            (on("Remove", "remove"))
        }
        (fold("effects", "Add an effect", own_form("effect", effect, "Add")))
        (fold("overrides", "Override, assign and equip", html! {
            (own_form("set", html! { (choice_of("Value", " /", fields)) (text("To", "=", "a number, on or off", true)) }, "Set"))
            (own_form("assign", choice_of("Played by", "=", players.chain(["nobody"])), "Assign"))
            (own_form("side", text("Side", "=", "Party", true), "Move"))
            (own_form("give", text("Weapon or item", "=", "Heavy Pistol", true), "Give"))
            (own_form("accident", number("Accident rating", "=", Some(0), true), "Roll"))
            (own_form("join", number("Initiative", "=", None, true), "Set"))
        }))
    }
}

pub(super) fn whole_table(sight: &Sight) -> Markup {
    if !sight.is_gm() {
        return html! {};
    }
    let (rules, view) = (sight.rules(), &sight.view);
    let switches = html! { div.ticks { (tick("Hidden", SWITCH, "hidden")) (tick("Plays itself", SWITCH, "auto")) (tick("Half Health", SWITCH, "minor")) (tick("Ally", SWITCH, "ally")) } };
    let count = html! { label.short { span { "How many" } input type="number" name="=" min="1" placeholder="1"; } };
    let sheets =
        sight.table.library(sight.member).chain(examples::names_for(rules).into_iter().map(|name| -> &str { name }));
    let known = html! { (choice_of("Sheet", " ", sheets)) (count) (text("Call them", " as ", "As on the sheet", false)) (switches) };
    let random = html! { (fixed(SWITCH, "random")) (text("Name", " ", "Bandit", true)) (count) (number("Points", " points ", Some(1), false)) (switches) };
    let call = html! { (choice("Stat", " ", rules.stats.keys().map(|stat| (stat, stat.title_case())))) (rolls::skill_choice(sight, rolls::open_skills(sight))) (rolls::difficulty(sight)) (choice("Rolled", SWITCH, [("", "In the open"), ("gm", "To the GM"), ("blind", "Blind")])) };
    let party = view
        .fighters
        .iter()
        .filter(|fighter| !fighter.is_npc && !fighter.is_vehicle)
        .map(|fighter| fighter.name.as_str());
    let award = html! {
        (choice_of("To", " ", ["Party"].into_iter().chain(party.clone()))) (number("Points", "=", None, true))
        (choice("Pool", " ", rules.points.keys().map(|pool| (pool, pool.title_case())))) (text("For", " for ", "the harbour job", false))
    };
    let rest = html! { (number("Rest for", " ", Some(1), true)) (choice_of("Unit", " ", ["days", "hours"])) (optional("Care by", " care by ", "Nobody", party)) (tick("Stays active", " ", "active")) };
    html! {
        h2 { "The table" }
        div.buttons {
            @if !view.fighters.is_empty() { (button("The fight's odds", "simulate")) }
            @if view.round.is_some() { (button("End the fight", "end")) }
        }
        (fold("npcs", "Bring NPCs in", html! { (form("npc", "npc", known, "Bring in")) (form("random-npc", "npc", random, "Make at random")) }))
        (fold("calls", "Call for a check", form("call", "call", call, "Call")))
        (fold("awards", "Award points", form("award", "award", award, "Award")))
        (fold("time", "Scenes, rest and pins", html! {
            (form("scene", "scene", text("New scene", " ", "The docks at night", true), "Open"))
            (form("rest", "rest", rest, "Rest"))
            (form("pin", "pin", html! { (text("Pin to the order", " ", "Burning roof", true)) (number("At", "=", None, true)) }, "Pin"))
            div.buttons { (button("Reload everyone", "reload")) (button("Refresh re-rolls", "refresh")) }
        }))
    }
}
