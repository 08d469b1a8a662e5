//! A sum that can show how it was reached: "ACV 6 + Gun Combat 3 + Pistol 1 - cover 2 = 8".

use std::fmt;

use serde::{Serialize, Serializer};

use crate::fight::FighterId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub label: String,
    pub value: i64,
    pub kind: TermKind,
    /// The fighter whose numbers this term gives away, if not those of the one who rolls.
    pub reveals: Option<FighterId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    /// What the sum starts from. It is shown even at 0.
    Base,
    /// A starting value whose label already holds its numbers.
    Formula,
    /// Comes from a sheet.
    Bonus,
    /// Comes from the situation, and makes a roll easier or harder.
    Modifier,
}

/// Odds and simulations keep only the total, since building the terms costs far more than the sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Working {
    total: i64,
    #[expect(clippy::box_collection, reason = "two words are passed in registers, which speeds every roll")]
    terms: Option<Box<Vec<Term>>>,
}

impl Default for Working {
    fn default() -> Self {
        Self::new(true)
    }
}

impl Working {
    #[inline]
    pub fn new(keeps_terms: bool) -> Self {
        Self { total: 0, terms: keeps_terms.then(Box::default) }
    }

    pub fn starting_from(label: impl fmt::Display, value: i64) -> Self {
        let mut working = Self::default();
        working.base(label, value);
        working
    }

    #[inline]
    pub fn total(&self) -> i64 {
        self.total
    }

    #[inline]
    pub fn keeps_terms(&self) -> bool {
        self.terms.is_some()
    }

    pub fn terms(&self) -> &[Term] {
        self.terms.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub fn push(&mut self, kind: TermKind, label: impl fmt::Display, value: i64, reveals: Option<FighterId>) {
        self.total = self.total.saturating_add(value);
        if let Some(terms) = &mut self.terms
            && (value != 0 || reveals.is_some() || matches!(kind, TermKind::Base | TermKind::Formula))
        {
            keep_term(terms, kind, label, value, reveals);
        }
    }

    #[inline]
    pub fn base(&mut self, label: impl fmt::Display, value: i64) {
        self.push(TermKind::Base, label, value, None);
    }

    #[inline]
    pub fn bonus(&mut self, label: impl fmt::Display, value: i64) {
        self.push(TermKind::Bonus, label, value, None);
    }

    #[inline]
    pub fn easier(&mut self, label: impl fmt::Display, by: i64) {
        self.push(TermKind::Modifier, label, by, None);
    }

    #[inline]
    pub fn harder(&mut self, label: impl fmt::Display, by: i64) {
        self.easier(label, -by);
    }

    #[inline(always)]
    pub fn include(&mut self, other: &Working) {
        self.total = self.total.saturating_add(other.total);
        if let Some(terms) = &mut self.terms {
            terms.extend_from_slice(other.terms());
        }
    }

    /// A copy that keeps the terms that are added to it.
    #[cold]
    pub(crate) fn with_terms(&self) -> Self {
        Self { total: self.total, terms: Some(self.terms().to_vec().into()) }
    }

    #[inline(always)]
    pub(crate) fn without_terms(&self) -> Self {
        Self { total: self.total, terms: None }
    }

    /// The sum of just the terms that `keep` picks.
    pub fn only(&self, keep: impl Fn(&Term) -> bool) -> Self {
        self.terms().iter().filter(|term| keep(term)).cloned().collect()
    }

    /// The terms without their total.
    pub fn sum(&self) -> String {
        let mut text = String::new();
        for Term { label, value, kind, .. } in self.shown_terms() {
            let (joint, term) = match kind {
                TermKind::Formula => ('+', label.clone()),
                TermKind::Base => ('+', format!("{label} {value}")),
                _ => (if *value < 0 { '-' } else { '+' }, format!("{label} {}", value.unsigned_abs())),
            };
            text += &match (text.is_empty(), joint) {
                (true, '+') => term,
                (true, _) => format!("-{term}"),
                (false, _) => format!(" {joint} {term}"),
            };
        }
        if text.is_empty() { self.total.to_string() } else { text }
    }

    fn shown_terms(&self) -> impl Iterator<Item = &Term> {
        self.terms().iter().filter(|term| term.value != 0 || matches!(term.kind, TermKind::Base | TermKind::Formula))
    }

    pub fn is_one_term(&self) -> bool {
        self.shown_terms().nth(1).is_none()
    }
}

/// Out of line, so that sums that keep no terms stay small.
#[cold]
#[inline(never)]
fn keep_term(terms: &mut Vec<Term>, kind: TermKind, label: impl fmt::Display, value: i64, reveals: Option<FighterId>) {
    terms.push(Term { label: label.to_string(), value, kind, reveals });
}

impl FromIterator<Term> for Working {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let terms: Vec<Term> = terms.into_iter().collect();
        Self { total: terms.iter().map(|term| term.value).sum(), terms: Some(terms.into()) }
    }
}

impl fmt::Display for Working {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_one_term() { f.write_str(&self.sum()) } else { write!(f, "{} = {}", self.sum(), self.total) }
    }
}

impl Serialize for Working {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
