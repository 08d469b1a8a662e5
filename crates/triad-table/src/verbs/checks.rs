//! Dice, checks and contests, in a fight or out of one.

use triad_rules::dice::{Dice, Expression, RealDice};
use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Action, Extras, FighterId, Rolled};
use triad_rules::name::{key_of, list};
use triad_rules::score::CheckRequest;
use triad_rules::words::Words;

use super::Does::{Plan, Roll};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, require};
use crate::state::Role::{Gm, Player};
use crate::state::{Call, Seat, Secrecy, Untrained};
use crate::table::Table;

pub(super) const SECRECY: &[&str] = &["gm", "blind"];

pub(super) const VERBS: &[Verb] = &[
    Verb::new("roll", Player, Roll(roll))
        .help(
            "[DICE]",
            "Rolls dice, or makes a check. Alone, it rolls the game's own dice, or the check that is called for. With /gm only you and the GM see it, and with /blind only the GM.",
            "roll/gm 2d6+3",
        )
        .also(&["r"])
        .switches(SECRECY),
    Verb::new("check", Player, Plan(check))
        .help(
            "[WHO=]STAT [SKILL] [SPECIALISATION] [DIFFICULTY] [easier N] [energy N] [raise STAT N]",
            "Makes a check. It takes /gm and /blind. Alone, it makes the check that the GM has called for.",
            "check body Acrobatics difficult",
        )
        .switches(SECRECY),
    Verb::new("call", Gm, Roll(call))
        .help(
            "[NAMES=]CHECK",
            "Asks the whole party, or those named, for a check. /now rolls for all who have not, /blind does so unseen, and /end drops it.",
            "call mind difficult",
        )
        .switches(&["gm", "blind", "now", "end"]),
];

/// A check is told from dice notation by its first word, which has letters and no digits.
pub(super) fn is_check(text: &str) -> bool {
    let is_word =
        |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 2 && !word.contains(char::is_numeric);
    Words::new(text).peek().is_some_and(is_word)
}

fn roll(act: &mut Act, command: &Command) -> Done {
    if is_check(command.args) || (command.args.is_empty() && owed_check(act).is_some()) {
        let (actor, action) = check(act, command)?;
        return super::take(act, actor, action);
    }
    let expression: Option<Expression> = (!command.args.is_empty()).then(|| command.args.parse()).transpose()?;
    let mut real = (!act.faces.is_empty()).then(|| RealDice::new(std::mem::take(&mut act.faces)));
    let (throw, is_real) = (act.rules().dice.throw(), real.is_some());
    let dice: &mut dyn Dice = if let Some(real) = &mut real { real } else { act.dice };
    let (dice_name, total, working, roll) = match &expression {
        Some(expression) => {
            let roll = expression.roll(dice)?;
            let working = format!("{}{}", roll.working, if is_real { " on real dice" } else { "" });
            (expression.to_string(), roll.total, working, Some(roll))
        }
        None => {
            let mut faces = Vec::new();
            let total = throw.roll(dice, |face| faces.push(face))?;
            (throw.to_string(), total, Rolled { throw, faces, total, is_real }.describe(), None)
        }
    };
    real.as_ref().map(RealDice::finish).transpose()?;
    act.has_rolled = true;
    let comment = roll.as_ref().and_then(|it| it.comment.as_ref()).map_or(String::new(), |it| format!(" for {it}"));
    let (speaker, secrecy, roller) = (act.speaker(), act.secrecy, act.who);
    let name = speaker.map_or_else(|| act.own_name(), |id| act.name(id));
    act.single_out(roller);
    act.tell(|table, reader| match secrecy {
        _ if speaker.is_some_and(|id| !table.sees(reader, id)) => None,
        _ if secrecy.shows(reader, roller) => {
            let text = format!("{name} rolls {total}{comment}{}.", secrecy.remark());
            Some(Line::new(Tone::Action, text).with(&working))
        }
        _ if reader.member == Some(roller) => Some(Line::new(Tone::Action, format!("{name} rolls {dice_name} blind."))),
        _ => None,
    });
    if secrecy.shows(act.reader, roller) {
        roll.iter().flat_map(|roll| &roll.notes).for_each(|note| act.answer(Tone::Aside, note));
        act.attach(serde_json::json!({ "total": total, "working": working }));
        act.attach(roll);
    }
    Ok(())
}

/// The first of the speaker's characters from whom the GM wants a check.
fn owed_check(act: &Act) -> Option<FighterId> {
    let waiting = act.table.state.settings.call.iter().flat_map(|call| &call.waiting_for);
    waiting.copied().find(|id| act.controls(*id) && act.acting_as.is_none_or(|actor| actor == *id))
}

/// What these words add to a called check, if they only repeat it or help it along with Energy and the like.
fn extras_to<'t>(act: &Act, call: &Call, mut words: Words<'t>) -> Option<&'t str> {
    // A secret check of the same thing is another check: taking it for the answer would show that it was made.
    let mut called = Words::new(if act.secrecy > call.secrecy { "" } else { &call.check });
    while words.peek().zip(called.word()).is_some_and(|(typed, called)| key_of(typed) == key_of(called)) {
        words.word();
    }
    Extras::read(act.rules(), &mut words.clone()).is_ok().then(|| words.rest())
}

fn check(act: &mut Act, command: &Command) -> Done<(FighterId, Action)> {
    let (actor, words) = match owed_check(act).filter(|_| command.args.is_empty()) {
        Some(id) => (id, command.words()),
        None => act.actor_and(command.args)?,
    };
    let called = act.table.state.settings.call.clone().filter(|call| call.waiting_for.contains(&actor));
    let typed = match called.and_then(|call| Some((extras_to(act, &call, words)?, call))) {
        Some((extras, mut call)) => {
            act.secrecy = act.secrecy.max(call.secrecy);
            call.waiting_for.retain(|id| *id != actor);
            let typed = format!("{} {extras}", call.check);
            act.table.state.settings.call = Some(call).filter(|call| !call.waiting_for.is_empty());
            typed
        }
        None => words.rest().to_owned(),
    };
    Ok((actor, announce_check(act, actor, typed.trim())?))
}

pub(super) fn announce_check(act: &mut Act, actor: FighterId, typed: &str) -> Done<Action> {
    let (request, spend) = CheckRequest::read(act.rules(), act.table.character(actor), &mut Words::new(typed))?;
    let request = allow_for_training(act, actor, request)?;
    announce(act, actor, format!("{} makes a check", act.name(actor)), typed);
    Ok(Action::Check { request: request.into(), spend })
}

pub(super) fn announce(act: &mut Act, actor: FighterId, opening: String, typed: &str) {
    let (secrecy, roller) = (act.secrecy, act.who);
    act.single_out(roller);
    act.tell(|table, reader| {
        let is_told = (secrecy.shows(reader, roller) || reader.member == Some(roller)) && table.sees(reader, actor);
        let what = if table.knows(reader, actor) { format!(": {typed}") } else { String::new() };
        is_told.then(|| Line::new(Tone::Action, format!("{opening}{}{what}.", secrecy.remark())))
    });
}

/// C12.
pub(super) fn allow_for_training(act: &mut Act, who: FighterId, mut request: CheckRequest) -> Done<CheckRequest> {
    match (act.table.character(who).untrained_in(act.rules(), &request), act.table.state.settings.untrained) {
        (Some(_), Untrained::Harder(by)) => request.penalty += by,
        (Some(skill), Untrained::Forbidden) if act.controls(who) => {
            act.forbid(&format!("{} has no {skill}, and the GM allows no untrained tries", act.name(who)))?;
        }
        _ => {}
    }
    Ok(request)
}

fn call(act: &mut Act, command: &Command) -> Done {
    let earlier = act.table.state.settings.call.take();
    if command.has("end") {
        require!(earlier.is_some(), "no check has been called for");
        act.tell_all(Tone::Aside, "The GM no longer needs that check.".to_owned());
        return Ok(());
    }
    let mut call = match earlier.clone().filter(|_| command.args.is_empty() && command.has("now")) {
        Some(call) => call,
        None => new_call(act, command.args)?,
    };
    act.secrecy = call.secrecy;
    let rolls_all = command.has("now") || call.secrecy == Secrecy::Blind;
    let (now, later) = call.waiting_for.iter().partition(|id| rolls_all || act.table.seat(**id).player.is_none());
    call.waiting_for = later;
    for id in now {
        let action = announce_check(act, id, &call.check)?;
        act.perform_unasked(id, action)?;
    }
    act.tell_of(&call.waiting_for, |names| format!("Waiting for {names}: type `check`."));
    let is_same_call = command.args.is_empty();
    act.table.state.settings.call =
        Some(call).filter(|call| !call.waiting_for.is_empty()).or(earlier.filter(|_| !is_same_call));
    act.mention_spare_dice();
    Ok(())
}

fn new_call(act: &mut Act, args: &str) -> Done<Call> {
    let (names, check) = act.names_and_rest(args);
    let named = (!names.is_empty()).then(|| act.fighters(names)).transpose()?;
    require!(!check.is_empty(), "say what to check, as in `call mind difficult`");
    let table = &act.table;
    let can_roll =
        |id| table.is_approved(id) && table.fight().is_up(table.scene(), id) && !table.character(id).is_vehicle();
    let is_asked =
        |id, seat: &Seat| named.as_ref().map_or(!seat.is_npc && seat.held_in.is_none(), |it| it.contains(&id));
    let party = table.seats().filter(|(id, seat)| is_asked(*id, seat) && can_roll(*id));
    let (mut waiting_for, mut barred) = (Vec::new(), Vec::new());
    for (id, seat) in party {
        let (request, _) = CheckRequest::read(act.rules(), table.character(id), &mut Words::new(check))?;
        table.character(id).check(act.rules(), &request)?;
        let is_untrained = table.character(id).untrained_in(act.rules(), &request).is_some();
        match is_untrained && table.state.settings.untrained == Untrained::Forbidden && !act.is_forced {
            true => barred.push(seat.name.clone()),
            false => waiting_for.push(id),
        }
    }
    require!(!waiting_for.is_empty(), "none of them can make that check");
    let (text, is_blind) = (format!("The GM calls for a check: {check}."), act.secrecy == Secrecy::Blind);
    let is_told = |table: &Table, reader| !is_blind && waiting_for.iter().any(|id| table.knows(reader, *id));
    act.tell(|table, reader| (reader.is_gm || is_told(table, reader)).then(|| Line::new(Tone::Heading, &text)));
    if !barred.is_empty() {
        act.tell_gm(format!("Untrained, and so left out: {}.", list(barred, "and")));
    }
    Ok(Call { check: check.to_owned(), secrecy: act.secrecy, waiting_for })
}
