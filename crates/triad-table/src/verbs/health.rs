//! Wounds and recovery that no roll deals (C10, E5).

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{FighterId, State};
use triad_rules::name::count;
use triad_rules::quantity::{Energy, Health, Percent};
use triad_rules::words::Words;

use super::Does::{Deed, Roll};
use super::{Verb, checks};
use crate::act::Act;
use crate::command::{Command, integer};
use crate::reply::{Done, refuse, require};
use crate::state::Role::Gm;

const HOURS_A_DAY: i64 = 24;

pub(super) const VERBS: &[Verb] = &[
    Verb::new("damage", Gm, Deed(damage))
        .help("NAMES=N [energy]", "Takes Health or Energy away at once, past all protection.", "damage Aiko=7")
        .also(&["hurt"]),
    Verb::new("heal", Gm, Deed(heal)).help(
        "NAMES[=N] [energy]",
        "Gives Health or Energy back at once: this much, or all of it.",
        "heal party=10",
    ),
    Verb::new("rest", Gm, Roll(rest)).help(
        "[NAMES=]N days|hours [care by NAME | cared | active]",
        "Lets time pass. A successful Medical check doubles healing, and staying active halves it.",
        "rest 3 days care by Brandt",
    ),
    Verb::new("reload", Gm, Deed(reload)).help("[NAMES]", "Gives weapons their shots back.", "reload Rin"),
    Verb::new("refresh", Gm, Deed(refresh)).help("[NAMES]", "Gives re-rolls back, as on a new game night.", "refresh"),
];

struct Dose {
    ids: Vec<FighterId>,
    amount: Option<i64>,
    is_energy: bool,
}

fn read_dose(act: &Act, command: &Command) -> Done<Dose> {
    let last_word = |text: &'_ str, words: &[&str]| {
        let (rest, last) = text.rsplit_once([' ', '='])?;
        words.iter().any(|word| last.eq_ignore_ascii_case(word)).then_some(rest.len())
    };
    let energy_at = last_word(command.args, &["energy", "ep"]);
    let end = energy_at.or_else(|| last_word(command.args, &["health", "hp", "full"]));
    let typed = command.args[..end.unwrap_or(command.args.len())].trim();
    // The number that ends "Thug 2" is no amount.
    let is_name = |name: &str| act.visible().any(|(known, _)| known.as_str().eq_ignore_ascii_case(name.trim()));
    let ends_in_name = typed.rsplit(',').next().and_then(|last| last.rsplit(" and ").next()).is_some_and(is_name);
    let spaced = || typed.rsplit_once(' ').filter(|(_, amount)| !ends_in_name && integer(amount).is_ok());
    let (names, amount) = typed.split_once('=').or_else(spaced).map_or((typed, None), |(names, it)| (names, Some(it)));
    require!(!names.is_empty(), "say who and how much, as in `{} Aiko=7`", command.verb);
    let (ids, amount) = (act.fighters(names.trim())?, amount.map(str::trim).map(integer).transpose()?);
    require!(amount.unwrap_or(0) >= 0, "the amount cannot be negative; `damage` takes Health, and `heal` gives it");
    Ok(Dose { ids, amount, is_energy: energy_at.is_some() })
}

fn damage(act: &mut Act, command: &Command) -> Done {
    let Dose { ids, amount: Some(amount), is_energy } = read_dose(act, command)? else {
        refuse!("say who and how much, as in `damage Aiko=7`");
    };
    for id in ids {
        if is_energy {
            let (full, left) =
                (act.table.character(id).energy(), act.table.condition(id).energy(act.table.character(id)));
            let lost = Energy(amount).min(left);
            act.condition_mut(id).energy_spent += lost;
            act.tell_numbers(id, format!("{} has {} of {full} Energy (-{lost}).", act.name(id), left - lost));
        } else {
            change_health(act, id, Health(-amount));
        }
    }
    Ok(())
}

fn heal(act: &mut Act, command: &Command) -> Done {
    let Dose { mut ids, amount, is_energy } = read_dose(act, command)?;
    let lack = |act: &Act, id| {
        if is_energy { act.table.condition(id).energy_spent.0 } else { act.table.condition(id).wounds.0 }
    };
    ids.retain(|id| lack(act, *id) > 0);
    if ids.is_empty() {
        act.answer(Tone::Aside, "There is nothing to give back.");
    }
    for id in ids {
        let amount = amount.unwrap_or(lack(act, id));
        if is_energy { regain_energy(act, id, Energy(amount)) } else { change_health(act, id, Health(amount)) }
    }
    Ok(())
}

pub(super) fn change_health(act: &mut Act, id: FighterId, by: Health) {
    let (fight, scene, log) = act.engine();
    fight.change_health(scene, id, by, log);
}

pub(super) fn regain_energy(act: &mut Act, id: FighterId, amount: Energy) {
    let full = act.table.character(id).energy();
    let condition = act.condition_mut(id);
    let spent = condition.energy_spent.min(full);
    let regained = amount.min(spent);
    if regained > Energy::ZERO {
        (condition.energy_spent, condition.overwhelmed) = (spent - regained, false);
        let left = full - spent + regained;
        act.tell_numbers(id, format!("{} has {left} of {full} Energy (+{regained}).", act.name(id)));
    }
}

fn named_or_all(act: &Act, names: &str) -> Done<Vec<FighterId>> {
    require!(act.table.has_characters(), "nobody is at the table");
    act.fighters(if names.is_empty() { "all" } else { names })
}

fn rest(act: &mut Act, command: &Command) -> Done {
    let (names, typed) = act.names_and_rest(command.args);
    let (ids, mut words) = (named_or_all(act, names)?, Words::new(typed));
    _ = ["for", "a", "an", "one"].map(|word| words.keyword(word));
    let length = words.number()?.unwrap_or(1);
    let (unit, hours) = match words.word().unwrap_or_default().to_lowercase().trim_end_matches('s') {
        "hour" => ("hour", length),
        "day" => ("day", length * HOURS_A_DAY),
        "week" => ("week", length * HOURS_A_DAY * 7),
        _ => refuse!("say how long, as in `rest 3 days` or `rest 2 hours`"),
    };
    if act.table.fight().round.is_on() {
        act.forbid("a fight is under way")?;
    }
    act.require_no_question()?;
    act.tell_all(Tone::Heading, format!("Time passes: {}.", count(length, unit)));
    let share = read_care(act, &mut words)?;
    for id in ids {
        recover(act, id, hours, share)?;
    }
    act.mention_spare_dice();
    Ok(())
}

/// The share of the usual healing that these words come to, after any check.
fn read_care(act: &mut Act, words: &mut Words) -> Done<Percent> {
    let recovery = act.rules().recovery.clone();
    let (mut is_active, mut is_cared_for, mut carer) = (false, false, None);
    while !words.is_empty() {
        if words.keyword("active") || words.keyword("without rest") {
            is_active = true;
        } else if words.keyword("care by") || words.keyword("care") {
            carer = Some(act.next_fighter(words)?);
        } else if words.keyword("cared") {
            is_cared_for = true;
        } else {
            return Err(words.unknown("kind of rest", ["care by NAME", "cared", "active"]).into());
        }
    }
    if let Some(carer) = carer {
        if !act.table.fight().is_up(act.table.scene(), carer) {
            act.forbid(&format!("{} is down, and can care for nobody", act.name(carer)))?;
        }
        let check = checks::announce_check(act, carer, recovery.care_skill.as_str())?;
        act.perform_unasked(carer, check)?;
        is_cared_for |= act.table.fight().outcome().success;
    }
    let care = if is_cared_for { recovery.cared_for_percent } else { Percent::WHOLE };
    Ok(if is_active { Percent(recovery.without_rest_percent.of(care.0)) } else { care })
}

fn recover(act: &mut Act, id: FighterId, hours: i64, share: Percent) -> Done {
    let (rules, character, condition) = (act.rules(), act.table.character(id), act.table.condition(id));
    if character.is_vehicle() || condition.state(rules, character) == State::Dead {
        return Ok(());
    }
    let health = Health(share.of(character.evaluate(rules, &rules.recovery.health_a_day)?)) * (hours / HOURS_A_DAY);
    let energy = Energy(character.evaluate(rules, &rules.recovery.energy_an_hour)?) * hours;
    if health.min(condition.wounds) > Health::ZERO {
        change_health(act, id, health);
    }
    regain_energy(act, id, energy);
    let lapsed: Vec<_> = act.condition_mut(id).effects.extract_if(.., |effect| effect.rounds.is_some()).collect();
    for effect in lapsed {
        act.tell_seen(id, Tone::Aside, format!("{} ends for {}.", effect.name, act.name(id)));
    }
    let seat = act.table.seat(id);
    if !seat.invoked.is_empty() || seat.reserve_spent > Energy::ZERO {
        let seat = act.seat_mut(id);
        (seat.invoked, seat.reserve_spent) = (Vec::new(), (seat.reserve_spent - energy).max(Energy::ZERO));
    }
    Ok(())
}

fn reload(act: &mut Act, command: &Command) -> Done {
    let mut ids = named_or_all(act, command.args)?;
    ids.retain(|id| !std::mem::take(&mut act.condition_mut(*id).shots_fired).is_empty());
    tell_restored(act, &ids, "has reloaded")
}

fn refresh(act: &mut Act, command: &Command) -> Done {
    let mut ids = named_or_all(act, command.args)?;
    ids.retain(|id| std::mem::take(&mut act.condition_mut(*id).rerolls_used) > 0);
    tell_restored(act, &ids, "has every re-roll back")
}

fn tell_restored(act: &mut Act, ids: &[FighterId], what: &str) -> Done {
    ids.iter().for_each(|id| act.tell_numbers(*id, format!("{} {what}.", act.name(*id))));
    act.reply.answer.extend(ids.is_empty().then(|| Line::new(Tone::Aside, "None had been used.")));
    Ok(())
}
