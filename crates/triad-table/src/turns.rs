//! Drives the fight engine: rolls what it needs, plays automatic NPCs, and stops when it needs a person.

use triad_rules::dice::{DiceError, Face, RealDice, Throw};
use triad_rules::fight::narration::{Line, Tone};
use triad_rules::fight::tactics::Finish;
use triad_rules::fight::{Action, FighterId, Need, Purpose, Question, Refusal, Rerolls, Rolled, Stance};
use triad_rules::name::count;

use crate::act::Act;
use crate::reply::{Done, refuse, require};
use crate::state::Secrecy;
use crate::table::Table;
use crate::view::WAITING_FOR_GM;

impl Table {
    /// A hidden fighter's turn never holds up the order, so it takes its action when its keeper chooses.
    fn attacks_owed(&self, id: FighterId) -> Option<u32> {
        let is_idle = self.condition(id).attacks_left == 0 && !self.condition(id).has_acted;
        (self.seat(id).hidden && self.fight().round.is_on() && is_idle && !self.has_had_turn(id))
            .then(|| 1 + self.character(id).prowess.extra_attacks)
    }

    /// Rounds go on only while this holds, since a further round would show that someone is hiding.
    pub(crate) fn is_anyone_up_in_sight(&self) -> bool {
        self.fight().standing(self.scene()).any(|id| !self.seat(id).hidden)
    }

    fn has_had_turn(&self, id: FighterId) -> bool {
        self.seat(id).had_turn_in == Some(self.fight().round.number)
    }

    pub(crate) fn refusal(&self, id: FighterId, action: &Action) -> Option<Refusal> {
        let Some(attacks) = self.attacks_owed(id) else { return self.fight().refusal(self.scene(), id, action) };
        let mut fight = self.fight().clone();
        fight.conditions[id].attacks_left = attacks;
        fight.refusal(self.scene(), id, action)
    }
}

/// In one command, so that no sheet can hold the table up.
const MOST_AUTOMATIC_STEPS: usize = 5_000;

impl Act<'_> {
    /// Nothing else may move the fight on while someone is being asked a question.
    pub fn require_no_question(&self) -> Done {
        match self.table.fight().need(self.table.scene()) {
            Need::Choice { who, .. } if self.table.sees(self.reader, who) => {
                refuse!("the table is waiting for {} to answer", self.name(who))
            }
            Need::Choice { .. } => refuse!("the table is waiting for the GM"),
            _ => Ok(()),
        }
    }

    /// Refuses, unless the GM has forced the command, which the log then records.
    pub fn forbid(&mut self, reason: &str) -> Done {
        require!(self.is_forced, "{reason}{}", if self.is_gm() { "; add /force to allow it" } else { "" });
        self.tell_gm(format!("The GM overrules: {reason}."));
        Ok(())
    }

    /// Takes an action if the rules or the GM allow it, and rolls it as far as it goes.
    pub fn perform(&mut self, actor: FighterId, action: Action) -> Done {
        // An offer to re-roll would tell everyone that a secret roll had failed.
        if self.secrecy == Secrecy::Public { self.begin(actor, action) } else { self.perform_unasked(actor, action) }
    }

    /// As [`perform`](Self::perform), with no re-rolls, so that it never stops for a question.
    pub fn perform_unasked(&mut self, actor: FighterId, action: Action) -> Done {
        let cast = self.table.cast.clone();
        let unasked = &mut std::sync::Arc::make_mut(&mut self.table.cast).scene.fighters;
        unasked.iter_mut().for_each(|fighter| fighter.rerolls = Rerolls::Never);
        self.begin(actor, action)?;
        self.table.cast = cast;
        Ok(())
    }

    fn begin(&mut self, actor: FighterId, action: Action) -> Done {
        self.require_no_question()?;
        require!(self.table.is_approved(actor), "{}'s sheet has not been approved", self.name(actor));
        if let Some(attacks) = self
            .table
            .attacks_owed(actor)
            .filter(|_| action.takes_action() || matches!(action, Action::Wait | Action::Stance(_)))
        {
            self.condition_mut(actor).attacks_left = attacks;
            self.mark_turn_had(actor);
        }
        if let Some(refusal) = self.table.fight().refusal(self.table.scene(), actor, &action) {
            require!(refusal.can_be_forced, "{refusal}");
            self.forbid(&refusal.reason)?;
            let text = "The GM allows this against the rules.";
            self.tell(|table, reader| {
                (!reader.is_gm && table.sees(reader, actor)).then(|| Line::new(Tone::Aside, text))
            });
        }
        let (fight, scene, log) = self.engine();
        fight.begin(scene, actor, action, log);
        self.roll_on().map(drop)
    }

    /// Rolls until the fight needs something else.
    pub fn roll_on(&mut self) -> Done<Need> {
        loop {
            let need = self.table.fight().need(self.table.scene());
            let Need::Roll { who, purpose, throw } = need else { return Ok(need) };
            let Rolled { total, faces, is_real, .. } = self.roll_for(who, purpose, throw)?;
            let (fight, scene, log) = self.engine();
            fight.roll(scene, total, &faces, is_real, log);
        }
    }

    /// One roll, on real dice if there are any for it.
    pub fn roll_for(&mut self, who: FighterId, purpose: Purpose, throw: Throw) -> Done<Rolled> {
        let pledged = if purpose == Purpose::Initiative { self.take_pledge(who) } else { Vec::new() };
        let (mut faces, takes_real_dice) = (Vec::new(), purpose != Purpose::RollOff && self.controls(who));
        let (total, is_real) = match self.roll_real(throw, pledged, takes_real_dice, &mut faces)? {
            Some(total) => (total, true),
            None => (throw.roll(self.dice, |face| faces.push(face))?, false),
        };
        self.has_rolled = true;
        Ok(Rolled { throw, faces, total, is_real })
    }

    /// What a fighter set aside for its next initiative roll: the bonus goes to its slot, and the dice are returned.
    fn take_pledge(&mut self, who: FighterId) -> Vec<Face> {
        let seat = self.table.seat(who);
        if seat.initiative_bonus == 0 && seat.initiative_dice.is_empty() {
            return Vec::new();
        }
        let seat = self.seat_mut(who);
        let (bonus, faces) = (std::mem::take(&mut seat.initiative_bonus), std::mem::take(&mut seat.initiative_dice));
        let round = &mut self.table.state.fight.round;
        round.place_of(who).into_iter().for_each(|at| round.order[at].bonus = bonus);
        faces
    }

    /// Only a command's first roll may fail for want of dice. A later failure would depend on what was rolled, and so
    /// let someone see a result and then have it refused.
    fn roll_real(
        &mut self,
        throw: Throw,
        pledged: Vec<Face>,
        is_own: bool,
        faces: &mut Vec<Face>,
    ) -> Done<Option<i64>> {
        let is_pledged = !pledged.is_empty();
        if !is_pledged && (self.faces.is_empty() || !is_own) {
            return Ok(None);
        }
        let mut dice = RealDice::new(if is_pledged { pledged } else { self.faces.clone() });
        match throw.roll(&mut dice, |face| faces.push(face)) {
            Ok(total) => {
                self.faces.drain(..if is_pledged { 0 } else { faces.len() });
                Ok(Some(total))
            }
            Err(error @ DiceError::TooFew { .. }) if !self.has_rolled && !is_pledged => Err(error.into()),
            Err(_) => {
                faces.clear();
                Ok(None)
            }
        }
    }

    /// Plays on until a person has to act. At most one new round begins, so that NPCs alone cannot run for ever.
    pub fn play_on(&mut self) -> Done {
        self.tell_reports();
        self.secrecy = Secrecy::Public;
        for steps in 0.. {
            match self.roll_on()? {
                Need::Turn(_) if steps >= MOST_AUTOMATIC_STEPS => {
                    self.tell_gm(format!(
                        "The NPCs stop at the limit of {MOST_AUTOMATIC_STEPS} moves; `next` goes on."
                    ));
                    break;
                }
                Need::Turn(Some(who)) if self.table.has_had_turn(who) => {
                    self.tell_seen(who, Tone::Aside, format!("{} has had a turn in this round.", self.name(who)));
                    self.end_turn();
                }
                Need::Turn(Some(who)) if self.table.seat(who).automatic => self.act_automatically(who),
                Need::Turn(Some(who)) if self.table.seat(who).hidden => {
                    let name = self.name(who);
                    self.tell_keepers_aside(
                        who,
                        format!("{name} is hidden, so the order moves on. Act with `as {name}`."),
                    );
                    self.end_turn();
                }
                Need::NextRound if self.may_begin_round && self.table.is_anyone_up_in_sight() => {
                    self.may_begin_round = false;
                    self.keep_up_powers()?;
                    let (fight, scene, log) = self.engine();
                    fight.next_round(scene, log);
                }
                Need::Choice { who, question } => {
                    self.put_question(who, question);
                    break;
                }
                _ => break,
            }
        }
        self.mention_spare_dice();
        Ok(())
    }

    /// For a change that may be made while a question waits.
    pub fn play_on_unless_asking(&mut self) -> Done {
        self.recast()?;
        if self.require_no_question().is_ok() { self.play_on() } else { Ok(()) }
    }

    pub fn mention_spare_dice(&mut self) {
        if !self.faces.is_empty() {
            let spare = count(std::mem::take(&mut self.faces).len(), "real die").replace("dies", "dice");
            self.answer(Tone::Aside, format!("Not needed: the last {spare}."));
        }
    }

    pub fn mark_turn_had(&mut self, id: FighterId) {
        self.seat_mut(id).had_turn_in = Some(self.table.fight().round.number);
    }

    pub fn end_turn(&mut self) {
        let (fight, scene, log) = self.engine();
        fight.end_turn(scene, log);
    }

    fn act_automatically(&mut self, who: FighterId) {
        let enemy = self.table.fight().enemies(self.table.scene(), who).filter(|id| !self.table.seat(*id).hidden).min();
        let (fight, scene, log) = self.engine();
        let condition = &fight.conditions[who];
        let may_attack = condition.attacks_left > 0 && condition.stance != Some(Stance::TotalDefense);
        match enemy.filter(|_| may_attack && !scene.character(who).is_vehicle()) {
            Some(enemy) => fight.begin(scene, who, fight.plain_action(scene, who, enemy), log),
            None => fight.end_turn(scene, log),
        }
    }

    fn put_question(&mut self, who: FighterId, question: Question) {
        self.tell(|table, reader| match table.knows(reader, who) {
            true => Some(Line::new(Tone::Action, table.question_text(who, question))),
            false => table.waits_for_gm(reader).then(|| Line::new(Tone::Aside, WAITING_FOR_GM)),
        });
    }

    /// Only the GM can know that a fight is over, since someone may still be hiding.
    pub fn point_out_finish(&mut self, was: Option<Finish>) {
        let (fight, scene) = (self.table.fight(), self.table.scene());
        match fight.finish(scene).filter(|_| fight.round.is_on() && was.is_none()) {
            Some(Finish::Won(side)) => {
                let side = &self.table.cast.sides[side.0 as usize];
                self.tell_gm(format!("Only one side is still up: {side}. `end` ends the fight."));
            }
            Some(_) => self.tell_gm("Nobody is still up. `end` ends the fight.".to_owned()),
            None => {}
        }
    }
}
