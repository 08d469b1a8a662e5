//! Attacks, defences and checks from the words that people type.

use super::{Attack, Called, Defence, Spend, Style};
use crate::diagnostic::Diagnostic;
use crate::dice::Reading;
use crate::name::{Name, list};
use crate::quantity::Energy;
use crate::rules::{Rules, ShotEffect, WeaponKind};
use crate::score::CheckRequest;
use crate::sheet::Character;
use crate::words::Words;

const BARE_HANDS: [&str; 3] = ["unarmed", "fist", "fists"];
const ENERGY: [&str; 2] = ["energy", "ep"];

/// `None` if the next words are something else.
type Read<T> = Result<Option<T>, Diagnostic>;

/// What any roll may carry: "+2", "harder 1", "energy 20", "raise body 2", "health 6".
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub easier: i64,
    pub spend: Spend,
}

impl Extras {
    pub const WORDS: [&str; 5] = ["easier", "harder", "energy", "raise", "health"];

    /// Reads all the words that are left.
    pub fn read(rules: &Rules, words: &mut Words) -> Result<Self, Diagnostic> {
        let mut extras = Self::default();
        while extras.read_one(rules, words)? {}
        if words.is_empty() { Ok(extras) } else { Err(words.unknown("modifier", Self::WORDS)) }
    }

    /// Returns whether the next words were one of its own.
    fn read_one(&mut self, rules: &Rules, words: &mut Words) -> Result<bool, Diagnostic> {
        let energy = rules.energy.as_ref();
        if let Some(signed) = words.signed()? {
            self.easier += rules.dice.ease_of(signed);
        } else if let Some(easier) = read_ease(words)? {
            self.easier += easier;
        } else if words.keyword("easier") || words.keyword("bonus") {
            self.easier += words.number_after("easier")?;
        } else if words.keyword("harder") || words.keyword("penalty") {
            self.easier -= words.number_after("harder")?;
        } else if let Some(amount) = read_energy(words)? {
            let each = energy.and_then(|it| it.bonus_cost).map(|Energy(cost)| cost);
            self.spend.bonus += lots(amount, each, "Energy is spent on a bonus")?;
        } else if words.keyword("health") {
            self.spend.health +=
                lots(words.number_after("health")?, energy.map(|it| it.health_bought.0), "Health is bought")?;
        } else if words.keyword("raise") || words.keyword("boost") {
            let stat = words.need("stat", rules.stats.keys().map(|name| (name, name.clone())))?;
            let by = spare_number(words)?.unwrap_or(1) as u32;
            if self.spend.stat.replace(Box::new((stat, by))).is_some() {
                return Err(Diagnostic::new("one stat can be raised for an action, and this raises two"));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Takes a number and then one of these words, and returns the number and what the word stands for.
fn number_before<T>(words: &mut Words, units: impl IntoIterator<Item = (&'static str, T)>) -> Read<(i64, T)> {
    let mut ahead = *words;
    let Some(number) = ahead.number()? else { return Ok(None) };
    let unit = units.into_iter().find(|(word, _)| ahead.keyword(word));
    if unit.is_some() {
        *words = ahead;
    }
    Ok(unit.map(|(_, meaning)| (number, meaning)))
}

/// Takes "2 easier" or "2 harder".
fn read_ease(words: &mut Words) -> Read<i64> {
    Ok(number_before(words, [("easier", 1), ("harder", -1)])?.map(|(number, sign)| number * sign))
}

/// Takes "energy 10" or "10 energy", with or without "spend".
fn read_energy(words: &mut Words) -> Read<i64> {
    let mut ahead = *words;
    ahead.keyword("spend");
    let amount = match ENERGY.iter().any(|word| ahead.keyword(word)) {
        true => Some(ahead.number_after("energy")?),
        false => number_before(&mut ahead, ENERGY.map(|word| (word, ())))?.map(|(amount, ())| amount),
    };
    if amount.is_some() {
        *words = ahead;
    }
    Ok(amount)
}

/// Takes a number unless it is needed by the next word, as it is in "vital 2 harder" and not in "cover 2 harder 1".
fn spare_number(words: &mut Words) -> Read<i64> {
    let (mut ahead, mut is_needed) = (*words, false);
    while read_ease(&mut ahead)?.is_some() || number_before(&mut ahead, ENERGY.map(|word| (word, ())))?.is_some() {
        is_needed = true;
    }
    is_needed &= ahead.number()?.is_none();
    if is_needed { Ok(None) } else { words.number() }
}

/// Advice for when no name is near to what was typed.
fn or_list<'a>(mistake: Diagnostic, what: &str, names: impl IntoIterator<Item = &'a Name>) -> Diagnostic {
    let fix = mistake.fix.clone().unwrap_or_else(|| format!("the {what} are {}", list(names, "and")));
    mistake.fix(fix)
}

fn lots(amount: i64, each: Option<i64>, what: &str) -> Result<u32, Diagnostic> {
    match each {
        Some(each) if amount % each == 0 => Ok((amount / each) as u32),
        Some(each) => Err(Diagnostic::new(format!("{what} in lots of {each}, and {amount} is not one"))),
        None => Err(Diagnostic::new(format!("no {what} in these rules"))),
    }
}

impl Attack {
    pub const WORDS: [&str; 6] = ["with", "total", "grapple", "strangle", "throw", "extra"];

    /// Reads all the words that are left: a weapon, called shots, situations and [`Extras`], in any order.
    pub fn read(rules: &Rules, attacker: &Character, words: &mut Words) -> Result<Self, Diagnostic> {
        let (mut attack, mut extras) = (Self::default(), Extras::default());
        let weapons = || attacker.weapons.iter().map(|weapon| (&weapon.name, weapon.id));
        let modifiers = || rules.modifiers.keys().zip(0..);
        let synonyms =
            || rules.modifiers.values().zip(0..).flat_map(|(it, at)| it.also.iter().map(move |name| (name, at)));
        let bare_hands = attacker.weapons.iter().rfind(|it| it.kind == WeaponKind::Unarmed).map(|it| it.id);
        let read_weapon = |words: &mut Words| {
            words.exactly(weapons()).or_else(|| bare_hands.filter(|_| BARE_HANDS.iter().any(|it| words.keyword(it))))
        };
        while !words.is_empty() {
            let (mut weapon, mut modifier) = (read_weapon(words), None);
            if weapon.is_some() {
            } else if let Some(exact) = words.exactly(modifiers().chain(synonyms())) {
                modifier = Some(exact);
            } else if words.keyword("called shot") {
                modifier = Some(words.need("called shot", modifiers().chain(synonyms()))?);
            } else if words.keyword("with") || words.keyword("and") {
                weapon = Some(read_weapon(words).map_or_else(|| words.need("weapon", weapons()), Ok)?);
            } else if words.keyword("total attack") || words.keyword("total") {
                attack.total = true;
            } else if words.keyword("extra") {
                attack.extra_damage += words.number_after("extra")?;
            } else if let Some(style) = read_style(words) {
                if ![Style::Strike, style].contains(&std::mem::replace(&mut attack.style, style)) {
                    return Err(Diagnostic::new("an attack is only one of a grapple, a strangle and a throw"));
                }
            } else if !extras.read_one(rules, words)? {
                let either =
                    weapons().map(|(name, id)| (name, Ok(id))).chain(modifiers().map(|(name, at)| (name, Err(at))));
                let Some(found) = words.name(either)? else {
                    let names = weapons().map(|(name, _)| name).chain(rules.modifiers.keys()).map(Name::as_str);
                    let mistake = words.unknown("weapon or modifier", names.chain(Self::WORDS).chain(Extras::WORDS));
                    return Err(or_list(mistake, "modifiers", rules.modifiers.keys()));
                };
                (weapon, modifier) = (found.ok(), found.err());
            }
            if let Some(modifier) = modifier {
                attack.called.push(Called { modifier, amount: spare_number(words)? });
            }
            if weapon.is_some() && attack.second_weapon.is_some() {
                return Err(Diagnostic::new("this names three weapons, and an attack has at most two"));
            } else if weapon.is_some() {
                *if attack.weapon.is_none() { &mut attack.weapon } else { &mut attack.second_weapon } = weapon;
            }
        }
        if attack.second_weapon.is_some() && !attack.rolls_twice(rules) {
            let two = rules.modifiers.iter().find(|(_, it)| it.effect == Some(ShotEffect::TwoRolls));
            return Err(Diagnostic::new("this names two weapons").fix(two.map(|(name, _)| format!("add `{name}`"))));
        }
        Ok(Self { easier: extras.easier, spend: extras.spend, ..attack })
    }
}

fn read_style(words: &mut Words) -> Option<Style> {
    let styles = [("grapple", Style::Grapple), ("strangle", Style::Strangle), ("throw", Style::Throw)];
    styles.into_iter().find(|(word, _)| words.keyword(word)).map(|(_, style)| style)
}

impl Defence {
    /// Reads all the words that are left: a specialisation of the defender's, and [`Extras`].
    pub fn read(rules: &Rules, defender: &Character, words: &mut Words) -> Result<Self, Diagnostic> {
        let (mut spec, mut extras) = (None, Extras::default());
        let specs = || defender.skills.iter().flat_map(|skill| &skill.specs).map(|spec| (spec, spec));
        while !words.is_empty() {
            if !extras.read_one(rules, words)? {
                words.keyword("with");
                spec = Some(Box::new(words.need("specialisation", specs())?.clone()));
            }
        }
        if extras.spend.stat.is_some() {
            return Err(
                Diagnostic::new("a raised stat does not change DCV").fix("buy a bonus with `energy`".to_owned())
            );
        }
        Ok(Self { spec, easier: extras.easier, spend: extras.spend })
    }
}

/// Takes "8", "vs 8" or "tn 8", in a game whose rolls have a number to reach.
fn read_target(rules: &Rules, words: &mut Words) -> Read<i64> {
    let mut ahead = *words;
    _ = ["vs", "against", "tn", "dn", "dc"].iter().any(|word| ahead.keyword(word));
    let number = ahead.number()?.filter(|_| rules.dice.reading != Reading::Sum);
    if number.is_some() {
        *words = ahead;
    }
    Ok(number)
}

#[derive(Clone, Copy)]
enum Part {
    Trait,
    Spec,
    Difficulty,
    With,
}

impl CheckRequest {
    /// Reads all the words that are left: stats, a skill, a specialisation, a difficulty and [`Extras`].
    pub fn read(rules: &Rules, character: &Character, words: &mut Words) -> Result<(Self, Spend), Diagnostic> {
        let (mut request, mut extras) = (Self::default(), Extras::default());
        let known = Self::vocabulary(rules, character);
        let known = || known.iter().map(|(name, part)| (*name, (*name, *part)));
        while !words.is_empty() {
            let mut ahead = *words;
            if (ahead.keyword("difficulty") || ahead.keyword("target")) && !ahead.is_empty() {
                let number = ahead.signed()?.or(ahead.number()?).map(|number| Name::new(&number.to_string()));
                let named = || ahead.need("difficulty", rules.difficulties.keys().map(|name| (name, name.clone())));
                request.set_difficulty(number.map_or_else(named, Ok)?)?;
                *words = ahead;
            } else if !extras.read_one(rules, words)? && !words.keyword("with") && !words.keyword("and") {
                if let Some(number) = read_target(rules, words)? {
                    request.set_difficulty(Name::new(&number.to_string()))?;
                    continue;
                }
                let (name, part) = words.need("stat, skill or difficulty", known()).map_err(|mistake| {
                    let may_be_difficulty = !request.traits.is_empty() && words.name(known()).is_ok();
                    if may_be_difficulty {
                        or_list(mistake, "difficulties", rules.difficulties.keys())
                    } else {
                        mistake
                    }
                })?;
                match part {
                    Part::Spec => request.spec = Some(name.clone()),
                    Part::Difficulty => request.set_difficulty(name.clone())?,
                    Part::With if !request.traits.is_empty() => request.with.push(name.clone()),
                    Part::Trait | Part::With => request.traits.push(name.clone()),
                }
            }
        }
        (request.bonus, request.penalty) = (extras.easier.max(0), (-extras.easier).max(0));
        Ok((request, extras.spend))
    }

    /// The names that a check by this character can use.
    pub fn names<'a>(rules: &'a Rules, character: &'a Character) -> impl Iterator<Item = &'a Name> {
        Self::vocabulary(rules, character).into_iter().map(|(name, _)| name)
    }

    fn vocabulary<'a>(rules: &'a Rules, character: &'a Character) -> Vec<(&'a Name, Part)> {
        let shown = character.derived.iter().filter(|(_, value)| value.is_shown).map(|(name, _)| name);
        let skills = rules.skills.keys().chain(character.skills.iter().map(|skill| &skill.name));
        let traits = character.traits.keys().chain(shown).chain(skills).map(|name| (name, Part::Trait));
        let specs = character.skills.iter().flat_map(|skill| &skill.specs).map(|name| (name, Part::Spec));
        let options = rules.attributes.values().flat_map(|it| &it.options).filter(|(_, it)| it.check_bonus.is_some());
        let features = character.active_features().map(|it| &it.base).chain(options.map(|(name, _)| name));
        let difficulties = rules.difficulties.keys().map(|name| (name, Part::Difficulty));
        let all = traits.chain(difficulties).chain(specs).chain(features.map(|name| (name, Part::With)));
        let mut seen = rustc_hash::FxHashSet::default();
        all.filter(|(name, _)| seen.insert(name.key())).collect()
    }
}
