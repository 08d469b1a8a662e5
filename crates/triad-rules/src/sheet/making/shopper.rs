//! Spends points one step at a time. The builder judges each step, so no price or limit is known here.

use super::{Outline, flavour};
use crate::diagnostic::{Diagnostic, Mistakes};
use crate::formula::LARGEST;
use crate::name::Name;
use crate::rules::{Pool, Rules};
use crate::sheet::{Character, Sheet};

/// Keeps rules with vast budgets and free stats from taking for ever.
const MOST_TRIES: usize = 3_000;
/// Each try works out every stat and derived value, so rules that have very many get fewer tries.
const MOST_VALUES_TRIED: usize = 40 * MOST_TRIES;
/// A budget many times this size is spent several levels at a step.
const STEPS_IN_A_BUDGET: i64 = 300;
/// How many values, from the lowest up, are tried for the stats of a first legal sheet.
const STARTING_VALUES: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Ware<'a> {
    Stat(&'a Name),
    Attribute(&'a Name),
    Defect(&'a Name),
    Skill(&'a Name),
}

impl Ware<'_> {
    fn level(self, sheet: &Sheet) -> i64 {
        let level = match self {
            Self::Stat(name) => sheet.stats.get(name).copied(),
            Self::Attribute(name) => sheet.attributes.get(name).map(|entry| entry.level.0),
            Self::Defect(name) => sheet.defects.get(name).map(|entry| entry.level.0),
            Self::Skill(name) => sheet.skills.get(name).map(|entry| entry.level.0),
        };
        level.unwrap_or(0)
    }

    pub fn raise(self, sheet: &mut Sheet, by: i64) {
        *match self {
            Self::Stat(name) => sheet.stats.entry(name.clone()).or_default(),
            Self::Attribute(name) => &mut sheet.attributes.entry(name.clone()).or_default().level.0,
            Self::Defect(name) => &mut sheet.defects.entry(name.clone()).or_default().level.0,
            Self::Skill(name) => &mut sheet.skills.entry(name.clone()).or_default().level.0,
        } += by;
    }
}

/// Levels are bought in proportion to `keenness`, up to `most`.
#[derive(Clone, Copy)]
pub(super) struct Wish<'a> {
    pub ware: Ware<'a>,
    pub keenness: i64,
    pub most: i64,
}

/// Holds a sheet that is legal after every step.
pub(super) struct Shopper<'a> {
    pub rules: &'a Rules,
    pub sheet: Sheet,
    pub character: Character,
    tries_left: usize,
}

impl<'a> Shopper<'a> {
    /// Starts from the cheapest legal sheet.
    pub fn new(rules: &'a Rules, outline: &Outline) -> Result<Self, Mistakes> {
        let genre = outline.genre.as_ref().unwrap_or(&rules.creation.genre);
        let Some((genre, _)) = rules.genres.get_key_value(genre) else {
            return Err(Diagnostic::unknown("genre", genre, rules.genres.keys()).into());
        };
        if outline.points.is_some_and(|points| !(0..=LARGEST).contains(&points.0)) {
            return Err(Diagnostic::new(format!("a budget is from 0 to {LARGEST} points")).into());
        }
        outline.name.iter().try_for_each(Sheet::check_name)?;
        let blank = Sheet {
            name: outline.name.clone(),
            rules: Some(outline.rules.clone().unwrap_or_else(|| rules.name.as_str().into())),
            genre: Some(genre.clone()),
            points: outline.points.map(Into::into),
            ..Sheet::default()
        };
        let with_stats_at = |value| {
            let stats = bought_stats(rules).map(|name| (name.clone(), value)).collect();
            Self::make_ends_meet(rules, Sheet { stats, ..blank.clone() })
        };
        let least = rules.creation.stat_min;
        with_stats_at(least).or_else(|Mistakes(reasons)| {
            (least + 1..).take(STARTING_VALUES).find_map(|value| with_stats_at(value).ok()).ok_or_else(|| {
                let why = reasons.first().map_or("", |reason| &reason.message);
                Diagnostic::new(format!("no legal character can be made for {}: at the cheapest, {why}", rules.name))
                    .into()
            })
        })
    }

    /// Takes defects for as long as they bring an overspent sheet nearer its budget.
    fn make_ends_meet(rules: &'a Rules, sheet: Sheet) -> Result<Self, Mistakes> {
        let character = Character::build(&sheet, rules)?;
        let tries_left = MOST_TRIES.min(MOST_VALUES_TRIED / (rules.stats.len() + rules.derived.len()));
        let mut shopper = Self { rules, sheet, character, tries_left };
        let mut defects: Vec<&Name> = rules.defects.keys().collect();
        defects.sort_by_cached_key(|name| !flavour::FLAWS.iter().any(|flaw| name.is(flaw)));
        for name in defects {
            while points_left(&shopper.character) < 0 {
                let (left, problems) = (points_left(&shopper.character), shopper.character.problems.len());
                let helps = |after: &Character| points_left(after) > left && after.problems.len() <= problems;
                if !shopper.try_change(|sheet| Ware::Defect(name).raise(sheet, 1), helps) {
                    break;
                }
            }
        }
        Mistakes::check(shopper.character.problems.clone()).map(|()| shopper)
    }

    fn try_change(&mut self, change: impl FnOnce(&mut Sheet), is_kept: impl Fn(&Character) -> bool) -> bool {
        let Some(tries_left) = self.tries_left.checked_sub(1) else { return false };
        self.tries_left = tries_left;
        let mut sheet = self.sheet.clone();
        change(&mut sheet);
        let Some(character) = Character::build(&sheet, self.rules).ok().filter(is_kept) else { return false };
        (self.sheet, self.character) = (sheet, character);
        true
    }

    /// Makes a change if the sheet is legal with it.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Sheet)) -> bool {
        self.try_change(change, Character::is_legal)
    }

    /// Buys until nothing more is both legal and `is_wanted`.
    pub fn buy<'w>(&mut self, wishes: impl IntoIterator<Item = Wish<'w>>, is_wanted: impl Fn(&Character) -> bool) {
        let stride = (points_left(&self.character) / STEPS_IN_A_BUDGET).max(1);
        let mut open: Vec<(Wish, i64)> = wishes.into_iter().map(|wish| (wish, stride)).collect();
        let wait = |wish: &Wish, sheet: &Sheet| (wish.ware.level(sheet) + 1) * LARGEST / wish.keenness.max(1);
        while self.tries_left > 0
            && let Some(at) = (0..open.len()).min_by_key(|at| wait(&open[*at].0, &self.sheet))
        {
            let (Wish { ware, most, .. }, stride) = open[at];
            let step = stride.min(most - ware.level(&self.sheet));
            let is_kept = |after: &Character| after.is_legal() && is_wanted(after);
            if step < 1 || !self.try_change(|sheet| ware.raise(sheet, step), is_kept) {
                open[at].1 = (step / 4).max(1);
                if step <= 1 {
                    open.remove(at);
                }
            }
        }
    }

    /// Raises the keenest stat as far as `most` and the others in proportion, keeping back some Character Points.
    pub fn buy_stats(&mut self, keenness: &[i64], most: i64, kept_back: i64) {
        let rules = self.rules;
        let keenest = keenness.iter().copied().max().unwrap_or(1);
        let wishes = bought_stats(rules).zip(keenness.iter().cycle());
        // The budget of another pool may rest on the stats, so its turn comes after theirs.
        let (first, second): (Vec<_>, Vec<_>) = wishes.partition(|(name, _)| rules.stats[*name].pool.is_none());
        for wishes in [first, second] {
            let wish = |(name, &keenness)| Wish { ware: Ware::Stat(name), keenness, most: most * keenness / keenest };
            self.buy(wishes.into_iter().map(wish), |after| points_left(after) >= kept_back);
        }
    }

    pub fn top_stat(&self) -> i64 {
        self.character.evaluate(self.rules, &self.rules.creation.stat_max).unwrap_or(LARGEST)
    }

    pub fn budget(&self) -> i64 {
        self.character.value(&Pool::budget_name(&Pool::CHARACTER.into())).unwrap_or(0)
    }
}

/// The stats that are paid for, and not averaged from others.
pub(super) fn bought_stats(rules: &Rules) -> impl Iterator<Item = &Name> {
    rules.stats.iter().filter(|(_, stat)| stat.parts.is_empty()).map(|(name, _)| name)
}

pub(super) fn points_left(character: &Character) -> i64 {
    character.points.get(&Name::new(Pool::CHARACTER)).map_or(0, |pool| pool.budget.total() - pool.spent.total())
}
