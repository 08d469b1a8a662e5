//! Fights played on the rules engine itself, which can do everything.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use triad_rules::dice::SeededDice;
use triad_rules::fight::tactics::{Finish, Lookahead, MOST_ROUNDS};
use triad_rules::fight::{Condition, Fight, FighterId, Log, Need, State};

use super::job::{Batch, Job, Player};
use super::sights::Sights;
use super::tally::Tally;

/// A fight is looked at for a stalemate once nothing has changed for this many rounds.
pub(super) const QUIET_ROUNDS: u32 = 8;

type QuickDice = SeededDice<Xoshiro256PlusPlus>;

pub(super) struct Engine<'a> {
    job: &'a Job<'a>,
    fight: Fight,
    /// How everyone was at the last look for a stalemate.
    earlier: Vec<Condition>,
    lookahead: Lookahead<'a>,
    sights: Sights<'a>,
}

impl<'a> Engine<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            fight: job.start.clone(),
            earlier: Vec::new(),
            lookahead: Lookahead::new(job.scene),
            sights: Sights::new(job),
        }
    }

    /// How the fight finished and in how many rounds, unless the budget ran out first.
    fn play_one(&mut self, dice: &mut QuickDice, attacks: &mut u64) -> Option<(Finish, u32)> {
        let Self { job, fight, earlier, lookahead, sights } = self;
        let (scene, log) = (job.scene, &mut Log::off());
        fight.conditions.clone_from(&job.start.conditions);
        fight.round.clone_from(&job.start.round);
        let mut may_be_stalemate = false;
        for round in 1..=MOST_ROUNDS {
            if fight.need(scene) == Need::NextRound {
                fight.next_round(scene, log);
            }
            sights.begin_round();
            let target = |fight: &Fight, who: FighterId, dice: &mut QuickDice| {
                *attacks += 1;
                sights.target(fight, who, dice)
            };
            if let Some(finish) = fight.play_rest_of_round(scene, dice, log, target).expect("seeded dice never run out")
            {
                return Some((finish, round));
            }
            if round % QUIET_ROUNDS != 0 {
                continue;
            }
            if job.budget.is_spent() {
                return None;
            }
            if round == QUIET_ROUNDS || fight.conditions != *earlier {
                earlier.clone_from(&fight.conditions);
                may_be_stalemate = true;
            } else if std::mem::take(&mut may_be_stalemate) && lookahead.is_stalemate(fight, |id| job.targeting[id]) {
                return Some((Finish::Endless, round));
            }
        }
        Some((Finish::TooLong, MOST_ROUNDS))
    }
}

impl Player for Engine<'_> {
    fn batch_size(&self) -> u64 {
        64
    }

    fn play(&mut self, batch: Batch, tally: &mut Tally) {
        let (job, mut dice) = (self.job, SeededDice::with(Xoshiro256PlusPlus::seed_from_u64(batch.seed)));
        for _ in 0..batch.fights {
            let Some((finish, rounds)) = self.play_one(&mut dice, &mut tally.attacks) else { return };
            tally.add(job, finish, rounds);
            for id in job.scene.ids() {
                let state = self.fight.conditions[id].state(&job.scene.rules, job.scene.character(id));
                tally.falls[id] += u64::from(state != State::Up);
                tally.deaths[id] += u64::from(state == State::Dead);
            }
        }
    }
}
