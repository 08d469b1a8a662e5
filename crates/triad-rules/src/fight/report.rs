//! What happened in a fight, as data. [`narration`](super::narration) puts it into words.

use super::{FighterId, Purpose, Slot, Stance, State, Style};
use crate::check::{Check, Verdict};
use crate::dice::{Face, Throw};
use crate::quantity::{Energy, Health, Percent};
use crate::working::Working;

/// Where reports go. Odds and simulations switch it off, and then none is ever built.
#[derive(Clone, Debug, Default)]
pub struct Log(Option<Vec<Report>>);

impl Log {
    pub fn on() -> Self {
        Self(Some(Vec::new()))
    }

    pub fn off() -> Self {
        Self(None)
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn reports(&self) -> &[Report] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The reports so far, which it then forgets.
    pub fn take(&mut self) -> Vec<Report> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    pub(super) fn add(&mut self, report: impl FnOnce() -> Report) {
        if let Some(reports) = &mut self.0 {
            reports.push(report());
        }
    }

    #[inline]
    pub(super) fn note(&mut self, who: FighterId, what: Happening) {
        self.add(|| Report::Note { who, what });
    }

    /// A sum that keeps its terms only if someone will read them.
    #[inline(always)]
    pub(super) fn working(&self, start: &Working) -> Working {
        if self.is_on() { start.with_terms() } else { start.without_terms() }
    }
}

#[derive(Clone, Debug)]
pub enum Report {
    Round(u32),
    Initiative {
        who: FighterId,
        score: Working,
        rolled: Rolled,
    },
    /// The round's order, once it is settled.
    Order(Vec<Slot>),
    Turn(FighterId),
    /// The turn of a pinned entry, such as a burning roof.
    Marker(String),
    Attack {
        who: FighterId,
        targets: Vec<FighterId>,
        weapon: String,
        style: Style,
        called: Vec<String>,
    },
    Check {
        who: FighterId,
        purpose: Purpose,
        check: Check,
        rolled: Rolled,
        verdict: Verdict,
    },
    /// A roll on a table of damage.
    Share {
        who: FighterId,
        purpose: Purpose,
        rolled: Rolled,
        percent: Percent,
    },
    Hit(Box<Hit>),
    /// A fighter's Health changed, or its state did.
    Health {
        who: FighterId,
        change: Health,
        left: Health,
        before: State,
        now: State,
        cause: Option<String>,
    },
    /// Mind combat took Energy.
    Drain {
        who: FighterId,
        by: FighterId,
        damage: Working,
        left: Energy,
        is_down: bool,
    },
    Note {
        who: FighterId,
        what: Happening,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rolled {
    pub throw: Throw,
    pub faces: Vec<Face>,
    pub total: i64,
    /// Someone rolled these on a real table.
    pub is_real: bool,
}

/// How a hit's damage was reached.
#[derive(Clone, Debug)]
pub struct Hit {
    /// `None` for an accident.
    pub attacker: Option<FighterId>,
    pub target: FighterId,
    /// What `share` is taken of.
    pub strength: Working,
    pub resisted: Working,
    pub share: Percent,
    /// Added after the share.
    pub added: Working,
    /// What comes off each hit.
    pub protection: Working,
    pub further_hits: u32,
    pub further_share: Percent,
    /// The limit of a shot to wound.
    pub at_most: Option<Health>,
    pub total: Health,
    /// It waits for the resolution step.
    pub is_pending: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    TakesStance(Stance),
    Waits,
    Aims,
    LosesAim,
    Moves,
    StandsUp,
    FallsProne,
    PicksUp,
    Spends(Energy),
    BuysHealth(Health),
    BoughtHealthTakes(Health),
    Rerolls,
    Critical,
    Declines,
    CannotDefend,
    Grazed,
    Stunned,
    LosesTurn,
    Holds(FighterId),
    Releases(FighterId),
    Escapes {
        acts_again: bool,
    },
    StaysHeld,
    Drops(String),
    HoldsNothing,
    OffBalance,
    CatchesFire,
    TireHolds,
    TireBlows,
    LosesControl,
    WillBeHealed(Health),
    /// The blow kills, whatever its damage.
    Slain,
    Doomed,
    /// Mind combat's toll lands in the resolution step.
    Overwhelmed,
    BreaksContact,
    Beats(FighterId),
    TiesWith(FighterId),
    EffectEnds(String),
}
