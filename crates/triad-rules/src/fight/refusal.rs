//! What the rules forbid. The engine itself does whatever it is told, so that a GM can overrule them.

use std::fmt;

use super::{Action, Attack, Condition, Fight, FighterId, Scene, Spend, Stance, State, Style};
use crate::name::{Name, count};
use crate::quantity::Energy;
use crate::rules::{Rules, ShotEffect, WeaponKind};
use crate::sheet::{Character, Weapon};

/// Why an action may not be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: String,
    /// A GM may allow it anyway. Otherwise the action makes no sense, or would overspend Energy (N5).
    pub can_be_forced: bool,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Refusal {}

macro_rules! refuse_if {
    ($can_be_forced:literal, $holds:expr, $($reason:tt)+) => {
        ($holds).then(|| Refusal { reason: format!($($reason)+), can_be_forced: $can_be_forced }).map_or(Ok(()), Err)?
    };
}
macro_rules! impossible_if { ($($rest:tt)+) => { refuse_if!(false, $($rest)+) }; }
macro_rules! forbidden_if { ($($rest:tt)+) => { refuse_if!(true, $($rest)+) }; }

struct Referee<'a> {
    scene: &'a Scene,
    rules: &'a Rules,
    fight: &'a Fight,
    actor: FighterId,
    name: &'a str,
    character: &'a Character,
    own: &'a Condition,
}

impl Fight {
    /// What cannot be done at all is reported before what is merely against the rules.
    pub fn refusal(&self, scene: &Scene, actor: FighterId, action: &Action) -> Option<Refusal> {
        let referee = self.referee(scene, actor);
        referee.possible(action).and_then(|()| referee.timely(action)).and_then(|()| referee.allowed(action)).err()
    }

    /// Why a fighter cannot buy this with its Energy.
    pub fn spending_refusal(&self, scene: &Scene, who: FighterId, spend: &Spend) -> Option<Refusal> {
        self.referee(scene, who).affordable(Some(spend), Energy::ZERO).err()
    }

    fn referee<'a>(&'a self, scene: &'a Scene, actor: FighterId) -> Referee<'a> {
        let (name, character, own) = (&scene.fighters[actor].name, scene.character(actor), &self.conditions[actor]);
        Referee { scene, rules: &scene.rules, fight: self, actor, name, character, own }
    }
}

impl<'a> Referee<'a> {
    fn name_of(&self, id: FighterId) -> &'a str {
        &self.scene.fighters[id].name
    }

    fn on_offer(&self, manoeuvre: &str, is_there: bool) -> Result<(), Refusal> {
        impossible_if!(!is_there, "{} has no {manoeuvre}", self.rules.name);
        Ok(())
    }

    fn affordable(&self, spend: Option<&Spend>, besides: Energy) -> Result<(), Refusal> {
        let cost = spend.map_or(Some(Energy::ZERO), |spend| spend.cost(self.rules));
        impossible_if!(cost.is_none(), "Energy cannot buy that in {}", self.rules.name);
        let (cost, left) = (cost.unwrap_or_default() + besides, self.own.energy(self.character));
        impossible_if!(cost > left, "that takes {cost} Energy, and {} has {left}", self.name);
        if let Some((stat, _)) = spend.and_then(Spend::raised) {
            impossible_if!(!self.rules.stats.contains_key(stat), "there is no stat `{stat}` to raise");
        }
        Ok(())
    }

    fn weapons(&self, attack: &Attack) -> Vec<Option<&'a Weapon>> {
        let first = attack.weapon_of(self.character, self.own);
        let second = attack.second_weapon.map_or(first, |id| self.character.weapon(id));
        if attack.rolls_twice(self.rules) { vec![first, second] } else { vec![first] }
    }

    fn possible(&self, action: &Action) -> Result<(), Refusal> {
        let Self { name, own, rules, .. } = *self;
        let manoeuvres = &rules.manoeuvres;
        let is_vehicle = self.character.is_vehicle() && !matches!(action, Action::Accident { .. });
        impossible_if!(is_vehicle, "{name} is a vehicle, and acts only through its driver");
        let mut energy = Energy::ZERO;
        match action {
            Action::Attack(attack) => {
                self.possible_attack(attack)?;
                energy = self.weapons(attack).iter().flatten().map(|weapon| weapon.effects.energy).sum();
            }
            Action::Deed { energy: cost } => energy = *cost,
            Action::Escape { .. } => impossible_if!(own.held_by.is_none(), "nobody is holding {name}"),
            Action::Release => impossible_if!(own.holding.is_none(), "{name} is holding nobody"),
            Action::StandUp => impossible_if!(!own.prone, "{name} is not prone"),
            Action::PickUp => impossible_if!(own.dropped.is_empty(), "{name} has dropped nothing"),
            Action::Aim => self.on_offer("aiming", manoeuvres.aim.is_some())?,
            Action::Stance(Stance::TotalAttack) => self.on_offer("Total Attack", manoeuvres.total_attack.is_some())?,
            Action::Stance(Stance::TotalDefense) => {
                self.on_offer("Total Defense", manoeuvres.total_defense.is_some())?
            }
            Action::MindAttack { target, .. } => {
                self.on_offer("mind combat", rules.mind_combat.is_some())?;
                impossible_if!(*target == self.actor, "{name} cannot be its own target");
                impossible_if!(self.scene.character(*target).is_vehicle(), "{} has no mind", self.name_of(*target));
            }
            Action::BreakContact { .. } => impossible_if!(own.intruder.is_none(), "no mind is in contact with {name}"),
            Action::Check { request, .. } | Action::Contest { request, .. } => {
                let mut mistake = self.character.check(rules, request).err();
                if let Action::Contest { rival, rival_request, rival_spend, .. } = action {
                    impossible_if!(*rival == self.actor, "{name} cannot be its own rival");
                    self.fight.spending_refusal(self.scene, *rival, rival_spend).map_or(Ok(()), Err)?;
                    mistake = mistake.or(self.scene.character(*rival).check(rules, rival_request).err());
                }
                if let Some(mistake) = mistake {
                    return Err(Refusal { reason: mistake.to_string(), can_be_forced: false });
                }
            }
            Action::Heal { amount, .. } => impossible_if!(amount.0 < 0, "healing cannot be negative"),
            Action::Wait | Action::Move | Action::Brace(_) | Action::Accident { .. } => {}
        }
        let needs_rounds = matches!(action, Action::Wait | Action::Stance(_));
        impossible_if!(needs_rounds && !self.fight.round.is_on(), "that lasts a round, and there is no fight");
        self.affordable(action.spend(), energy)
    }

    fn possible_attack(&self, attack: &Attack) -> Result<(), Refusal> {
        let Self { name, rules, .. } = *self;
        let manoeuvres = &rules.manoeuvres;
        impossible_if!(attack.targets.is_empty(), "an attack needs a target");
        impossible_if!(attack.targets.contains(&self.actor), "{name} cannot be its own target");
        let repeated = attack.targets.iter().enumerate().find(|(at, id)| attack.targets[..*at].contains(id));
        impossible_if!(repeated.is_some(), "a target is named twice");
        impossible_if!(self.weapons(attack).iter().any(Option::is_none), "{name} has no such weapon to use");
        if attack.total {
            self.on_offer("Total Attack", manoeuvres.total_attack.is_some())?;
        }
        match attack.style {
            Style::Strike => {}
            Style::Grapple => self.on_offer("grappling", manoeuvres.grapple.is_some())?,
            Style::Strangle => self.on_offer("strangling", manoeuvres.strangle.is_some())?,
            Style::Throw => self.on_offer("throwing", manoeuvres.throw.is_some())?,
        }
        impossible_if!(attack.style != Style::Strike && attack.targets.len() > 1, "{name} can wrestle only one target");
        for (at, (called, modifier, amount)) in attack.modifiers(rules).enumerate() {
            let is_repeat = attack.called[..at].iter().any(|other| other.modifier == attack.called[at].modifier);
            impossible_if!(is_repeat, "`{called}` is named twice");
            match (modifier.effect, modifier.up_to, amount) {
                (Some(ShotEffect::Wound), _, amount) => {
                    impossible_if!(amount.is_none_or(|most| most < 1), "`{called}` needs the most to deal, 1 or more");
                }
                (_, Some(most), Some(amount)) => {
                    impossible_if!(!(1..=most).contains(&amount), "`{called}` runs from 1 to {most}");
                }
                (effect, _, amount) => {
                    impossible_if!(amount.is_some() && effect != Some(ShotEffect::Tire), "`{called}` takes no number");
                }
            }
            let needs_two = modifier.effect == Some(ShotEffect::TwoTargets);
            impossible_if!(needs_two && attack.targets.len() != 2, "`{called}` needs two targets");
            for target in &attack.targets {
                let for_vehicles = matches!(modifier.effect, Some(ShotEffect::WeakPoint | ShotEffect::Tire));
                let for_people = matches!(modifier.effect, Some(ShotEffect::Vital | ShotEffect::Disarm));
                let (is_vehicle, target) = (self.scene.character(*target).is_vehicle(), self.name_of(*target));
                impossible_if!(for_vehicles && !is_vehicle, "`{called}` is for vehicles, and {target} is not one");
                impossible_if!(for_people && is_vehicle, "`{called}` is not for vehicles");
            }
        }
        Ok(())
    }

    fn timely(&self, action: &Action) -> Result<(), Refusal> {
        let Self { name, own, .. } = *self;
        let needs_waking = !matches!(action, Action::Accident { .. } | Action::Check { .. });
        forbidden_if!(needs_waking && !own.is_up(self.character), "{name} is down");
        let needs_turn = action.takes_action() || matches!(action, Action::Wait | Action::Stance(_));
        if !needs_turn || !self.fight.round.is_on() {
            return Ok(());
        }
        forbidden_if!(own.attacks_left == 0 && own.has_acted, "{name} has already acted in this round");
        forbidden_if!(own.attacks_left == 0, "it is not {name}'s turn");
        let may_follow = action.is_attack() || *action == Action::Wait;
        forbidden_if!(own.has_acted && !may_follow, "{name} has attacked, and may only attack again");
        forbidden_if!(own.prone && action.takes_action() && *action != Action::StandUp, "{name} must stand up first");
        Ok(())
    }

    fn allowed(&self, action: &Action) -> Result<(), Refusal> {
        let Self { name, own, rules, .. } = *self;
        forbidden_if!(action.is_attack() && own.stance == Some(Stance::TotalDefense), "{name} is in Total Defense");
        match action {
            Action::Attack(attack) => self.allowed_attack(attack)?,
            Action::Move => forbidden_if!(own.held_by.is_some(), "{name} is held, and cannot move"),
            Action::Heal { target, .. } => {
                let state = self.fight.conditions[*target].state(rules, self.scene.character(*target));
                forbidden_if!(state == State::Dead, "{} is past healing", self.name_of(*target));
            }
            Action::Stance(_) => forbidden_if!(own.stance.is_some(), "{name} has already taken a stance"),
            Action::MindAttack { .. } => {
                if let Some(needed) = rules.mind_combat.as_ref().and_then(|mind| mind.needs.as_ref()) {
                    let has_it = self.character.active_features().any(|feature| feature.base == *needed);
                    forbidden_if!(!has_it, "mind combat needs {needed}");
                }
            }
            _ => {}
        }
        if let Some((spend, (stat, _))) = action.spend().and_then(|spend| Some((spend, spend.raised()?))) {
            forbidden_if!(
                !self.raise_counts(action, spend, stat),
                "raising {} adds nothing to this",
                stat.title_case()
            );
        }
        Ok(())
    }

    /// A raised stat changes no derived value (N9), so on most actions it would only waste Energy.
    fn raise_counts(&self, action: &Action, spend: &Spend, stat: &Name) -> bool {
        let Self { character, own, rules, .. } = *self;
        let wrestles = own.held_by.is_some() && rules.manoeuvres.grapple.as_ref().is_some_and(|it| it.stat == *stat);
        let gains = |formula| spend.gain_in(rules, character, formula) != 0;
        match action {
            Action::Attack(attack) => {
                wrestles || self.weapons(attack).iter().flatten().any(|weapon| weapon.adds.as_ref() == Some(stat))
            }
            Action::Escape { .. } => wrestles,
            Action::Check { request, .. } | Action::Contest { request, .. } => {
                let score = |raised| character.check_raised(rules, request, raised).ok().map(|it| it.score.total());
                score(spend.raised()) != score(None)
            }
            Action::MindAttack { .. } => rules.mind_combat.iter().any(|it| gains(&it.attack) || gains(&it.damage)),
            Action::BreakContact { .. } => rules.mind_combat.iter().any(|it| gains(&it.escape)),
            _ => false,
        }
    }

    fn allowed_attack(&self, attack: &Attack) -> Result<(), Refusal> {
        let Self { name, own, rules, .. } = *self;
        let is_late = own.has_acted && own.stance != Some(Stance::TotalAttack);
        forbidden_if!(attack.total && is_late, "Total Attack is declared before the first attack");
        let is_wasted = attack.style == Style::Strangle && attack.spend.bonus > 0;
        forbidden_if!(is_wasted, "a strangle has no attack roll for Energy to help");
        let weapons: Vec<&Weapon> = self.weapons(attack).into_iter().flatten().collect();
        for weapon in &weapons {
            let rolls = weapons.iter().filter(|other| other.id == weapon.id).count() as u32;
            forbidden_if!(own.dropped.contains(&weapon.id), "{name} has dropped {}", weapon.name);
            forbidden_if!(own.shots_left(weapon).is_some_and(|left| left < rolls), "{} is out of shots", weapon.name);
            let is_wrestling = attack.style != Style::Strike;
            forbidden_if!(is_wrestling && weapon.kind != WeaponKind::Unarmed, "wrestling is done unarmed");
            let reach = if attack.has(rules, ShotEffect::TwoTargets) { 2 } else { 1 + weapon.effects.further_targets };
            let advice = || {
                let for_two = rules.modifiers.iter().find(|(_, it)| it.effect == Some(ShotEffect::TwoTargets));
                for_two
                    .filter(|_| attack.targets.len() == 2)
                    .map_or(String::new(), |it| format!(", or 2 with `{}`", it.0))
            };
            let is_too_many = attack.targets.len() as i64 > reach;
            forbidden_if!(is_too_many, "{} reaches {}{}", weapon.name, count(reach, "target"), advice());
            self.allowed_modifiers(attack, weapon)?;
        }
        for &id in &attack.targets {
            let (target, is_vehicle) = (self.name_of(id), self.scene.character(id).is_vehicle());
            let needs_hold = matches!(attack.style, Style::Strangle | Style::Throw);
            forbidden_if!(needs_hold && own.holding != Some(id), "{name} is not holding {target}");
            forbidden_if!(attack.style == Style::Grapple && is_vehicle, "a vehicle cannot be grappled");
            let encloses =
                |vehicle: &FighterId| self.scene.character(*vehicle).build.as_ref().is_some_and(|it| it.encloses);
            let shell = self.fight.conditions[id].aboard.filter(|it| encloses(it) && own.aboard != Some(*it));
            let is_sheltered = shell.is_some_and(|vehicle| self.fight.is_up(self.scene, vehicle));
            forbidden_if!(is_sheltered && !attack.has(rules, ShotEffect::IgnoreArmour), "{target} is inside a machine");
        }
        Ok(())
    }

    fn allowed_modifiers(&self, attack: &Attack, weapon: &Weapon) -> Result<(), Refusal> {
        let mut shots: Vec<(&Name, ShotEffect)> = Vec::new();
        for (called, modifier, _) in attack.modifiers(self.rules) {
            let suits = modifier.kinds.is_empty() || modifier.kinds.contains(&weapon.kind);
            forbidden_if!(!suits, "`{called}` does not apply to a {} attack", weapon.kind);
            forbidden_if!(attack.style == Style::Strangle, "a strangle has no attack roll for `{called}` to change");
            if let Some(technique) = &modifier.needs {
                let has_it = self.character.has_technique(self.rules, technique, weapon.kind);
                forbidden_if!(!has_it, "`{called}` needs {technique}");
            }
            forbidden_if!(
                weapon.effects.scatters && modifier.effect == Some(ShotEffect::Wound),
                "{} scatters too much to wound",
                weapon.name
            );
            let Some(effect) = modifier.effect else { continue };
            let needs_blow = matches!(effect, ShotEffect::Disarm | ShotEffect::TwoRolls | ShotEffect::TwoTargets);
            forbidden_if!(attack.style == Style::Grapple, "`{called}` does not combine with a grapple");
            forbidden_if!(attack.style == Style::Throw && needs_blow, "`{called}` does not combine with a throw");
            if let Some((other, _)) = shots.iter().find(|(_, other)| !combine(effect, *other)) {
                forbidden_if!(true, "`{called}` does not combine with `{other}`");
            }
            shots.push((called, effect));
        }
        Ok(())
    }
}

/// N13: of the called shots, only an unarmoured point goes with another.
fn combine(one: ShotEffect, other: ShotEffect) -> bool {
    use ShotEffect::*;
    match (one, other) {
        (TwoRolls | TwoTargets, TwoRolls | TwoTargets) => false,
        (TwoRolls | TwoTargets, _) | (_, TwoRolls | TwoTargets) => true,
        (IgnoreArmour, Vital | WeakPoint) | (Vital | WeakPoint, IgnoreArmour) => true,
        _ => false,
    }
}
