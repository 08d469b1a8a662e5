//! An action in progress: a stack of steps, each of which needs a roll, needs a choice, or happens by itself.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Action, Answer, Condition, Conditions, Defence, FighterId, Happening, Log, Report, Rerolls, Rolled, Scene,
};
use crate::check::{Check, Verdict};
use crate::dice::{Face, Throw};
use crate::quantity::{Health, Margin, Percent};
use crate::rules::Rules;
use crate::sheet::{Character, WeaponId};

/// What a fight is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Roll {
        who: FighterId,
        purpose: Purpose,
        throw: Throw,
    },
    Choice {
        who: FighterId,
        question: Question,
    },
    /// An action, or the end of the turn. A pinned entry's turn belongs to no fighter.
    Turn(Option<FighterId>),
    /// The round is over.
    NextRound,
    /// No rounds are being counted.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Initiative,
    RollOff,
    Attack,
    Defence,
    Critical,
    Damage,
    Shock,
    KeepWeapon,
    KeepControl,
    MindAttack,
    BreakContact,
    Check,
    /// One side of a contest or an escape.
    Contest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Defend { attacker: FighterId },
    Reroll { purpose: Purpose },
}

/// What an action came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Outcome {
    /// An attack landed, even if armour took it all. A check passed, or a contest was won.
    pub success: bool,
    pub critical: bool,
    /// A contest or an escape was tied.
    pub tie: bool,
    /// Over all its targets. Mind combat counts Energy here.
    pub damage: Health,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Procedure {
    pub actor: FighterId,
    pub action: Action,
    /// Damage and healing wait for the end of the round.
    pub defers: bool,
    pub progress: Progress,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The next step is last.
    pub steps: SmallVec<[Step; 4]>,
    /// A roll for the next step, which its roller may yet replace.
    pub offered: Option<i64>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[repr(u8)] // A tag of its own is quicker to read than one packed into a field.
pub(super) enum Step {
    /// With no `target`, at all of the attack's.
    AttackRoll {
        weapon: WeaponId,
        target: Option<FighterId>,
    },
    Face(Blow),
    AskDefence {
        blow: Blow,
        defender: FighterId,
    },
    DefenceRoll {
        blow: Blow,
        defender: FighterId,
        choice: Option<Box<Defence>>,
    },
    CriticalRoll(Blow),
    DamageRoll(Blow),
    FinishAttack,
    ShockCheck(FighterId),
    KeepWeapon(FighterId),
    KeepControl {
        driver: FighterId,
        vehicle: FighterId,
    },
    /// The actor's roll in anything but an attack.
    OwnRoll,
    RivalRoll {
        rival: FighterId,
        to_beat: Margin,
    },
    AccidentRoll,
}

/// An attack roll that succeeded, on its way to one target. It keeps only what still matters, so that odds can merge
/// rolls that come to the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Blow {
    pub target: FighterId,
    pub weapon: WeaponId,
    /// The margin that a defence is measured against, where it is.
    pub to_match: Margin,
    pub further_hits: u32,
    pub critical: bool,
    pub unstoppable: bool,
    pub kills: bool,
    pub shielded: bool,
    /// Each is `None` until it is known, or if it is not needed.
    pub share: Option<Percent>,
    pub critical_share: Option<Percent>,
}

/// The faces behind a total, for the log.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shown<'a> {
    pub faces: &'a [Face],
    pub is_real: bool,
}

impl Shown<'_> {
    pub fn rolled(self, throw: Throw, total: i64) -> Rolled {
        Rolled { throw, faces: self.faces.to_vec(), total, is_real: self.is_real }
    }
}

impl Progress {
    /// `None` once it is done.
    #[inline(always)]
    pub fn need(&self, rules: &Rules, actor: FighterId, action: &Action) -> Option<Need> {
        let check = |who, purpose| (who, purpose, rules.dice.throw());
        let table = |purpose, dice: Option<u32>| (actor, purpose, rules.sum_of(dice.unwrap_or(1)));
        let (who, purpose, throw) = match *self.steps.last()? {
            Step::AskDefence { defender, .. } => {
                return Some(Need::Choice { who: defender, question: Question::Defend { attacker: actor } });
            }
            Step::AttackRoll { .. } => check(actor, Purpose::Attack),
            Step::DefenceRoll { defender, .. } => check(defender, Purpose::Defence),
            Step::CriticalRoll(_) => table(Purpose::Critical, rules.critical.dice),
            Step::DamageRoll(_) | Step::AccidentRoll => table(Purpose::Damage, rules.damage.dice),
            Step::ShockCheck(who) => check(who, Purpose::Shock),
            Step::KeepWeapon(who) => check(who, Purpose::KeepWeapon),
            Step::KeepControl { driver, .. } => check(driver, Purpose::KeepControl),
            Step::RivalRoll { rival, .. } => check(rival, Purpose::Contest),
            Step::OwnRoll => match action {
                Action::MindAttack { .. } => check(actor, Purpose::MindAttack),
                Action::BreakContact { .. } => check(actor, Purpose::BreakContact),
                Action::Check { .. } => check(actor, Purpose::Check),
                _ => check(actor, Purpose::Contest),
            },
            Step::Face(_) | Step::FinishAttack => unreachable!("`settle` takes every step that needs nothing"),
        };
        Some(match self.offered {
            Some(_) => Need::Choice { who, question: Question::Reroll { purpose } },
            None => Need::Roll { who, purpose, throw },
        })
    }
}

/// What the rules of harm need: who is there, how they are, and where reports go.
pub(super) struct Stage<'a, C> {
    pub scene: &'a Scene,
    pub conditions: &'a mut C,
    pub log: &'a mut Log,
}

/// One procedure being moved on.
pub(super) struct Run<'a, C> {
    pub scene: &'a Scene,
    pub rules: &'a Rules,
    pub conditions: &'a mut C,
    pub log: &'a mut Log,
    pub actor: FighterId,
    pub action: &'a Action,
    pub defers: bool,
    pub progress: &'a mut Progress,
}

impl Procedure {
    #[inline]
    pub fn run<'a, C>(&'a mut self, scene: &'a Scene, conditions: &'a mut C, log: &'a mut Log) -> Run<'a, C> {
        let Self { actor, action, defers, progress } = self;
        Run { scene, rules: &scene.rules, conditions, log, actor: *actor, action, defers: *defers, progress }
    }
}

impl<'a, C: Conditions> Run<'a, C> {
    #[inline]
    pub fn stage(&mut self) -> Stage<'_, C> {
        Stage { scene: self.scene, conditions: self.conditions, log: self.log }
    }

    #[inline]
    pub fn character(&self, id: FighterId) -> &'a Character {
        self.scene.character(id)
    }

    #[inline]
    pub fn own(&mut self) -> &mut Condition {
        self.conditions.of_mut(self.actor)
    }

    #[inline(always)]
    pub fn then(&mut self, step: Step) {
        self.progress.steps.push(step);
    }

    #[inline(always)]
    pub fn need(&self) -> Option<Need> {
        self.progress.need(self.rules, self.actor, self.action)
    }

    pub fn begin(&mut self) {
        let (actor, action) = (self.actor, self.action);
        if action.takes_action() {
            let own = self.own();
            own.attacks_left = if action.is_attack() { own.attacks_left.saturating_sub(1) } else { 0 };
            (own.has_acted, own.waiting) = (true, own.waiting && own.attacks_left > 0);
        }
        if let Some(spend) = action.spend() {
            self.stage().pay(actor, spend);
        }
        match action {
            Action::Attack(attack) => self.declare(attack),
            Action::Escape { .. } | Action::MindAttack { .. } | Action::BreakContact { .. } => self.then(Step::OwnRoll),
            Action::Check { .. } => self.then(Step::OwnRoll),
            Action::Contest { rival, rival_spend, .. } => {
                self.stage().pay(*rival, rival_spend);
                self.then(Step::OwnRoll);
            }
            Action::Accident { .. } => self.accident(),
            Action::Heal { target, amount } => {
                let defers = self.defers;
                self.stage().mend(*target, *amount, defers);
            }
            Action::Deed { energy } => self.stage().spend_energy(actor, *energy),
            Action::Stance(stance) => self.change(Happening::TakesStance(*stance), |own| own.stance = Some(*stance)),
            Action::Aim => self.change(Happening::Aims, |own| own.aiming = true),
            Action::StandUp => self.change(Happening::StandsUp, |own| own.prone = false),
            Action::PickUp => self.change(Happening::PicksUp, |own| own.dropped.clear()),
            Action::Wait => self.change(Happening::Waits, |own| own.waiting = true),
            Action::Move => self.log.note(actor, Happening::Moves),
            Action::Release => self.stage().let_go(actor),
            Action::Brace(_) => {}
        }
        self.settle();
    }

    pub fn change(&mut self, what: Happening, change: impl FnOnce(&mut Condition)) {
        change(self.own());
        self.log.note(self.actor, what);
    }

    /// Takes every step that needs neither a roll nor a choice.
    #[inline]
    pub fn settle(&mut self) {
        loop {
            match self.progress.steps.last() {
                Some(&Step::Face(blow)) => {
                    self.progress.steps.pop();
                    self.face(blow);
                }
                Some(Step::FinishAttack) => {
                    self.progress.steps.pop();
                    self.finish_attack();
                }
                // Whoever has fallen since has nothing left to check.
                Some(&Step::ShockCheck(who)) if !self.conditions.is_up(self.scene, who) => {
                    drop(self.progress.steps.pop())
                }
                _ => return,
            }
        }
    }

    /// The check that the next step rolls, unless it rolls on a table.
    #[inline(always)]
    pub fn check(&self) -> Option<Check> {
        Some(match self.progress.steps.last()? {
            Step::AttackRoll { weapon, .. } => self.attack_check(*weapon)?,
            Step::DefenceRoll { blow, defender, choice } => self.defence_check(blow, *defender, choice.as_deref())?,
            Step::ShockCheck(who) => self.plain_check(*who, &self.character(*who).prowess.shock_check),
            Step::KeepWeapon(who) => self.grip_check(*who)?,
            Step::KeepControl { driver, vehicle } => self.control_check(*driver, *vehicle)?,
            Step::OwnRoll => self.own_check()?,
            Step::RivalRoll { rival, .. } => self.rival_check(*rival)?,
            _ => return None,
        })
    }

    #[inline]
    pub fn roll(&mut self, total: i64, shown: Shown) {
        let Some(Need::Roll { who, purpose, throw }) = self.need() else { return };
        let check = self.check();
        let verdict = check.as_ref().map(|check| check.judge(self.rules, total));
        if self.log.is_on() {
            let rolled = shown.rolled(throw, total);
            let report = match check.zip(verdict) {
                Some((check, verdict)) => Report::Check { who, purpose, check, rolled, verdict },
                None => Report::Share { who, purpose, rolled, percent: self.share_rolled(purpose, total).0 },
            };
            self.log.add(|| report);
        }
        let policy = self.scene.fighters[who].rerolls;
        if policy != Rerolls::Never && self.conditions.of(who).rerolls_left(self.character(who)) > 0 {
            let failed = verdict.is_some_and(|verdict| !verdict.succeeds());
            match policy {
                Rerolls::OnFailure if failed => return self.reroll(who),
                Rerolls::AskOnFailure | Rerolls::AskAlways if failed || policy == Rerolls::AskAlways => {
                    self.progress.offered = Some(total);
                    return;
                }
                _ => {}
            }
        }
        self.accept(total, verdict);
    }

    fn reroll(&mut self, who: FighterId) {
        self.conditions.of_mut(who).rerolls_used += 1;
        self.log.note(who, Happening::Rerolls);
    }

    #[inline]
    fn accept(&mut self, total: i64, verdict: Option<Verdict>) {
        let Some(step) = self.progress.steps.pop() else { return };
        self.honour_pledge(&step);
        match (step, verdict) {
            (Step::CriticalRoll(blow), _) => self.critical_rolled(blow, total),
            (Step::DamageRoll(blow), _) => self.damage_rolled(blow, total),
            (Step::AccidentRoll, _) => self.accident_lands(self.share_rolled(Purpose::Damage, total).0),
            (Step::AttackRoll { weapon, target }, Some(verdict)) => self.attack_rolled(weapon, target, verdict),
            (Step::DefenceRoll { blow, defender, .. }, Some(verdict)) => self.defence_rolled(blow, defender, verdict),
            (Step::ShockCheck(who), Some(verdict)) if !verdict.succeeds() => self.stage().stun(who),
            (Step::KeepWeapon(who), Some(verdict)) => self.grip_checked(who, verdict.succeeds()),
            (Step::KeepControl { driver, .. }, Some(it)) if !it.succeeds() => {
                self.log.note(driver, Happening::LosesControl)
            }
            (Step::OwnRoll, Some(verdict)) => self.own_rolled(verdict),
            (Step::RivalRoll { rival, to_beat }, Some(verdict)) => self.rival_rolled(rival, to_beat, verdict),
            _ => {}
        }
        self.settle();
    }

    /// An answer that does not fit the question is ignored.
    pub fn choose(&mut self, answer: Answer) {
        let Some(Need::Choice { who, .. }) = self.need() else { return };
        match (self.progress.offered.take(), self.progress.steps.last(), answer) {
            (Some(_), _, Answer::Reroll) => self.reroll(who),
            (Some(total), _, Answer::KeepRoll) => {
                self.accept(total, self.check().map(|it| it.judge(self.rules, total)))
            }
            (None, Some(&Step::AskDefence { blow, defender }), Answer::Defend(choice)) => {
                self.progress.steps.pop();
                self.stage().pay(defender, &choice.spend);
                self.then(Step::DefenceRoll { blow, defender, choice: Some(Box::new(choice)) });
            }
            (None, Some(&Step::AskDefence { blow, defender }), Answer::Decline) => {
                self.progress.steps.pop();
                self.log.note(defender, Happening::Declines);
                self.strike(blow);
                self.settle();
            }
            (offered, ..) => self.progress.offered = offered,
        }
    }
}

impl Question {
    /// What happens when nobody is there to ask.
    pub fn usual_answer(self) -> Answer {
        match self {
            Self::Defend { .. } => Answer::Defend(Defence::default()),
            Self::Reroll { .. } => Answer::KeepRoll,
        }
    }
}
