//! How a simulation is told.

use triad_rules::diagnostic::Diagnostic;
use triad_rules::fight::Scene;
use triad_rules::fight::tactics::MOST_ROUNDS;
use triad_rules::name::{count, list};

use super::{Encounter, Estimate, Fate, Options, SideResult, Summary, unused_abilities};
use crate::report::{Bars, Block, Report, Terms, left_unused, with_commas};

/// An encounter that has been played many times.
pub struct Playout<'a> {
    pub encounter: &'a Encounter,
    pub scene: &'a Scene,
    pub options: &'a Options,
    pub summary: &'a Summary,
    pub seconds: f64,
}

impl Playout<'_> {
    pub fn name_of(&self, result: &SideResult) -> &str {
        &self.encounter.sides[result.side.0 as usize].name
    }

    /// It fails if no fight was played to its end. With no `name`, the encounter goes by its sides.
    pub fn report(&self, name: Option<&str>, terms: &Terms) -> Result<Report, Diagnostic> {
        let Self { encounter, scene, options, summary, seconds } = self;
        let played = with_commas(summary.fights);
        let shortfall = match summary.stopped.map(|stop| terms.why(stop)) {
            Some(why) if summary.fights == 0 => return Err(nothing_played(&why)),
            why => why.map(|why| format!("{why} after {played} of {} fights", with_commas(options.fights))),
        };
        let mut blocks = vec![Block::Gap, Block::Bars(summary.win_bars(|side| self.name_of(side))), Block::Gap];
        blocks.extend(self.length().into_iter().flatten().map(Block::Text));
        blocks.extend([Block::Gap, Block::Bars(summary.fate_bars(scene))]);
        blocks.extend(small_print(scene, &format!("{} in {seconds:.2} s", count(played, "fight")), options, terms));
        let sides = || list(encounter.sides.iter().map(|party| &party.name), "against");
        let title = format!("{}, under {}", name.map_or_else(sides, str::to_owned), scene.rules.name);
        Ok(Report { title, shortfall, blocks })
    }

    fn length(&self) -> [Option<String>; 2] {
        let usual = self.summary.length.map(|length| {
            let usual = match (length.short, length.long) {
                (short, long) if short == long => short.to_string(),
                (short, long) => format!("{short} to {long}"),
            };
            format!("A fight lasts {:.1} rounds on average, and nine in ten last {usual}.", length.mean)
        });
        let endless = self.summary.endless;
        let draws = || format!("{endless} of fights are draws because they cannot end, or pass {MOST_ROUNDS} rounds.");
        [usual, (endless.share > 0.0).then(draws)]
    }
}

impl Summary {
    pub(crate) fn win_bars<'a>(&'a self, name_of: impl Fn(&SideResult) -> &'a str) -> Bars {
        let wins = self.sides.iter().map(|side| (name_of(side), side.wins));
        let rows = wins.chain((self.draw.share > 0.0).then_some(("Draw", self.draw)));
        let row = |(name, it): (&str, Estimate)| (vec![name.to_owned(), it.to_string(), it.interval()], it.share);
        let (title, columns) = ("Wins, with 95% intervals".into(), &["Side", "Wins", "Interval"]);
        Bars { title, columns, rows: rows.map(row).collect() }
    }

    pub(crate) fn fate_bars(&self, scene: &Scene) -> Bars {
        let row = |fate: &Fate| {
            let name = scene.fighters[fate.id].name.clone();
            (vec![name, fate.falls.to_string(), fate.dies.to_string()], fate.falls.share)
        };
        let (title, columns) = ("Chance to fall, and to die".into(), &["Fighter", "Falls", "Dies"]);
        Bars { title, columns, rows: self.fighters.iter().map(row).collect() }
    }
}

pub(super) fn nothing_played(why: &str) -> Diagnostic {
    Diagnostic::new(format!("{why} before any fight had ended"))
}

/// What the fights left out, and how to play them again.
pub(super) fn small_print(scene: &Scene, played: &str, options: &Options, terms: &Terms) -> Vec<Block> {
    let plain = "Everyone makes plain attacks, with no stances, called shots or Energy spent on rolls.";
    let mut blocks = vec![Block::Gap, Block::Aside(plain.into())];
    blocks.extend(left_unused(&unused_abilities(scene)));
    blocks.push(Block::Aside(format!("{played}. Add {} {} for the same result.", terms.seed, options.seed)));
    blocks
}
