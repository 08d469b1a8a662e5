//! Questions that the engine puts in the middle of an action, and who wants to be asked them.

use triad_rules::fight::{Answer, Defence, Extras, FighterId, Need, Question, Rerolls, Spend};
use triad_rules::name::Name;
use triad_rules::words::Words;

use super::Does::{Deed, Roll};
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Player;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("ask", Player, Deed(ask)).help(
        "[NAMES=]on|off",
        "Asks you before each defence, so that you can spend Energy or decline.",
        "ask on",
    ),
    Verb::new("defend", Player, Roll(defend))
        .help(
            "[SPECIALISATION] [energy N] [health N]",
            "Defends, when asked. The GM may answer for someone who is away.",
            "defend energy 10",
        )
        .also(&["dodge", "parry"]),
    Verb::new("decline", Player, Roll(|act, it| answer(act, it, Answer::Decline))).help(
        "",
        "Takes the blow with no defence, when asked.",
        "decline",
    ),
    Verb::new("pledge", Player, Deed(pledge)).help(
        "[NAMES=]energy N|off",
        "Spends Energy on the next roll that is made for you: for shock, or to keep a weapon, a hold or control.",
        "pledge energy 10",
    ),
    Verb::new("rerolls", Player, Deed(rerolls)).help(
        "[NAMES=]off|auto|ask|always",
        "When to use re-rolls: never, on any failure, after asking on a failure, or after asking on every roll.",
        "rerolls ask",
    ),
    Verb::new("reroll", Player, Roll(|act, it| answer(act, it, Answer::Reroll))).help(
        "",
        "Uses a re-roll, when asked.",
        "reroll",
    ),
    Verb::new("keep", Player, Roll(|act, it| answer(act, it, Answer::KeepRoll))).help(
        "",
        "Keeps the roll, when asked.",
        "keep",
    ),
];

fn ask(act: &mut Act, command: &Command) -> Done {
    let (names, asks) = command.names_and_switch()?;
    for id in act.own_fighters(names)? {
        act.seat_mut(id).asks = asks;
        let how = if asks { "is asked before each defence" } else { "defends without being asked" };
        act.tell_keepers_aside(id, format!("{} {how}.", act.name(id)));
    }
    Ok(())
}

fn pledge(act: &mut Act, command: &Command) -> Done {
    let (names, amount) = act.names_and_rest(command.args);
    let is_off = Name::new(amount).is("off");
    let Extras { easier, spend } =
        if is_off { Extras::default() } else { Extras::read(act.rules(), &mut Words::new(amount))? };
    require!(
        is_off || (easier == 0 && spend == Spend::on_bonus(spend.bonus.max(1))),
        "write `pledge energy N` or `pledge off`"
    );
    act.require_no_question()?;
    for id in act.own_fighters(names)? {
        if let Some(refusal) = act.table.fight().spending_refusal(act.table.scene(), id, &spend) {
            return Err(refusal.into());
        }
        act.condition_mut(id).pledged = spend.bonus;
        let what = spend.cost(act.rules()).filter(|_| !is_off).map_or("no".to_owned(), |cost| cost.to_string());
        act.tell_keepers_aside(
            id,
            format!("{} pledges {what} Energy to the next roll that is not asked for.", act.name(id)),
        );
    }
    Ok(())
}

fn rerolls(act: &mut Act, command: &Command) -> Done {
    let choices = [
        (Name::new("off"), Rerolls::Never, "keeps every roll"),
        (Name::new("auto"), Rerolls::OnFailure, "re-rolls each failure"),
        (Name::new("ask"), Rerolls::AskOnFailure, "is offered a re-roll after a failure"),
        (Name::new("always"), Rerolls::AskAlways, "is offered a re-roll after every roll"),
    ];
    let (names, setting) = act.names_and_rest(command.args);
    let (_, policy, how) = Words::new(setting).need("setting", choices.iter().map(|choice| (&choice.0, choice)))?;
    for id in act.own_fighters(names)? {
        act.seat_mut(id).rerolls = *policy;
        act.tell_keepers_aside(id, format!("{} {how}.", act.name(id)));
    }
    Ok(())
}

fn question(act: &Act) -> Done<(FighterId, Question)> {
    match act.table.fight().need(act.table.scene()) {
        Need::Choice { who, question } if act.controls(who) => Ok((who, question)),
        _ => refuse!("you are not being asked anything"),
    }
}

pub(super) fn read_defence(act: &Act, command: &Command) -> Done<(FighterId, Defence)> {
    let (who, question) = question(act)?;
    let is_asked_to_defend = matches!(question, Question::Defend { .. });
    require!(is_asked_to_defend, "that is not the question. {}", act.table.question_text(who, question));
    let defence = Defence::read(act.rules(), act.table.character(who), &mut command.words())?;
    if let Some(refusal) = act.table.fight().spending_refusal(act.table.scene(), who, &defence.spend) {
        return Err(refusal.into());
    }
    Ok((who, defence))
}

fn defend(act: &mut Act, command: &Command) -> Done {
    let (_, defence) = read_defence(act, command)?;
    answer(act, &Command { args: "", ..command.clone() }, Answer::Defend(defence))
}

fn answer(act: &mut Act, command: &Command, answer: Answer) -> Done {
    command.words().finish()?;
    let (who, question) = question(act)?;
    let fits = matches!(question, Question::Defend { .. }) == matches!(answer, Answer::Defend(_) | Answer::Decline);
    require!(fits, "that is not the question. {}", act.table.question_text(who, question));
    if act.table.seat(who).player.is_some_and(|player| player != act.who) {
        act.tell_keepers_aside(who, format!("The GM answers for {}.", act.name(who)));
    }
    let (fight, scene, log) = act.engine();
    fight.choose(scene, answer, log);
    act.play_on()
}
