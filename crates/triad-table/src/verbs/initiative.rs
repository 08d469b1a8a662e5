//! Places in the order: rolled, bought with Energy, set or pinned (C7, N9).

use triad_rules::dice::RealDice;
use triad_rules::fight::narration::Tone;
use triad_rules::fight::{Entrant, Extras, FighterId, Purpose, Rolled, Slot, Spend};
use triad_rules::words::Words;

use super::Does::Roll;
use super::Verb;
use super::tracker::{can_fight, enter, marker_named, take_marker_out};
use crate::act::Act;
use crate::command::{Command, integer};
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::state::Role::{Gm, Player};

const MOST_MARKERS: usize = 100;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("join", Player, Roll(join))
        .help(
            "[NAMES][=INITIATIVE | =energy N]",
            "Joins the fight. Once in it, sets Energy or real dice aside for the next initiative. The GM may give a number, or /reroll it.",
            "join Aiko=energy 10",
        )
        .also(&["init", "initiative"]).switches(&["reroll"]),
    Verb::new("pin", Gm, Roll(pin)).help(
        "NAME=INITIATIVE",
        "Keeps a fighter, or anything else, at one place in every round.",
        "pin Burning roof=8",
    ),
    Verb::new("unpin", Gm, Roll(unpin)).help(
        "NAME",
        "Lets a fighter roll initiative again, or takes another entry out.",
        "unpin Burning roof",
    ),
];

fn join(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    if command.has("reroll") {
        return reroll(act, command);
    }
    let (names, value) = match act.names_and_rest(command.args) {
        ("", rest) if act.fighters(rest).is_ok() => (rest, ""),
        sides => sides,
    };
    let is_for_all = names.is_empty() && act.is_gm() && act.actor().is_err() && !act.table.fight().round.is_on();
    require!(!is_for_all, "`fight` starts a fight, and rolls everyone's initiative");
    let (ids, mut moved) = (act.own_fighters(names)?, Vec::new());
    let initiative = integer(value).ok();
    require!(initiative.is_none() || act.is_gm(), "only the GM can set an initiative");
    let spend =
        if initiative.is_some() { Spend::default() } else { Extras::read(act.rules(), &mut Words::new(value))?.spend };
    require!(
        initiative.is_some() || value.is_empty() || spend == Spend::on_bonus(spend.bonus.max(1)),
        "only `energy N` helps initiative"
    );
    let only_one = ids.len() == 1;
    for id in ids.into_iter().filter(|id| only_one || can_fight(&act.table, *id)).collect::<Vec<_>>() {
        require!(act.table.is_approved(id), "{}'s sheet has not been approved", act.name(id));
        require!(can_fight(&act.table, id), "{} is a vehicle, and has no turn of its own", act.name(id));
        let has_pledged = pledge(act, id, &spend)?;
        match act.table.fight().round.place_of(id) {
            None => enter(act, id, initiative)?,
            Some(at) if initiative.is_some() => {
                let (fight, scene, _) = act.engine();
                fight.reorder(scene, at, |slot| slot.initiative = initiative);
                act.tell_numbers(id, format!("The GM sets {}'s initiative to {value}.", act.name(id)));
                moved.push(id);
            }
            Some(_) => {
                let advice = if act.is_gm() { "; /reroll rolls again" } else { "" };
                require!(has_pledged || !only_one, "{} is in the fight already{advice}", act.name(id));
            }
        }
    }
    play_on_in_new_order(act, &moved)
}

fn reroll(act: &mut Act, command: &Command) -> Done {
    require!(act.is_gm(), "only the GM can have initiative rolled again");
    let (fight, scene) = (act.table.fight(), act.table.scene());
    require!(fight.round.turn().is_some(), "no round is under way");
    let mut ids = if command.args.is_empty() && act.acting_as.is_some() {
        vec![act.actor()?]
    } else {
        act.fighters(if command.args.is_empty() { "all" } else { command.args })?
    };
    ids.retain(|id| {
        fight.is_up(scene, *id) && fight.round.place_of(*id).is_some_and(|at| !fight.round.order[at].pinned)
    });
    require!(!ids.is_empty(), "only those who are in the fight, up and not pinned roll initiative");
    for &id in &ids {
        let throw = act.table.scene().initiative_throw();
        let Rolled { total, faces, is_real, .. } = act.roll_for(id, Purpose::Initiative, throw)?;
        let (fight, scene, log) = act.engine();
        fight.round.place_of(id).into_iter().for_each(|at| fight.reroll(scene, at, total, &faces, is_real, log));
    }
    play_on_in_new_order(act, &ids)
}

/// A change for hidden fighters alone leaves the turn where it is, or players would see it start again.
fn play_on_in_new_order(act: &mut Act, moved: &[FighterId]) -> Done {
    if moved.iter().any(|id| !act.table.seat(*id).hidden) {
        let (fight, scene, log) = act.engine();
        fight.reopen_turn(scene, log);
    }
    act.play_on()
}

/// Sets Energy and real dice aside for a fighter's next initiative roll. Returns whether there were any.
fn pledge(act: &mut Act, id: FighterId, spend: &Spend) -> Done<bool> {
    if let Some(refusal) = act.table.fight().spending_refusal(act.table.scene(), id, spend) {
        return Err(refusal.into());
    }
    let mut faces = Vec::new();
    if !act.faces.is_empty() {
        act.table.scene().initiative_throw().roll(&mut RealDice::new(act.faces.clone()), |face| faces.push(face))?;
        act.faces.drain(..faces.len());
        act.tell_numbers(id, format!("{} will use real dice for initiative.", act.name(id)));
        act.seat_mut(id).initiative_dice.clone_from(&faces);
    }
    if let Some(cost) = spend.cost(act.rules()).filter(|_| spend.bonus > 0) {
        act.condition_mut(id).energy_spent += cost;
        act.seat_mut(id).initiative_bonus += spend.bonus;
        act.tell_numbers(id, format!("{} spends {cost} Energy on initiative.", act.name(id)));
    }
    Ok(spend.bonus > 0 || !faces.is_empty())
}

fn pin(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    let sides = command.args.split_once('=').or_else(|| command.args.rsplit_once(' '));
    let is_whole_name = act.visible().any(|(known, _)| known.as_str().eq_ignore_ascii_case(command.args));
    let sides = sides.filter(|(_, number)| !is_whole_name && integer(number).is_ok());
    let Some((name, number)) = sides else { refuse!("give it a place, as in `pin Burning roof=8`") };
    let (name, initiative) = (name.trim(), integer(number)?);
    let fighter = act.visible().find(|(known, _)| known.is(name)).map(|(_, id)| id);
    let (who, at) = match fighter {
        Some(id) => {
            require!(can_fight(&act.table, id), "{} cannot take turns", act.name(id));
            act.tell_numbers(id, format!("{} is pinned at {initiative}.", act.name(id)));
            (Entrant::Fighter(id), act.table.fight().round.place_of(id))
        }
        None => {
            let markers = act.table.fight().round.order.iter().filter(|slot| slot.fighter().is_none()).count();
            require!(markers < MOST_MARKERS, "that is over the limit of {MOST_MARKERS} pinned entries");
            let name = usable_name(name)?;
            act.tell_all(Tone::Plain, format!("{name} is pinned at {initiative}."));
            (Entrant::Marker(name.as_str().into()), marker_named(act, &name))
        }
    };
    let (fight, scene, _) = act.engine();
    match at {
        Some(at) => fight.reorder(scene, at, |slot| (slot.initiative, slot.pinned) = (Some(initiative), true)),
        None => fight.enter(scene, Slot::pinned(who, initiative)),
    }
    match fighter.filter(|_| at.is_some()) {
        Some(id) => play_on_in_new_order(act, &[id]),
        None => Ok(()),
    }
}

fn unpin(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    if let Some(at) = marker_named(act, command.args) {
        return take_marker_out(act, at, command.args);
    }
    let id = act.fighter(command.args)?;
    let round = &act.table.fight().round;
    let Some(at) = round.place_of(id).filter(|at| round.order[*at].pinned) else {
        refuse!("{} is not pinned", act.name(id));
    };
    act.table.state.fight.round.order[at].pinned = false;
    act.tell_numbers(id, format!("{} rolls initiative again from the next round.", act.name(id)));
    Ok(())
}
