//! `triad attack`.

use anyhow::{Result, ensure};
use serde_json::json;
use triad_rules::fight::narration::{Omniscient, narrate};
use triad_rules::fight::{Action, Attack, Extras, Fight, FighterId, Scene, Style};
use triad_rules::words::Words;

use super::action::{allowing, play, ready_for, rolls};
use crate::files;
use crate::options::{DiceOptions, ModifierOptions, RulesOption};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Asked {
    /// The attacker's sheet
    attacker: String,
    /// The target's sheet
    target: String,
    /// Called shots, situations and modifiers, such as vital, cover 2, grapple or +1
    #[arg(value_name = "MODIFIER", allow_negative_numbers = true)]
    words: Vec<String>,
    /// The weapon, if not the sheet's first
    #[arg(long)]
    weapon: Option<String>,
    /// The attacker has spent a round aiming
    #[arg(long)]
    aimed: bool,
    /// Attack the target's mind, in rules that have mind combat
    #[arg(long, conflicts_with_all = ["weapon", "aimed"])]
    mind: bool,
    #[command(flatten)]
    modifiers: ModifierOptions,
    #[command(flatten)]
    rules: RulesOption,
}

impl Asked {
    pub fn load(&self) -> Result<(Scene, Fight, Action)> {
        let (rules, [attacker, target]) = files::cast([&self.attacker, &self.target], self.rules.chosen())?;
        let (typed, easier) = (self.words.join(" "), self.modifiers.bonus - self.modifiers.penalty);
        if self.mind {
            let extras = Extras::read(&rules, &mut Words::new(&typed))?;
            let attack =
                Action::MindAttack { target: FighterId::SECOND, easier: extras.easier + easier, spend: extras.spend };
            let scene = Scene::duel(rules, attacker, target);
            let fight = ready_for(&scene, &attack)?;
            return Ok((scene, fight, attack));
        }
        let mut attack = Attack::read(&rules, &attacker, &mut Words::new(&typed))?;
        if let Some(name) = &self.weapon {
            attack.weapon = Some(attacker.weapon_named(&name.as_str().into())?.id);
        }
        attack.targets.push(FighterId::SECOND);
        attack.easier += easier;
        ensure!(!self.aimed || rules.manoeuvres.aim.is_some(), "{} has no aiming", rules.name);
        let scene = Scene::duel(rules, attacker, target);
        let mut fight = Fight::new(&scene);
        fight.conditions[FighterId::FIRST].aiming = self.aimed;
        if matches!(attack.style, Style::Strangle | Style::Throw) {
            fight.conditions[FighterId::FIRST].holding = Some(FighterId::SECOND);
            fight.conditions[FighterId::SECOND].held_by = Some(FighterId::FIRST);
        }
        let attack = attack.into();
        let fight = allowing(fight, &scene, &attack)?;
        Ok((scene, fight, attack))
    }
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
        let (scene, fight, attack) = self.asked.load()?;
        let (fight, reports) = play(&scene, fight, attack, &self.dice)?;
        let (outcome, lines) = (fight.outcome(), narrate(&scene, &Omniscient, &reports));
        let (target, condition) = (scene.character(FighterId::SECOND), &fight.conditions[FighterId::SECOND]);
        out.json(&json!({
            "hit": outcome.success,
            "critical": outcome.critical,
            "damage": outcome.damage,
            "target": {
                "health": condition.health(target),
                "state": condition.state(&scene.rules, target),
                "stunned": condition.stunned,
                "held": condition.held_by.is_some(),
            },
            "rolls": rolls(&scene.rules, &reports),
            "lines": lines,
        }));
        out.lines(&lines);
        Ok(())
    }
}
