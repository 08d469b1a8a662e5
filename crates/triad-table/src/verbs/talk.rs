//! Words: in character, out of it, and in private. Undo skips all of these.

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::text::Grid;

use super::Does::{Plain, Post};
use super::Verb;
use crate::act::Act;
use crate::command::{Command, integer};
use crate::entry::Seq;
use crate::reply::{Done, refuse, require};
use crate::state::Role::{Gm, Player, Spectator};
use crate::state::{Note, put};

const MOST_NOTES: usize = 500;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("say", Player, Post(|act, it| speak(act, it, " says, \"", "\""))).help(
        "TEXT",
        "Speaks in character. A line that starts with \" does the same.",
        "say Put the gun down.",
    ),
    Verb::new("pose", Player, Post(|act, it| speak(act, it, " ", "")))
        .help("TEXT", "Describes what your character does. A line that starts with : does the same.", "pose bows.")
        .also(&["me", "emote"]),
    Verb::new("semipose", Player, Post(|act, it| speak(act, it, "", ""))).help(
        "TEXT",
        "A pose with no space after the name. A line that starts with ; does the same.",
        "semipose 's hand shakes.",
    ),
    Verb::new("emit", Player, Post(emit))
        .help("TEXT", "Narrates, with your name shown as the author.", "emit Rain falls on the docks.")
        .also(&["narrate"]),
    Verb::new("ooc", Spectator, Post(ooc)).help("TEXT", "Speaks out of character.", "ooc back in five"),
    Verb::new("whisper", Spectator, Post(whisper))
        .help(
            "NAME=TEXT",
            "Speaks to one person, or to whoever plays a character, and nobody else.",
            "whisper GM=I lie",
        )
        .also(&["page", "tell"]),
    Verb::new("note", Spectator, Plain(note))
        .help(
            "[TEXT]",
            "Keeps a note that only you can read, or lists yours. `note/remove 2` removes one.",
            "note Ask Lark",
        )
        .also(&["notes"])
        .switches(&["remove"]),
];

fn words<'a>(command: &Command<'a>) -> Done<&'a str> {
    require!(!command.args.is_empty(), "that needs some words");
    Ok(command.args)
}

fn speak(act: &mut Act, command: &Command, opening: &str, closing: &str) -> Done {
    let (speaker, own_name, mut text) = (act.speaker(), act.own_name(), words(command)?);
    if !closing.is_empty() && text.matches(['"', '“', '”']).count() % 2 == 1 {
        text = text.strip_suffix(['"', '”']).unwrap_or(text);
    }
    act.tell(|table, reader| {
        let name = match speaker {
            Some(id) if table.sees(reader, id) => &table.seat(id).name,
            Some(_) => "Someone unseen",
            None => &own_name,
        };
        [Line::new(Tone::Speech, format!("{name}{opening}{text}{closing}"))]
    });
    Ok(())
}

fn emit(act: &mut Act, command: &Command) -> Done {
    let line = Line::new(Tone::Speech, words(command)?).with(format!("by {}", act.own_name()));
    act.tell(|_, _| [line.clone()]);
    Ok(())
}

fn ooc(act: &mut Act, command: &Command) -> Done {
    let text = match words(command)?.strip_prefix(':') {
        Some(pose) => format!("(OOC) {} {}", act.own_name(), pose.trim()),
        None => format!("(OOC) {}: {}", act.own_name(), command.args),
    };
    act.tell_all(Tone::Speech, text);
    Ok(())
}

fn whisper(act: &mut Act, command: &Command) -> Done {
    // Without an `=`, only a whole name will do: a first word that merely starts one could send a secret astray.
    let is_name = |word: &str| {
        let people = act.table.members().map(|(_, member)| member.name.as_str());
        people.chain(["GM"]).any(|name| name.eq_ignore_ascii_case(word))
    };
    let sides = command.args.split_once('=').or_else(|| command.args.split_once(' ').filter(|(name, _)| is_name(name)));
    let Some((name, text)) = sides.map(|(name, text)| (name.trim(), text.trim())) else {
        refuse!("write it like `whisper GM=I lie`");
    };
    require!(!text.is_empty(), "that needs some words");
    let gms = || act.table.members().filter(|(_, member)| member.role == Gm).map(|(id, _)| id).collect();
    let (mut hearers, name): (Vec<_>, _) = match (act.member(name), act.fighter(name)) {
        (Ok(member), _) => (vec![member], act.table.member_name(member).to_owned()),
        (_, Ok(id)) => (act.table.seat(id).player.map_or_else(gms, |player| vec![player]), act.name(id)),
        _ if name.eq_ignore_ascii_case("gm") => (gms(), "the GM".to_owned()),
        (Err(unknown), _) => return Err(unknown),
    };
    let speaker = act.acting_as.map_or_else(
        || act.own_name(),
        |id| {
            if act.table.seat(id).hidden { "Someone unseen".to_owned() } else { act.name(id) }
        },
    );
    hearers.push(act.who);
    act.tell_only(&hearers, Line::new(Tone::Speech, format!("{speaker} whispers to {name}, \"{text}\"")));
    Ok(())
}

fn note(act: &mut Act, command: &Command) -> Done {
    let notes = act.table.state.notes.iter().filter(|(_, note)| note.by == act.who);
    let own: Vec<(Seq, String)> = notes.map(|(seq, note)| (*seq, note.text.clone())).collect();
    if command.has("remove") {
        let at = usize::try_from(integer(command.args)? - 1).ok();
        let Some((seq, _)) = at.and_then(|at| own.get(at)) else { refuse!("you have no note {}", command.args) };
        put(&mut act.table.state.notes, *seq, None);
        act.answer(Tone::Aside, "The note is removed.");
    } else if !command.args.is_empty() {
        require!(own.len() < MOST_NOTES, "you are at the limit of {MOST_NOTES} notes");
        let note = Note { by: act.who, text: command.args.to_owned() };
        put(&mut act.table.state.notes, act.table.seq.next(), Some(note.into()));
        act.answer(Tone::Aside, "Noted, for you alone.");
    } else if own.is_empty() {
        act.answer(Tone::Aside, "You have no notes.");
    } else {
        act.reply
            .grids
            .push(Grid::new("Your notes", own.into_iter().zip(1..).map(|((_, text), at)| [format!("{at}"), text])));
    }
    Ok(())
}
