//! Whom each side attacks next on the engine, found without looking at everyone for each attack.
//!
//! Within a round of plain attacks nobody gets up, and only a target loses Health.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use triad_rules::dice::{Dice, DiceError};
use triad_rules::fight::tactics::Targeting;
use triad_rules::fight::{Fight, FighterId, Side};
use triad_rules::quantity::Health;

use super::job::Job;

pub(super) struct Sights<'a> {
    job: &'a Job<'a>,
    /// For each of the scene's fighters, the place of its side.
    places: Vec<usize>,
    by_side: Vec<Sight>,
    /// This round's targets so far.
    attacked: Vec<FighterId>,
}

#[derive(Default)]
struct Sight {
    /// Whether the rest is of this round.
    is_current: bool,
    /// Enemies that were up when last looked at. The scene's first is last, unless targets are random.
    enemies: Vec<FighterId>,
    /// The same for `weakest`, each at every Health that it has had.
    by_health: BinaryHeap<Reverse<(Health, FighterId)>>,
    /// How much of `attacked` is in `by_health`.
    seen: usize,
}

impl<'a> Sights<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let places = job.scene.fighters.iter().map(|fighter| job.place_of(fighter.side)).collect();
        Self { job, places, by_side: job.sides.iter().map(|_| Sight::default()).collect(), attacked: Vec::new() }
    }

    pub fn begin_round(&mut self) {
        self.by_side.iter_mut().for_each(|sight| sight.is_current = false);
        self.attacked.clear();
    }

    #[inline]
    pub fn target(
        &mut self,
        fight: &Fight,
        who: FighterId,
        dice: &mut impl Dice,
    ) -> Result<Option<FighterId>, DiceError> {
        let (scene, targeting) = (self.job.scene, self.job.targeting[who]);
        let (own, sight) = (scene.fighters[who].side, &mut self.by_side[self.places[who]]);
        if !sight.is_current {
            sight.renew(self.job, fight, own, targeting, self.attacked.len());
        }
        let target = match targeting {
            Targeting::First => {
                while sight.enemies.pop_if(|id| !fight.is_up(scene, *id)).is_some() {}
                debug_assert_eq!(sight.enemies.last().copied(), fight.first_enemy(scene, who));
                sight.enemies.last().copied()
            }
            Targeting::Weakest => {
                let weakest = sight.weakest(self.job, fight, own, &self.attacked);
                debug_assert_eq!(weakest, fight.weakest_enemy(scene, who));
                weakest
            }
            Targeting::Random => sight.random(self.job, fight, dice)?,
        };
        self.attacked.extend(target);
        Ok(target)
    }
}

impl Sight {
    fn renew(&mut self, job: &Job, fight: &Fight, own: Side, targeting: Targeting, attacked: usize) {
        let enemies = job.fighters.iter().rev().copied().filter(|id| job.scene.fighters[*id].side != own);
        (self.is_current, self.seen) = (true, attacked);
        if targeting == Targeting::Weakest {
            self.by_health.clear();
            self.by_health.extend(enemies.map(|id| rank(job, fight, id)));
        } else {
            self.enemies.clear();
            self.enemies.extend(enemies);
        }
    }

    fn weakest(&mut self, job: &Job, fight: &Fight, own: Side, attacked: &[FighterId]) -> Option<FighterId> {
        let news = &attacked[std::mem::replace(&mut self.seen, attacked.len())..];
        let enemies = news.iter().filter(|id| job.scene.fighters[**id].side != own);
        self.by_health.extend(enemies.map(|id| rank(job, fight, *id)));
        loop {
            let Reverse((_, id)) = *self.by_health.peek()?;
            if fight.is_up(job.scene, id) {
                return Some(id);
            }
            self.by_health.pop();
        }
    }

    /// Drawing again for one that has fallen leaves the rest equally likely.
    fn random(&mut self, job: &Job, fight: &Fight, dice: &mut impl Dice) -> Result<Option<FighterId>, DiceError> {
        while !self.enemies.is_empty() {
            let at = dice.face(self.enemies.len() as u32)? as usize - 1;
            if fight.is_up(job.scene, self.enemies[at]) {
                return Ok(Some(self.enemies[at]));
            }
            self.enemies.swap_remove(at);
        }
        Ok(None)
    }
}

fn rank(job: &Job, fight: &Fight, id: FighterId) -> Reverse<(Health, FighterId)> {
    Reverse((fight.conditions[id].health(job.scene.character(id)), id))
}
