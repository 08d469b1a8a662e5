//! The numbers and mechanisms of a fight.

use std::fmt;
use std::ops::Index;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::character::is_default;
use super::table::{Bands, band};
use crate::document::{At, Expr, short_form};
use crate::name::{Name, NameMap};
use crate::quantity::{Energy, Health, Margin, Percent};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CombatRules {
    /// How many of the game's dice are added to `initiative`.
    pub initiative_dice: At<u32>,
    /// Roll initiative once a fight.
    #[serde(default)]
    pub keep_initiative: bool,
    /// What attacks and defences take from their margin.
    pub difficulty: i64,
    pub defence: DefenceRule,
    pub further_defences: FurtherDefences,
    /// The step by which further defences grow harder.
    pub further_defence_harder: i64,
    /// Damage and healing wait for the end of the round.
    #[serde(default)]
    pub resolution_step: bool,
    /// Scale combat modifiers from a die of this size to the game's.
    pub modifiers_written_for: Option<At<u32>>,
    /// A fighter dies this share of its full Health below 0.
    pub dead_at_percent: Percent,
}

/// What a defence must do to stop an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DefenceRule {
    Succeed,
    /// Reach the attack's margin.
    Match,
    /// Reach the attack's margin. A lesser success lets `damage.graze_percent` through.
    Graded,
}

/// What makes a defence harder than a round's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FurtherDefences {
    /// Each defence already rolled, less one for each Extra Attack.
    EachRoll,
    /// Each other attacker so far.
    EachAttacker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WeaponKind {
    Unarmed,
    Melee,
    Thrown,
    Ranged,
}

impl WeaponKind {
    pub const ALL: [Self; 4] = [Self::Unarmed, Self::Melee, Self::Thrown, Self::Ranged];
}

impl fmt::Display for WeaponKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ByKind<T> {
    pub unarmed: T,
    pub melee: T,
    pub thrown: T,
    pub ranged: T,
}

impl<T> ByKind<T> {
    pub fn from_fn(make: impl FnMut(WeaponKind) -> T) -> Self {
        let [unarmed, melee, thrown, ranged] = WeaponKind::ALL.map(make);
        Self { unarmed, melee, thrown, ranged }
    }
}

impl<T> Index<WeaponKind> for ByKind<T> {
    type Output = T;

    fn index(&self, kind: WeaponKind) -> &T {
        match kind {
            WeaponKind::Unarmed => &self.unarmed,
            WeaponKind::Melee => &self.melee,
            WeaponKind::Thrown => &self.thrown,
            WeaponKind::Ranged => &self.ranged,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KindRules {
    /// The attack skill of a weapon that names none.
    pub skill: Name,
    /// The skills that defend against it. The best one counts.
    pub defences: Vec<Name>,
    /// Derived values that add to the weapon's damage.
    #[serde(default)]
    pub bonuses: Vec<Name>,
    /// The stat that adds to the damage of a weapon that names none.
    pub adds: Option<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DamageRules {
    /// What the attacker adds to every hit.
    pub base: Expr,
    /// What the target takes off every hit, before any share.
    pub resisted_by: Option<Expr>,
    /// Shares apply to the weapon's rating alone, and `base` is added after.
    #[serde(default)]
    pub shares_rating_only: bool,
    pub share: ShareRule,
    /// The share when it is `fixed`.
    pub percent: Percent,
    #[serde(default)]
    pub by_margin: Bands<Share>,
    /// How many of the game's dice are rolled on `by_roll`.
    pub dice: Option<u32>,
    #[serde(default)]
    pub by_roll: Bands<Share>,
    /// The share that gets past a `graded` defence.
    pub graze_percent: Option<Percent>,
}

/// How a hit's share of full damage is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ShareRule {
    Fixed,
    ByMargin,
    ByRoll,
}

band! {
    Share {
        pub percent: Percent,
        #[serde(default)]
        pub kills: bool,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CriticalRules {
    /// An attack is critical from this margin, and no longer on its best natural roll.
    pub from_margin: Option<Margin>,
    /// How many of the game's dice are rolled on `by_roll`. With none, the share is `percent`.
    pub dice: Option<u32>,
    #[serde(default)]
    pub by_roll: Bands<Share>,
    pub percent: Percent,
}

/// A fighter that takes its `shock` value from one hit makes a check, or loses its next action.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShockRules {
    pub stat: Name,
}

/// What Energy buys.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EnergyRules {
    /// The price of a bonus of 1.
    pub bonus_cost: Option<Energy>,
    /// The price of +1 to a stat for one action.
    pub stat_cost: Option<Energy>,
    /// The price of `health_bought` for one action.
    pub health_cost: Option<Energy>,
    pub health_bought: Health,
    /// A magic power is paid for again after this many rounds.
    pub upkeep_rounds: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recovery {
    pub health_a_day: Expr,
    pub energy_an_hour: Expr,
    /// The skill whose successful check speeds healing.
    pub care_skill: Name,
    pub cared_for_percent: Percent,
    pub without_rest_percent: Percent,
}

/// Each manoeuvre's numbers. One that is left out is not on offer.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Manoeuvres {
    pub total_attack: Option<Stance>,
    pub total_defense: Option<Stance>,
    pub aim: Option<Aim>,
    pub grapple: Option<Grapple>,
    pub strangle: Option<Strangle>,
    pub throw: Option<Toss>,
    pub prone: Option<Prone>,
    pub disarm: Option<Disarm>,
    pub tire: Option<Tire>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stance {
    pub easier: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Aim {
    pub easier: i64,
    pub with_scope_easier: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Grapple {
    /// The held fighter's penalty.
    pub harder: i64,
    pub two_handed_harder: i64,
    /// A held fighter whose `stat` is this far above the holder's takes `stronger_percent` of the penalty.
    pub stronger_by: i64,
    pub stronger_percent: Percent,
    /// An escape is a contest of `stat` and `skill`.
    pub stat: Name,
    pub skill: Name,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Strangle {
    /// Its margin, where a rule needs one.
    pub margin: Margin,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Toss {
    pub easier: i64,
    pub damage: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Prone {
    pub harder: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Disarm {
    /// What the target checks to keep its weapon.
    pub stat: Name,
    /// The penalty on its next attack if it does.
    pub off_balance_harder: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tire {
    /// More damage than this blows it.
    pub withstands: Health,
    /// What the driver checks, with the vehicle's handling skill, to keep control.
    pub stat: Name,
}

/// A called shot or a situation.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = short_form)]
#[serde(default)]
pub struct Modifier {
    pub harder: i64,
    pub about: String,
    /// Other words that name it in an attack.
    #[serde(skip_serializing_if = "is_default")]
    pub also: Vec<Name>,
    /// In place of `harder` for a ranged weapon.
    pub ranged_harder: Option<i64>,
    /// The attacker may name any penalty from 1 up to this.
    pub up_to: Option<i64>,
    /// The kinds of weapon that it applies to. Left out, all.
    pub kinds: Vec<WeaponKind>,
    /// A technique without which it cannot be used.
    pub needs: Option<Name>,
    /// Techniques that lessen the penalty.
    pub relief: NameMap<Relief>,
    pub effect: Option<ShotEffect>,
    #[serde(skip_serializing_if = "is_default")]
    pub damage: i64,
    /// A skill whose level adds to the damage.
    pub damage_skill: Option<Name>,
    /// Changes the attacker's defences until its next turn.
    #[serde(skip_serializing_if = "is_default")]
    pub own_defence_harder: i64,
    /// The same, but only if the attack roll fails.
    #[serde(skip_serializing_if = "is_default")]
    pub own_defence_harder_on_miss: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = short_form)]
#[serde(default)]
pub struct Relief {
    /// Comes off the penalty, which stays at least 0.
    pub less: i64,
    /// The share of the penalty that is left.
    pub percent: Option<Percent>,
}

/// What a modifier does besides changing the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ShotEffect {
    Vital,
    WeakPoint,
    Tire,
    IgnoreArmour,
    Disarm,
    Wound,
    TwoRolls,
    TwoTargets,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MindCombat {
    /// The attribute that an attacker must have.
    pub needs: Option<Name>,
    pub attack: Expr,
    /// What an attack on this character has to reach.
    pub resistance: Expr,
    /// Energy that an attack by this character takes.
    pub damage: Expr,
    /// The score for breaking a contact, which has to reach the intruder's `attack`.
    pub escape: Expr,
}
