//! What a sheet can do that plain attacks never call on.

use std::fmt;

use serde::Serialize;
use triad_rules::fight::{Fighter, Rerolls, Scene};
use triad_rules::name::{Name, list};
use triad_rules::rules::{QualityEffects, Role, Rules};
use triad_rules::sheet::{Feature, Origin, Weapon};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unused {
    /// The name on the sheet.
    pub name: String,
    pub abilities: Vec<String>,
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Left unused by {}: {}.", self.name, list(&self.abilities, "and"))
    }
}

/// One entry for each sheet that has any. Energy spent on rolls, stances and called shots go unused by everyone.
pub fn unused_abilities(scene: &Scene) -> Vec<Unused> {
    let mut all: Vec<Unused> = Vec::new();
    for fighter in &scene.fighters {
        let unused = Unused { name: fighter.character.name.clone(), abilities: unused_by(&scene.rules, fighter) };
        if !unused.abilities.is_empty() && !all.contains(&unused) {
            all.push(unused);
        }
    }
    all
}

fn unused_by(rules: &Rules, fighter: &Fighter) -> Vec<String> {
    let character = &fighter.character;
    let mut unused = Vec::new();

    // A weapon is drawn only once those before it have run out.
    let lasts = |weapon: &Weapon| weapon.effects.shots.is_none() && weapon.effects.energy.0 <= 0;
    let drawn = character.weapons.iter().position(lasts).map_or(character.weapons.len(), |at| at + 1);
    let (drawn, spare) = character.weapons.split_at(drawn);
    for weapon in drawn {
        let idle = weapon.qualities.iter().filter(|quality| is_idle_quality(rules, quality));
        unused.extend(idle.map(|quality| format!("{quality} on {}", weapon.name)));
        if weapon.effects.further_targets > 0 {
            unused.push(format!("further targets of {}", weapon.name));
        }
    }
    unused.extend(spare.iter().filter(|weapon| weapon.origin != Origin::BareHands).map(|it| it.name.to_string()));

    for feature in character.features() {
        if is_idle(rules, feature) {
            unused.push(feature.name.to_string());
        } else {
            unused.extend(feature.options.iter().filter(|it| is_idle_option(rules, feature, it)).map(Name::to_string));
        }
    }
    if character.prowess.rerolls > 0 && fighter.rerolls != Rerolls::OnFailure {
        unused.push("re-rolls".into());
    }
    unused
}

/// Its effect is the GM's call, or it has to be invoked, used or brought along.
fn is_idle(rules: &Rules, feature: &Feature) -> bool {
    let needs_using = rules.feature(&feature.base).is_some_and(|listed| listed.when_used.is_some());
    let is_apart = feature.role().is_some_and(|role| !matches!(role, Role::Item | Role::Powers));
    !feature.applied || !feature.is_active || needs_using || is_apart
}

fn is_idle_option(rules: &Rules, feature: &Feature, option: &Name) -> bool {
    let listed = rules.feature(&feature.base).and_then(|listed| listed.options.get(option));
    listed.is_none_or(|it| it.effects.is_empty() && it.weapons.is_empty() && it.discount.0 == 0)
}

/// `quality` may end in a count, as in "Contagious x2".
fn is_idle_quality(rules: &Rules, quality: &str) -> bool {
    let named = |text: &str| {
        let name = Name::new(text);
        rules.qualities.get(&name).or_else(|| rules.qualities.get(&name.split_subject().0))
    };
    let listed = named(quality).or_else(|| named(quality.rsplit_once(" x")?.0));
    listed.is_none_or(|it| it.kind.is_none() && does_nothing(&it.effects))
}

fn does_nothing(effects: &QualityEffects) -> bool {
    triad_rules::document::to_toml(effects) == triad_rules::document::to_toml(&QualityEffects::default())
}
