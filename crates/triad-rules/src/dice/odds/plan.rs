//! Chooses the fastest method that suits a term, and pays for it in advance.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::one_die::OneDie;
use super::ranked::Ranked;
use super::sums::Repeated;
use super::work::{OUTCOME_STEPS, Work, certain, words_of_power};
use super::{forecast, hands};
use crate::chance::Distribution;
use crate::dice::expression::{Term, TermKind};
use crate::dice::pool::{Action, Modifier, Pool};
use crate::dice::{RollError, Throw};

pub(super) enum Plan {
    Constant(RBig),
    Known(Distribution<i64>),
    SignedPair(Throw),
    Repeated(Repeated),
    Ranked(Ranked),
}

impl Plan {
    pub fn new(term: &Term, work: &Work) -> Result<Self, RollError> {
        let plan = match &term.kind {
            TermKind::Decimal(value) => Self::Constant(value.clone()),
            TermKind::SignedPair(throw) => Self::SignedPair(*throw),
            TermKind::Pool(pool) => Self::for_pool(pool, work)?,
        };
        work.spend(plan.steps())?;
        Ok(plan)
    }

    fn for_pool(pool: &Pool, work: &Work) -> Result<Self, RollError> {
        let count = pool.count as usize;
        let (alone, together) = split_after(&pool.modifiers, Modifier::treats_dice_alone);
        if together.is_empty() && count > 1 {
            work.afford(Repeated::least_steps(forecast::fewest_totals(pool)))?;
        }
        let die = OneDie::new(pool.die, work)?;
        if together.is_empty() {
            let scores = die.follow(&die.fresh, alone, &|value| pool.score(value))?;
            return Ok(match count {
                1 => Self::Known(scores),
                _ => Self::Repeated(Repeated::new(work.reduce(&scores)?, count)),
            });
        }

        let (by_rank, last) = split_after(together, Modifier::sifts_by_rank);
        let changes_count =
            |modifier: &Modifier| matches!(modifier.action, Action::Keep | Action::Drop | Action::Explode { .. });
        let only_scores = |modifier: &Modifier| modifier.treats_dice_alone() && !modifier.action.draws();
        if alone.iter().any(changes_count) || !last.iter().all(only_scores) {
            return hands::odds(pool, alone, together, &die).map(Self::Known);
        }

        let values = work.reduce(&die.follow(&die.fresh, alone, &|value| value)?)?;
        let ranks: Vec<i64> = (0..pool.count.into()).collect();
        let kept = by_rank.iter().fold(ranks.clone(), |ranks, modifier| modifier.settle(&ranks));
        let counts = ranks.iter().map(|rank| kept.binary_search(rank).is_ok()).collect();
        let settle = |value, modifier: &Modifier| modifier.action.settle(value, modifier.picks_value(value));
        let score = |value| last.iter().try_fold(value, settle).map_or(0, |value| pool.score(value));
        Ok(Self::Ranked(Ranked::new(&values, counts, score)))
    }

    fn steps(&self) -> f64 {
        match self {
            Self::Constant(_) => 0.0,
            Self::Known(odds) => odds.len() as f64 * OUTCOME_STEPS,
            Self::SignedPair(Throw { sides, rolls_on, .. }) => {
                let size = words_of_power(&UBig::from(*sides), 2 * (*rolls_on as usize + 1));
                2.0 * f64::from(*sides) * f64::from(rolls_on + 1) * (2.0 * OUTCOME_STEPS + 20.0 * size)
            }
            Self::Repeated(repeated) => repeated.steps(),
            Self::Ranked(ranked) => ranked.steps(),
        }
    }

    pub fn run(self) -> Distribution<RBig> {
        let odds = match self {
            Self::Constant(value) => return certain(value),
            Self::Known(odds) => odds,
            Self::SignedPair(throw) => throw.odds(),
            Self::Repeated(repeated) => repeated.odds(),
            Self::Ranked(ranked) => ranked.odds(),
        };
        odds.map(|&total| total.into())
    }
}

/// The leading modifiers that pass the test, and the rest.
fn split_after(modifiers: &[Modifier], test: fn(&Modifier) -> bool) -> (&[Modifier], &[Modifier]) {
    modifiers.split_at(modifiers.iter().take_while(|modifier| test(modifier)).count())
}
