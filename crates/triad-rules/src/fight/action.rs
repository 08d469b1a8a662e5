//! What a fighter can set out to do, and the answers that it can give when asked.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Condition, FighterId};
use crate::document::Expr;
use crate::name::Name;
use crate::quantity::{Energy, Health};
use crate::rules::{Modifier, Rules, ShotEffect, WeaponKind};
use crate::score::CheckRequest;
use crate::sheet::{Character, Origin, Weapon, WeaponId};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[repr(u8)] // A tag of its own is quicker to read than one packed into a field.
pub enum Action {
    Attack(Attack),
    /// N11.
    Escape {
        easier: i64,
        spend: Spend,
    },
    /// H5.
    MindAttack {
        target: FighterId,
        easier: i64,
        spend: Spend,
    },
    BreakContact {
        easier: i64,
        spend: Spend,
    },
    Aim,
    StandUp,
    PickUp,
    Move,
    /// Uses Healing, or anything else that restores Health in the course of a round.
    Heal {
        target: FighterId,
        amount: Health,
    },
    /// Anything else that takes a fighter's action, and perhaps Energy.
    Deed {
        energy: Energy,
    },

    // These take no action.
    Stance(Stance),
    /// Holds the action for later in the round (C7).
    Wait,
    /// Lets go of a grappled fighter.
    Release,
    /// Buys Health (N9).
    Brace(Spend),
    Check {
        request: Box<CheckRequest>,
        spend: Spend,
    },
    Contest {
        request: Box<CheckRequest>,
        spend: Spend,
        rival: FighterId,
        rival_request: Box<CheckRequest>,
        #[serde(default)]
        rival_spend: Spend,
    },
    /// The fighter suffers a fall, a crash or the like (X5).
    Accident {
        rating: Health,
    },
}

/// N8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stance {
    TotalAttack,
    TotalDefense,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Attack {
    pub targets: SmallVec<[FighterId; 2]>,
    pub style: Style,
    /// Left out, the first that can be used.
    pub weapon: Option<WeaponId>,
    /// For the second of two attack rolls. Left out, the same again.
    pub second_weapon: Option<WeaponId>,
    pub called: Vec<Called>,
    /// The GM's own modifier.
    pub easier: i64,
    /// The GM's own damage, such as the scenery that a thrown fighter meets.
    pub extra_damage: i64,
    /// Takes Total Attack first.
    pub total: bool,
    pub spend: Spend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    #[default]
    Strike,
    Grapple,
    Strangle,
    Throw,
}

/// One of the rules' `modifiers`: a called shot or a situation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Called {
    /// Its place in the rules' list.
    pub modifier: usize,
    /// The size of cover or range, the most that a wound deals, or the penalty for a vehicle's speed.
    pub amount: Option<i64>,
}

/// What Energy buys for one roll (N9), each as a number of purchases.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Spend {
    pub bonus: u32,
    pub health: u32,
    pub stat: Option<Box<(Name, u32)>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Defend(Defence),
    Decline,
    Reroll,
    KeepRoll,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Defence {
    pub spec: Option<Box<Name>>,
    pub easier: i64,
    pub spend: Spend,
}

impl Action {
    /// Whether it is all that a fighter does on its turn, or one of its attacks.
    pub fn takes_action(&self) -> bool {
        use Action::*;
        !matches!(self, Stance(_) | Wait | Release | Brace(_) | Check { .. } | Contest { .. } | Accident { .. })
    }

    /// Whether Extra Attacks allows it more than once a round.
    pub fn is_attack(&self) -> bool {
        matches!(self, Self::Attack(_) | Self::Escape { .. } | Self::MindAttack { .. })
    }

    pub fn spend(&self) -> Option<&Spend> {
        use Action::*;
        match self {
            Attack(attack) => Some(&attack.spend),
            Escape { spend, .. } | MindAttack { spend, .. } | BreakContact { spend, .. } | Brace(spend) => Some(spend),
            Check { spend, .. } | Contest { spend, .. } => Some(spend),
            _ => None,
        }
    }
}

impl From<Attack> for Action {
    #[inline]
    fn from(attack: Attack) -> Self {
        Self::Attack(attack)
    }
}

impl Attack {
    /// A plain attack.
    #[inline]
    pub fn on(target: FighterId) -> Self {
        Self { targets: smallvec![target], ..Self::default() }
    }

    #[inline]
    pub fn modifiers<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (&'a Name, &'a Modifier, Option<i64>)> {
        let listed =
            |called: &Called| rules.modifiers.get_index(called.modifier).map(|(name, it)| (name, it, called.amount));
        self.called.iter().filter_map(listed)
    }

    #[inline]
    pub fn has(&self, rules: &Rules, effect: ShotEffect) -> bool {
        self.modifiers(rules).any(|(_, modifier, _)| modifier.effect == Some(effect))
    }

    pub(super) fn amount(&self, rules: &Rules, effect: ShotEffect) -> Option<i64> {
        self.modifiers(rules).find(|(_, modifier, _)| modifier.effect == Some(effect))?.2
    }

    #[inline]
    pub fn rolls_twice(&self, rules: &Rules) -> bool {
        self.has(rules, ShotEffect::TwoRolls) || self.has(rules, ShotEffect::TwoTargets)
    }

    /// The weapon of its first roll. Wrestling is done with bare hands unless another unarmed attack is named.
    #[inline]
    pub fn weapon_of<'c>(&self, character: &'c Character, condition: &Condition) -> Option<&'c Weapon> {
        match (self.weapon, self.style) {
            (Some(id), _) => character.weapon(id),
            (None, Style::Strike) => condition.ready_weapon(character),
            (None, _) => {
                character.weapons.iter().rfind(|it| it.origin == Origin::BareHands || it.kind == WeaponKind::Unarmed)
            }
        }
    }
}

impl Spend {
    pub fn on_bonus(bonus: u32) -> Self {
        Self { bonus, ..Self::default() }
    }

    /// `None` if the rules do not sell some part of it.
    #[inline]
    pub fn cost(&self, rules: &Rules) -> Option<Energy> {
        let energy = rules.energy.as_ref();
        let price =
            |times: u32, each: Option<Energy>| if times == 0 { Some(Energy::ZERO) } else { Some(each? * times.into()) };
        let stat = self.stat.as_ref().map_or(0, |raised| raised.1);
        Some(
            price(self.bonus, energy.and_then(|it| it.bonus_cost))?
                + price(self.health, energy.and_then(|it| it.health_cost))?
                + price(stat, energy.and_then(|it| it.stat_cost))?,
        )
    }

    pub(super) fn raised(&self) -> Option<(&Name, i64)> {
        self.stat.as_deref().map(|(stat, by)| (stat, i64::from(*by)))
    }

    /// What the raised stat adds to a formula that names it.
    pub(super) fn gain_in(&self, rules: &Rules, character: &Character, formula: &Expr) -> i64 {
        let raised = formula.value(&|name| {
            let name = Name::new(name);
            character.value(&name).map(|value| value + self.raise_of(&name)).or_else(|| rules.constant(&name))
        });
        raised.and_then(|raised| Ok(raised - character.evaluate(rules, formula)?)).unwrap_or_default()
    }

    pub(super) fn raise_of(&self, stat: &Name) -> i64 {
        self.raised().filter(|(raised, _)| *raised == stat).map_or(0, |(_, by)| by)
    }
}
