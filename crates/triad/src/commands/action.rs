//! One action outside any fight, as `check`, `contest` and `attack` play it.

use anyhow::Result;
use serde_json::{Value, json};
use triad_rules::diagnostic::Diagnostic;
use triad_rules::dice::DiceError;
use triad_rules::fight::narration::describe_check;
use triad_rules::fight::{Action, Fight, FighterId, Log, Need, Purpose, Report, Scene};
use triad_rules::rules::Rules;

use crate::options::DiceOptions;

/// Everyone fresh, if the rules allow the first fighter this action.
pub fn ready_for(scene: &Scene, action: &Action) -> Result<Fight> {
    allowing(Fight::new(scene), scene, action)
}

/// The fight, if the rules allow the first fighter this action in it.
pub fn allowing(fight: Fight, scene: &Scene, action: &Action) -> Result<Fight> {
    fight.refusal(scene, FighterId::FIRST, action).map_or(Ok(fight), |refusal| Err(refusal.into()))
}

/// Has the first fighter take the action.
pub fn play(scene: &Scene, mut fight: Fight, action: Action, dice: &DiceOptions) -> Result<(Fight, Vec<Report>)> {
    let mut log = Log::on();
    fight.begin(scene, FighterId::FIRST, action, &mut log);
    let rolled: Result<_, DiceError> = dice.with(|dice| fight.roll_on(scene, dice, &mut log));
    match rolled {
        Err(error @ (DiceError::TooFew { .. } | DiceError::Impossible { .. })) => {
            Err(Diagnostic::new(error.to_string()).fix(awaited_roll(scene, &fight)).into())
        }
        rolled => Ok(rolled.map(|_| (fight, log.take()))?),
    }
}

/// How many dice an action takes depends on how the earlier ones fall, so a user has to be told which roll is next.
fn awaited_roll(scene: &Scene, fight: &Fight) -> Option<String> {
    let Need::Roll { who, purpose, throw } = fight.need(scene) else { return None };
    let what = match purpose {
        Purpose::Attack => "attack",
        Purpose::Defence => "defence",
        Purpose::Critical => "critical roll",
        Purpose::Damage => "damage roll",
        Purpose::Shock => "shock check",
        _ => "check",
    };
    Some(format!("that is for {}'s {what}, on {throw}", scene.fighters[who].name))
}

/// Each check that was rolled, as JSON.
pub fn rolls(rules: &Rules, reports: &[Report]) -> Vec<Value> {
    let roll = |report: &Report| {
        let Report::Check { purpose, check, rolled, verdict, .. } = report else { return None };
        Some(json!({
            "success": verdict.succeeds(),
            "margin": verdict.margin,
            "degree": verdict.degree(rules),
            "purpose": purpose,
            "score": check.score.total(),
            "working": describe_check(rules, check),
            "chance": check.chance(rules),
            "dice": rolled.faces,
            "roll": rolled.total,
        }))
    };
    reports.iter().filter_map(roll).collect()
}
