//! Rolls other than attacks and defences: checks, contests, escapes (N11) and mind combat (H5).

use std::cmp::Ordering;

use super::attack::add_extras;
use super::procedure::{Run, Step};
use super::{Action, Conditions, EffectKind, FighterId, Happening, Report, Spend};
use crate::check::{Check, Verdict};
use crate::document::Expr;
use crate::quantity::{Energy, Health, Margin};
use crate::rules::{MindCombat, ShotEffect};
use crate::score::CheckRequest;
use crate::working::{TermKind, Working};

impl<C: Conditions> Run<'_, C> {
    #[inline]
    pub(super) fn plain_check(&self, who: FighterId, score: &Working) -> Check {
        let mut score = self.log.working(score);
        self.conditions.of(who).add_effects(EffectKind::Checks, &mut score);
        add_extras(self.rules, &mut score, self.pledge_of(who).bonus, 0);
        Check::usual(self.rules, score)
    }

    /// What was pledged, if there is still the Energy for it.
    #[inline]
    fn pledge_of(&self, who: FighterId) -> Spend {
        let condition = self.conditions.of(who);
        let is_within_means =
            |spend: &Spend| spend.cost(self.rules).is_some_and(|cost| cost <= condition.energy(self.character(who)));
        Some(Spend::on_bonus(condition.pledged)).filter(is_within_means).unwrap_or_default()
    }

    /// Pays for the pledge that `step` was rolled with, if any.
    #[inline]
    pub(super) fn honour_pledge(&mut self, step: &Step) {
        let who = match (step, self.action) {
            (&(Step::ShockCheck(who) | Step::KeepWeapon(who) | Step::KeepControl { driver: who, .. }), _) => who,
            (&Step::RivalRoll { rival, .. }, Action::Escape { .. }) => rival,
            _ => return,
        };
        if self.conditions.of(who).pledged > 0 {
            let spend = self.pledge_of(who);
            self.conditions.of_mut(who).pledged = 0;
            self.stage().pay(who, &spend);
        }
    }

    pub(super) fn grip_check(&self, who: FighterId) -> Option<Check> {
        let stat = &self.rules.manoeuvres.disarm.as_ref()?.stat;
        Some(self.plain_check(who, &self.character(who).stat_score(self.rules, stat)))
    }

    pub(super) fn control_check(&self, driver: FighterId, vehicle: FighterId) -> Option<Check> {
        let (rules, character) = (self.rules, self.character(driver));
        let stat = character.stat_score(rules, &rules.manoeuvres.tire.as_ref()?.stat);
        let mut score = character.with_best_skill(rules, stat, &self.character(vehicle).build.as_ref()?.handling, None);
        score.harder("speed", self.attack()?.amount(rules, ShotEffect::Tire).unwrap_or(0));
        Some(self.plain_check(driver, &score))
    }

    fn requested(&self, who: FighterId, request: &CheckRequest, spend: &Spend) -> Option<Check> {
        let mut check = self.character(who).check_raised(self.rules, request, spend.raised()).ok()?;
        self.conditions.of(who).add_effects(EffectKind::Checks, &mut check.score);
        add_extras(self.rules, &mut check.score, spend.bonus, 0);
        Some(check)
    }

    fn wrestling(&self, who: FighterId, spend: &Spend) -> Option<Check> {
        let grapple = self.rules.manoeuvres.grapple.as_ref()?;
        let (traits, skill) = (vec![grapple.stat.clone()], Some(grapple.skill.clone()));
        self.requested(who, &CheckRequest { traits, skill, ..CheckRequest::default() }, spend)
    }

    /// One of the actor's scores in mind combat, with any stat that it has raised (N9).
    fn raised(&self, score: &Working, formula: impl Fn(&MindCombat) -> &Expr) -> Working {
        let mut score = score.clone();
        if let (Some(spend), Some(mind)) = (self.action.spend(), &self.rules.mind_combat) {
            score.bonus("Energy", spend.gain_in(self.rules, self.character(self.actor), formula(mind)));
        }
        score
    }

    /// A score that has to reach a number of `rival`'s.
    fn against_mind(&self, score: &Working, rival: FighterId, needed: &Working, kind: EffectKind) -> Check {
        let (mut score, mut difficulty) = (self.log.working(score), Working::new(self.log.is_on()));
        self.conditions.of(self.actor).add_effects(kind, &mut score);
        difficulty.push(TermKind::Formula, needed.sum(), needed.total(), Some(rival));
        Check { score, difficulty, fails_on_worst: 0 }
    }

    pub(super) fn own_check(&self) -> Option<Check> {
        let (actor, own) = (self.actor, self.conditions.of(self.actor));
        let mind = |id| self.character(id).prowess.mind.as_ref();
        let (mut check, bought, easier) = match self.action {
            Action::Check { request, spend } | Action::Contest { request, spend, .. } => {
                return self.requested(actor, request, spend);
            }
            Action::Escape { easier, spend } => {
                let mut check = self.wrestling(actor, spend)?;
                self.add_hold(actor, own.held_by?, false, &mut check.score);
                (check, 0, easier)
            }
            Action::MindAttack { target, easier, spend } => {
                let (attack, resistance) =
                    (self.raised(&mind(actor)?.attack, |it| &it.attack), &mind(*target)?.resistance);
                (self.against_mind(&attack, *target, resistance, EffectKind::Attack), spend.bonus, easier)
            }
            Action::BreakContact { easier, spend } => {
                let (escape, intruder) = (self.raised(&mind(actor)?.escape, |it| &it.escape), own.intruder?);
                (self.against_mind(&escape, intruder, &mind(intruder)?.attack, EffectKind::Checks), spend.bonus, easier)
            }
            _ => return None,
        };
        add_extras(self.rules, &mut check.score, bought, *easier);
        Some(check)
    }

    pub(super) fn rival_check(&self, rival: FighterId) -> Option<Check> {
        match self.action {
            Action::Contest { rival_request, rival_spend, .. } => self.requested(rival, rival_request, rival_spend),
            _ => self.wrestling(rival, &self.pledge_of(rival)),
        }
    }

    pub(super) fn own_rolled(&mut self, verdict: Verdict) {
        let rival = match *self.action {
            Action::Contest { rival, .. } => Some(rival),
            Action::Escape { .. } => self.conditions.of(self.actor).held_by,
            _ => None,
        };
        if let Some(rival) = rival {
            return self.then(Step::RivalRoll { rival, to_beat: verdict.standing(self.rules) });
        }
        self.progress.outcome.success = verdict.succeeds();
        match *self.action {
            _ if !verdict.succeeds() => {}
            Action::MindAttack { target, .. } => self.drain(target),
            Action::BreakContact { .. } => self.change(Happening::BreaksContact, |own| own.intruder = None),
            _ => {}
        }
    }

    pub(super) fn rival_rolled(&mut self, rival: FighterId, to_beat: Margin, verdict: Verdict) {
        let result = to_beat.cmp(&verdict.standing(self.rules));
        (self.progress.outcome.success, self.progress.outcome.tie) = (result.is_gt(), result.is_eq());
        match (self.action, result) {
            (Action::Escape { .. }, Ordering::Less) => {
                self.change(Happening::StaysHeld, |own| (own.attacks_left, own.defenceless) = (0, true));
            }
            (Action::Escape { .. }, _) => {
                self.conditions.of_mut(rival).holding = None;
                self.change(Happening::Escapes { acts_again: result.is_gt() }, |own| {
                    own.held_by = None;
                    if result.is_gt() {
                        (own.attacks_left, own.has_acted) = (own.attacks_left + 1, false);
                    }
                });
            }
            (_, Ordering::Greater) => self.log.note(self.actor, Happening::Beats(rival)),
            (_, Ordering::Equal) => self.log.note(self.actor, Happening::TiesWith(rival)),
            (_, Ordering::Less) => self.log.note(rival, Happening::Beats(self.actor)),
        }
    }

    fn drain(&mut self, who: FighterId) {
        let (by, victim) = (self.actor, self.character(who));
        let Some(mind) = &self.character(by).prowess.mind else { return };
        let damage = self.raised(&mind.damage, |it| &it.damage);
        let condition = self.conditions.of_mut(who);
        let was_overwhelmed = condition.is_overwhelmed(victim);
        condition.intruder = Some(by);
        condition.energy_spent = (condition.energy_spent + Energy(damage.total().max(0))).min(victim.energy());
        let left = condition.energy(victim);
        let is_spent = left == Energy::ZERO;
        let is_down = is_spent && !self.defers;
        condition.pending_collapse |= is_spent && self.defers;
        condition.overwhelmed = is_down || (is_spent && was_overwhelmed);
        self.progress.outcome.damage += Health(damage.total().max(0));
        self.log.add(|| Report::Drain { who, by, damage, left, is_down });
        if is_down {
            self.stage().collapse(who);
        }
    }
}
