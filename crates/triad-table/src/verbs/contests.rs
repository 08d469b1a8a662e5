//! Checks that are set against each other (C6).

use std::cmp::Reverse;

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Action, FighterId, Spend};
use triad_rules::name::{Name, list};
use triad_rules::score::CheckRequest;
use triad_rules::words::Words;

use super::Does::Roll;
use super::checks::{SECRECY, allow_for_training, announce};
use super::{Verb, actions};
use crate::act::Act;
use crate::command::Command;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Player;

pub(super) const VERBS: &[Verb] = &[Verb::new("contest", Player, Roll(contest))
    .help(
        "[WHO=]RIVAL [and RIVAL] CHECK [vs CHECK]",
        "Sets your check against a rival's, or ranks it among several. It takes /gm and /blind.",
        "contest Thug Stealth vs mind",
    )
    .switches(SECRECY)];

struct Entrant {
    id: FighterId,
    request: Box<CheckRequest>,
    spend: Spend,
}

fn contest(act: &mut Act, command: &Command) -> Done {
    match <[Entrant; 2]>::try_from(enter(act, command)?) {
        Ok(pair) => {
            let (actor, action) = duel(pair);
            super::take(act, actor, action)
        }
        Err(several) => rank(act, several),
    }
}

/// For `odds`.
pub(super) fn plan(act: &mut Act, command: &Command) -> Done<(FighterId, Action)> {
    let pair = <[Entrant; 2]>::try_from(enter(act, command)?);
    Ok(duel(pair.map_err(|_| "odds are for a contest with one rival")?))
}

fn duel([Entrant { id, request, spend }, rival]: [Entrant; 2]) -> (FighterId, Action) {
    (id, Action::Contest { request, spend, rival: rival.id, rival_request: rival.request, rival_spend: rival.spend })
}

/// Everyone in the contest, with the actor first.
fn enter(act: &mut Act, command: &Command) -> Done<Vec<Entrant>> {
    let (names, rest) = act.names_and_rest(command.args);
    let mut after_names = Words::new(rest);
    let is_versus = act.fighter(names).is_ok() && after_names.keyword("vs");
    let args = if is_versus { format!("{names}={}", after_names.rest()) } else { command.args.to_owned() };
    let crowd = || actions::spell_crowd_out(act, &Command { args: &args, ..command.clone() });
    let args = if act.actor_and_target(&args).is_ok() { None } else { crowd() }.unwrap_or(args);

    let (actor, first, mut words) = act.actor_and_target(&args)?;
    let (rivals, typed) = (actions::with_further_targets(act, first, &mut words), words.rest());
    let split = [" vs ", " vs. ", " against "].into_iter().find_map(|joint| typed.split_once(joint));
    let (own, theirs) = split.map_or((typed, None), |(own, theirs)| (own, Some(theirs)));
    let read = |act: &Act, id, text| CheckRequest::read(act.rules(), act.table.character(id), &mut Words::new(text));
    let (request, spend) = read(act, actor, own)?;
    let mut entrants =
        vec![Entrant { id: actor, request: allow_for_training(act, actor, request.clone())?.into(), spend }];
    for id in rivals {
        require!(id != actor, "{} cannot be its own rival", act.name(id));
        require!(entrants.iter().all(|other| other.id != id), "a rival is named twice");
        let (request, spend) = match theirs {
            Some(theirs) if act.controls(id) => read(act, id, theirs)?,
            Some(theirs) => {
                let (request, spend) = read(act, actor, theirs)?;
                require!(spend == Spend::default(), "{}'s Energy is not yours to spend", act.name(id));
                (request.for_rival(), spend)
            }
            None => (request.for_rival(), Spend::default()),
        };
        require_common(act, id, &request)?;
        entrants.push(Entrant { id, request: allow_for_training(act, id, request)?.into(), spend });
    }
    announce(act, actor, format!("{} starts a contest", act.name(actor)), typed);
    Ok(entrants)
}

/// Whether a rival has anything that not everyone has is on its sheet, and a refusal would tell.
fn require_common(act: &Act, rival: FighterId, request: &CheckRequest) -> Done {
    let rules = act.rules();
    let is_common = |name: &&Name| {
        rules.stats.contains_key(*name) || rules.skills.contains_key(*name) || rules.derived.contains_key(*name)
    };
    match request.traits.iter().find(|name| !is_common(name) && !act.controls(rival)) {
        Some(name) => refuse!("not everyone has {name}; say what {} rolls, as in `vs soul`", act.name(rival)),
        None => Ok(()),
    }
}

/// Each makes a check of their own, and those who do better come first.
fn rank(act: &mut Act, entrants: Vec<Entrant>) -> Done {
    let checks = entrants.into_iter().map(|Entrant { id, request, spend }| (id, Action::Check { request, spend }));
    let checks: Vec<_> = checks.collect();
    // A refusal after the first roll would let someone see dice and then have them not count.
    for (id, check) in &checks {
        require!(act.table.is_approved(*id), "{}'s sheet has not been approved", act.name(*id));
        act.table.refusal(*id, check).filter(|refusal| !refusal.can_be_forced).map_or(Ok(()), Err)?;
    }
    let mut results = Vec::new();
    for (id, check) in checks {
        act.perform_unasked(id, check)?;
        results.extend(act.last_verdict().map(|verdict| (Reverse(verdict.standing(act.rules())), id)));
    }
    results.sort();
    let (secrecy, roller) = (act.secrecy, act.who);
    act.tell(|table, reader| {
        let seen: Vec<_> = results.iter().filter(|(_, id)| table.sees(reader, *id)).collect();
        let places = seen.chunk_by(|a, b| a.0 == b.0).map(|tied| {
            let names = list(tied.iter().map(|(_, id)| &table.seat(*id).name), "and");
            if tied.len() > 1 { format!("{names} (tied)") } else { names }
        });
        let text = format!("From best to worst: {}.", places.collect::<Vec<_>>().join("; "));
        (secrecy.shows(reader, roller) && seen.len() > 1).then(|| Line::new(Tone::Plain, text))
    });
    act.play_on()
}
