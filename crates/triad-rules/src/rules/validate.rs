//! Finds what is wrong with rules that were read without fault: unknown names, gaps in tables, impossible numbers.

use std::ops::RangeInclusive;

use super::builtin::is_users;
use super::{
    Attribute, Bands, DefenceRule, Needed, Pool, Role, Rules, Share, ShareRule, ShotEffect, WeaponAttack, WeaponKind,
};
use crate::diagnostic::{Diagnostic, MOST_MISTAKES, Span};
use crate::dice::Reading;
use crate::document::Expr;
use crate::name::{Name, NameMap};
use crate::sheet::quality_named;

/// Within these limits the exact odds of an attack take well under a second.
const SIDES: RangeInclusive<u32> = 2..=100;
const DICE: RangeInclusive<u32> = 1..=6;
const LONGEST_CHAIN: u32 = 20;
const MOST_SIDES_IN_A_CHAIN: u32 = 12;

/// The work of building a character grows with the square of this.
const MOST_STATS: usize = 100;

/// Names that formulas keep for themselves.
const RESERVED: [&str; 5] = ["level", "times", "cost", "damage", "die"];

/// `dropped` holds the names of entries that were already found faulty, whose absence is no further mistake.
/// `removed` holds those that a user's file took away.
pub(super) fn mistakes(rules: &Rules, dropped: &[Name], removed: &[&Name]) -> Vec<Diagnostic> {
    let values = rules.definitions().into_keys().map(|name| (name, ())).collect();
    let mut checker = Checker { rules, values, dropped, removed, found: Vec::new() };
    checker.stats();
    checker.creation();
    checker.values();
    checker.checks();
    checker.catalogue();
    checker.armoury();
    checker.combat();
    checker.damage();
    checker.found
}

/// Which of a character's values a formula may name, besides constants.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    Constants,
    Stats,
    Everything,
}

struct Checker<'a> {
    rules: &'a Rules,
    values: NameMap<()>,
    dropped: &'a [Name],
    removed: &'a [&'a Name],
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, span: Option<&Span>, message: impl FnOnce() -> String) {
        if !holds {
            self.found.push(Diagnostic::new(message()).at(span));
        }
    }

    fn within(&mut self, field: &str, value: u32, allowed: RangeInclusive<u32>, span: Option<&Span>) {
        let (least, most) = (allowed.start(), allowed.end());
        self.require(allowed.contains(&value), span, || match least == most {
            true => format!("`{field}` must be {least} with these dice, not {value}"),
            false => format!("`{field}` must be from {least} to {most}, not {value}"),
        });
    }

    /// Reports that `name` is needed and is not there. If a user removed it, that line is the one at fault.
    fn lacks(&mut self, name: &Name, mistake: Diagnostic) {
        let removal =
            self.removed.iter().find(|removed| **removed == name).filter(|_| !is_users(mistake.span.as_ref()));
        let mistake = removal.map_or(mistake, |removal| {
            let fix = "keep it; an attribute, defect or skill is taken out of play with `barred = true`";
            Diagnostic::new(format!("`{removal}` cannot be removed, since other rules use it"))
                .at(removal.span())
                .fix(fix.to_owned())
        });
        self.found.extend((!self.dropped.contains(name)).then_some(mistake));
    }

    fn known<'n, T>(&mut self, what: &str, names: impl IntoIterator<Item = &'n Name>, among: &NameMap<T>) {
        for name in names.into_iter().filter(|name| !among.contains_key(*name)) {
            self.lacks(name, Diagnostic::unknown(what, name, among.keys()));
        }
    }

    fn formulas<'e>(&mut self, formulas: impl IntoIterator<Item = &'e Expr>, scope: Scope, locals: &[&str]) {
        let rules = self.rules;
        for formula in formulas {
            if self.found.len() >= MOST_MISTAKES {
                return;
            }
            if formula.names().is_empty() {
                self.found.extend(formula.value(&|_| None).err());
            }
            for name in formula.names().into_iter().map(Name::new) {
                let needs = match &name {
                    name if locals.iter().any(|local| name.is(local)) || self.dropped.contains(name) => continue,
                    name if rules.constant(name).is_some() => continue,
                    name if rules.stats.contains_key(name) => Scope::Stats,
                    name if self.values.contains_key(name) => Scope::Everything,
                    name if rules.skills.contains_key(name) || rules.attributes.contains_key(name) => {
                        let mistake =
                            Diagnostic::new(format!("a formula cannot name a skill or an attribute, such as `{name}`"));
                        let fix = "an attribute changes a value through its own `effects`";
                        self.found.push(mistake.at(formula.span()).fix(fix.to_owned()));
                        continue;
                    }
                    name => {
                        let known = rules.numbers.keys().chain(rules.stats.keys()).chain(self.values.keys());
                        let known = known.map(Name::as_str).chain(locals.iter().copied());
                        self.lacks(name, Diagnostic::unknown("stat or value", name, known).at(formula.span()));
                        continue;
                    }
                };
                self.require(needs <= scope, formula.span(), || {
                    format!("this formula is worked out before `{name}` is known, so it cannot name it")
                });
            }
        }
    }

    fn stats(&mut self) {
        let Rules { stats, points, .. } = self.rules;
        if let Some((extra, _)) = stats.get_index(MOST_STATS) {
            return self.require(false, extra.span(), || format!("the rules are over the limit of {MOST_STATS} stats"));
        }
        for (name, stat) in stats {
            self.known("stat", stat.parts.iter().chain(&stat.finesse), stats);
            self.known("pool", &stat.pool, points);
            self.formulas(&stat.cost, Scope::Constants, &["level"]);
            self.formulas(&stat.default, Scope::Stats, &[]);
            let nested = stat.parts.iter().find(|part| stats.get(*part).is_some_and(|part| !part.parts.is_empty()));
            self.require(nested.is_none(), name.span(), || format!("a part of `{name}` has parts of its own"));
            let mut names = stat.default.iter().flat_map(|default| default.names()).map(Name::new);
            let later = names.find(|other| stats.get_index_of(other) >= stats.get_index_of(name));
            self.require(later.is_none(), name.span(), || {
                format!("the default of `{name}` may name only stats that are listed before it")
            });
        }
    }

    fn creation(&mut self) {
        let (rules, creation) = (self.rules, &self.rules.creation);
        let top_stat = creation.stat_max.value(&|name| rules.constant(&name.into())).unwrap_or(i64::MAX);
        self.require(creation.stat_min <= top_stat, creation.span(), || "`stat_min` is above `stat_max`".into());
        let WeaponAttack { damage, gear_damage, further_cost, further_lower_cost } = creation.weapon_attack;
        for (field, value) in [
            ("attribute_max", creation.attribute_max.0),
            ("defect_max", creation.defect_max.0),
            ("skill_max", creation.skill_max.0),
            ("specialisation_cost", creation.specialisation_cost.0),
            ("damage", damage),
            ("gear_damage", gear_damage),
            ("further_cost", further_cost.0),
            ("further_lower_cost", further_lower_cost.0),
        ] {
            self.require(value >= 0, creation.span(), || format!("`{field}` cannot be negative"));
        }
        self.formulas([&creation.stat_max], Scope::Constants, &[]);
        self.formulas([&creation.stat_cost].into_iter().chain(&creation.stat_step_later), Scope::Constants, &["level"]);
        self.formulas(&creation.special_attribute_max, Scope::Stats, &[]);
        self.formulas(creation.minor_divides.values(), Scope::Constants, &[]);
        self.known("derived value", creation.minor_divides.keys(), &self.rules.derived);
        self.known("genre", [&creation.genre], &self.rules.genres);
    }

    fn values(&mut self) {
        let rules = self.rules;
        self.formulas(rules.definitions().values().map(|value| value.formula), Scope::Everything, &[]);
        let budgets: Vec<Name> = rules.points.keys().map(Pool::budget_name).collect();
        let mut seen: Vec<Name> = RESERVED.map(Name::new).into();
        for name in rules.stats.keys().chain(rules.derived.keys()).chain(&budgets).chain(rules.numbers.keys()) {
            self.require(!seen.contains(name), name.span(), || format!("the name `{name}` is already in use"));
            seen.push(name.clone());
        }
        for name in Needed::names().filter(|name| !rules.derived.contains_key(name)) {
            self.lacks(&name, Diagnostic::new(format!("[derived] must define `{name}`")));
        }
        for pool in [Pool::CHARACTER, Pool::SKILL].map(Name::new).iter().filter(|it| !rules.points.contains_key(*it)) {
            self.lacks(pool, Diagnostic::new(format!("[points] must have `{pool}`")));
        }
        for (name, value) in &rules.derived {
            let has_room = value.min.zip(value.max).is_none_or(|(least, most)| least <= most);
            self.require(has_room, name.span(), || format!("the `min` of `{name}` is above its `max`"));
        }
    }

    fn checks(&mut self) {
        let Rules { dice, checks, difficulties, ratings, .. } = self.rules;
        let signed = dice.reading != Reading::Sum;
        self.within("sides", dice.sides, SIDES, dice.span());
        self.within("count", dice.count, if signed { 2..=2 } else { DICE }, dice.span());
        let chains = signed && dice.sides <= MOST_SIDES_IN_A_CHAIN;
        self.within("rolls_on", dice.rolls_on, 0..=if chains { LONGEST_CHAIN } else { 0 }, dice.span());
        self.known("difficulty", [&checks.difficulty], difficulties);
        self.found.extend(checks.degrees.faults("checks.degrees", 0..=i64::MAX));
        self.found.extend(ratings.stats.faults("ratings.stats", 1..=1));
        self.found.extend(ratings.skills.faults("ratings.skills", 1..=1));
        self.found.extend(ratings.health.faults("ratings.health", 1..=100));
    }

    fn catalogue(&mut self) {
        let Rules { attributes, defects, skills, genres, qualities, builds, stats, derived, .. } = self.rules;
        for (name, attribute) in attributes.iter().chain(defects) {
            self.attribute(name, attribute);
        }
        for (name, _) in attributes.iter().filter(|(_, attribute)| attribute.cost.is_empty()) {
            let others = attributes.keys().filter(|other| *other != name);
            let slip = crate::name::nearest(name.as_str(), others).map(|meant| format!("did you mean `{meant}`?"));
            self.found
                .push(Diagnostic::new(format!("the new attribute `{name}` needs a `cost`")).at(name.span()).fix(slip));
        }
        for (name, _) in defects.iter().filter(|(_, defect)| defect.barred && defect.about.is_empty()) {
            self.found.push(Diagnostic::unknown("defect", name, defects.keys().filter(|other| *other != name)));
        }
        for (name, skill) in skills {
            self.known("stat", skill.stats.iter(), stats);
            if skill.barred && skill.stats.is_empty() {
                self.found.push(Diagnostic::unknown("skill", name, skills.keys().filter(|other| *other != name)));
            }
        }
        let prices = genres.values().flatten().map(|(name, price)| (name, *price));
        let own_prices = skills.iter().filter_map(|(name, skill)| Some((name, skill.cost?)));
        let costs = attributes.iter().flat_map(|(name, each)| each.cost.iter().map(move |cost| (name, *cost)));
        let pmvs = self.rules.creation.pmvs.iter().map(|(name, price)| (name, *price));
        for (name, price) in prices.chain(own_prices).chain(costs).chain(pmvs) {
            self.require(price.0 >= 0, name.span(), || format!("the price of `{name}` is negative"));
        }
        self.known("skill", genres.values().flat_map(NameMap::keys), skills);
        let quality_formulas = qualities.values().flat_map(|quality| quality.effects.formulas());
        self.formulas(quality_formulas, Scope::Constants, &["times", "level", "damage"]);
        for build in builds.values() {
            self.known("derived value", build.derived.keys(), derived);
            self.formulas(build.derived.values(), Scope::Stats, &[]);
            self.known("skill", &build.handling, skills);
        }
    }

    fn attribute(&mut self, name: &Name, attribute: &Attribute) {
        let Rules { stats, skills, derived, builds, .. } = self.rules;
        let effects = attribute.effects.iter().chain(attribute.options.values().flat_map(|option| &option.effects));
        for (target, amount) in effects {
            if !stats.contains_key(target) && !self.values.contains_key(target) {
                let mut mistake = Diagnostic::unknown("stat or value", target, stats.keys().chain(self.values.keys()));
                if skills.contains_key(target) {
                    mistake.fix = Some("it is a skill, so put it under `skill_bonus`".to_owned());
                }
                self.lacks(target, mistake);
            }
            self.formulas([amount], Scope::Stats, &["level"]);
        }
        let can_be_taken = attribute.max_level.iter().chain(&attribute.levels).all(|level| level.0 >= 1);
        self.require(can_be_taken, name.span(), || format!("the levels of `{name}` must start at 1"));
        self.known("derived value", attribute.divides.keys(), derived);
        self.known("stat", attribute.stats.iter().chain(attribute.stat_bonus.keys()), stats);
        self.known("skill", attribute.skill_bonus.keys(), skills);
        let uses = attribute.when_used.iter().flat_map(|used| [&used.heals, &used.reserve, &used.harms]);
        let single = [&attribute.check_bonus, &attribute.named_attack_damage].into_iter().chain(uses).flatten();
        let tables = [&attribute.divides, &attribute.skill_bonus, &attribute.stat_bonus];
        self.formulas(single.chain(tables.into_iter().flat_map(NameMap::values)), Scope::Stats, &["level"]);
        if let Some(holds) = &attribute.holds {
            self.known("build", [&holds.build], builds);
            let is_form = builds.get(&holds.build).is_some_and(|build| build.role == Role::Form);
            let locals = ["level", "cost", "character_points"];
            self.formulas([&holds.budget], Scope::Stats, &locals[..if is_form { 3 } else { 2 }]);
            self.require(!attribute.designs_weapon, name.span(), || {
                format!("`{name}` is a weapon or a sheet, not both")
            });
        }
    }

    fn armoury(&mut self) {
        let Rules { armoury, skills, qualities, .. } = self.rules;
        for (name, weapon) in armoury {
            self.known("skill", &weapon.skill, skills);
            let named: Vec<Name> = weapon.qualities.iter().map(|written| quality_named(written, qualities).0).collect();
            self.known("weapon quality", &named, qualities);
            let is_whole = weapon.level.is_some() || (weapon.kind.is_some() && weapon.damage.is_some_and(|it| it >= 0));
            self.require(is_whole, name.span(), || format!("`{name}` needs a `damage` of 0 or more, and a `kind`"));
        }
    }

    fn combat(&mut self) {
        let rules = self.rules;
        let Rules { combat, manoeuvres, stats, skills, recovery, .. } = rules;
        self.within("initiative_dice", *combat.initiative_dice, DICE, combat.initiative_dice.span());
        if let Some(sides) = &combat.modifiers_written_for {
            self.within("modifiers_written_for", sides.value, SIDES, sides.span());
        }
        for kind in WeaponKind::ALL.map(|kind| &rules.kinds[kind]) {
            self.known("skill", [&kind.skill].into_iter().chain(&kind.defences), skills);
            self.known("derived value", &kind.bonuses, &rules.derived);
            self.known("stat", &kind.adds, stats);
        }
        let checked_stats = [
            rules.shock.as_ref().map(|shock| &shock.stat),
            manoeuvres.grapple.as_ref().map(|grapple| &grapple.stat),
            manoeuvres.disarm.as_ref().map(|disarm| &disarm.stat),
            manoeuvres.tire.as_ref().map(|tire| &tire.stat),
        ];
        self.known("stat", checked_stats.into_iter().flatten(), stats);
        self.known(
            "skill",
            manoeuvres.grapple.iter().map(|grapple| &grapple.skill).chain([&recovery.care_skill]),
            skills,
        );
        self.formulas([&recovery.health_a_day, &recovery.energy_an_hour], Scope::Everything, &[]);
        if let Some(energy) = &rules.energy {
            let costs = [energy.bonus_cost, energy.stat_cost, energy.health_cost];
            let positive = costs.iter().flatten().all(|cost| cost.0 > 0) && energy.health_bought.0 > 0;
            self.require(positive && energy.upkeep_rounds > 0, energy.span(), || {
                "every number in [energy] must be at least 1".into()
            });
        }
        if let Some(mind) = &rules.mind_combat {
            self.known("attribute", &mind.needs, &rules.attributes);
            self.formulas([&mind.attack, &mind.resistance, &mind.damage, &mind.escape], Scope::Everything, &[]);
        }
        let options = rules.attributes.values().flat_map(|attribute| attribute.options.keys());
        let techniques: NameMap<()> = options.chain(rules.attributes.keys()).map(|name| (name.clone(), ())).collect();
        for (name, modifier) in &rules.modifiers {
            self.known("technique or attribute", modifier.relief.keys().chain(&modifier.needs), &techniques);
            self.known("skill", &modifier.damage_skill, skills);
            let has_range = modifier.up_to.is_none_or(|most| most >= 1);
            self.require(has_range, name.span(), || format!("the `up_to` of `{name}` must be at least 1"));
            let has_numbers = match modifier.effect {
                Some(ShotEffect::Disarm) => manoeuvres.disarm.is_some(),
                Some(ShotEffect::Tire) => manoeuvres.tire.is_some(),
                _ => true,
            };
            self.require(has_numbers, name.span(), || format!("`{name}` needs its numbers under [manoeuvres]"));
        }
    }

    fn damage(&mut self) {
        let Rules { damage, critical, combat, .. } = self.rules;
        self.formulas([&damage.base].into_iter().chain(&damage.resisted_by), Scope::Everything, &[]);
        match damage.share {
            ShareRule::Fixed => {}
            ShareRule::ByMargin => self.found.extend(damage.by_margin.faults("damage.by_margin", 0..=i64::MAX)),
            ShareRule::ByRoll => self.rolled_table("damage", damage.dice.unwrap_or(0), &damage.by_roll, damage.span()),
        }
        if let Some(dice) = critical.dice {
            self.rolled_table("critical", dice, &critical.by_roll, critical.span());
        }
        let can_graze = combat.defence != DefenceRule::Graded || damage.graze_percent.is_some();
        self.require(can_graze, damage.span(), || "a `graded` defence needs `damage.graze_percent`".into());
        let rows = [&damage.by_margin, &damage.by_roll, &critical.by_roll].into_iter().flat_map(Bands::rows);
        let mut shares =
            rows.map(|row| row.percent).chain([damage.percent, critical.percent]).chain(damage.graze_percent);
        self.require(shares.all(|share| share.0 >= 0), damage.span(), || "a share of damage cannot be negative".into());
    }

    fn rolled_table(&mut self, section: &str, dice: u32, table: &Bands<Share>, span: Option<&Span>) {
        self.within(&format!("{section}.dice"), dice, DICE, span);
        let (least, most) = (i64::from(dice), i64::from(dice) * i64::from(self.rules.dice.sides));
        for fault in table.faults(&format!("{section}.by_roll"), least..=most) {
            // A built-in table falls short only because a user changed the dice that are rolled on it.
            let cause = [fault.span.as_ref(), self.rules.dice.span(), span].into_iter().find(|it| is_users(*it));
            self.found.push(fault.clone().at(cause.unwrap_or(fault.span.as_ref())));
        }
    }
}
