//! The four questions that the lab answers.

use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use triad_odds::compare::{self, CompareError, Comparison, MOST_RULES};
use triad_odds::encounter::{self, By, Encounter, Findings, MOST_FIGHTERS, Options, Party, Playout, Targeting};
use triad_odds::report::{Report, Terms};
use triad_odds::{Budget, duel};
use triad_rules::fight::{Fight, Scene};
use triad_rules::name::list;
use triad_rules::rules::Rules;

use super::progress::Progress;
use super::stock::{Fighter, RulesChoice, Stock};
use crate::error::Result;

pub(super) const MOST_SIDES: usize = 6;
/// On one side.
pub(super) const MOST_ROWS: usize = 20;
pub(super) const USUAL_FIGHTS: u64 = 20_000;
pub(super) const TERMS: Terms = Terms {
    energy: "Energy limit",
    seed: "the seed",
    by_points: "finding its points",
    count: "number of foes",
    time_limit: "lab's time limit",
};

pub(in crate::web) enum Answer {
    Report(Report),
    Comparison(Box<Comparison>),
}

pub(in crate::web) trait Tool: DeserializeOwned + Send + 'static {
    fn answer(&self, stock: &mut Stock, budget: &Budget, progress: &Progress) -> Result<Answer>;
}

#[derive(Deserialize)]
pub(in crate::web) struct Duel {
    first: Fighter,
    second: Fighter,
    rules: RulesChoice,
    #[serde(default)]
    best: bool,
    energy: Option<u32>,
    #[serde(default)]
    rerolls: bool,
    seed: Option<u32>,
}

impl Tool for Duel {
    fn answer(&self, stock: &mut Stock, budget: &Budget, _: &Progress) -> Result<Answer> {
        let (first, second) = (stock.entrant(&self.first)?, stock.entrant(&self.second)?);
        let rules = stock.rules(&self.rules, Some(&first))?;
        let (first, second) = (stock.group(&first, &rules, 1)?, stock.group(&second, &rules, 1)?);
        let question =
            duel::Question { best: self.best, energy: self.energy, rerolls: self.rerolls, seed: or_random(self.seed) };
        let study = question.answer(Scene::duel(rules, first.character, second.character), budget, &TERMS)?;
        Ok(Answer::Report(study.report(&TERMS)))
    }
}

fn or_random(seed: Option<u32>) -> u64 {
    seed.unwrap_or_else(rand::random).into()
}

#[derive(Deserialize)]
struct Side {
    #[serde(default)]
    name: String,
    fighters: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    fighter: Fighter,
    count: u16,
}

impl Side {
    /// The rules that a fight is played under, if this side comes first in it.
    fn rules(&self, choice: &RulesChoice, stock: &mut Stock) -> Result<Arc<Rules>> {
        let first = self.fighters.first().map(|row| stock.entrant(&row.fighter)).transpose()?;
        stock.rules(choice, first.as_ref())
    }

    fn party(&self, rules: &Rules, stock: &mut Stock) -> Result<Party> {
        if !(1..=MOST_ROWS).contains(&self.fighters.len()) || self.fighters.iter().any(|row| row.count == 0) {
            return Err(format!("a side has from 1 to {MOST_ROWS} rows, each of at least one fighter").into());
        }
        let group = |row: &Row| stock.entrant(&row.fighter).and_then(|it| stock.group(&it, rules, row.count.into()));
        let groups = self.fighters.iter().map(group).collect::<Result<Vec<_>>>()?;
        let name = match self.name.trim() {
            "" => list(groups.iter().map(|group| &group.name), "and"),
            name => triad_table::usable_name(name)?,
        };
        Ok(Party::new(name, groups))
    }
}

/// How the fights of an encounter are played.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Play {
    fights: Option<u64>,
    targeting: Targeting,
    seed: Option<u32>,
}

impl Play {
    fn options(&self, encounter: &Encounter) -> Result<Options> {
        if encounter.size() > MOST_FIGHTERS {
            return Err(encounter::Refused::TooManyFighters(encounter.size()).into());
        }
        let (fights, seed) = (self.fights.unwrap_or(USUAL_FIGHTS), or_random(self.seed));
        Ok(Options { fights, seed, targeting: self.targeting, ..Options::default() })
    }
}

#[derive(Deserialize)]
pub(in crate::web) struct Melee {
    sides: Vec<Side>,
    rules: RulesChoice,
    #[serde(default)]
    play: Play,
}

impl Tool for Melee {
    fn answer(&self, stock: &mut Stock, budget: &Budget, progress: &Progress) -> Result<Answer> {
        if !(2..=MOST_SIDES).contains(&self.sides.len()) {
            return Err(format!("an encounter has from 2 to {MOST_SIDES} sides").into());
        }
        let rules = self.sides[0].rules(&self.rules, stock)?;
        let sides = self.sides.iter().map(|side| side.party(&rules, stock)).collect::<Result<_>>()?;
        let encounter = &Encounter { rules, sides };
        let (options, scene, began) = (&self.play.options(encounter)?, &encounter.scene(), Instant::now());
        progress.expect(options.fights);
        let summary = &encounter::simulate(scene, &Fight::new(scene), options, budget, &|fights| progress.add(fights))?;
        let playout = Playout { encounter, scene, options, summary, seconds: began.elapsed().as_secs_f64() };
        Ok(Answer::Report(playout.report(None, &TERMS)?))
    }
}

#[derive(Deserialize)]
pub(in crate::web) struct Balancing {
    party: Side,
    foe: Fighter,
    percent: f64,
    by: By,
    /// How many of the foe there are, if its points are to be found.
    count: Option<u16>,
    rules: RulesChoice,
    #[serde(default)]
    play: Play,
}

impl Tool for Balancing {
    fn answer(&self, stock: &mut Stock, budget: &Budget, progress: &Progress) -> Result<Answer> {
        let &Self { by, percent, .. } = self;
        if percent <= 0.0 || percent >= 100.0 {
            return Err("give a chance above 0% and below 100%".into());
        }
        let (rules, foe) = (self.party.rules(&self.rules, stock)?, stock.entrant(&self.foe)?);
        let count = self.count.filter(|_| by == By::Points).map_or(1, |count| count.max(1).into());
        let (party, foes) = (self.party.party(&rules, stock)?, stock.group(&foe, &rules, count)?);
        let encounter = &Encounter { rules, sides: vec![party, Party::new(foes.name.clone(), vec![foes])] };
        let options = &self.play.options(encounter)?;
        let question = encounter::Question { encounter, foe: (1, 0), chance: percent / 100.0 };
        let foes = if by == By::Count { question.by_count() } else { question.by_points(&foe.sheet)? };
        let balance = &question.answer(&foes, options, budget, &|fights| progress.add(fights))?;
        Ok(Answer::Report(Findings { encounter, sheet: &foe.sheet, by, percent, options, balance }.report(&TERMS)?))
    }
}

#[derive(Deserialize)]
pub(in crate::web) struct Comparing {
    sets: Vec<RulesChoice>,
    fighter: Option<Fighter>,
    level: Option<i64>,
}

impl Tool for Comparing {
    fn answer(&self, stock: &mut Stock, budget: &Budget, _: &Progress) -> Result<Answer> {
        if self.sets.len() > MOST_RULES {
            return Err(CompareError::Count.to_string().into());
        }
        let fighter = self.fighter.as_ref().map(|fighter| stock.entrant(fighter)).transpose()?;
        let rules = self.sets.iter().map(|set| stock.rules(set, fighter.as_ref())).collect::<Result<Vec<_>>>()?;
        let options = compare::Options { fighter: fighter.map(|it| it.sheet), level: self.level };
        let comparison = compare::compare(&rules, &options, budget).map_err(|error| match &error {
            CompareError::Duel(_) if budget.is_spent() => compare::cut_short(&TERMS.why(budget.stop())),
            CompareError::Fighter { source, .. } => format!("{error}:\n{source}"),
            _ => error.to_string(),
        })?;
        Ok(Answer::Comparison(comparison.into()))
    }
}
