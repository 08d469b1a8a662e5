//! Follows a single die through modifiers that treat each die alone.

use dashu_int::UBig;

use super::work::{OUTCOME_STEPS, Work};
use super::{Odds, sums};
use crate::chance::Distribution;
use crate::dice::RollError;
use crate::dice::limits::NEGLIGIBLE;
use crate::dice::pool::{Action, Die, Modifier};

/// What dice amount to: a score, or the dice themselves. The default stands for no dice.
pub(super) trait Tally: Ord + Clone + Default {
    /// The tally of two independent groups of dice.
    fn together(left: &Distribution<Self>, right: &Distribution<Self>, work: &Work) -> Odds<Self>;
}

impl Tally for i64 {
    fn together(left: &Distribution<i64>, right: &Distribution<i64>, work: &Work) -> Odds<i64> {
        sums::add(left, right, work)
    }
}

/// How many explosions are followed after a die's first.
pub(super) fn further_explosions(chance_to_go_on: f64) -> u32 {
    (NEGLIGIBLE.log(chance_to_go_on).ceil() as u32).saturating_sub(1)
}

pub(super) struct OneDie<'a> {
    /// The values of a die that has just been rolled.
    pub fresh: Distribution<i64>,
    pub work: &'a Work,
}

impl<'a> OneDie<'a> {
    pub fn new(die: Die, work: &'a Work) -> Result<Self, RollError> {
        work.spend(f64::from(die.sides) * OUTCOME_STEPS)?;
        let weights = (die.lowest..=die.highest()).map(|value| (value, UBig::ONE));
        Ok(Self { fresh: Distribution::from_weights(weights, die.sides.into()), work })
    }

    /// The tally of a die with these `values`, and of all the dice that it gives rise to.
    pub fn follow<T: Tally>(
        &self,
        values: &Distribution<i64>,
        modifiers: &[Modifier],
        tally: &dyn Fn(i64) -> T,
    ) -> Odds<T> {
        let work = self.work;
        let Some((modifier, later)) = modifiers.split_first().filter(|_| !values.is_empty()) else {
            return work.map(values, |&value| tally(value));
        };
        let onward = |values: &Distribution<i64>| self.follow(values, later, tally);
        let [picked, passed_over] = self.split(values, modifier)?;
        let replaced_by = |new| work.pair(&work.map(&picked, |_| 0)?, new, 0.0, |_, &value| Ok(value));
        let changed = match modifier.action {
            Action::Keep => return work.either(&[onward(&picked)?, work.map(&passed_over, |_| T::default())?]),
            Action::Drop => return work.either(&[onward(&passed_over)?, work.map(&picked, |_| T::default())?]),
            Action::Explode { penalty } => {
                let added = self.chain(modifier, |values| onward(&work.map(values, |value| value - penalty)?))?;
                return work.either(&[onward(&passed_over)?, T::together(&onward(&picked)?, &added, work)?]);
            }
            Action::Compound => sums::add(&picked, &self.chain(modifier, |values| Ok(values.clone()))?, work)?,
            Action::Become(number) => work.map(&picked, |_| number)?,
            Action::RerollOnce => replaced_by(&self.fresh)?,
            Action::Reroll => {
                let [_, last] = self.split(&self.fresh, modifier)?;
                replaced_by(&Distribution::from_weights(last.weights().to_vec(), last.len().into()))?
            }
            Action::AddOne => unreachable!("adding one die depends on the whole pool"),
        };
        onward(&work.either(&[passed_over, changed])?)
    }

    /// The values that a modifier picks, and the others.
    fn split(&self, values: &Distribution<i64>, modifier: &Modifier) -> Result<[Distribution<i64>; 2], RollError> {
        let part = |picked| self.work.filter(values, |&value| modifier.picks_value(value) == picked);
        Ok([part(true)?, part(false)?])
    }

    /// The tally of the dice that one explosion adds, less the chains that are too unlikely to follow.
    fn chain<T: Tally>(&self, modifier: &Modifier, tally: impl Fn(&Distribution<i64>) -> Odds<T>) -> Odds<T> {
        let [exploding, last] = self.split(&self.fresh, modifier)?;
        let further = further_explosions(exploding.len() as f64 / self.fresh.len() as f64);
        let (exploding, last) = (tally(&exploding)?, tally(&last)?);
        self.work.repeat(further, last.clone(), |chain| {
            self.work.either(&[last.clone(), T::together(&exploding, chain, self.work)?])
        })
    }
}
