//! What a simulation found.

use std::fmt;

use serde::Serialize;
use triad_rules::fight::{FighterId, Side};
use triad_rules::text::percent;

use super::job::Job;
use super::tally::Tally;
use crate::budget::Stop;

/// The half-width of a 95% interval, in standard errors.
const Z_95: f64 = 1.959_964;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// How many were played. With none, every estimate is 0, between 0 and 1.
    pub fights: u64,
    /// Why that is fewer than were asked for.
    pub stopped: Option<Stop>,
    pub method: Method,
    /// In the order of their numbers.
    pub sides: Vec<SideResult>,
    /// Everyone fell, or it never ended.
    pub draw: Estimate,
    /// It could not end, or had not by the limit on rounds.
    pub endless: Estimate,
    /// Of the fights that ended, if any did.
    pub length: Option<Length>,
    /// Those in the order and the vehicles that they are aboard, in the scene's order.
    pub fighters: Vec<Fate>,
    /// In all the fights together.
    pub attacks: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The fast path, on tables that the engine compiled.
    Tables,
    Engine,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideResult {
    pub side: Side,
    pub wins: Estimate,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fate {
    pub id: FighterId,
    /// It ends the fight down or dead.
    pub falls: Estimate,
    pub dies: Estimate,
}

/// A share of the fights, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

/// Rounds begun, counting one that was under way at the start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Length {
    pub mean: f64,
    /// Half the width of the mean's 95% interval.
    pub margin: f64,
    /// At least nine fights in ten last from `short` to `long` rounds.
    pub short: u32,
    pub long: u32,
}

impl Summary {
    pub(super) fn new(job: &Job, method: Method, tally: &Tally) -> Self {
        let fights = tally.fights();
        let of = |count| Estimate::new(count, fights);
        let takes_part = |id: &FighterId| {
            job.fighters.iter().any(|other| other == id || job.start.conditions[*other].aboard == Some(*id))
        };
        let fate = |id| Fate { id, falls: of(tally.falls[id]), dies: of(tally.deaths[id]) };
        Self {
            fights,
            stopped: (fights < job.options.fights).then(|| job.budget.stop()),
            method,
            sides: job
                .sides
                .iter()
                .zip(&tally.wins)
                .map(|(&side, &wins)| SideResult { side, wins: of(wins) })
                .collect(),
            draw: of(tally.all_down + tally.endless),
            endless: of(tally.endless),
            length: Length::new(&tally.lengths),
            fighters: job.scene.ids().filter(takes_part).map(fate).collect(),
            attacks: tally.attacks,
        }
    }
}

impl Estimate {
    /// Wilson's interval, which stays honest near 0 and 1.
    pub fn new(count: u64, fights: u64) -> Self {
        if fights == 0 {
            return Self { share: 0.0, low: 0.0, high: 1.0 };
        }
        let (share, trials, z2) = (count as f64 / fights as f64, fights as f64, Z_95 * Z_95);
        let centre = (count as f64 + z2 / 2.0) / (trials + z2);
        let margin = Z_95 * (trials * share * (1.0 - share) + z2 / 4.0).sqrt() / (trials + z2);
        Self { share, low: (centre - margin).clamp(0.0, share), high: (centre + margin).clamp(share, 1.0) }
    }

    /// "87.1% to 87.5%".
    pub fn interval(&self) -> String {
        format!("{:.1}% to {:.1}%", (self.low * 1000.0).floor() / 10.0, (self.high * 1000.0).ceil() / 10.0)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&percent(self.share))
    }
}

impl Length {
    fn new(lengths: &[u64]) -> Option<Self> {
        let fights = Some(lengths.iter().sum::<u64>()).filter(|fights| *fights > 0)?;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let weighted = lengths.iter().enumerate().map(|(rounds, count)| value(rounds as f64) * *count as f64);
            weighted.sum::<f64>() / fights as f64
        };
        let mean = mean_of(&|rounds| rounds);
        let variance = mean_of(&|rounds| (rounds - mean) * (rounds - mean));
        let nth_shortest = |nth: u64| {
            let mut seen = 0;
            let is_short_of_it = |count: &&u64| {
                seen += **count;
                seen <= nth
            };
            lengths.iter().take_while(is_short_of_it).count() as u32
        };
        let (short, long) = (nth_shortest(fights / 20), nth_shortest(fights - 1 - fights / 20));
        Some(Self { mean, margin: Z_95 * (variance / fights as f64).sqrt(), short, long })
    }
}
