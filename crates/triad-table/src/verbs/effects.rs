//! Timed effects of the GM's own.

use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::{Effect, EffectKind};
use triad_rules::name::{Name, key_of};
use triad_rules::rules::Rules;
use triad_rules::words::Words;

use super::Does::Deed;
use super::Verb;
use crate::act::Act;
use crate::command::Command;
use crate::names::usable_name;
use crate::reply::{Done, refuse, require};
use crate::state::Role::Gm;
use crate::view::describe_effect;

const MOST_EFFECTS: usize = 50;

pub(super) const VERBS: &[Verb] = &[Verb::new("effect", Gm, Deed(effect))
    .help(
        "NAMES=EFFECT [attack|defence|checks N harder|easier] [initiative|damage|armour +N] [hurt|heal N] [N rounds]",
        "Changes scores, or Health at the end of each round, for a time or until /end.",
        "effect Aiko=Poison hurt 2, attack 1 harder, 3 rounds",
    )
    .switches(&["end"])];

const KINDS: [(&str, EffectKind, i64); 11] = [
    ("attack", EffectKind::Attack, 1),
    ("attacks", EffectKind::Attack, 1),
    ("defence", EffectKind::Defence, 1),
    ("defences", EffectKind::Defence, 1),
    ("check", EffectKind::Checks, 1),
    ("checks", EffectKind::Checks, 1),
    ("initiative", EffectKind::Initiative, 1),
    ("damage", EffectKind::Damage, 1),
    ("armour", EffectKind::Armour, 1),
    ("hurt", EffectKind::Hurt, 1),
    ("heal", EffectKind::Hurt, -1),
];

pub(crate) fn describe_change(kind: EffectKind, amount: i64) -> String {
    let ease = |what: &str| format!("{what} {} {}", amount.abs(), if amount < 0 { "harder" } else { "easier" });
    match kind {
        EffectKind::Attack => ease("attacks"),
        EffectKind::Defence => ease("defences"),
        EffectKind::Checks => ease("checks"),
        EffectKind::Initiative => format!("initiative {amount:+}"),
        EffectKind::Damage => format!("damage {amount:+}"),
        EffectKind::Armour => format!("armour {amount:+}"),
        EffectKind::Hurt if amount < 0 => format!("heal {}", -amount),
        EffectKind::Hurt => format!("hurt {amount}"),
    }
}

fn effect(act: &mut Act, command: &Command) -> Done {
    let (names, typed) = act.both_sides(command.args, "effect Aiko=Poison hurt 2, 3 rounds")?;
    let mut ids = act.fighters(names)?;
    if command.has("end") {
        let is_it = |effect: &Effect| key_of(&effect.name) == key_of(typed);
        ids.retain(|id| act.table.condition(*id).effects.iter().any(is_it));
        require!(!ids.is_empty(), "no effect on {names} is called `{typed}`");
        ids.iter().for_each(|id| act.condition_mut(*id).effects.retain(|effect| !is_it(effect)));
        act.tell_of(&ids, |names| format!("{typed} ends for {names}."));
        return Ok(());
    }
    let effect = read(act.rules(), typed)?;
    for id in ids {
        add(act, id, effect.clone())?;
    }
    Ok(())
}

/// An effect of the same name gives way to the new one.
pub(super) fn add(act: &mut Act, id: triad_rules::fight::FighterId, effect: Effect) -> Done {
    let name = act.name(id);
    act.tell(|table, reader| {
        let what = if table.knows(reader, id) { describe_effect(&effect) } else { effect.name.clone() };
        table.sees(reader, id).then(|| Line::new(Tone::Plain, format!("{name} is under {what}.")))
    });
    let effects = &mut act.condition_mut(id).effects;
    effects.retain(|other| key_of(&other.name) != key_of(&effect.name));
    require!(effects.len() < MOST_EFFECTS, "{name} is at the limit of {MOST_EFFECTS} effects");
    effects.push(effect);
    Ok(())
}

fn read(rules: &Rules, typed: &str) -> Done<Effect> {
    let (mut words, mut name) = (Words::new(typed), Vec::new());
    let mut effect = Effect { name: String::new(), changes: Vec::new(), rounds: None };
    while !words.is_empty() {
        let mut ahead = words;
        if !name.is_empty() && read_part(rules, &mut ahead, &mut effect)? {
            words = ahead;
        } else if effect.changes.is_empty() && effect.rounds.is_none() {
            name.extend(words.word());
        } else {
            return Err(words.unknown("change", KINDS.map(|kind| kind.0)).into());
        }
    }
    if let Some(stray) = name.iter().skip(1).find(|word| word.contains(|c: char| c.is_ascii_digit())) {
        refuse!("what does `{stray}` change? Write it like `attack 1 harder`, `hurt 2` or `3 rounds`");
    }
    Ok(Effect { name: usable_name(&name.join(" "))?, ..effect })
}

/// Returns whether the next words were a change or a length.
fn read_part(rules: &Rules, words: &mut Words, effect: &mut Effect) -> Done<bool> {
    words.keyword("for");
    if let Some(rounds) = words.number()? {
        require!(rounds > 0, "an effect lasts at least 1 round");
        let is_length = words.keyword("rounds") || words.keyword("round");
        effect.rounds = is_length.then_some(rounds as u32);
        return Ok(is_length);
    }
    let kinds = KINDS.map(|(word, kind, sign)| (Name::new(word), (kind, sign)));
    let Some((kind, sign)) = words.exactly(kinds.iter().map(|(name, it)| (name, *it))) else { return Ok(false) };
    let is_roll = matches!(kind, EffectKind::Attack | EffectKind::Defence | EffectKind::Checks);
    let amount = match words.signed()? {
        Some(signed) if is_roll => rules.dice.ease_of(signed),
        Some(signed) => signed,
        None => match words.number()? {
            None => return Ok(false),
            Some(number) if !is_roll || words.keyword("easier") => number,
            Some(number) if words.keyword("harder") => -number,
            Some(number) => refuse!("is that {number} easier, or {number} harder?"),
        },
    };
    effect.changes.push((kind, amount * sign));
    Ok(true)
}
