//! Reading and changing a character: its sheet, and for the GM any value of its condition.

use triad_rules::fight::narration::Tone;
use triad_rules::fight::{Condition, FighterId};
use triad_rules::name::{Name, key_of};
use triad_rules::quantity::{Energy, Health};
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, edit};
use triad_rules::text::Grid;
use triad_rules::words::Words;

use super::Does::{Deed, Plain};
use super::{Verb, health};
use crate::act::Act;
use crate::cast;
use crate::command::{Command, integer, on_or_off};
use crate::reply::{Document, Done, refuse, require};
use crate::state::Role::{Player, Spectator};
use crate::state::{Papers, Review};

const MOST_AT_ONCE: usize = 20;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("sheet", Spectator, Plain(sheet))
        .help(
            "[NAME]",
            "Shows a sheet as it is played, or its /draft. /file gives it as a file: `sheet/file Aiko=aiko.toml`.",
            "sheet Aiko",
        )
        .also(&["stats", "score"]).switches(&["draft", "file"]),
    Verb::new("set", Player, Deed(set)).help(
        "[NAME/]FIELD=VALUE",
        "Changes a sheet, or several numbers at once: `set body=6, mind=5`. A player's changes wait for approval. The GM can also set health, energy, prone, stunned, \
         aiming, defences and attacks.",
        "set Aiko/Combat Mastery=2",
    ),
    Verb::new("unset", Player, Deed(unset)).help("[NAME/]FIELD", "Takes an entry off a sheet.", "unset Aiko/Phobia"),
];

pub(super) fn papers<'a>(act: &'a Act, id: FighterId) -> Done<&'a Papers> {
    let Some(papers) = act.table.state.papers.get(&id) else {
        refuse!("{} has no sheet of its own: it is on its owner's", act.name(id));
    };
    Ok(papers)
}

/// What a text would come to as this character's sheet.
pub(crate) fn build(act: &Act, id: FighterId, text: &str) -> Done<Character> {
    Ok(cast::build(act.rules(), &act.table.seat(id).name, text, papers(act, id)?, Vec::new())?)
}

/// A number that was undone is not used again, or the GM could approve another draft than the one they read.
pub(super) fn revision_after(act: &Act, revision: u32) -> u32 {
    revision.max(act.table.stacks.undone_revision) + 1
}

pub(super) fn with_name(text: &str, name: &str) -> Done<String> {
    Ok(edit::set(text, &["name"], &serde_json::Value::from(name).to_string())?)
}

pub(super) fn mention_problems(act: &mut Act, character: &Character) {
    for problem in &character.problems {
        let fix = problem.fix.as_ref().map_or(String::new(), |fix| format!("; {fix}"));
        act.answer(Tone::Failure, format!("Breaks a rule: {}{fix}", problem.message));
    }
}

fn sheet(act: &mut Act, command: &Command) -> Done {
    let (name, file_name) = command.sides();
    let id = if name.is_empty() { act.builder()? } else { act.fighter(name)? };
    require!(act.controls(id) || act.table.seat(id).revealed, "{}'s sheet is not yours to read", act.name(id));
    if command.has("file") {
        let text = papers(act, act.own(id)?)?.latest().to_owned();
        act.reply.document = Some(Document { extension: "toml", name: file_name.map(str::to_owned), text });
        return Ok(());
    }
    let character = match command.has("draft") {
        true => build(act, act.own(id)?, papers(act, id)?.latest())?,
        false => act.table.character(id).clone(),
    };
    act.answer(Tone::Heading, act.name(id));
    act.reply.grids = character.summary(act.rules());
    let items = Grid::new("Items", act.table.seat(id).items.iter().map(|item| [item.clone()]));
    act.reply.grids.extend((!items.rows.is_empty()).then_some(items));
    mention_problems(act, &character);
    act.attach(serde_json::json!({ "sheet": character }));
    Ok(())
}

/// Splits "Aiko/body=5" into a character of the speaker's and the rest. The GM may write "Aiko body=5".
pub(super) fn own_field<'t>(act: &Act, typed: &'t str) -> Done<(FighterId, &'t str)> {
    let mut words = Words::new(typed);
    let leading = words.exactly(act.visible()).filter(|_| words.rest().starts_with(char::is_alphabetic));
    let is_field = !typed[..typed.len() - words.rest().len()].contains('=');
    match typed.split_once('/').filter(|(name, _)| !name.contains(['(', '='])) {
        Some((name, field)) if act.acting_as.is_none() || act.fighter(name).is_ok() => {
            Ok((act.own(act.fighter(name)?)?, field.trim()))
        }
        _ => match leading.filter(|_| is_field && act.is_gm() && act.acting_as.is_none()) {
            Some(id) => Ok((id, words.rest())),
            None => Ok((act.builder()?, typed)),
        },
    }
}

/// The fields and values in "body=6", "body 6" or "body=6, mind=5". Only numbers can be set several at a time.
pub(super) fn assignments(typed: &str) -> Vec<(&str, Option<&str>)> {
    let (is_marked, mut numbers, mut start) = (typed.contains('='), Vec::new(), 0);
    let mut words = Words::new(typed);
    while let Some((at, word)) = Some(typed.len() - words.rest().len()).zip(words.word()) {
        let before = typed[start..at].trim_end();
        if integer(word).is_ok() && (!is_marked || before.ends_with('=')) {
            // A subject may follow the number, as in "Driving 2 (Boat)".
            let subject = words.rest().strip_prefix('(').and_then(|rest| rest.split_once(')'));
            start = subject.map_or(at + word.len(), |(_, after)| typed.len() - after.len());
            numbers.push((before.trim_matches([' ', ',', ';', '=']), Some(&typed[at..start])));
            words = Words::new(&typed[start..]);
        }
    }
    let is_plain = |(field, _): &(&str, _)| !field.is_empty() && !field.contains('=');
    if !numbers.is_empty() && Words::new(&typed[start..]).is_empty() && numbers.iter().all(is_plain) {
        return numbers;
    }
    vec![typed.split_once('=').map_or((typed, None), |(field, value)| (field.trim(), Some(value.trim())))]
}

/// Changes a sheet. The GM's change counts at once, and a player's goes to the draft.
pub(super) fn revise(act: &mut Act, id: FighterId, what: &str, change: impl Fn(&str) -> Done<String>) -> Done {
    if act.is_gm() && act.table.is_approved(id) {
        amend(act, id, &change)?;
        act.tell_keepers_plain(id, format!("The GM changes {}'s sheet: {}.", act.name(id), what.trim_end_matches('.')));
    } else {
        let draft = change(papers(act, id)?.latest())?;
        build(act, id, &draft)?;
        let revision = revision_after(act, papers(act, id)?.revision);
        let papers = act.papers_mut(id);
        papers.draft = Some(draft.into()).filter(|draft| papers.approved.as_ref() != Some(draft));
        (papers.revision, papers.review) = (revision, Review::NotAsked);
        act.tell_keepers_plain(id, format!("{}'s draft: {what}.", act.name(id)));
    }
    let character = build(act, id, papers(act, id)?.latest())?;
    act.reply.grids.push(character.balance());
    mention_problems(act, &character);
    act.attach(serde_json::json!({ "character": act.name(id), "revision": papers(act, id)?.revision }));
    act.recast()
}

/// Changes what is played, and any draft along with it.
pub(super) fn amend(act: &mut Act, id: FighterId, change: &dyn Fn(&str) -> Done<String>) -> Done {
    let Papers { approved, draft, .. } = papers(act, id)?;
    let approved = approved.as_deref().map(change).transpose()?;
    // A draft that the change does not fit, as when it has lost the entry already, stays as it is.
    let draft = draft.as_deref().map(|draft| change(draft).unwrap_or_else(|_| draft.to_owned()));
    for text in approved.iter().chain(&draft) {
        build(act, id, text)?;
    }
    let revision = revision_after(act, papers(act, id)?.revision);
    let papers = act.papers_mut(id);
    papers.draft = draft.filter(|draft| approved.as_ref() != Some(draft)).map(Into::into);
    (papers.approved, papers.revision) = (approved.map(Into::into), revision);
    if papers.draft.is_none() {
        papers.review = Review::NotAsked;
    }
    Ok(())
}

/// Sets a field as a person names it.
pub(super) fn assigned(rules: &Rules, text: &str, field: &str, value: &str) -> Done<String> {
    Ok(edit::assign(text, &cast::parse("the sheet", text)?, rules, field, value)?)
}

fn set(act: &mut Act, command: &Command) -> Done {
    let (id, typed) = own_field(act, command.args)?;
    let (rules, mut edits) = (act.table.rules().clone(), Vec::new());
    for (field, value) in assignments(typed) {
        let is_flag = ["prone", "stunned", "aiming"].contains(&key_of(field).as_str());
        let is_weapon = rules.armoury.contains_key(&Name::new(field));
        let Some(value) = value.or(is_flag.then_some("on")).or(is_weapon.then_some("{}")) else {
            refuse!("write it like `set body=5` or `set Aiko/body=5`");
        };
        if key_of(field) == "name" {
            rename(act, id, value)?;
        } else if set_condition(act, id, &key_of(field), value)? {
            require!(act.is_gm(), "only the GM can set {field}");
            act.tell_numbers(id, format!("The GM sets {}'s {field} to {value}.", act.name(id)));
        } else {
            require!(edits.len() < MOST_AT_ONCE, "that is over the limit of {MOST_AT_ONCE} fields at once");
            edits.push((field, value));
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    let describe =
        |&(field, value): &(&str, &str)| if value == "{}" { field.to_owned() } else { format!("{field} = {value}") };
    revise(act, id, &edits.iter().map(describe).collect::<Vec<_>>().join(", "), |text| {
        edits.iter().try_fold(text.to_owned(), |text, (field, value)| assigned(&rules, &text, field, value))
    })
}

fn unset(act: &mut Act, command: &Command) -> Done {
    let (id, field) = own_field(act, command.args)?;
    let rules = act.table.rules().clone();
    revise(act, id, &format!("no {field}"), |text| {
        Ok(edit::unassign(text, &cast::parse("the sheet", text)?, &rules, field)?)
    })
}

/// Returns whether `field` is a part of a fighter's condition.
fn set_condition(act: &mut Act, id: FighterId, field: &str, value: &str) -> Done<bool> {
    let character = act.table.scene().fighters[id].character.clone();
    let times = || u32::try_from(integer(value)?).map_err(|_| crate::Refused(format!("{field} cannot be negative")));
    let condition: &mut Condition = act.condition_mut(id);
    match field {
        "health" | "hp" => {
            let (wanted, full) = (Health(integer(value)?), character.health());
            require!(wanted <= full, "full Health is {full}; `adjust.health` raises it");
            let change = wanted - condition.health(&character);
            health::change_health(act, id, change);
        }
        "energy" | "ep" => {
            let (wanted, full) = (Energy(times()?.into()), character.energy());
            require!(wanted <= full, "full Energy is {full}; `adjust.energy` raises it");
            condition.energy_spent = full - wanted;
            condition.overwhelmed &= wanted == Energy::ZERO;
        }
        "prone" => condition.prone = on_or_off(Some(value))?,
        "stunned" => condition.stunned = on_or_off(Some(value))?,
        "aiming" => condition.aiming = on_or_off(Some(value))?,
        "burning" | "stance" if on_or_off(Some(value))? => refuse!("{field} can only be set off"),
        "burning" => condition.burning = None,
        "stance" => condition.stance = None,
        "attacks" => (condition.attacks_left, condition.has_acted) = (times()?.min(100), false),
        _ if field == key_of("defences") => condition.defences_made = times()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn rename(act: &mut Act, id: FighterId, wanted: &str) -> Done {
    require!(act.is_gm() || !act.table.is_approved(id), "only the GM can rename an approved character");
    let old = std::mem::take(&mut act.seat_mut(id).name);
    let name = crate::seating::claim_name(act, wanted.trim_matches('"'))?;
    act.seat_mut(id).name.clone_from(&name);
    if act.table.state.papers.contains_key(&id) {
        amend(act, id, &|text| with_name(text, &name))?;
    }
    act.tell_seen(id, Tone::Plain, format!("{old} is now called {name}."));
    act.attach(serde_json::json!({ "character": name }));
    Ok(())
}
