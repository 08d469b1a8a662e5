//! All that a fight can change about one fighter.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{FighterId, Scene, Stance};
use crate::quantity::{Energy, Health};
use crate::rules::{Rules, is_default};
use crate::sheet::{Character, Origin, Weapon, WeaponId};
use crate::working::Working;

macro_rules! condition {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// The default is fresh and unhurt. It counts what was lost, so that it outlives edits of the sheet.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Condition {
            $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    };
}

condition! {
    wounds: Health,
    energy_spent: Energy,
    /// Mind combat has taken the last of its Energy (H5).
    overwhelmed: bool,
    rerolls_used: u32,
    /// Bonuses to buy with Energy on its next roll that no action of its own calls for (N9).
    pledged: u32,
    shots_fired: Vec<(WeaponId, u32)>,
    dropped: Vec<WeaponId>,
    effects: Vec<Effect>,
    burning: Option<Burn>,

    /// Damage, less healing, that waits for the resolution step (N5).
    pending: Health,
    pending_shocks: u32,
    pending_death: bool,
    /// It will be overwhelmed.
    pending_collapse: bool,

    defences_made: u32,
    /// Who has targeted it in this round, where that matters (N4).
    attackers: SmallVec<[FighterId; 4]>,
    /// 0 except on its own turn, or while it holds its action.
    attacks_left: u32,
    has_acted: bool,
    /// It holds its action for later in the round.
    waiting: bool,

    // These last until its next turn.
    stance: Option<Stance>,
    guard_harder: i64,
    defenceless: bool,
    bought_health: Health,

    stunned: bool,
    prone: bool,
    off_balance: bool,
    aiming: bool,
    holding: Option<FighterId>,
    held_by: Option<FighterId>,
    /// The mind that is in contact with its own.
    intruder: Option<FighterId>,

    aboard: Option<FighterId>,
    driver: Option<FighterId>,
    tire_blown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Burn {
    pub damage: Health,
    pub rounds: u32,
}

/// Something of the GM's own that changes a score, or ticks damage at the end of each round.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Effect {
    pub name: String,
    pub changes: Vec<(EffectKind, i64)>,
    /// Ends of a round that it will see. With none, it lasts until it is removed.
    pub rounds: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EffectKind {
    Attack,
    Defence,
    /// Rolls that are neither attacks nor defences.
    Checks,
    Initiative,
    /// Damage that it deals.
    Damage,
    Armour,
    /// Health that it loses in each round, or regains if this is negative.
    Hurt,
}

/// C10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Up,
    Down,
    Dead,
}

impl Condition {
    #[inline]
    pub fn health(&self, character: &Character) -> Health {
        character.health() - self.wounds
    }

    #[inline]
    pub fn energy(&self, character: &Character) -> Energy {
        (character.energy() - self.energy_spent).max(Energy::ZERO)
    }

    #[inline]
    pub fn is_up(&self, character: &Character) -> bool {
        (self.wounds < character.health()) & !self.is_overwhelmed(character)
    }

    #[inline]
    pub(super) fn is_overwhelmed(&self, character: &Character) -> bool {
        self.overwhelmed && self.energy_spent >= character.energy()
    }

    #[inline]
    pub fn state(&self, rules: &Rules, character: &Character) -> State {
        match self.is_up(character) {
            true => State::Up,
            false if self.wounds >= mortal_wounds(rules, character) => State::Dead,
            false => State::Down,
        }
    }

    pub fn rerolls_left(&self, character: &Character) -> u32 {
        character.prowess.rerolls.saturating_sub(self.rerolls_used)
    }

    /// `None` for a weapon that never runs out.
    #[inline]
    pub fn shots_left(&self, weapon: &Weapon) -> Option<u32> {
        let fired = || self.shots_fired.iter().find(|(id, _)| *id == weapon.id).map_or(0, |(_, fired)| *fired);
        weapon.effects.shots.map(|shots| shots.saturating_sub(fired()))
    }

    #[inline]
    pub fn can_use(&self, character: &Character, weapon: &Weapon) -> bool {
        !self.dropped.contains(&weapon.id)
            && self.shots_left(weapon) != Some(0)
            && weapon.effects.energy <= self.energy(character)
    }

    /// The first of its weapons that it can use now.
    #[inline]
    pub fn ready_weapon<'c>(&self, character: &'c Character) -> Option<&'c Weapon> {
        character.weapons.iter().find(|weapon| self.can_use(character, weapon))
    }

    pub(super) fn carried<'c>(&self, character: &'c Character) -> impl Iterator<Item = &'c Weapon> {
        character.weapons.iter().filter(|weapon| weapon.origin == Origin::Gear && !self.dropped.contains(&weapon.id))
    }

    #[inline(always)]
    pub(super) fn add_effects(&self, kind: EffectKind, score: &mut Working) {
        for effect in &self.effects {
            for (_, amount) in effect.changes.iter().filter(|(changed, _)| *changed == kind) {
                match kind {
                    EffectKind::Attack | EffectKind::Defence | EffectKind::Checks => {
                        score.easier(&effect.name, *amount)
                    }
                    _ => score.bonus(&effect.name, *amount),
                }
            }
        }
    }

    /// Ends what lasts until its next turn.
    #[inline]
    pub fn start_turn(&mut self) {
        (self.stance, self.guard_harder, self.defenceless, self.bought_health) = (None, 0, false, Health::ZERO);
    }

    #[inline]
    pub(super) fn forget_turn(&mut self) {
        (self.attacks_left, self.has_acted, self.waiting) = (0, false, false);
    }

    #[inline]
    pub(super) fn forget_round(&mut self) {
        self.forget_turn();
        self.defences_made = 0;
        self.attackers.clear();
    }

    #[inline]
    pub(super) fn awaits_end_of_round(&self) -> bool {
        let is_pending = (self.pending != Health::ZERO) | self.pending_death | self.pending_collapse;
        is_pending | (self.pending_shocks > 0) | self.burning.is_some() | !self.effects.is_empty()
    }

    /// Keeps what outlasts a fight: wounds, Energy, spent shots and re-rolls, effects, and its seat in a vehicle.
    pub(super) fn forget_fight(&mut self) {
        let Self { wounds, energy_spent, overwhelmed, rerolls_used, aboard, driver, tire_blown, .. } = *self;
        let (shots_fired, effects) = (std::mem::take(&mut self.shots_fired), std::mem::take(&mut self.effects));
        let kept =
            Self { wounds, energy_spent, overwhelmed, rerolls_used, aboard, driver, tire_blown, ..Self::default() };
        *self = Self { shots_fired, effects, ..kept };
    }
}

/// The wounds at which a fighter is dead.
#[inline]
pub fn mortal_wounds(rules: &Rules, character: &Character) -> Health {
    character.health() + Health(rules.combat.dead_at_percent.of(character.health().0).max(0))
}

/// Everyone's condition. Play changes them in place; odds keep only the few that each branch changes.
pub trait Conditions {
    fn of(&self, id: FighterId) -> &Condition;
    fn of_mut(&mut self, id: FighterId) -> &mut Condition;

    #[inline]
    fn is_up(&self, scene: &Scene, id: FighterId) -> bool {
        self.of(id).is_up(scene.character(id))
    }
}

impl Conditions for Vec<Condition> {
    #[inline]
    fn of(&self, id: FighterId) -> &Condition {
        &self[id]
    }

    #[inline]
    fn of_mut(&mut self, id: FighterId) -> &mut Condition {
        &mut self[id]
    }
}
