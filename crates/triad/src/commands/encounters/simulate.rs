//! `triad simulate`.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use triad_odds::encounter::{Estimate, Fate, Options, Playout, SideResult, simulate, unused_abilities};
use triad_rules::fight::Fight;
use triad_rules::name::Name;

use super::running::RunOptions;
use crate::options::TERMS;
use crate::output::Output;
use crate::{files, progress};

#[derive(clap::Args)]
pub struct Args {
    /// An encounter file: `[[sides]]`, each with a `name` and `fighters = [{ sheet = "thug", count = 3 }]`
    encounter: String,
    /// How many fights to play
    #[arg(long, value_name = "N", default_value_t = Options::default().fights)]
    fights: u64,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let (file, encounter) = self.run.load(&files::sheet_source(&self.encounter)?)?;
        let (scene, options) = (encounter.scene(), self.run.for_encounter(&encounter, self.fights));
        let ((budget, _watch), start, began) = (self.run.time_limit.budget()?, Fight::new(&scene), Instant::now());
        let summary = progress::of_fights(Some(self.fights), |tell| simulate(&scene, &start, &options, &budget, tell))?;
        let seconds = began.elapsed().as_secs_f64();
        let playout = Playout { encounter: &encounter, scene: &scene, options: &options, summary: &summary, seconds };
        out.report(&playout.report(file.name().map(Name::as_str), &TERMS)?);
        out.json(&json_of(&playout));
        Ok(())
    }
}

fn json_of(playout: &Playout) -> Value {
    let Playout { encounter, scene, options, summary, seconds } = playout;
    let interval = |estimate: Estimate| [estimate.low, estimate.high];
    let side =
        |it: &SideResult| json!({ "name": playout.name_of(it), "wins": it.wins.share, "interval": interval(it.wins) });
    let fighter = |fate: &Fate| {
        let fighter = &scene.fighters[fate.id];
        json!({
            "name": fighter.name,
            "side": encounter.sides[fighter.side.0 as usize].name,
            "falls": fate.falls.share,
            "falls_interval": interval(fate.falls),
            "dies": fate.dies.share,
            "dies_interval": interval(fate.dies),
        })
    };
    json!({
        "sides": summary.sides.iter().map(side).collect::<Vec<_>>(),
        "draw": summary.draw.share,
        "draw_interval": interval(summary.draw),
        "endless": summary.endless.share,
        "mean_rounds": summary.length.map(|it| it.mean),
        "mean_rounds_interval": summary.length.map(|it| [it.mean - it.margin, it.mean + it.margin]),
        "usual_rounds": summary.length.map(|it| [it.short, it.long]),
        "fighters": summary.fighters.iter().map(fighter).collect::<Vec<_>>(),
        "fights": summary.fights,
        "attacks": summary.attacks,
        "stopped": summary.stopped,
        "method": summary.method,
        "rules": scene.rules.name,
        "seconds": seconds,
        "seed": options.seed,
        "unused": unused_abilities(scene),
    })
}
