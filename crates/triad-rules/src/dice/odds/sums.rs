//! Sums of independent whole numbers, treating a distribution as a polynomial with a power of x for each outcome.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Odds;
use super::work::{OUTCOME_STEPS, Work, product_steps, words, words_of_power};
use crate::chance::Distribution;

/// The terms of a polynomial that are not zero, by rising power.
pub(super) type Sparse = Vec<(usize, IBig)>;

/// Sorts terms and merges those of one power.
pub(super) fn gather(terms: impl Iterator<Item = (usize, IBig)>) -> Sparse {
    let mut terms: Sparse = terms.collect();
    terms.sort_by_key(|(power, _)| *power);
    terms.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 += &later.1;
        }
        same
    });
    terms.retain(|(_, coefficient)| !coefficient.is_zero());
    terms
}

/// The two terms of `weight x^power (1 - x)`. Over a run of equal weights, all but the ends cancel.
pub(super) fn edges(power: usize, weight: &UBig) -> [(usize, IBig); 2] {
    [(power, weight.as_ibig().clone()), (power + 1, -weight.as_ibig())]
}

/// The lowest outcome, and how far above it the highest lies.
fn extent(odds: &Distribution<i64>) -> (i64, usize) {
    let ends = odds.weights().first().zip(odds.weights().last());
    ends.map_or((0, 0), |((lowest, _), (highest, _))| (*lowest, (highest - lowest) as usize))
}

/// The price of a sum that has so many totals, each with a weight of so many words.
pub(super) fn packed_steps(slots: f64, words: f64) -> f64 {
    let packed_words = slots * words;
    slots * OUTCOME_STEPS + packed_words * 40.0 * (packed_words + 2.0).log2()
}

/// The sum of two independent numbers.
pub(super) fn add(left: &Distribution<i64>, right: &Distribution<i64>, work: &Work) -> Odds<i64> {
    let ((left_lowest, left_span), (right_lowest, right_span)) = (extent(left), extent(right));
    let (left_words, right_words) = (words(left.total()), words(right.total()));
    let packed_steps = packed_steps((left_span + right_span + 1) as f64, left_words + right_words);
    let pairs = left.len() as f64 * right.len() as f64;
    if pairs * (OUTCOME_STEPS + product_steps(left_words, right_words)) <= packed_steps {
        return work.pair(left, right, 0.0, |a, b| Ok(a + b));
    }
    work.spend(packed_steps)?;

    // Kronecker substitution: with each weight in a slot of one huge number, a single product does all the work.
    let total = left.total() * right.total();
    let slot_bytes = total.bit_len().div_ceil(8);
    let pack = |odds: &Distribution<i64>, lowest: i64, span: usize| {
        let mut bytes = vec![0; (span + 1) * slot_bytes];
        for (outcome, weight) in odds.weights() {
            let weight = weight.to_le_bytes();
            bytes[(outcome - lowest) as usize * slot_bytes..][..weight.len()].copy_from_slice(&weight);
        }
        UBig::from_le_bytes(&bytes)
    };
    let product = (pack(left, left_lowest, left_span) * pack(right, right_lowest, right_span)).to_le_bytes();
    let weights = product.chunks(slot_bytes).map(UBig::from_le_bytes);
    Ok(Distribution::from_weights((left_lowest + right_lowest..).zip(weights), total))
}

/// The sum of many like dice, in time proportional to the number of totals.
///
/// Let a die be `A = B / (1 - x)`, where `B` has a term only where the weight changes. Then `P = A^n` satisfies
/// `(1 - x) B P' = n ((1 - x) B' + B) P`, which gives each weight of `P` from a few earlier ones.
pub(super) struct Repeated {
    die: Distribution<i64>,
    count: usize,
    /// For each look-back `j`: the coefficient of `x^j` in `(1 - x) B`, and the part of its factor that is fixed.
    recurrence: Vec<(usize, IBig, IBig)>,
}

impl Repeated {
    pub fn new(die: Distribution<i64>, count: usize) -> Self {
        let (lowest, _) = extent(&die);
        let changes = gather(die.weights().iter().flat_map(|(value, weight)| edges((value - lowest) as usize, weight)));
        let change_at = |power: usize| {
            changes.binary_search_by_key(&power, |term| term.0).map_or(IBig::ZERO, |index| changes[index].1.clone())
        };
        let mut look_backs: Vec<_> = changes.iter().flat_map(|(power, _)| [*power, power + 1]).collect();
        look_backs.dedup();
        let term = |back: usize| {
            let (here, before) = (change_at(back), change_at(back - 1));
            let slope = &here - &before;
            let fixed = (here * back - before * (back as i64 - 2)) * count + &slope * back;
            (back, slope, fixed)
        };
        let recurrence = look_backs.into_iter().filter(|&back| back > 0).map(term).collect();
        Self { die, count, recurrence }
    }

    pub fn steps(&self) -> f64 {
        let totals = extent(&self.die).1 as f64 * self.count as f64 + 1.0;
        let each = product_steps(words_of_power(self.die.total(), self.count), words(self.die.total()) + 1.0);
        Self::price(totals, self.recurrence.len(), each)
    }

    /// The least that so many totals can cost, whatever the die.
    pub fn least_steps(totals: f64) -> f64 {
        Self::price(totals, 1, product_steps(1.0, 2.0))
    }

    fn price(totals: f64, look_backs: usize, product_steps: f64) -> f64 {
        totals * (2.0 * OUTCOME_STEPS + (look_backs + 2) as f64 * (100.0 + product_steps))
    }

    pub fn odds(&self) -> Distribution<i64> {
        let (lowest, span) = extent(&self.die);
        let Some((_, first)) = self.die.weights().first() else { return self.die.clone() };
        let mut weights = vec![first.pow(self.count)];
        for power in 1..=span * self.count {
            let earlier = self.recurrence.iter().take_while(|(back, ..)| *back <= power);
            let sum: IBig = earlier.map(|(back, slope, fixed)| (fixed - slope * power) * &weights[power - back]).sum();
            weights.push(sum.unsigned_abs() / (first * power));
        }
        Distribution::from_weights((lowest * self.count as i64..).zip(weights), self.die.total().pow(self.count))
    }
}
