//! `triad contest`.

use std::cmp::Ordering;

use anyhow::{Context, Result};
use serde_json::json;
use triad_rules::chance::Chance;
use triad_rules::check::Check;
use triad_rules::fight::narration::{Omniscient, narrate};
use triad_rules::fight::{Action, Fight, FighterId, Log, Scene, Spend};
use triad_rules::score::CheckRequest;
use triad_rules::words::Words;

use super::action::{play, ready_for, rolls};
use crate::files;
use crate::options::{DiceOptions, RulesOption};
use crate::output::{DIM, Output};

#[derive(clap::Args)]
pub struct Asked {
    /// The first character's sheet
    first: String,
    /// What the first rolls, such as body or "mind stealth +1"
    #[arg(value_name = "CHECK")]
    first_check: String,
    /// The second character's sheet
    second: String,
    /// What the second rolls, if it differs
    #[arg(value_name = "CHECK")]
    second_check: Option<String>,
    #[command(flatten)]
    rules: RulesOption,
}

pub struct Contest {
    pub scene: Scene,
    pub checks: [Check; 2],
    fight: Fight,
    action: Action,
}

impl Contest {
    /// The first's chances to win, to tie and to lose.
    pub fn chances(&self) -> [Chance; 3] {
        let odds = self.checks[0].contest_odds(&self.scene.rules, &self.checks[1]);
        [Ordering::Greater, Ordering::Equal, Ordering::Less].map(|wanted| odds.chance(|result| *result == wanted))
    }
}

impl Asked {
    pub fn load(&self) -> Result<Contest> {
        let (rules, [first, second]) = files::cast([&self.first, &self.second], self.rules.chosen())?;
        let (request, spend) = CheckRequest::read(&rules, &first, &mut Words::new(&self.first_check))?;
        let (rival_request, rival_spend) = match &self.second_check {
            Some(words) => CheckRequest::read(&rules, &second, &mut Words::new(words))?,
            None => (request.for_rival(), Spend::default()),
        };
        let (request, rival_request) = (request.into(), rival_request.into());
        let action = Action::Contest { request, spend, rival: FighterId::SECOND, rival_request, rival_spend };
        let scene = Scene::duel(rules, first, second);
        let fight = ready_for(&scene, &action)?;
        let checks = checks_of(&scene, fight.clone(), action.clone()).context("there is nothing to roll")?;
        Ok(Contest { scene, checks, fight, action })
    }
}

/// The second side's check does not depend on the first's roll, so it is given its best, which nobody re-rolls.
fn checks_of(scene: &Scene, mut fight: Fight, contest: Action) -> Option<[Check; 2]> {
    fight.begin(scene, FighterId::FIRST, contest, &mut Log::off());
    let (first, throw) = (fight.next_check(scene)?, scene.rules.dice.throw());
    let success = throw.naturals().max_by_key(|roll| first.judge(&scene.rules, *roll).margin)?;
    fight.roll(scene, success, &[], false, &mut Log::off());
    Some([first, fight.next_check(scene)?])
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    asked: Asked,
    #[command(flatten)]
    dice: DiceOptions,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let contest = self.asked.load()?;
        let [wins, ties, _] = contest.chances();
        let Contest { scene, fight, action, .. } = contest;
        let (fight, reports) = play(&scene, fight, action, &self.dice)?;
        let outcome = fight.outcome();
        let winner = (!outcome.tie).then(|| &scene.fighters[usize::from(!outcome.success)].name);
        out.json(
            &json!({ "winner": winner, "tie": outcome.tie, "chance": wins, "rolls": rolls(&scene.rules, &reports) }),
        );
        out.lines(&narrate(&scene, &Omniscient, &reports));
        let first = &scene.fighters[0].name;
        out.styled(DIM, &format!("{first}'s chance was {} to win and {} to tie.", wins.percent(), ties.percent()));
        Ok(())
    }
}
