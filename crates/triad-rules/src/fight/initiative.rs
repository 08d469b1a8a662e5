//! The order of a round (C7).

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::procedure::Shown;
use super::round::Phase;
use super::{Conditions, EffectKind, Fight, FighterId, Log, Need, Purpose, Report, Round, Scene};
use crate::dice::{Face, Throw};
use crate::quantity::Health;
use crate::rules::is_default;
use crate::working::Working;

/// One place in the order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    pub who: Entrant,
    /// `None` until it is rolled.
    pub initiative: Option<i64>,
    /// It keeps its initiative from round to round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Bought with Energy for its next roll (N9).
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus: u32,
    /// Its fighter held its action, and it has moved to the end of this round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Entrant {
    Fighter(FighterId),
    /// Something that takes a turn but is no fighter, such as a burning roof.
    Marker(Box<str>),
}

impl Slot {
    pub fn of(id: FighterId) -> Self {
        Self { who: Entrant::Fighter(id), initiative: None, pinned: false, bonus: 0, held: false }
    }

    pub fn pinned(who: Entrant, initiative: i64) -> Self {
        Self { who, initiative: Some(initiative), pinned: true, bonus: 0, held: false }
    }

    #[inline]
    pub fn fighter(&self) -> Option<FighterId> {
        if let Entrant::Fighter(id) = self.who { Some(id) } else { None }
    }

    /// Higher goes first. Slots of equal rank roll off.
    #[inline]
    pub fn rank(&self, scene: &Scene) -> (Option<i64>, Option<i64>) {
        (self.initiative, self.fighter().map(|id| scene.character(id).prowess.acv))
    }
}

impl Scene {
    #[inline]
    pub fn initiative_throw(&self) -> Throw {
        self.rules.sum_of(*self.rules.combat.initiative_dice)
    }
}

impl Fight {
    /// What is added to a fighter's initiative dice.
    #[inline(always)]
    pub fn initiative_score(&self, scene: &Scene, who: FighterId, log: &Log) -> Working {
        let mut score = log.working(&scene.character(who).prowess.initiative);
        self.conditions[who].add_effects(EffectKind::Initiative, &mut score);
        score
    }

    /// Adds an entry. In the course of a round it goes after those that it ties with, and the turn stays where it is.
    pub fn enter(&mut self, scene: &Scene, slot: Slot) {
        let Round { order, phase, .. } = &mut self.round;
        if slot.initiative.is_none() && slot.fighter().is_some() {
            *phase = match *phase {
                Phase::Turn(turn) => Phase::Arrival { turn, unrolled: 1 },
                Phase::Arrival { turn, unrolled } => Phase::Arrival { turn, unrolled: unrolled + 1 },
                Phase::RollOff { .. } => Phase::Initiative(order.len()),
                other => other,
            };
            return order.push(slot);
        }
        let (current, settled) = match phase {
            Phase::Turn(current) | Phase::RollOff { at: current, .. } => (current, order.len()),
            Phase::Arrival { turn, unrolled } => (turn, order.len() - *unrolled),
            _ => return order.push(slot),
        };
        // After a `reorder`, those who have acted may rank below those who have not.
        let part = if slot.rank(scene) > order[*current].rank(scene) { 0..*current } else { *current + 1..settled };
        let after = order[part.clone()].iter().rposition(|other| !other.held && other.rank(scene) >= slot.rank(scene));
        let at = part.start + after.map_or(0, |after| after + 1);
        order.insert(at, slot);
        *current += usize::from(at <= *current);
    }

    /// Takes an entry out of the order. If the turn was its own, it passes on.
    pub fn withdraw(&mut self, scene: &Scene, at: usize, log: &mut Log) {
        if let Some(id) = self.round.order[at].fighter() {
            self.disengage(scene, id, log);
        }
        let (order, mut arrivals) = (&mut self.round.order, Vec::new());
        if let Phase::Arrival { turn, unrolled } = self.round.phase {
            arrivals = order.split_off(order.len() - unrolled);
            self.round.phase = Phase::Turn(turn);
        }
        match at.checked_sub(order.len()) {
            Some(among_arrivals) => arrivals.remove(among_arrivals),
            None => order.remove(at),
        };
        match self.round.phase {
            Phase::Turn(current) if current == at => self.seek_turn(scene, at, log),
            Phase::Turn(current) => self.round.phase = Phase::Turn(current - usize::from(at < current)),
            Phase::Initiative(_) | Phase::RollOff { .. } => self.seek_unrolled(scene, 0, log),
            _ => {}
        }
        arrivals.into_iter().for_each(|slot| self.enter(scene, slot));
    }

    /// Gives an entry a new number. Only those whose turn is yet to come change places, so nobody gains or loses one.
    pub fn reorder(&mut self, scene: &Scene, at: usize, change: impl FnOnce(&mut Slot)) {
        change(&mut self.round.order[at]);
        if let Phase::Turn(current) = self.round.phase {
            self.round.order[current + 1..].sort_by_key(|slot| (slot.held, Reverse(slot.rank(scene))));
        }
    }

    /// Gives an entry the initiative of a new roll, as [`reorder`](Self::reorder) does.
    pub fn reroll(&mut self, scene: &Scene, at: usize, total: i64, faces: &[Face], is_real: bool, log: &mut Log) {
        self.set_initiative(scene, at, total, Shown { faces, is_real }, log);
        self.reorder(scene, at, |_| ());
    }

    /// Passes the turn on. It comes back at the end of the round, if its fighter is still holding an action then.
    pub fn postpone_turn(&mut self, scene: &Scene, log: &mut Log) {
        let Phase::Turn(current) = self.round.phase else { return };
        self.round.order[current].held = true;
        self.round.order[current..].rotate_left(1);
        self.seek_turn(scene, current, log);
    }

    /// After a change of order, gives the turn to whoever now comes first, unless its holder has begun to use it.
    pub fn reopen_turn(&mut self, scene: &Scene, log: &mut Log) {
        let Phase::Turn(current) = self.round.phase else { return };
        let Some(holder) = self.round.order[current].fighter().map(|id| &mut self.conditions[id]) else { return };
        if !holder.has_acted && holder.stance.is_none() && holder.bought_health == Health::ZERO {
            holder.forget_turn();
            self.round.order[current..].sort_by_key(|slot| (slot.held, Reverse(slot.rank(scene))));
            self.seek_turn(scene, current, log);
        }
    }

    #[inline]
    pub(super) fn order_need(&self, scene: &Scene) -> Option<Need> {
        let order = &self.round.order;
        let (slot, purpose, throw) = match self.round.phase {
            Phase::Initiative(at) => (&order[at], Purpose::Initiative, scene.initiative_throw()),
            Phase::Arrival { unrolled, .. } => {
                (&order[order.len() - unrolled], Purpose::Initiative, scene.initiative_throw())
            }
            Phase::RollOff { at, among } => (&order[at], Purpose::RollOff, Throw::sum(1, among)),
            _ => return None,
        };
        Some(Need::Roll { who: slot.fighter()?, purpose, throw })
    }

    #[inline]
    pub(super) fn order_rolled(&mut self, scene: &Scene, total: i64, shown: Shown, log: &mut Log) {
        match self.round.phase {
            Phase::Initiative(at) => {
                self.set_initiative(scene, at, total, shown, log);
                self.seek_unrolled(scene, at + 1, log);
            }
            Phase::Arrival { turn, unrolled } => {
                let at = self.round.order.len() - unrolled;
                self.set_initiative(scene, at, total, shown, log);
                self.round.phase = Phase::Turn(turn);
                self.round.order.split_off(at).into_iter().for_each(|slot| self.enter(scene, slot));
            }
            Phase::RollOff { at, among } => {
                self.round.order.swap(at, at + (total.clamp(1, among.into()) - 1) as usize);
                match among {
                    3.. => self.round.phase = Phase::RollOff { at: at + 1, among: among - 1 },
                    _ => self.seek_tie(scene, at + 1, log),
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn set_initiative(&mut self, scene: &Scene, at: usize, total: i64, shown: Shown, log: &mut Log) {
        let Some(who) = self.round.order[at].fighter() else { return };
        let mut score = self.initiative_score(scene, who, log);
        let slot = &mut self.round.order[at];
        score.bonus("Energy", scene.rules.bought_bonus(std::mem::take(&mut slot.bonus)));
        slot.initiative = Some(score.total() + total);
        log.add(|| Report::Initiative { who, score, rolled: shown.rolled(scene.initiative_throw(), total) });
    }

    /// Whoever is down rolls nothing, and goes last if it gets up.
    #[inline]
    pub(super) fn seek_unrolled(&mut self, scene: &Scene, from: usize, log: &mut Log) {
        let order = &mut self.round.order;
        let rolls = |slot: &Slot| {
            slot.initiative.is_none() && slot.fighter().is_some_and(|id| self.conditions.is_up(scene, id))
        };
        if let Some(at) = order[from..].iter().position(rolls) {
            self.round.phase = Phase::Initiative(from + at);
            return;
        }
        // Most comparisons need only the first part of a rank, and the rest has to be fetched from a sheet.
        order.sort_by(|a, b| b.initiative.cmp(&a.initiative).then_with(|| b.rank(scene).cmp(&a.rank(scene))));
        // Ties that were settled once stay settled when initiative is kept.
        let is_kept = scene.rules.combat.keep_initiative && self.round.number > 1;
        let first_unsettled = if is_kept { order.len() } else { 0 };
        self.seek_tie(scene, first_unsettled, log);
    }

    #[inline]
    fn seek_tie(&mut self, scene: &Scene, from: usize, log: &mut Log) {
        let order = &self.round.order;
        for at in from..order.len().saturating_sub(1) {
            if order[at].initiative != order[at + 1].initiative {
                continue;
            }
            let rank @ (Some(_), Some(_)) = order[at].rank(scene) else { continue };
            let among = order[at..].iter().take_while(|slot| slot.rank(scene) == rank).count() as u32;
            if among > 1 {
                self.round.phase = Phase::RollOff { at, among };
                return;
            }
        }
        log.add(|| Report::Order(order.clone()));
        self.seek_turn(scene, 0, log);
    }
}
