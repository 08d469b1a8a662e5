//! What one character can do now.

use maud::{Markup, html};
use triad_rules::fight::{Action, Spend, Stance};
use triad_rules::quantity::Energy;
use triad_rules::rules::Role as Holds;
use triad_table::{Role, SheetView};

use super::{Sight, attack, board, rolls};
use crate::web::controls::{self, button, choice_of, fold, form, form_with_odds, optional, text};
use crate::web::layout::sentence;

pub(super) fn picker(sight: &Sight, id: &str, label: &str, sheet: &SheetView) -> Markup {
    html! {
        label.actor { span { (label) } select id=(id) data-focus="name" { @for each in sight.sheets() { option selected[each.name == sheet.name] value=(each.name) { (each.name) } } } }
    }
}

pub(super) fn panel(sight: &Sight, actor: Option<&SheetView>) -> Markup {
    let Some(sheet) = actor else { return no_character(sight) };
    html! {
        div.heading-row {
            @if sight.sheets().nth(1).is_some() { (picker(sight, "actor", "Acting as", sheet)) } @else { h2 { (sheet.name) } }
            @if let Some(seen) = sight.fighter(sheet.name) { (board::gauges(seen)) }
            a.button href=(sight.sheet_link(sheet.name)) { "Sheet" }
        }
        @if !sheet.is_approved() {
            p.empty { (sheet.name) " can act once the GM has approved the sheet." }
        } @else if sight.view.question.is_some() || sight.view.waits_for_gm {
            p.empty { "The table is waiting for an answer." }
        } @else {
            @if sight.view.round.is_none() && !sheet.character.is_vehicle() { (rolls::quick(sight, sheet)) }
            (deeds(sight, sheet))
        }
    }
}

fn no_character(sight: &Sight) -> Markup {
    html! {
        @if sight.view.role == Role::Spectator { p.empty { "You are watching. You can talk out of character below." } } @else {
            div.empty {
                p { @if sight.is_gm() { "The table is empty. Bring characters in, and invite your players." } @else { "You have no character yet. Make one, or ask the GM for one." } }
                div.buttons {
                    a.button.primary href=(sight.builder_link(None)) { "Make a character" }
                    a.button href={ (sight.path) "/characters" } { "Copy or import one" }
                    @if sight.is_gm() { a.button href={ (sight.path) "/settings" } { "Invite players" } button type="button" data-opens="npcs" { "Add NPCs" } }
                }
            }
        }
    }
}

fn deeds(sight: &Sight, sheet: &SheetView) -> Markup {
    let (key, is_fight) = (sheet.key(), sight.view.round.is_some());
    let (command, may) =
        (|verb: &str| format!("as {} {verb}", sheet.name), |action: &Action| sheet.refusal(action).is_none());
    let (easier, spend, deed) = (0, Spend::default, Action::Deed { energy: Energy::ZERO });
    let simple = [
        ("Stand up", "stand", Action::StandUp),
        ("Pick up", "pickup", Action::PickUp),
        ("Let go", "release", Action::Release),
        ("Total Defense", "total defense", Action::Stance(Stance::TotalDefense)),
        ("Aim", "aim", Action::Aim),
        ("Hold action", "hold", Action::Wait),
        ("Move", "move", Action::Move),
    ];
    let minds: Vec<_> =
        sheet.others().filter(|(_, id)| may(&Action::MindAttack { target: *id, easier, spend: spend() })).collect();
    let attack = attack::form(sight, sheet, false);
    let may_join = is_fight && !sheet.is_in_order() && !sheet.character.is_vehicle();
    html! {
        @match (&attack, sheet.refusal(&deed)) {
            (Some(attack), _) => (attack),
            (None, _) if may_join => p.empty { (sheet.name) " is not in the fight." },
            (None, Some(refusal)) => p.empty { (sentence(refusal)) },
            (None, None) => p.empty { "There is nobody to attack." },
        }
        @if may(&Action::Escape { easier, spend: spend() }) { (form_with_odds(format!("escape-{key}"), command("escape"), rolls::energy(sight, sheet), "Escape")) }
        @if may(&Action::BreakContact { easier, spend: spend() }) { (form_with_odds(format!("break-{key}"), command("break"), rolls::energy(sight, sheet), "Break contact")) }
        @if !minds.is_empty() {
            (form_with_odds(format!("mind-{key}"), command("mind"), html! { (choice_of("Mind", " ", minds.iter().map(|it| it.0))) (rolls::energy(sight, sheet)) }, "Mind attack"))
        }
        div.buttons {
            @for (label, verb, _) in simple.iter().filter(|(.., action)| may(action) && (is_fight || *action != Action::Move)) { (button(label, command(verb))) }
            @if may(&deed) { (changes(sight, sheet)) }
            @if may_join { (button("Join the fight", command("join"))) }
            @if attack.is_some() { (button("Advise me", command("advise"))) }
            @if sheet.is_asked { (button("Defend without asking", command("ask off"))) } @else { (button("Ask before each defence", command("ask on"))) }
        }
        @if sight.is_gm() && attack.is_none() {
            @if let Some(forced) = attack::form(sight, sheet, true) { (fold("overrule", "Attack anyway", forced)) }
        }
        (fold("other-deeds", "Powers and other deeds", other_deeds(sight, sheet, may(&deed))))
    }
}

/// Buttons for forms, companions and machines.
fn changes(sight: &Sight, sheet: &SheetView) -> Markup {
    let (command, is_aboard) =
        (|words: String| format!("as {} {words}", sheet.name), sheet.condition().aboard.is_some());
    let features = sheet.own_self.features();
    let held = features.iter().filter_map(|feature| Some((feature, feature.role()?, &feature.holds.as_ref()?.name)));
    html! {
        @for (feature, role, name) in held {
            @match role {
                Holds::Form if *name == sheet.character.name => (button("Change back", command("form".into()))),
                Holds::Form => (button(format!("Become {name}"), command(format!("form {}", feature.name)))),
                Holds::Companion | Holds::Vehicle if sight.fighter(name).is_none() => (button(format!("Bring {name}"), command(format!("deploy {}", feature.name)))),
                _ => {}
            }
        }
        @for vehicle in sight.view.fighters.iter().filter(|fighter| fighter.is_vehicle && !is_aboard && (fighter.is_yours || !fighter.is_npc)) {
            (button(format!("Board {}", vehicle.name), command(format!("board {}", vehicle.name))))
        }
        @if is_aboard { (button("Get out", command("disembark".into()))) }
    }
}

fn other_deeds(sight: &Sight, sheet: &SheetView, may_act: bool) -> Markup {
    let (key, command) = (sheet.key(), |verb: &str| format!("as {} {verb}", sheet.name));
    let is_usable = |feature: &&&triad_rules::sheet::Feature| {
        let listed = sight.rules().feature(&feature.base);
        let is_power = sheet.character.powers().any(|power| power.name == feature.name);
        let is_passive = listed.is_some_and(|it| it.when_used.is_none() && (feature.applied || it.normal)) && !is_power;
        let is_defect = sight.rules().defects.get(&feature.base).is_some_and(|it| it.when_used.is_none());
        feature.holds.is_none() && !listed.is_some_and(|it| it.designs_weapon) && !is_passive && !is_defect
    };
    let features = sheet.character.features();
    let powers: Vec<_> = features.iter().filter(is_usable).map(|feature| &feature.name).collect();
    let health_lot = sight.rules().energy.as_ref().filter(|it| it.health_cost.is_some()).map(|it| it.health_bought.0);
    let others = || sheet.others().map(|(name, _)| name);
    html! {
        @if may_act && !powers.is_empty() {
            (form(format!("use-{key}"), command("use"), html! { (choice_of("Power", " ", &powers)) (optional("On", " on ", "Self", others())) }, "Use"))
        }
        div.buttons { @for power in sheet.character.powers().filter(|power| power.is_active) { (button(format!("End {}", power.name), command(&format!("use/stop {}", power.name)))) } }
        @if may_act { (form(format!("do-{key}"), command("do"), text("Another deed", " ", "bars the door", true), "Do it")) }
        @if let Some(lot) = health_lot { (form(format!("brace-{key}"), command("brace"), choice_of("Buy Health with Energy", " ", (1..=5).map(|lots| lots * lot)), "Buy")) }
        @if sheet.is_in_order() { (form(format!("pledge-{key}"), command("join"), html! { (rolls::energy(sight, sheet)) (rolls::real_dice(sight)) }, "Put on next initiative")) }
        (form(format!("speak-{key}"), command("say"), text(&format!("{} says", sheet.name), " ", "", true), "Say"))
        @if sheet.others().next().is_some() { (form(format!("duel-{key}"), command("duel"), choice_of("Chances in a duel with", " ", others()), "Work out")) }
        @if sheet.character.prowess.rerolls > 0 {
            (form(format!("rerolls-{key}"), command("rerolls"), controls::choice("Re-rolls", " ", [("ask", "Ask after a failure"), ("always", "Ask after every roll"), ("auto", "Use on any failure"), ("off", "Never use")]), "Set"))
        }
        div.buttons {
            @if sheet.is_in_order() { (button("Leave the fight", command("leave"))) }
            @if !sight.is_gm() { (button("Take back my last command", "undo")) }
        }
    }
}
