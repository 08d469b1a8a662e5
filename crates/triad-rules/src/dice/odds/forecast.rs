//! Estimates, from the text alone, the price of combining and printing what the pools will give.
//!
//! Those steps come last, so without this a request would be refused only after most of its work was done. Where the
//! size is hard to foresee, the estimate errs on the low side, and the step is priced when it comes.

use super::one_die::further_explosions;
use super::work::{OUTCOME_STEPS, printing_steps, product_steps};
use super::{WHOLE_VALUE_STEPS, sums};
use crate::dice::arithmetic::{Function, Node, Operator};
use crate::dice::expression::{Term, TermKind};
use crate::dice::pool::{Action, Modifier, Pool};

/// About what share of all pairs of values give a product, or a quotient, that no other pair gives.
const DISTINCT_PRODUCTS: f64 = 0.2;
const DISTINCT_QUOTIENTS: f64 = 0.33;

pub(super) fn steps(root: &Node<Term>) -> f64 {
    let all = Forecast::of(root);
    all.steps + printing_steps(all.outcomes, all.words.max(1.0))
}

pub(super) fn fewest_totals(pool: &Pool) -> f64 {
    Forecast::of_pool(pool).outcomes
}

/// How many times over a die's `faces` that do not explode appear among its totals.
fn rungs(pool: &Pool, faces: usize) -> usize {
    let [only @ Modifier { action: Action::Explode { .. } | Action::Compound, .. }] = &pool.modifiers[..] else {
        return 1;
    };
    let climbs = pool.die.lowest == 1 && only.picks_value(pool.die.highest());
    if climbs { 2 + further_explosions(1.0 - faces as f64 / f64::from(pool.die.sides)) as usize } else { 1 }
}

#[derive(Clone, Copy)]
struct Forecast {
    outcomes: f64,
    /// The size of each weight.
    words: f64,
    steps: f64,
}

impl Forecast {
    const CONSTANT: Self = Self { outcomes: 1.0, words: 0.0, steps: 0.0 };

    fn of(node: &Node<Term>) -> Self {
        match node {
            Node::Leaf(Term { kind: TermKind::Pool(pool), .. }) => Self::of_pool(pool),
            Node::Number(_) | Node::Leaf(_) => Self::CONSTANT,
            Node::Bracketed(inner) | Node::Labelled(inner, _) | Node::Negated(inner) => Self::of(inner),
            Node::Chain(first, rest) => {
                rest.iter().fold(Self::of(first), |left, (operator, right)| left.operate(*operator, Self::of(right)))
            }
            Node::Call(function, arguments) => {
                let join = |left: Self, right: Self| match function {
                    Function::Min | Function::Max => left.join(right, 1.0, left.pair_steps(right)),
                    _ => left.join(right, 1.0, 0.0),
                };
                Self { outcomes: 1.0, ..arguments.iter().map(Self::of).reduce(join).unwrap_or(Self::CONSTANT) }
            }
        }
    }

    fn of_pool(pool: &Pool) -> Self {
        let (by_value, by_rank): (Vec<&Modifier>, _) = pool.modifiers.iter().partition(|it| it.treats_dice_alone());
        let is_untouched = |value: &i64| {
            by_value.iter().all(|modifier| modifier.picks_value(*value) == (modifier.action == Action::Keep))
        };
        let faces = (pool.die.lowest..=pool.die.highest()).filter(is_untouched).count();
        let sifts = by_rank.iter().filter(|modifier| !modifier.action.draws());
        let kept = sifts.fold(vec![0; pool.count as usize], |dice, modifier| modifier.settle(&dice)).len();
        let tells_apart = pool.score(pool.die.lowest) != pool.score(pool.die.highest());
        let reach = faces.saturating_sub(1) * rungs(pool, faces);
        let span = kept * if pool.success.is_some() { usize::from(tells_apart) } else { reach };
        let words = (faces.max(1) as f64).log2() * f64::from(pool.count) / 64.0;
        Self { outcomes: span as f64 + 1.0, words, steps: 0.0 }
    }

    fn operate(self, operator: Operator, right: Self) -> Self {
        let (pairs, sums) = (self.outcomes * right.outcomes, self.outcomes + right.outcomes - 1.0);
        let pair_steps = self.pair_steps(right);
        let sum_steps = sums::packed_steps(sums, self.words + right.words).min(pair_steps);
        let distinct = |share: f64| (pairs * share).max(self.outcomes).max(right.outcomes);
        match operator {
            Operator::Add | Operator::Subtract => self.join(right, sums, sum_steps),
            Operator::Compare(_) => self.join(right, 1.0, sum_steps),
            Operator::Multiply => self.join(right, distinct(DISTINCT_PRODUCTS), pair_steps),
            Operator::Divide => self.join(right, distinct(DISTINCT_QUOTIENTS), pair_steps),
            _ => self.join(right, 1.0, pair_steps),
        }
    }

    fn pair_steps(self, right: Self) -> f64 {
        let each = OUTCOME_STEPS + 2.0 * WHOLE_VALUE_STEPS + product_steps(self.words, right.words);
        self.outcomes * right.outcomes * each
    }

    fn join(self, right: Self, outcomes: f64, steps: f64) -> Self {
        Self { outcomes, words: self.words + right.words, steps: self.steps + right.steps + steps }
    }
}
