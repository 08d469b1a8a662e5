//! Bringing characters and NPCs to the table, and taking them off it.

use std::sync::Arc;

use triad_rules::diagnostic::Source;
use triad_rules::fight::narration::Tone;
use triad_rules::fight::{Condition, FighterId};
use triad_rules::name::Name;
use triad_rules::quantity::Points;
use triad_rules::rules::Rules;
use triad_rules::sheet::{self, Outline, Sheet, edit};
use triad_rules::words::Words;

use super::Does::{Deed, Roll};
use super::library::find_sheet;
use super::{Verb, sheets, tracker};
use crate::act::Act;
use crate::command::{Command, integer};
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::rulebook::Rulebook;
use crate::seating::{MOST_FIGHTERS, bearer_of, claim_name, displace, next_number, seat};
use crate::state::Role::{Gm, Player};
use crate::state::{Papers, Seat, put};

const PARTY: &str = "Party";
const FOES: &str = "Foes";

pub(super) const VERBS: &[Verb] = &[
    Verb::new("add", Player, Deed(add)).help(
        "SHEET",
        "Brings a character in from a file or an example. One that is here already takes the new sheet, and keeps its wounds.",
        "add aiko",
    ),
    Verb::new("new", Player, Deed(new))
        .help("NAME[=EXAMPLE]", "Starts a character: a blank one, a copy of an example, or a /random one.", "new Mei")
        .also(&["chargen"]).switches(&["random"]),
    Verb::new("npc", Gm, Roll(npc))
        .help(
            "SHEET[=COUNT] [points N] [as NAME]",
            "Brings NPCs in from a file, the library or an example. They may be /hidden, /auto, /minor or /ally. /new makes a blank one of that name, and /random a finished one.",
            "npc/auto thug=3 as Guard",
        )
        .switches(&["hidden", "auto", "minor", "ally", "new", "random"]),
    Verb::new("remove", Player, Roll(remove)).help(
        "NAMES",
        "Takes characters off the table. A player can remove only one that was never approved.",
        "remove Thugs",
    ),
];

/// Reads a sheet for this table. The first one brings its rules, unless someone has chosen them.
fn adopt(act: &mut Act, source: &Arc<Source>) -> Done<Sheet> {
    let sheet = Sheet::parse(source)?;
    let (named, played) = (sheet.rules_named(), act.table.rules().clone());
    let is_played = |part: &str| played.name.split('+').any(|own| Name::new(own).is(part));
    if !act.table.state.settings.rules_chosen && !act.table.has_characters() && act.is_gm() {
        let brought = Rulebook::of(&Rules::load(&named, act.files)?)?;
        if brought != act.table.state.rulebook {
            act.table.state.rulebook = brought;
            act.recast()?;
            act.tell_all(Tone::Aside, format!("The table plays {}.", act.rules().name));
        }
    } else if sheet.rules.is_some() && !named.as_str().split('+').all(is_played) {
        act.answer(
            Tone::Aside,
            format!("This sheet is for {named}. The table's rules, {}, outrank it.", act.rules().name),
        );
    }
    // Built from its own source, its mistakes name the file.
    sheet::Character::build(&sheet, act.rules())?;
    sheet.doubts.iter().for_each(|doubt| act.answer(Tone::Aside, doubt.to_string()));
    Ok(sheet)
}

fn seat_character(act: &mut Act, name: &str, text: &str) -> Done {
    let (name, text) = (claim_name(act, name)?, Some(Arc::from(text)));
    let (approved, draft, player) = if act.is_gm() { (text, None, None) } else { (None, text, Some(act.who)) };
    let papers = Papers { approved, draft, revision: sheets::revision_after(act, 0), ..Papers::default() };
    let id = seat(act, Seat { name, side: PARTY.into(), player, ..Seat::default() }, Some(papers.into()))?;
    act.recast()?;
    let note = if act.is_gm() { "" } else { ", as a draft" };
    act.tell_of(&[id], |name| format!("{name} comes to the table{note}."));
    sheets::mention_problems(act, &act.table.character(id).clone());
    if !act.is_gm() {
        act.answer(Tone::Aside, "`list` shows what there is to buy, `set` buys it, and `submit` sends it to the GM.");
    }
    act.attach(serde_json::json!({ "character": act.name(id) }));
    Ok(())
}

fn add(act: &mut Act, command: &Command) -> Done {
    let source = find_sheet(act, command.args)?;
    let name = adopt(act, &source)?.name.unwrap_or_default();
    let here = act.acting_as.or(bearer_of(act, name.as_str()));
    match here.filter(|id| act.table.sees(act.reader, *id) && act.controls(*id)) {
        Some(id) => sheets::revise(act, id, "a new sheet", |_| Ok(source.text.clone())),
        None => seat_character(act, name.as_str(), &source.text),
    }
}

fn new(act: &mut Act, command: &Command) -> Done {
    let (name, example) = command.sides();
    require!(!name.is_empty(), "give the character a name, as in `new Mei`");
    let name = usable_name(name)?;
    let outline = Outline { name: Some(Name::new(&name)), ..Outline::default() };
    let text = match example {
        Some(example) => {
            let source = find_sheet(act, example)?;
            adopt(act, &source)?;
            sheets::with_name(&source.text, &name)?
        }
        None if command.has("random") => sheet::random(&act.table.rules().clone(), &outline, act.dice)?.to_toml(),
        None => sheet::starter(act.rules(), &outline)?,
    };
    seat_character(act, &name, &text)
}

/// The sheet and the count in "thug 3" or "3 thugs", unless all of that names a sheet.
fn counted<'t>(act: &Act, typed: &'t str) -> (&'t str, Option<i64>) {
    let count_first = typed.split_once(' ').map(|(count, sheet)| (sheet, count));
    let readings = count_first.into_iter().chain(typed.rsplit_once(' ')).filter(|_| find_sheet(act, typed).is_err());
    let mut readings = readings.filter_map(|(sheet, count)| {
        let count = integer(count.trim_start_matches('x')).ok()?;
        let sheet = [sheet, sheet.trim_end_matches('s')].into_iter().find(|it| find_sheet(act, it).is_ok())?;
        Some((sheet, Some(count)))
    });
    readings.next().unwrap_or((typed, None))
}

fn npc(act: &mut Act, command: &Command) -> Done {
    let (head, name) = command.args.rsplit_once(" as ").map_or((command.args, None), |(head, name)| (head, Some(name)));
    let (wanted, details) =
        head.split_once('=').or_else(|| Some(head.split_at(head.find(" points ")?))).unwrap_or((head, ""));
    let (mut words, is_made) = (Words::new(details), command.has("new") || command.has("random"));
    let (wanted, number) = match words.number()? {
        None if !is_made => counted(act, wanted.trim()),
        number => (wanted.trim(), number),
    };
    let points = if words.keyword("points") { Some(Points(words.number_after("points")?)) } else { None };
    words.finish()?;
    let most = (MOST_FIGHTERS - act.table.state.seats.len()) as i64;
    require!((1..=most).contains(&number.unwrap_or(1)), "the table has room for 1 to {most} more characters");
    require!(points.is_none() || command.has("random"), "only /random NPCs are built to a number of points");

    let outline =
        Outline { name: Some(wanted).filter(|it| !it.is_empty()).map(Name::new), points, ..Outline::default() };
    let source = if command.has("random") {
        Source::new("a random NPC", sheet::random(&act.table.rules().clone(), &outline, act.dice)?.to_toml())
    } else if is_made {
        usable_name(wanted)?;
        Source::new("a new NPC", sheet::starter(act.rules(), &outline)?)
    } else {
        find_sheet(act, wanted)?
    };
    let own_name = adopt(act, &source)?.name.unwrap_or_default();
    let stem = usable_name(name.unwrap_or(own_name.as_str()))?;
    let text = if name.is_some() { sheets::with_name(&source.text, &stem)? } else { source.text.clone() };
    let text = if command.has("minor") { edit::set(&text, &["minor"], "true")? } else { text };
    let papers = Arc::new(Papers { approved: Some(text.into()), revision: 1, ..Papers::default() });
    // Numbers that skipped those of hidden fighters would give them away.
    let first = next_number(act, &stem, |seat| command.has("hidden") || !seat.hidden);
    let names = (first..first + number.unwrap_or(1) as u64)
        .map(|at| if at == 1 && number.is_none() { stem.clone() } else { format!("{stem} {at}") });
    let mut ids = Vec::new();
    for name in names {
        let npc = Seat {
            name,
            group: Some(stem.clone()),
            side: if command.has("ally") { PARTY } else { FOES }.into(),
            is_npc: true,
            hidden: command.has("hidden"),
            automatic: command.has("auto"),
            ..Seat::default()
        };
        ids.push(seat(act, npc, Some(papers.clone()))?);
    }
    displace(act, &ids, &stem);
    act.recast()?;
    let note = if command.has("hidden") { ", hidden" } else { "" };
    act.tell_of(&ids, |names| format!("Enter {names}{note}."));
    if act.table.fight().round.is_on() && !act.table.character(ids[0]).is_vehicle() {
        act.require_no_question()?;
        ids.into_iter().try_for_each(|id| tracker::enter(act, id, None))?;
    }
    act.mention_spare_dice();
    Ok(())
}

fn remove(act: &mut Act, command: &Command) -> Done {
    require!(!command.args.is_empty(), "say whom to remove");
    act.require_no_question()?;
    let mut ids = act.own_fighters(command.args)?;
    if let Some(id) = ids.iter().find(|id| !act.is_gm() && act.table.is_approved(**id)) {
        refuse!("only the GM can remove {}; `leave` leaves a fight", act.name(*id));
    }
    let is_held = |(id, seat): &(FighterId, &Seat)| {
        seat.held_in.as_ref().is_some_and(|it| ids.contains(&it.0)) && !ids.contains(id)
    };
    ids.extend(act.table.seats().filter(is_held).map(|(id, _)| id).collect::<Vec<_>>());
    act.tell_of(&ids, |names| format!("Gone from the table: {names}."));
    tracker::withdraw(act, &ids);
    act.roll_on()?;
    act.tell_reports();
    let state = &mut act.table.state;
    for &id in &ids {
        put(&mut state.seats, id, None);
        put(&mut state.papers, id, None);
        state.fight.conditions[id] = Condition::default();
    }
    // An id is used again, so nothing may go on pointing at one.
    for condition in &mut state.fight.conditions {
        for link in [&mut condition.intruder, &mut condition.aboard, &mut condition.driver] {
            link.take_if(|other| ids.contains(other));
        }
        condition.attackers.retain(|other| !ids.contains(other));
    }
    state.settings.call.iter_mut().for_each(|call| call.waiting_for.retain(|id| !ids.contains(id)));
    state.settings.call.take_if(|call| call.waiting_for.is_empty());
    act.recast()?;
    act.play_on()
}
