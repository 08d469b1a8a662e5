//! Rules as data: a game and its overlays, merged and checked.

mod builtin;
mod catalogue;
mod character;
mod checks;
mod combat;
mod load;
mod lookup;
mod part;
mod table;
mod validate;
mod values;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

pub use builtin::{builtin_parts, overlays_with_stats};
pub use catalogue::*;
pub(crate) use character::is_default;
pub use character::*;
pub use checks::*;
pub use combat::*;
pub use part::{Header, PartKind};
pub use table::{Band, Bands};
pub(crate) use values::Definition;
pub use values::Needed;

use crate::diagnostic::Diagnostic;
use crate::document::{self, At};
use crate::name::{Name, NameMap};
use crate::quantity::Points;

/// A complete set of rules. [`Rules::load`] makes one from a rules string such as `besm2+substats+high-roll`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rules {
    /// The rules string, with the game first.
    #[serde(skip)]
    pub name: String,
    /// Every game and overlay that went into these rules, the games under them included.
    #[serde(skip)]
    pub parts: Vec<Name>,
    /// Doubts about a user's file that do not stop it from working.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
    #[serde(skip)]
    pub(crate) value_order: Vec<Name>,

    /// Constants that any formula may name.
    #[serde(default)]
    pub numbers: NameMap<i64>,
    pub dice: At<DiceRules>,
    pub checks: CheckRules,
    /// What each named difficulty takes from a check's margin.
    pub difficulties: NameMap<i64>,
    pub stats: NameMap<Stat>,
    pub derived: NameMap<Derived>,
    /// The pools that a character is bought from. Formulas know each budget as `<pool>_points`.
    pub points: NameMap<Pool>,
    pub creation: At<Creation>,
    pub ratings: Ratings,
    pub combat: CombatRules,
    pub kinds: ByKind<KindRules>,
    pub damage: At<DamageRules>,
    pub critical: At<CriticalRules>,
    pub shock: Option<ShockRules>,
    /// Without this table, the game has no Energy Points.
    pub energy: Option<At<EnergyRules>>,
    pub recovery: Recovery,
    #[serde(default)]
    pub manoeuvres: Manoeuvres,
    /// Called shots and situations that an attack may name.
    #[serde(default)]
    pub modifiers: NameMap<Modifier>,
    pub mind_combat: Option<MindCombat>,
    #[serde(default)]
    pub attributes: NameMap<Attribute>,
    #[serde(default)]
    pub defects: NameMap<Attribute>,
    #[serde(default)]
    pub skills: NameMap<Skill>,
    /// Each genre's price for a level of each skill that it offers.
    #[serde(default)]
    pub genres: NameMap<NameMap<Points>>,
    #[serde(default)]
    pub qualities: NameMap<Quality>,
    /// The kinds of sheet that an attribute can hold.
    #[serde(default)]
    pub builds: NameMap<Build>,
    /// Weapons that a sheet may take by name.
    #[serde(default)]
    pub armoury: NameMap<crate::sheet::WeaponEntry>,
    /// Choices made where the sources are silent, by rule id.
    #[serde(default)]
    pub rulings: NameMap<String>,
}

impl Rules {
    /// The merged rules as one file, which loads as a game that needs no other.
    pub fn to_toml(&self) -> String {
        let header = Header {
            format: Some(document::FORMAT),
            name: Some(self.name.as_str().into()),
            kind: PartKind::Game,
            provides: self.parts.clone(),
            ..Header::default()
        };
        format!("{}\n{}", document::to_toml(&header), document::to_toml(self).trim_start())
    }

    /// The JSON Schema of a rules file.
    pub fn schema() -> Schema {
        /// A Triad rules file: a game, or an overlay that holds only its differences.
        #[derive(JsonSchema)]
        #[expect(dead_code, reason = "only its schema is used")]
        struct RulesFile {
            #[serde(flatten)]
            header: Header,
            #[serde(flatten)]
            rules: Rules,
            /// Further changes, each made only when the game or overlay that it names is in play.
            with: NameMap<Box<RulesFile>>,
        }
        let mut schema = schemars::schema_for!(RulesFile);
        document::partial(&mut schema);
        schema
    }
}
