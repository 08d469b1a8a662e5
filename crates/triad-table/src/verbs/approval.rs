//! A player's sheet counts once the GM has approved it.

use similar::{ChangeTag, TextDiff};
use triad_rules::fight::FighterId;
use triad_rules::fight::narration::Tone;
use triad_rules::name::list;

use super::Does::{Deed, Plain};
use super::{Verb, ledger, sheets};
use crate::act::Act;
use crate::command::{Command, integer};
use crate::reply::{Done, refuse, require};
use crate::state::Review;
use crate::state::Role::{Gm, Player};

pub(super) const VERBS: &[Verb] = &[
    Verb::new("submit", Player, Deed(submit)).help("[NAME]", "Sends your draft to the GM.", "submit"),
    Verb::new("diff", Player, Plain(diff))
        .help("[NAME]", "Shows how a draft differs from the approved sheet.", "diff Aiko")
        .also(&["changes"]),
    Verb::new("approve", Gm, Deed(approve)).help(
        "[NAME][=REVISION]",
        "Approves a submitted draft. With the revision that you read, it is refused if the draft has changed since.",
        "approve Mei=7",
    ),
    Verb::new("return", Gm, Deed(send_back))
        .help("NAME=NOTE", "Sends a draft back to its player.", "return Mei=Too many guns")
        .also(&["reject"]),
    Verb::new("discard", Player, Deed(discard)).help(
        "[NAME]",
        "Drops a draft, and keeps the approved sheet.",
        "discard",
    ),
];

fn with_draft(act: &Act, name: &str) -> Done<(FighterId, String)> {
    let id = match name {
        "" if act.is_gm() && act.acting_as.is_none() => only_submitted(act)?,
        "" => act.builder()?,
        name => act.own_fighter(name)?,
    };
    match &sheets::papers(act, id)?.draft {
        Some(draft) => Ok((id, draft.to_string())),
        None => refuse!("{} has no changes waiting", act.name(id)),
    }
}

fn only_submitted(act: &Act) -> Done<FighterId> {
    let submitted = act.table.state.papers.iter().filter(|(_, papers)| papers.review == Review::Submitted);
    match submitted.map(|(id, _)| *id).collect::<Vec<_>>()[..] {
        [id] => Ok(id),
        [] => refuse!("nothing is submitted; name a character"),
        ref several => refuse!("name one of {}", list(several.iter().map(|id| act.name(*id)), "or")),
    }
}

fn submit(act: &mut Act, command: &Command) -> Done {
    let (id, draft) = with_draft(act, command.args)?;
    let (character, _) = ledger::price(act, id, &draft)?;
    sheets::mention_problems(act, &character);
    mark_submitted(act, id);
    Ok(())
}

pub(super) fn mark_submitted(act: &mut Act, id: FighterId) {
    let papers = act.papers_mut(id);
    papers.review = Review::Submitted;
    let (revision, name) = (papers.revision, act.name(id));
    act.tell_keepers_plain(id, format!("{name} is submitted for approval, as revision {revision}."));
    act.tell_gm(format!("`diff {name}` shows it, and `approve {name}={revision}` approves it."));
}

/// The lines that differ, each with a plus or a minus.
fn differences(approved: &str, draft: &str) -> Vec<(ChangeTag, String)> {
    let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(100)).diff_lines(approved, draft);
    let changed = diff.iter_all_changes().filter(|it| it.tag() != ChangeTag::Equal && !it.value().trim().is_empty());
    changed.map(|change| (change.tag(), change.value().trim_end().to_owned())).collect()
}

fn diff(act: &mut Act, command: &Command) -> Done {
    let (id, draft) = with_draft(act, command.args)?;
    let papers = sheets::papers(act, id)?.clone();
    act.answer(Tone::Heading, format!("{}, revision {}", act.name(id), papers.revision));
    for (tag, line) in differences(papers.approved.as_deref().unwrap_or_default(), &draft) {
        if papers.approved.is_some() || !line.trim_start().starts_with('#') {
            act.answer(if tag == ChangeTag::Insert { Tone::Success } else { Tone::Harm }, format!("{tag} {line}"));
        }
    }
    let (character, costs) = ledger::price(act, id, &draft)?;
    costs
        .iter()
        .for_each(|cost| act.answer(Tone::Plain, format!("{} points: {:+}.", cost.pool.title_case(), cost.points.0)));
    sheets::mention_problems(act, &character);
    character.notices.iter().for_each(|notice| act.answer(Tone::Aside, format!("Note: {}", notice.message)));
    act.reply.grids.push(character.balance());
    if let Review::Returned(note) = &papers.review {
        act.answer(Tone::Failure, format!("Sent back: {note}"));
    }
    Ok(())
}

fn approve(act: &mut Act, command: &Command) -> Done {
    let (name, revision) = command.sides();
    let (id, draft) = with_draft(act, name)?;
    let (name, papers) = (act.name(id), sheets::papers(act, id)?.clone());
    match revision.map(integer).transpose()? {
        Some(read) => require!(
            read == i64::from(papers.revision),
            "{name} is at revision {}; `diff {name}` shows it",
            papers.revision
        ),
        None if papers.review != Review::Submitted => {
            act.forbid(&format!("{name}'s draft has not been submitted as it is now"))?
        }
        None => {}
    }
    let (character, costs) = ledger::price(act, id, &draft)?;
    if !character.is_legal() {
        let problems: Vec<&str> = character.problems.iter().map(|problem| problem.message.as_str()).collect();
        act.forbid(&format!("{name} breaks the rules: {}", problems.join("; ")))?;
    }
    let papers = act.papers_mut(id);
    (papers.approved, papers.review) = (papers.draft.take(), Review::NotAsked);
    papers.ledger.extend(costs);
    let revision = papers.revision;
    act.tell_seen(id, Tone::Success, format!("The GM approves {name}, revision {revision}."));
    Ok(())
}

fn send_back(act: &mut Act, command: &Command) -> Done {
    let (name, note) = act.both_sides(command.args, "return Mei=Too many guns")?;
    let (id, _) = with_draft(act, name)?;
    act.papers_mut(id).review = Review::Returned(note.to_owned());
    act.tell_keepers_plain(id, format!("The GM sends {} back: {note}", act.name(id)));
    Ok(())
}

fn discard(act: &mut Act, command: &Command) -> Done {
    let (id, _) = with_draft(act, command.args)?;
    require!(act.table.is_approved(id), "{} has no approved sheet to go back to; `remove` removes it", act.name(id));
    let revision = sheets::revision_after(act, sheets::papers(act, id)?.revision);
    let papers = act.papers_mut(id);
    (papers.draft, papers.review, papers.revision) = (None, Review::NotAsked, revision);
    act.tell_keepers_plain(id, format!("{}'s draft is dropped.", act.name(id)));
    Ok(())
}
