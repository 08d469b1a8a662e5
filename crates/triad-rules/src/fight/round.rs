//! A fight from round to round: whose turn it is, and what it is waiting for (C7, N5).

use serde::{Deserialize, Serialize};

use super::procedure::{Procedure, Progress, Shown, Stage, Step};
use super::{
    Action, Answer, Condition, Conditions, Entrant, FighterId, Happening, Log, Need, Outcome, Report, Scene, Slot,
};
use crate::check::Check;
use crate::dice::{Dice, DiceError, Face};
use crate::quantity::{Energy, Health};

/// Everything that changes in the course of a fight. Outside the rounds of one, actions take no turn and land at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fight {
    /// One for each of the scene's fighters.
    pub conditions: Vec<Condition>,
    pub round: Round,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Round {
    /// Rounds begun.
    pub number: u32,
    pub order: Vec<Slot>,
    pub(super) phase: Phase,
    /// The action under way, or else the latest.
    pub(super) procedure: Option<Procedure>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Phase {
    #[default]
    Peace,
    Initiative(usize),
    /// Which of `among` tied slots takes the place `at`.
    RollOff {
        at: usize,
        among: u32,
    },
    Turn(usize),
    /// The last slots are rolling to join a round under way.
    Arrival {
        turn: usize,
        unrolled: usize,
    },
    Between,
}

impl Round {
    /// Whether rounds are being counted.
    pub fn is_on(&self) -> bool {
        self.phase != Phase::Peace
    }

    /// The place in the order whose turn it is.
    pub fn turn(&self) -> Option<usize> {
        match self.phase {
            Phase::Turn(turn) | Phase::Arrival { turn, .. } => Some(turn),
            _ => None,
        }
    }

    pub fn place_of(&self, id: FighterId) -> Option<usize> {
        self.order.iter().position(|slot| slot.fighter() == Some(id))
    }
}

impl Fight {
    /// Everyone fresh, and no rounds being counted.
    pub fn new(scene: &Scene) -> Self {
        Self { conditions: vec![Condition::default(); scene.fighters.len()], round: Round::default() }
    }

    /// Starts counting rounds among `fighters` and whatever was entered before. The first round is yet to begin.
    pub fn start(&mut self, scene: &Scene, fighters: impl IntoIterator<Item = FighterId>) {
        let slots = fighters.into_iter().filter(|id| !scene.character(*id).is_vehicle()).map(Slot::of);
        self.round.order.extend(slots);
        (self.round.number, self.round.phase) = (0, Phase::Between);
    }

    #[inline(always)]
    pub fn need(&self, scene: &Scene) -> Need {
        let pending = self.round.procedure.as_ref().and_then(|it| it.progress.need(&scene.rules, it.actor, &it.action));
        pending.or_else(|| self.order_need(scene)).unwrap_or_else(|| match self.round.phase {
            Phase::Turn(at) => Need::Turn(self.round.order[at].fighter()),
            Phase::Peace => Need::Nothing,
            _ => Need::NextRound,
        })
    }

    /// What the latest action has come to.
    pub fn outcome(&self) -> Outcome {
        self.round.procedure.as_ref().map(|procedure| procedure.progress.outcome).unwrap_or_default()
    }

    /// The action that is waiting for a roll or a choice.
    pub fn under_way(&self) -> Option<(FighterId, &Action)> {
        let unfinished = self.round.procedure.as_ref().filter(|procedure| !procedure.progress.steps.is_empty());
        unfinished.map(|procedure| (procedure.actor, &procedure.action))
    }

    /// Drops a finished action, so that fights that differ only in how they got here are equal.
    #[inline]
    pub fn forget_outcome(&mut self) {
        self.round.procedure.take_if(|procedure| procedure.progress.steps.is_empty());
    }

    /// The check that the next roll is for, with its working.
    pub fn next_check(&self, scene: &Scene) -> Option<Check> {
        let mut trial = self.clone();
        trial.round.procedure.as_mut()?.run(scene, &mut trial.conditions, &mut Log::on()).check()
    }

    /// Whether damage dealt now waits for the resolution step (N5).
    #[inline]
    pub fn defers(&self, scene: &Scene) -> bool {
        scene.rules.combat.resolution_step && self.round.turn().is_some()
    }

    /// Begins an action whether or not the rules allow it: ask [`refusal`](Self::refusal) first.
    #[inline(always)]
    pub fn begin(&mut self, scene: &Scene, actor: FighterId, action: Action, log: &mut Log) {
        let procedure = Procedure { actor, action, defers: self.defers(scene), progress: Progress::default() };
        self.round.procedure.insert(procedure).run(scene, &mut self.conditions, log).begin();
        self.tidy();
    }

    /// Answers [`Need::Roll`] with a total. `faces` and `is_real` are only for the log.
    #[inline(always)]
    pub fn roll(&mut self, scene: &Scene, total: i64, faces: &[Face], is_real: bool, log: &mut Log) {
        let shown = Shown { faces, is_real };
        match self.round.procedure.as_mut().filter(|procedure| !procedure.progress.steps.is_empty()) {
            Some(procedure) => procedure.run(scene, &mut self.conditions, log).roll(total, shown),
            None => self.order_rolled(scene, total, shown, log),
        }
        self.tidy();
    }

    /// Answers [`Need::Choice`].
    pub fn choose(&mut self, scene: &Scene, answer: Answer, log: &mut Log) {
        if let Some(procedure) = &mut self.round.procedure {
            procedure.run(scene, &mut self.conditions, log).choose(answer);
        }
        self.tidy();
    }

    /// Rolls until the fight needs something else.
    #[inline]
    pub fn roll_on(
        &mut self,
        scene: &Scene,
        dice: &mut (impl Dice + ?Sized),
        log: &mut Log,
    ) -> Result<Need, DiceError> {
        loop {
            let need = self.need(scene);
            let Need::Roll { throw, .. } = need else { return Ok(need) };
            let mut faces = Vec::new();
            let total = if log.is_on() { throw.roll(dice, |face| faces.push(face)) } else { throw.roll(dice, drop) }?;
            self.roll(scene, total, &faces, dice.is_real(), log);
        }
    }

    /// With no round to end, each action starts from a clean slate.
    #[inline]
    fn tidy(&mut self) {
        if self.round.phase == Phase::Peace && self.under_way().is_none() {
            for condition in &mut self.conditions {
                condition.forget_round();
                (condition.stance, condition.guard_harder, condition.defenceless) = (None, 0, false);
            }
        }
    }

    /// Answers [`Need::NextRound`].
    #[inline]
    pub fn next_round(&mut self, scene: &Scene, log: &mut Log) {
        self.round.number += 1;
        log.add(|| Report::Round(self.round.number));
        self.seek_unrolled(scene, 0, log);
    }

    /// Answers [`Need::Turn`], once the fighter has done all that it will.
    #[inline]
    pub fn end_turn(&mut self, scene: &Scene, log: &mut Log) {
        let Phase::Turn(at) = self.round.phase else { return };
        if let Some(id) = self.round.order[at].fighter().filter(|id| !self.conditions[*id].waiting) {
            self.conditions[id].forget_turn();
        }
        self.seek_turn(scene, at + 1, log);
    }

    #[inline]
    pub(super) fn seek_turn(&mut self, scene: &Scene, from: usize, log: &mut Log) {
        for at in from..self.round.order.len() {
            self.round.phase = Phase::Turn(at);
            let id = match &self.round.order[at].who {
                Entrant::Fighter(id) => *id,
                Entrant::Marker(name) => return log.add(|| Report::Marker(name.to_string())),
            };
            let (character, condition) = (scene.character(id), &mut self.conditions[id]);
            if std::mem::take(&mut self.round.order[at].held) {
                let is_owed = std::mem::take(&mut condition.waiting) && condition.is_up(character);
                if is_owed && !condition.stunned {
                    return log.add(|| Report::Turn(id));
                }
                condition.attacks_left = 0;
                continue;
            }
            if !condition.is_up(character) {
                continue;
            }
            condition.start_turn();
            if std::mem::take(&mut condition.stunned) {
                log.note(id, Happening::LosesTurn);
                continue;
            }
            condition.forget_turn();
            condition.attacks_left = 1 + character.prowess.extra_attacks;
            return log.add(|| Report::Turn(id));
        }
        self.end_round(scene, log);
    }

    fn end_round(&mut self, scene: &Scene, log: &mut Log) {
        let mut shocks = Progress::default();
        for id in scene.ids() {
            self.conditions[id].forget_round();
            if !self.conditions[id].awaits_end_of_round() {
                continue;
            }
            self.stage(scene, log).resolve(id);
            self.stage(scene, log).tick(id);
            let checks = std::mem::take(&mut self.conditions[id].pending_shocks);
            (0..checks).for_each(|_| shocks.steps.insert(0, Step::ShockCheck(id)));
        }
        for slot in self.round.order.iter_mut().filter(|slot| !slot.pinned && !scene.rules.combat.keep_initiative) {
            slot.initiative = None;
        }
        self.round.phase = Phase::Between;
        if !shocks.steps.is_empty() {
            let action = Action::Deed { energy: Energy::ZERO };
            let procedure = Procedure { actor: FighterId::FIRST, action, defers: false, progress: shocks };
            self.round.procedure.insert(procedure).run(scene, &mut self.conditions, log).settle();
        }
    }

    /// Stops counting rounds. Damage that was waiting lands, and only what outlasts a fight is kept.
    pub fn stop(&mut self, scene: &Scene, log: &mut Log) {
        scene.ids().for_each(|id| self.stage(scene, log).resolve(id));
        self.conditions.iter_mut().for_each(Condition::forget_fight);
        self.round = Round::default();
    }

    /// Changes a fighter's Health at once, past all protection.
    pub fn change_health(&mut self, scene: &Scene, who: FighterId, change: Health, log: &mut Log) {
        self.stage(scene, log).change_health(who, change, false, None);
    }

    /// Ends every hold that a fighter is in, as when it leaves.
    pub fn disengage(&mut self, scene: &Scene, who: FighterId, log: &mut Log) {
        self.stage(scene, log).collapse(who);
    }

    #[inline]
    fn stage<'a>(&'a mut self, scene: &'a Scene, log: &'a mut Log) -> Stage<'a, Vec<Condition>> {
        Stage { scene, conditions: &mut self.conditions, log }
    }

    #[inline]
    pub fn is_up(&self, scene: &Scene, who: FighterId) -> bool {
        self.conditions.is_up(scene, who)
    }
}
