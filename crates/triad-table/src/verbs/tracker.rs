//! Who is in the fight, and whose turn it is (C7).

use triad_rules::fight::narration::Tone;
use triad_rules::fight::{Entrant, FighterId, Need, Slot, State};
use triad_rules::name::{count, key_of};

use super::Does::{Deed, Roll};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::state::Role::{Gm, Player};
use crate::table::Table;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("fight", Gm, Roll(fight))
        .help("[NAMES]", "Starts a fight among everyone, or those named, and rolls initiative.", "fight")
        .also(&["start"]),
    Verb::new("next", Player, Roll(next))
        .help("", "Ends the turn. After the last one, the next round begins.", "next")
        .also(&["n", "done", "pass"]),
    Verb::new("end", Gm, Deed(end)).help("", "Ends the fight. Wounds and spent Energy stay.", "end"),
    Verb::new("leave", Player, Roll(leave))
        .help(
            "[NAMES]",
            "Leaves the fight, and stays at the table. The GM can take a pinned entry out too.",
            "leave Thug 2",
        )
        .also(&["flee"]),
];

pub(super) fn can_fight(table: &Table, id: FighterId) -> bool {
    table.is_approved(id) && !table.character(id).is_vehicle()
}

/// Everyone who would be in a new fight, and is not in the order yet.
pub(super) fn ready_to_join(table: &Table) -> Vec<FighterId> {
    let is_alive = |id| table.condition(id).state(table.rules(), table.character(id)) != State::Dead;
    let ids = table.seats().map(|(id, _)| id);
    ids.filter(|id| can_fight(table, *id) && is_alive(*id) && table.fight().round.place_of(*id).is_none()).collect()
}

fn fight(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    require!(!act.table.fight().round.is_on(), "a fight is under way: `join` adds to it, and `end` ends it");
    let mut ids = ready_to_join(&act.table);
    if !command.args.is_empty() {
        let named = act.fighters(command.args)?;
        ids.retain(|id| named.contains(id));
    }
    let (fight, scene, _) = act.engine();
    fight.start(scene, ids);
    require!(
        act.table.is_anyone_up_in_sight(),
        "nobody is there to fight; `add`, `npc` and `reveal` bring characters in"
    );
    act.tell_all(Tone::Heading, "A fight begins.".to_owned());
    act.may_begin_round = true;
    act.play_on()
}

fn next(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    act.require_no_question()?;
    match act.table.fight().need(act.table.scene()) {
        Need::Nothing => refuse!("there is no fight; the GM starts one with `fight`"),
        Need::Turn(Some(who)) if act.table.sees(act.reader, who) => {
            require!(act.controls(who), "it is {}'s turn", act.name(who))
        }
        _ => require!(act.is_gm(), "it is the GM's turn"),
    }
    if act.table.is_anyone_up_in_sight() {
        act.end_turn();
        act.may_begin_round = true;
        act.play_on()?;
    }
    if act.table.is_anyone_up_in_sight() {
        return Ok(());
    }
    if act.table.fight().standing(act.table.scene()).next().is_some() {
        act.tell_gm("Only the hidden are up. To count more rounds, `undo` and `reveal` one.".to_owned());
    }
    stop(act, "Nobody is still up. ")
}

fn end(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    let fight = act.table.fight();
    require!(fight.round.is_on() || !fight.round.order.is_empty() || fight.under_way().is_some(), "there is no fight");
    stop(act, "")
}

fn stop(act: &mut Act, reason: &str) -> Done {
    let rounds = count(act.table.fight().round.number, "round");
    let (fight, scene, log) = act.engine();
    fight.stop(scene, log);
    act.restart_upkeep();
    let marked: Vec<_> = act.table.seats().filter(|(_, seat)| seat.had_turn_in.is_some()).map(|(id, _)| id).collect();
    marked.into_iter().for_each(|id| act.seat_mut(id).had_turn_in = None);
    act.tell_all(Tone::Heading, format!("{reason}The fight ends after {rounds}."));
    Ok(())
}

pub(super) fn enter(act: &mut Act, id: FighterId, initiative: Option<i64>) -> Done {
    let is_on = act.table.fight().round.is_on();
    act.tell_of(&[id], |name| format!("{name} {}.", if is_on { "joins the fight" } else { "is ready to fight" }));
    let (fight, scene, _) = act.engine();
    fight.enter(scene, Slot { initiative, ..Slot::of(id) });
    act.roll_on().map(drop)
}

pub(super) fn marker_named(act: &Act, name: &str) -> Option<usize> {
    let is_it = |slot: &Slot| matches!(&slot.who, Entrant::Marker(other) if key_of(other) == key_of(name));
    act.table.fight().round.order.iter().position(is_it)
}

pub(super) fn take_marker_out(act: &mut Act, at: usize, name: &str) -> Done {
    act.tell_all(Tone::Plain, format!("{name} is out of the order."));
    let (fight, scene, log) = act.engine();
    fight.withdraw(scene, at, log);
    act.play_on()
}

fn leave(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    if let Some(at) = marker_named(act, command.args).filter(|_| act.is_gm()) {
        return take_marker_out(act, at, command.args);
    }
    let mut ids = act.own_fighters(command.args)?;
    let first = act.name(ids[0]);
    ids.retain(|id| act.table.fight().round.place_of(*id).is_some());
    require!(!ids.is_empty(), "{first} is not in the fight");
    let is_caught = |id: &&FighterId| act.table.condition(**id).held_by.is_some() || act.table.condition(**id).stunned;
    if let Some(id) = ids.iter().find(is_caught).filter(|_| !act.is_gm()) {
        refuse!("{} is held or stunned, and leaves only if the GM says so", act.name(*id));
    }
    act.tell_of(&ids, |names| format!("Out of the fight: {names}."));
    for &id in &ids {
        let round = &act.table.fight().round;
        if round.place_of(id) < round.turn() || act.table.condition(id).has_acted {
            act.mark_turn_had(id);
        }
    }
    withdraw(act, &ids);
    act.play_on()
}

/// Whoever has the turn goes last, so that it never passes to another who is leaving.
pub(super) fn withdraw(act: &mut Act, ids: &[FighterId]) {
    let (fight, scene, log) = act.engine();
    let mut ids = ids.to_vec();
    ids.sort_by_key(|id| fight.need(scene) == Need::Turn(Some(*id)));
    for id in ids {
        match fight.round.place_of(id) {
            Some(at) => fight.withdraw(scene, at, log),
            None => fight.disengage(scene, id, log),
        }
    }
}
