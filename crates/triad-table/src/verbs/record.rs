//! Reading the log, dividing it into scenes, and taking it away.

use std::ops::ControlFlow;

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::name::Name;
use triad_rules::text::Grid;
use triad_rules::words::Words;

use super::Does::{Deed, Plain};
use super::Verb;
use crate::act::Act;
use crate::command::{Command, integer};
use crate::entry::{Kind, Reader, Seq};
use crate::export::{self, Passage};
use crate::reply::{Document, Done, refuse, require};
use crate::state::Role::{Gm, Spectator};
use crate::state::put;

const USUAL_ENTRIES: i64 = 50;
const MOST_ENTRIES: usize = 20_000;
/// A search gives up after passing over this many entries, since every table waits for it.
const MOST_PASSED_OVER: usize = 5_000;
const LONGEST_TITLE: usize = 200;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("log", Spectator, Plain(log))
        .help("[N]", "Shows the last N entries that you saw, or with /posts only what was said.", "log 10")
        .also(&["history", "recap"])
        .switches(&["posts"]),
    Verb::new("scene", Gm, Deed(scene)).help("TITLE", "Opens a new scene.", "scene The docks at night"),
    Verb::new("scenes", Spectator, Plain(scenes)).help("", "Lists the scenes.", "scenes"),
    Verb::new("export", Spectator, Plain(export))
        .help(
            "[SCENE][=FILE]",
            "Gives a scene as Markdown or /html, as everyone saw it. /mine adds what only you saw.",
            "export/html The docks=docks.html",
        )
        .switches(&["markdown", "html", "mine"]),
    Verb::new("purge", Gm, Plain(purge)).help(
        "NUMBER|last",
        "Erases a post from the log for good. `log` shows you each post's number.",
        "purge last",
    ),
];

fn log(act: &mut Act, command: &Command) -> Done {
    let wanted = if command.args.is_empty() { USUAL_ENTRIES } else { integer(command.args)? };
    require!((1..=MOST_ENTRIES as i64).contains(&wanted), "`log` shows 1 to {MOST_ENTRIES} entries");
    let (reader, mut passages, mut passed_over) = (act.reader, Vec::new(), 0);
    act.history.back_from(act.table.seq, &mut |entry| {
        let mut lines = entry.told.to(reader).to_vec();
        if reader.is_gm && entry.kind == Kind::Post {
            lines
                .iter_mut()
                .take(1)
                .for_each(|line| line.detail = format!("{} {}", entry.seq, line.detail).trim().to_owned());
        }
        if entry.is_undone {
            lines
                .iter_mut()
                .for_each(|line| *line = Line::new(Tone::Aside, format!("(undone) {}", line.text)).with(&line.detail));
        }
        if !lines.is_empty() && (entry.kind == Kind::Post || !command.has("posts")) {
            passages.push(lines);
        } else {
            passed_over += 1;
        }
        if passages.len() as i64 == wanted || passed_over == MOST_PASSED_OVER {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if passed_over == MOST_PASSED_OVER {
        act.answer(Tone::Aside, "`log` looks no further back than this. `export` has each scene in full.");
    } else if passages.is_empty() {
        act.answer(
            Tone::Aside,
            if command.has("posts") { "Nothing has been said yet." } else { "Nothing has happened yet." },
        );
    }
    act.reply.answer.extend(passages.into_iter().rev().flatten());
    Ok(())
}

fn scene(act: &mut Act, command: &Command) -> Done {
    require!(!command.args.is_empty(), "give the scene a title");
    require!(command.args.chars().count() <= LONGEST_TITLE, "a title is over the limit of {LONGEST_TITLE} characters");
    put(&mut act.table.state.scenes, act.table.seq.next(), Some(command.args.to_owned().into()));
    act.tell_all(Tone::Heading, format!("Scene: {}", command.args));
    Ok(())
}

fn scenes(act: &mut Act, command: &Command) -> Done {
    command.words().finish()?;
    let titles: Vec<String> = act.table.state.scenes.values().map(ToString::to_string).collect();
    match titles.is_empty() {
        true => act.answer(Tone::Aside, "The GM has opened no scene yet."),
        false => act
            .reply
            .grids
            .push(Grid::new("Scenes", titles.iter().zip(1..).map(|(title, at)| [format!("{at}"), title.clone()]))),
    }
    act.attach(serde_json::json!({ "scenes": titles }));
    Ok(())
}

/// A scene's title, its first entry and its last. Scene 0 is whatever came before the first.
fn find_scene(act: &Act, typed: &str) -> Done<(String, Seq, Seq)> {
    let opened = act.table.state.scenes.iter().map(|(seq, title)| (Name::new(title), *seq));
    let scenes: Vec<(Name, Seq)> = std::iter::once((Name::new("The table"), Seq::default())).chain(opened).collect();
    let at = match typed.parse::<usize>() {
        Ok(at) => Some(at).filter(|at| *at < scenes.len()).ok_or(format!("there is no scene {at}"))?,
        Err(_) if typed.is_empty() => scenes.len() - 1,
        Err(_) => {
            Words::new(typed).need("scene", scenes.iter().enumerate().rev().map(|(at, (title, _))| (title, at)))?
        }
    };
    Ok((
        scenes[at].0.to_string(),
        scenes[at].1.next(),
        scenes.get(at + 1).map_or(act.table.seq, |(_, next)| Seq(next.0 - 1)),
    ))
}

fn export(act: &mut Act, command: &Command) -> Done {
    let (typed, name) = command.sides();
    let (title, first, last) = find_scene(act, typed)?;
    let (reader, mut passages) = (if command.has("mine") { act.reader } else { Reader::ANYONE }, Vec::new());
    act.history.back_from(last, &mut |entry| {
        let lines = entry.told.to(reader);
        if entry.seq >= first && !lines.is_empty() {
            passages.push(Passage { lines: lines.to_vec(), is_undone: entry.is_undone });
        }
        if entry.seq <= first || passages.len() > MOST_ENTRIES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    require!(passages.len() <= MOST_ENTRIES, "that scene is over the limit of {MOST_ENTRIES} entries");
    passages.reverse();
    let is_html = command.has("html") || (!command.has("markdown") && name.is_some_and(|name| name.ends_with(".html")));
    let (extension, text) =
        if is_html { ("html", export::html(&title, &passages)) } else { ("md", export::markdown(&title, &passages)) };
    act.reply.document = Some(Document { extension, name: name.map(str::to_owned), text });
    Ok(())
}

fn purge(act: &mut Act, command: &Command) -> Done {
    let reader = act.reader;
    let is_post = |entry: &crate::Entry| entry.kind == Kind::Post && !entry.told.to(reader).is_empty();
    let mut found = None;
    if command.args.eq_ignore_ascii_case("last") {
        act.history.back_from(act.table.seq, &mut |entry| {
            found = is_post(&entry).then_some(entry.seq);
            let is_too_old = act.table.seq.0 - entry.seq.0 >= MOST_PASSED_OVER as i64;
            if found.is_some() || is_too_old { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    } else {
        let seq = Seq(integer(command.args.trim_start_matches('#'))?);
        found = act.history.entry(seq).ok().filter(is_post).map(|_| seq);
    }
    let Some(seq) = found else { refuse!("there is no such post; only what was said can be purged") };
    act.kind = Kind::Purge(seq);
    act.tell_gm(format!("Post {seq} is purged."));
    Ok(())
}
