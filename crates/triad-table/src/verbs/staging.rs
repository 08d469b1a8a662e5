//! How the GM stages characters: on which side, in sight or out of it, and whether they act by themselves.

use triad_rules::name::{Name, list};

use super::Does::{Deed, Roll};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Gm;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("side", Gm, Deed(side)).help("NAMES=SIDE", "Puts characters on a side.", "side Thug 2=Party"),
    Verb::new("hide", Gm, Roll(|act, command| conceal(act, command, true)))
        .help("NAMES", "Hides characters from the players, or with /numbers only an NPC's numbers.", "hide Thug 3")
        .switches(&["numbers"]),
    Verb::new("reveal", Gm, Roll(|act, command| conceal(act, command, false)))
        .help("NAMES", "Shows hidden characters, or with /numbers an NPC's numbers too.", "reveal/numbers Thug 3")
        .switches(&["numbers"]),
    Verb::new("auto", Gm, Roll(auto)).help(
        "NAMES[=off]",
        "Lets NPCs take their own turns, attacking the first enemy who is up.",
        "auto Thugs",
    ),
];

fn side(act: &mut Act, command: &Command) -> Done {
    let Some((names, side)) = command.args.split_once('=').or_else(|| command.args.rsplit_once(' ')) else {
        refuse!("name the side, as in `side Thug=Party`");
    };
    let (names, side) = (names.trim(), side.trim());
    let known = act.table.cast.sides.iter().find(|known| known.is(side));
    let (ids, side) = (act.fighters(names)?, usable_name(known.map_or(side, Name::as_str))?);
    ids.iter().for_each(|id| act.seat_mut(*id).side.clone_from(&side));
    act.tell_of(&ids, |names| format!("Now on the side of {side}: {names}."));
    act.recast()
}

fn conceal(act: &mut Act, command: &Command, conceals: bool) -> Done {
    let (mut ids, is_numbers) = (act.fighters(command.args)?, command.has("numbers"));
    ids.retain(|id| {
        let seat = act.table.seat(*id);
        if is_numbers { seat.is_npc && seat.revealed == conceals } else { seat.hidden != conceals }
    });
    require!(!ids.is_empty(), "that would change nothing");
    let text = |names: &str| match (is_numbers, conceals) {
        (true, true) => format!("The GM no longer shows the numbers of {names}."),
        (true, false) => format!("The GM shows the numbers of {names}."),
        (false, true) => format!("Out of sight: {names}."),
        (false, false) => format!("Now in sight: {names}."),
    };
    if conceals {
        act.tell_of(&ids, text);
    }
    for &id in &ids {
        act.table.seat(id).player.into_iter().for_each(|player| act.single_out(player));
        let seat = act.seat_mut(id);
        seat.revealed = if is_numbers { !conceals } else { seat.revealed };
        seat.hidden = if is_numbers { seat.hidden && conceals } else { conceals };
    }
    if !conceals {
        act.tell_of(&ids, text);
    }
    act.play_on_unless_asking()
}

fn auto(act: &mut Act, command: &Command) -> Done {
    let (names, is_on) = command.names_and_switch()?;
    let ids = act.fighters(names)?;
    ids.iter().for_each(|id| act.seat_mut(*id).automatic = is_on);
    let names = list(ids.iter().map(|id| act.name(*id)), "and");
    act.tell_gm(format!("{}: {names}.", if is_on { "Acting by themselves" } else { "Waiting for orders" }));
    act.play_on_unless_asking()
}
