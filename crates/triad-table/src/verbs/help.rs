//! Finding one's way.

use triad_rules::fight::narration::Tone;
use triad_rules::name::{key_of, list};
use triad_rules::text::Grid;

use super::{Does::Plain, TOPICS, Verb, catalogue, find, run_part};
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, require};
use crate::state::Role::{Player, Spectator};

pub(super) const VERBS: &[Verb] = &[
    Verb::new("help", Spectator, Plain(help))
        .help(
            "[COMMAND|WORD]",
            "Lists the commands, explains one, or finds those that deal with a word.",
            "help attack",
        )
        .also(&["?"]),
    Verb::new("status", Spectator, Plain(status))
        .help("", "Shows the turn order, and how everyone is.", "status")
        .also(&["tracker", "look"]),
    Verb::new("as", Player, Plain(act_as)).help(
        "NAME COMMAND",
        "Gives a command for one of your characters. The GM may give it for anyone.",
        "as Thug say Hand it over.",
    ),
];

fn help(act: &mut Act, command: &Command) -> Done {
    let role = act.table.role_of(act.who);
    let Some(asked) = Command::parse(command.args) else {
        for (topic, files) in TOPICS {
            let verbs = files.iter().flat_map(|verbs| verbs.iter()).filter(|verb| verb.least_role <= role);
            let names: Vec<&str> = verbs.map(|verb| verb.name).collect();
            if !names.is_empty() {
                act.answer(Tone::Plain, format!("{topic}: {}", names.join(", ")));
            }
        }
        act.answer(
            Tone::Aside,
            "`help COMMAND` explains one. Any start of a command or a name will do, if it is unique.",
        );
        return Ok(());
    };
    let verb = match find(asked.verb, role) {
        Ok(verb) => verb,
        Err(why) => return if search(act, command) { Ok(()) } else { Err(why) },
    };
    act.answer(Tone::Action, format!("{} {}", verb.name, verb.usage).trim_end());
    act.answer(Tone::Plain, verb.about);
    act.answer(Tone::Plain, format!("Example: {}", verb.example));
    if matches!(verb.does, super::Does::Roll(_) | super::Does::Plan(_)) {
        act.answer(Tone::Aside, "If it rolls, end with `dice 3,4` to use real dice.");
    }
    if !verb.aliases.is_empty() {
        act.answer(Tone::Aside, format!("Also called {}.", list(verb.aliases, "or")));
    }
    if verb.name == "attack" {
        let text = format!("Modifiers: {}.", list(act.rules().modifiers.keys(), "and"));
        act.answer(Tone::Plain, text);
    } else if verb.name == "check" {
        let text = format!("Difficulties: {}.", list(act.rules().difficulties.keys(), "and"));
        act.answer(Tone::Plain, text);
    }
    Ok(())
}

/// Shows the commands that mention a word, or else what the rules have of it. Returns whether there was anything.
fn search(act: &mut Act, command: &Command) -> bool {
    let (role, wanted) = (act.table.role_of(act.who), key_of(command.args));
    if super::all().any(|verb| verb.name == wanted) {
        return false;
    }
    let mentions = |verb: &&Verb| {
        [verb.usage, verb.about].iter().any(|text| text.split([' ', '|']).any(|it| key_of(it) == wanted))
    };
    let verbs = super::all().filter(|verb| verb.least_role <= role).filter(mentions);
    let grid =
        Grid::new(format!("Commands for {}", command.args), verbs.map(|it| [it.name, it.about].map(str::to_owned)));
    if grid.rows.is_empty() {
        return catalogue::browse(act, command).is_ok();
    }
    act.reply.grids.push(grid);
    true
}

fn status(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    let view = act.table.view(act.who);
    act.reply.grids = view.grids();
    if view.fighters.is_empty() {
        let how = if act.is_gm() { "`add aiko` brings an example" } else { "`new NAME` makes a character" };
        act.answer(Tone::Aside, format!("Nobody is at the table yet: {how}."));
    }
    let waiting = Grid::new("Waiting", view.waiting().into_iter().map(|line| [line]));
    act.reply.grids.extend((!waiting.rows.is_empty()).then_some(waiting));
    act.reply.view = Some(view.into());
    Ok(())
}

fn act_as(act: &mut Act, command: &Command) -> Done {
    let rest = take_actor(act, command)?;
    run_part(act, rest)
}

/// Acts as the character that `as` names, and returns the rest of the command.
pub(super) fn take_actor<'a>(act: &mut Act, command: &Command<'a>) -> Done<&'a str> {
    require!(act.acting_as.is_none(), "a command is for one character");
    let mut words = command.words();
    let id = act.own(act.next_fighter(&mut words)?)?;
    require!(!words.is_empty(), "what does {} do?", act.name(id));
    act.acting_as = Some(id);
    Ok(words.rest())
}
