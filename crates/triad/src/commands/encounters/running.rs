//! What these commands share: loading an encounter, and running a job that can be watched and stopped.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use triad_odds::Budget;
use triad_odds::encounter::{Encounter, EncounterFile, Options, Targeting};
use triad_rules::diagnostic::Source;
use triad_rules::sheet::Sheet;

use crate::files::{self, Disk};
use crate::interrupt::{self, Watch};
use crate::options::{RulesOption, SeedOption};

#[derive(clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub rules: RulesOption,
    /// Whom every side attacks, in place of the file's choice: first, weakest or random
    #[arg(long, value_name = "TARGETING")]
    targeting: Option<Targeting>,
    #[command(flatten)]
    seed: SeedOption,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    pub time_limit: TimeLimit,
    /// Play every fight on the rules engine, and none on the faster tables that it compiles
    #[arg(long)]
    engine: bool,
}

impl RunOptions {
    pub fn load(&self, source: &Arc<Source>) -> Result<(EncounterFile, Encounter)> {
        let file = EncounterFile::read(source, &Disk)?;
        let rules = match file.rules().filter(|_| self.rules.chosen().is_none()) {
            Some(named) => files::rules(named)?,
            None => files::rules_of(&file.sheets().cloned().collect::<Vec<Sheet>>(), self.rules.chosen())?,
        };
        let encounter = file.cast(&rules, |sheet| files::playable(sheet, &rules))?;
        Ok((file, encounter))
    }

    pub fn for_encounter(&self, encounter: &Encounter, fights: u64) -> Options {
        let targeting_by_side =
            if self.targeting.is_some() { Default::default() } else { encounter.targeting_by_side() };
        let (seed, targeting) = (self.seed.or_random(), self.targeting.unwrap_or_default());
        Options { fights, seed, threads: self.threads, targeting, targeting_by_side, engine_only: self.engine }
    }
}

#[derive(clap::Args)]
pub struct TimeLimit {
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value_t = NonZero::new(Budget::USUAL_TIME.as_secs()).unwrap())]
    time_limit: NonZero<u64>,
}

impl TimeLimit {
    /// A budget that Ctrl-C cancels for as long as the watch is kept.
    pub fn budget(&self) -> Result<(Budget, Watch)> {
        let budget = Budget::new(Duration::from_secs(self.time_limit.get()), Budget::USUAL_MEMORY_BYTES);
        let watch = interrupt::cancels(&budget)?;
        Ok((budget, watch))
    }
}
