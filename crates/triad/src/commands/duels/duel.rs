//! `triad duel`.

use anyhow::Result;
use serde_json::json;
use triad_odds::Budget;
use triad_odds::duel::Question;

use crate::commands::fight::Pair;
use crate::options::{SeedOption, TERMS};
use crate::output::Output;
use crate::progress;

const MEMORY_BYTES: usize = 1 << 30;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pair: Pair,
    /// Find the tactics that give the first fighter its best chance against plain attacks
    #[arg(long)]
    best: bool,
    /// The most Energy that the best tactics spend on one roll [default: the price of one bonus, if that is quick to solve]
    #[arg(long, value_name = "N", requires = "best")]
    energy: Option<u32>,
    /// Both fighters use any re-rolls that they have on their first failed rolls
    #[arg(long)]
    rerolls: bool,
    #[command(flatten)]
    seed: SeedOption,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let question =
            Question { best: self.best, energy: self.energy, rerolls: self.rerolls, seed: self.seed.or_random() };
        let (scene, budget) = (self.pair.load()?, Budget::new(Budget::USUAL_TIME, MEMORY_BYTES));
        let study = progress::of("Solving", || question.answer(scene, &budget, &TERMS))?;
        let (mut json, field, value) = match &study.best {
            Some(tactics) => (json!(tactics), "plain", json!(study.plain)),
            None => (json!(study.plain), "seconds", json!(study.seconds)),
        };
        json[field] = value;
        json["names"] = study.scene.fighters.iter().map(|fighter| fighter.name.clone()).collect();
        json["unused"] = json!(study.unused);
        out.json(&json);
        out.report(&study.report(&TERMS));
        Ok(())
    }
}
