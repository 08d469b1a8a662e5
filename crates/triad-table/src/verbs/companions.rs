//! The sheets that a sheet holds: other forms, companions and machines (E6, N14).

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Action, FighterId};
use triad_rules::name::Name;
use triad_rules::quantity::Energy;
use triad_rules::rules::Role as Holds;
use triad_rules::sheet::Feature;

use super::Does::{Deed, Roll};
use super::powers::read_feature;
use super::{Verb, tracker};
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::seating;
use crate::state::Role::Player;
use crate::state::Seat;

const FREE_DEED: Action = Action::Deed { energy: Energy::ZERO };

pub(super) const VERBS: &[Verb] = &[
    Verb::new("form", Player, Deed(form)).help(
        "[WHO=][FORM]",
        "Takes another form, or with none your own. Wounds carry over.",
        "form White Tiger",
    ),
    Verb::new("deploy", Player, Roll(deploy))
        .help(
            "[WHO=]COMPANION",
            "Brings a servant or a machine from your sheet to the table. Command it with `as`.",
            "deploy Inkwell",
        )
        .also(&["summon"]),
    Verb::new("board", Player, Deed(board)).help(
        "[WHO=]VEHICLE [passenger]",
        "Gets into a vehicle or a mecha. Its driver defends it, and attacks with its weapons.",
        "board Kestrel",
    ),
    Verb::new("disembark", Player, Deed(disembark))
        .help("[WHO]", "Gets out of a vehicle.", "disembark")
        .also(&["eject"]),
];

fn form(act: &mut Act, command: &Command) -> Done {
    let (actor, mut words) = act.actor_and(command.args)?;
    let (name, own_self) = (act.name(actor), act.table.cast.selves[actor].clone());
    let is_form = |feature: &Feature| feature.role() == Some(Holds::Form);
    let wanted = match words.is_empty() && act.table.seat(actor).form.is_some() {
        true => None,
        false if words.is_empty() => Some(
            own_self
                .features()
                .into_iter()
                .find(|it| is_form(it))
                .cloned()
                .ok_or(format!("{name} has no other form"))?,
        ),
        false => Some(read_feature(&own_self, &mut words, "other form", is_form)?),
    };
    words.finish()?;
    let what =
        wanted.as_ref().and_then(|it| it.holds.as_ref()).map_or("back".to_owned(), |it| format!("into {}", it.name));
    act.tell_seen(actor, Tone::Action, format!("{name} changes {what}."));
    // A machine changes by its driver's action.
    let doer = act.table.condition(actor).driver.unwrap_or(actor);
    if !act.table.character(doer).is_vehicle() {
        act.perform(doer, FREE_DEED)?;
    }
    act.seat_mut(actor).form = wanted.map(|feature| feature.name);
    act.recast()
}

fn seat_of_held(act: &Act, owner: FighterId, feature: &Feature) -> (Option<FighterId>, (FighterId, Vec<Name>)) {
    let (root, mut path) = act.table.seat(owner).held_in.clone().unwrap_or((owner, Vec::new()));
    path.push(feature.name.clone());
    let place = (root, path);
    (act.table.seats().find(|(_, seat)| seat.held_in.as_ref() == Some(&place)).map(|(id, _)| id), place)
}

fn bring_out(act: &mut Act, owner: FighterId, feature: &Feature) -> Done<FighterId> {
    require!(act.table.is_approved(owner), "{}'s sheet has not been approved", act.name(owner));
    let (seated, place) = seat_of_held(act, owner, feature);
    if let Some(id) = seated {
        return Ok(id);
    }
    let wanted = feature.holds.as_ref().map_or(feature.name.as_str(), |held| &held.name);
    let Seat { side, player, is_npc, hidden, revealed, .. } = act.table.seat(owner).clone();
    let name = seating::free_name(act, wanted)?;
    let seat = Seat { name, side, player, is_npc, hidden, revealed, held_in: Some(place), ..Seat::default() };
    let id = seating::seat(act, seat, None)?;
    act.recast()?;
    act.tell_of(&[id], |name| format!("{name} comes to the table."));
    Ok(id)
}

fn deploy(act: &mut Act, command: &Command) -> Done {
    act.require_no_question()?;
    let (owner, mut words) = act.actor_and(command.args)?;
    let stands_alone = |feature: &Feature| matches!(feature.role(), Some(Holds::Companion | Holds::Vehicle));
    let feature = read_feature(&act.table.cast.selves[owner], &mut words, "companion or machine", stands_alone)?;
    words.finish()?;
    require!(seat_of_held(act, owner, &feature).0.is_none(), "{} is at the table already", feature.name);
    let id = bring_out(act, owner, &feature)?;
    if act.table.fight().round.place_of(owner).is_some() && !act.table.character(id).is_vehicle() {
        tracker::enter(act, id, None)?;
    }
    act.mention_spare_dice();
    Ok(())
}

fn board(act: &mut Act, command: &Command) -> Done {
    let names_only_the_vehicle = act.fighter(command.args.trim_end_matches("passenger")).is_ok();
    let (actor, mut words) =
        if names_only_the_vehicle { (act.actor()?, command.words()) } else { act.actor_and(command.args)? };
    let vehicle = match words.exactly(act.visible()) {
        Some(id) => id,
        None => {
            let mut ahead = words;
            let is_vehicle = |feature: &Feature| feature.role() == Some(Holds::Vehicle);
            match read_feature(&act.table.cast.selves[actor], &mut ahead, "vehicle", is_vehicle) {
                Ok(feature) => {
                    words = ahead;
                    bring_out(act, actor, &feature)?
                }
                Err(_) => act.next_fighter(&mut words)?,
            }
        }
    };
    let driver = act.table.condition(vehicle).driver;
    let is_passenger = words.keyword("passenger") || driver.is_some_and(|id| act.table.sees(act.reader, id));
    words.finish()?;
    let (name, machine) = (act.name(actor), act.name(vehicle));
    require!(act.table.character(vehicle).is_vehicle(), "{machine} is not a vehicle");
    require!(act.table.condition(actor).aboard.is_none(), "{name} must `disembark` first");
    let seat = act.table.seat(vehicle);
    let is_common = seat.player.is_none() && !seat.is_npc;
    if !is_passenger && !is_common && !act.controls(vehicle) {
        refuse!("{machine} is not yours to drive; board it as a `passenger`, or ask the GM");
    }
    if !act.table.fight().is_up(act.table.scene(), vehicle) {
        act.forbid(&format!("{machine} is wrecked"))?;
    }
    let deed = if is_passenger { "gets into" } else { "takes the controls of" };
    act.tell(|table, reader| {
        let line = || Line::new(Tone::Action, format!("{name} {deed} {machine}."));
        (table.sees(reader, actor) && table.sees(reader, vehicle)).then(line)
    });
    act.perform(actor, FREE_DEED)?;
    act.condition_mut(actor).aboard = Some(vehicle);
    if !is_passenger {
        // A hidden driver gives way, since a refusal would show that it is there.
        driver
            .into_iter()
            .for_each(|id| act.tell_keepers_aside(id, format!("The hidden {} is now a passenger.", act.name(id))));
        act.condition_mut(vehicle).driver = Some(actor);
    }
    act.recast()
}

fn disembark(act: &mut Act, command: &Command) -> Done {
    let actor = act.own_fighter(command.args)?;
    let Some(vehicle) = act.table.condition(actor).aboard else { refuse!("{} is not in a vehicle", act.name(actor)) };
    act.tell_seen(actor, Tone::Action, format!("{} gets out.", act.name(actor)));
    act.perform(actor, FREE_DEED)?;
    act.condition_mut(actor).aboard = None;
    act.condition_mut(vehicle).driver.take_if(|driver| *driver == actor);
    act.recast()
}
