//! Weapons: gear, Weapon Attacks, natural weapons and bare hands.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::features::split;
use super::{Character, Feature, FeatureEntry, WeaponEntry};
use crate::diagnostic::Diagnostic;
use crate::document::Expr;
use crate::name::{Name, NameMap, count, list, nearest};
use crate::quantity::{Energy, Health, Level, Percent};
use crate::rules::{Needed, Quality, Role, Rules, WeaponKind};
use crate::working::Working;

const BARE_HANDS: &str = "bare hands";
const MOST_FURTHER_HITS: i64 = 100;

/// Names a weapon across edits of its sheet. It is stored, so its hash (FNV-1a of the name's key) must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeaponId(u32);

impl WeaponId {
    pub fn of(name: &Name) -> Self {
        Self(name.key().bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Is carried, and so can be dropped.
    Gear,
    Attribute,
    Vehicle,
    BareHands,
}

#[derive(Clone, Debug, Serialize)]
pub struct Weapon {
    pub name: Name,
    #[serde(skip)]
    pub id: WeaponId,
    pub kind: WeaponKind,
    pub origin: Origin,
    /// Its own damage, before its user's bonuses.
    pub damage: i64,
    pub skill: Name,
    pub spec: Option<Name>,
    /// The stat that adds to its damage.
    pub adds: Option<Name>,
    pub qualities: Vec<String>,
    /// The score of a plain attack with it.
    pub score: Working,
    /// Its damage with its user's bonuses.
    pub rating: Working,
    #[serde(skip)]
    pub effects: WeaponEffects,
}

impl Weapon {
    /// Its qualities and the figures that they give, as a sheet lists them.
    pub fn notes(&self) -> String {
        let (effects, mut notes) = (&self.effects, self.qualities.clone());
        notes.extend(effects.shots.map(|shots| count(shots, "shot")));
        notes.extend((effects.energy.0 > 0).then(|| format!("{} Energy", effects.energy)));
        notes.extend(effects.radius_metres.map(|metres| format!("radius {metres} m")));
        notes.extend(effects.range_metres.map(|metres| format!("range {metres} m")));
        notes.join(", ")
    }

    fn aim_with(&mut self, skill: Working) {
        self.score = skill;
        self.score.include(&self.effects.accuracy);
    }
}

/// What a weapon's qualities come to.
#[derive(Clone, Debug, Default)]
pub struct WeaponEffects {
    pub accuracy: Working,
    pub defence_harder: Working,
    pub fails_on_worst: i64,
    pub further_hits: u32,
    pub margin_a_hit: i64,
    pub further_targets: i64,
    pub armour_percent: Option<Percent>,
    pub force_field_percent: Option<Percent>,
    pub shield_percent: Option<Percent>,
    pub burn_damage: Health,
    pub burn_rounds: u32,
    pub shots: Option<u32>,
    pub energy: Energy,
    pub radius_metres: Option<i64>,
    pub range_metres: Option<i64>,
    pub no_damage: bool,
    pub muscle_powered: bool,
    pub scatters: bool,
    pub scope: bool,
    pub two_handed: bool,
}

impl Character {
    /// This character at the controls of `vehicle`, whose weapons come before its own (E6).
    pub fn piloting(&self, vehicle: &Character, rules: &Rules) -> Self {
        let mut pilot = self.clone();
        let mounted = vehicle.weapons.iter().map(|weapon| {
            let mut weapon = Weapon { origin: Origin::Vehicle, ..weapon.clone() };
            weapon.aim_with(self.skill_with(rules, &weapon));
            weapon
        });
        pilot.weapons.retain(|own| vehicle.weapon(own.id).is_none());
        pilot.weapons.splice(0..0, mounted);
        pilot.prowess.extra_attacks += vehicle.prowess.extra_attacks;
        pilot
    }

    /// The score of an attack with it, before its own accuracy.
    fn skill_with(&self, rules: &Rules, weapon: &Weapon) -> Working {
        let mut score = self.starting_from(&Needed::Acv.name());
        self.add_skill(rules, &mut score, &weapon.skill, weapon.spec.as_ref());
        score
    }
}

type Qualities<'a> = NameMap<(&'a Quality, i64)>;

impl<'a> Builder<'a> {
    pub(super) fn arm(&mut self) {
        let (rules, sheet) = (self.rules, self.sheet);
        let mut weapons: Vec<Weapon> =
            sheet.weapons.iter().filter_map(|(name, entry)| self.gear(name, entry)).collect();
        let gear: Vec<&Name> = sheet.weapons.keys().chain(sheet.armour.keys()).collect();
        if let Some(first) = gear.first() {
            self.notice(first.span(), format!("gear, which the GM grants: {}", list(&gear, "and")), None);
        }
        for (feature, entry) in self.character.attributes.clone().iter().zip(sheet.attributes.values()) {
            let Some(listed) = rules.attributes.get(&feature.base) else { continue };
            if listed.designs_weapon {
                weapons.push(self.weapon_attack(feature, entry));
            }
            let natural = feature.options.iter().filter_map(|it| listed.options.get(it)).flat_map(|it| &it.weapons);
            weapons.extend(natural.map(|(name, damage)| self.unarmed(name, *damage, Origin::Attribute)));
            if let (Some(Role::Item | Role::Powers), Some(held)) = (feature.role(), &feature.holds) {
                weapons.extend(held.weapons.iter().cloned());
            }
        }
        if self.has_stats() {
            weapons.push(self.unarmed(&BARE_HANDS.into(), 0, Origin::BareHands));
        }
        // Each of these reads every attribute, so it is not done for every weapon.
        let (bonuses, mut skills) = (self.named_attack_bonuses(), FxHashMap::default());
        for mut weapon in weapons {
            if self.character.weapon(weapon.id).is_none() {
                let skill = skills.entry((weapon.skill.clone(), weapon.spec.clone()));
                weapon.aim_with(skill.or_insert_with(|| self.character.skill_with(rules, &weapon)).clone());
                weapon.rating = self.rating(&weapon, &bonuses);
                self.character.weapons.push(weapon);
            } else if weapon.origin != Origin::BareHands {
                let message = format!("two weapons are called {}", weapon.name);
                self.problem(weapon.name.span(), message, "rename one".to_owned());
            }
        }
        self.review_named_attacks(bonuses);
    }

    fn unarmed(&mut self, name: &Name, damage: i64, origin: Origin) -> Weapon {
        self.weapon(name, &WeaponEntry::default(), WeaponKind::Unarmed, damage, &Qualities::default(), origin)
    }

    fn gear(&mut self, name: &Name, written: &WeaponEntry) -> Option<Weapon> {
        let is_whole = written.level.is_some() || (written.kind.is_some() && written.damage.is_some());
        let entry = match split(name, &self.rules.armoury).2.filter(|_| !is_whole) {
            None => written.clone(),
            Some(stock) => WeaponEntry {
                damage: written.damage.or(stock.damage),
                kind: written.kind.or(stock.kind),
                level: stock.level,
                skill: written.skill.clone().or(stock.skill.clone()),
                spec: written.spec.clone().or(stock.spec.clone()),
                adds: written.adds.clone().or(stock.adds.clone()),
                qualities: stock.qualities.iter().chain(&written.qualities).cloned().collect(),
                note: String::new(),
            },
        };
        let qualities = self.qualities(&entry.qualities);
        let each = self.rules.creation.weapon_attack.gear_damage;
        let damage = entry.damage.or_else(|| Some(self.design(name, entry.level?, each, &qualities)));
        let kind = entry.kind.or(kind_of(&qualities)).or(entry.level.map(|_| WeaponKind::Ranged));
        let (Some(damage), Some(kind)) = (damage, kind) else {
            let slip =
                nearest(name.as_str(), self.rules.armoury.keys()).map(|meant| format!("did you mean `{meant}`?"));
            let fix = slip.unwrap_or_else(|| "write it as { kind = \"melee\", damage = 10 }".into());
            let message = format!("the weapon {name} needs a `{}`", if damage.is_none() { "damage" } else { "kind" });
            self.mistakes.push(Diagnostic::new(message).at(name.span()).fix(fix));
            return None;
        };
        if damage < 0 {
            self.problem(name.span(), format!("the damage of {name} is negative"), "make it 0 or more".to_owned());
        }
        Some(self.weapon(name, &entry, kind, damage, &qualities, Origin::Gear))
    }

    fn weapon_attack(&mut self, feature: &Feature, written: &FeatureEntry) -> Weapon {
        let name = feature.subject.as_ref().unwrap_or(&feature.name);
        let qualities = self.qualities(&written.qualities);
        let damage = self.design(name, written.level, self.rules.creation.weapon_attack.damage, &qualities);
        let kind = written.kind.or(kind_of(&qualities)).unwrap_or(WeaponKind::Ranged);
        let FeatureEntry { skill, spec, adds, .. } = written.clone();
        let entry = WeaponEntry { level: Some(written.level), skill, spec, adds, ..WeaponEntry::default() };
        let mut weapon = self.weapon(name, &entry, kind, damage, &qualities, Origin::Attribute);
        if self.is_lent() && self.character.role() == Some(Role::Powers) && self.rules.energy.is_some() {
            weapon.effects.energy += Energy(feature.points.0);
        }
        weapon
    }

    /// Each quality, with the number of times that it is taken.
    fn qualities(&mut self, written: &[Name]) -> Qualities<'a> {
        let catalogue = &self.rules.qualities;
        let mut taken = Qualities::default();
        for written in written {
            let (name, times) = quality_named(written, catalogue);
            match catalogue.get(&name) {
                Some(quality) => taken.entry(name).or_insert((quality, 0)).1 += times,
                None => self.character.problems.push(Diagnostic::unknown("weapon quality", &name, catalogue.keys())),
            }
        }
        for (name, (quality, times)) in &mut taken {
            let most = i64::from(quality.max_times.unwrap_or(1));
            if *times > most {
                let message = format!("{name} is taken {times} times, and the most is {most}");
                self.problem(name.span(), message, format!("take it {}", count(most, "time")));
                *times = most;
            }
        }
        taken
    }

    fn design(&mut self, name: &Name, level: Level, each: i64, qualities: &Qualities) -> i64 {
        let left = level.0 - qualities.values().map(|(quality, times)| quality.slots * times).sum::<i64>();
        let least = i64::from(!qualities.values().any(|(quality, _)| quality.effects.no_damage));
        if left < least && level.0 > 0 {
            let message = format!("the abilities of {name} take more slots than its level of {level} can spare");
            self.problem(
                name.span(),
                message,
                format!("raise it by {}, or add a disability", count(least - left, "level")),
            );
        }
        left.max(0).saturating_mul(each)
    }

    fn weapon(
        &mut self,
        name: &Name,
        entry: &WeaponEntry,
        kind: WeaponKind,
        damage: i64,
        qualities: &Qualities,
        origin: Origin,
    ) -> Weapon {
        let rules = self.rules;
        let effects = self.effects(name, entry.level.unwrap_or(Level(1)), damage, qualities);
        let has_skill = |skill: &Name| self.sheet.skills.contains_key(skill) || self.holder.is_some();
        if let Some(skill) = entry.skill.as_ref().filter(|it| !rules.skills.contains_key(*it) && !has_skill(it)) {
            self.character.problems.push(Diagnostic::unknown("skill", skill, rules.skills.keys()));
        }
        let usual = rules.kinds[if effects.muscle_powered { WeaponKind::Thrown } else { kind }].adds.as_ref();
        // Where no stat adds to damage, `adds` is for other rules that the sheet is played under.
        let adds = usual.map(|usual| entry.adds.as_ref().unwrap_or(usual));
        if let Some(stat) = adds.filter(|stat| !rules.stats.contains_key(*stat)) {
            self.character.problems.push(Diagnostic::unknown("stat", stat, rules.stats.keys()));
        }
        let repeated = |(name, (_, times)): (&Name, &(_, i64))| match times {
            1 => name.to_string(),
            _ => format!("{name} x{times}"),
        };
        Weapon {
            name: name.clone(),
            id: WeaponId::of(name),
            kind,
            origin,
            damage,
            skill: entry.skill.as_ref().unwrap_or(&rules.kinds[kind].skill).clone(),
            spec: entry.spec.clone(),
            adds: adds.cloned(),
            qualities: qualities.iter().map(repeated).collect(),
            score: Working::default(),
            rating: Working::default(),
            effects,
        }
    }

    fn effects(&mut self, weapon: &Name, level: Level, damage: i64, qualities: &Qualities) -> WeaponEffects {
        let rules = self.rules;
        let mut all = WeaponEffects::default();
        for (name, (quality, times)) in qualities {
            let (own, locals) = (&quality.effects, [("times", *times), ("level", level.0), ("damage", damage)]);
            let mut value = |formula: &Option<Expr>| Some(self.evaluate(formula.as_ref()?, &locals, weapon));
            // Each taking is one step of the modifier, and steps are scaled to the die one at a time (B10).
            let scaled =
                |size: i64| if size % times == 0 { rules.scaled(size / times) * times } else { rules.scaled(size) };
            all.accuracy.easier(name, value(&own.attack_easier).map_or(0, scaled));
            all.defence_harder.harder(name, value(&own.defence_harder).map_or(0, scaled));
            all.fails_on_worst = all.fails_on_worst.max(value(&own.fails_on_worst).unwrap_or(0));
            all.further_hits += value(&own.further_hits).unwrap_or(0).clamp(0, MOST_FURTHER_HITS) as u32;
            all.margin_a_hit = value(&own.margin_a_hit).unwrap_or(all.margin_a_hit);
            all.further_targets += value(&own.further_targets).unwrap_or(0).max(0);
            for (share, formula) in [
                (&mut all.armour_percent, &own.armour_percent),
                (&mut all.force_field_percent, &own.force_field_percent),
                (&mut all.shield_percent, &own.shield_percent),
            ] {
                let combined = value(formula).map(|more| Percent(share.unwrap_or(Percent::WHOLE).of(more.max(0))));
                *share = combined.or(*share);
            }
            all.burn_damage += Health(value(&own.burn_damage).unwrap_or(0).max(0));
            all.burn_rounds = all.burn_rounds.max(value(&own.burn_rounds).unwrap_or(0).max(0) as u32);
            all.shots = value(&own.shots).map(|shots| shots.max(0) as u32).or(all.shots);
            all.energy += Energy(value(&own.energy).filter(|_| rules.energy.is_some()).unwrap_or(0).max(0));
            all.radius_metres = value(&own.radius_metres).or(all.radius_metres);
            all.range_metres = value(&own.range_metres).or(all.range_metres);
            all.no_damage |= own.no_damage;
            all.muscle_powered |= own.muscle_powered;
            all.scatters |= own.scatters;
            all.scope |= own.scope;
            all.two_handed |= own.two_handed;
        }
        all
    }

    fn rating(&mut self, weapon: &Weapon, named_bonuses: &[(Feature, &Expr)]) -> Working {
        let rules = self.rules;
        let mut rating = Working::starting_from(&weapon.name, weapon.damage);
        let kind = if weapon.effects.muscle_powered { WeaponKind::Thrown } else { weapon.kind };
        for bonus in rules.kinds[kind].bonuses.iter().filter_map(|name| self.character.derived.get(name)) {
            bonus.working.terms().iter().for_each(|term| rating.bonus(&term.label, term.value));
        }
        if let Some(stat) = weapon.adds.as_ref().and_then(|name| self.character.traits.get(name)) {
            rating.bonus(&stat.label, stat.value);
        }
        for (feature, formula) in named_bonuses.iter().filter(|(it, _)| names_weapon(it, weapon)) {
            rating.bonus(&feature.base, self.evaluate_for(feature, formula));
        }
        self.within_limit(&format!("The damage of {}", weapon.name), weapon.name.span(), rating)
    }

    fn named_attack_bonuses(&self) -> Vec<(Feature, &'a Expr)> {
        let formula = |feature: &Feature| self.rules.feature(&feature.base)?.named_attack_damage.as_ref();
        self.character.active_features().filter_map(|it| formula(it).map(|formula| (it.clone(), formula))).collect()
    }

    fn review_named_attacks(&mut self, named_bonuses: Vec<(Feature, &Expr)>) {
        for (feature, _) in named_bonuses {
            if !self.is_lent() && !self.character.weapons.iter().any(|weapon| names_weapon(&feature, weapon)) {
                let example = self.character.weapons.first().map_or(BARE_HANDS, |weapon| weapon.name.as_str());
                let fix = format!("name one in brackets, as in \"{} ({example})\"", feature.base);
                self.notice(feature.name.span(), format!("{} names none of the sheet's attacks", feature.name), fix);
            }
        }
    }
}

fn kind_of(qualities: &Qualities) -> Option<WeaponKind> {
    qualities.values().find_map(|(quality, _)| quality.kind)
}

fn names_weapon(feature: &Feature, weapon: &Weapon) -> bool {
    feature.subject.as_ref().is_some_and(|subject| {
        *subject == weapon.name || weapon.spec.as_ref() == Some(subject) || subject.is(&weapon.kind.to_string())
    })
}

/// A quality as the catalogue spells it, if it is there, and the number of times that it is taken.
pub(crate) fn quality_named(written: &Name, catalogue: &NameMap<Quality>) -> (Name, i64) {
    let (name, times) = repeats(written);
    let (known, _, listed) = split(&name, catalogue);
    (if listed.is_some() { known } else { name }, times)
}

/// Splits "Accurate x2" into "Accurate" and 2.
fn repeats(written: &Name) -> (Name, i64) {
    let split = written.as_str().rsplit_once(['x', 'X', '×']);
    match split.and_then(|(name, times)| Some((name, times.trim().parse::<u8>().ok().filter(|times| *times > 0)?))) {
        Some((name, times)) => (Name::at(name, written.span().cloned()), times.into()),
        None => (written.clone(), 1),
    }
}
