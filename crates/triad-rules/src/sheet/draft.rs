//! A sheet as it was written, before any rule is applied to it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, MOST_MISTAKES, Mistakes, Source, Span};
use crate::document::{self, At, Node, short_form};
use crate::name::{Name, NameMap, nearest};
use crate::quantity::{Level, Points};
use crate::rules::WeaponKind;

const LONGEST_NAME: usize = 80;

/// A Triad character sheet. Fields of your own are kept, and ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    pub format: Option<i64>,
    /// Left out, the file's name without `.toml`.
    pub name: Option<Name>,
    /// One game and any overlays, joined by `+`.
    pub rules: Option<Name>,
    /// Sets the price of skills.
    pub genre: Option<Name>,
    /// The Character Point budget, if it is not the game's.
    pub points: Option<At<Points>>,
    /// What the sheet describes if it is not a character, such as "vehicle".
    pub build: Option<Name>,
    /// A minor NPC, with half Health.
    pub minor: bool,
    pub about: String,
    pub notes: String,
    /// Sub-Stats and Abilities go here too.
    pub stats: NameMap<i64>,
    pub attributes: NameMap<FeatureEntry>,
    pub defects: NameMap<FeatureEntry>,
    pub skills: NameMap<SkillEntry>,
    /// The first is the default.
    pub weapons: NameMap<WeaponEntry>,
    pub armour: NameMap<i64>,
    /// Amounts added to derived values, such as `health = 10`.
    pub adjust: NameMap<i64>,

    /// The file that it came from.
    #[serde(skip)]
    pub origin: Option<Span>,
    /// Unknown fields that look like slips for known ones.
    #[serde(skip)]
    pub doubts: Vec<Diagnostic>,
    /// The names of the numbers in unknown fields and sections, which may have been meant to count.
    #[serde(skip)]
    pub own_numbers: Vec<Name>,
}

/// An attribute or a defect. A subject in brackets after its name lets it be taken twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = short_form)]
pub struct FeatureEntry {
    pub level: Level,
    /// The price of a level, in place of the catalogue's.
    pub cost: Option<Points>,
    #[serde(default)]
    pub note: String,
    /// Techniques and variants, such as "Dead Eye" or "hidden".
    #[serde(default, alias = "techniques")]
    pub options: Vec<Name>,
    /// Power Modifier Values, each with its rank.
    #[serde(default)]
    pub pmvs: NameMap<Level>,
    /// Defects that apply to this attribute alone.
    #[serde(default)]
    pub defects: NameMap<Level>,
    /// For a Weapon Attack: its abilities and disabilities.
    #[serde(default)]
    pub qualities: Vec<Name>,
    pub kind: Option<WeaponKind>,
    pub skill: Option<Name>,
    pub spec: Option<Name>,
    pub adds: Option<Name>,
    /// For a mecha, servant, item, magic or form: what its points buy.
    pub sheet: Option<Box<Sheet>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = short_form)]
pub struct SkillEntry {
    pub level: Level,
    /// The price of a level, in place of the genre's.
    pub cost: Option<Points>,
    #[serde(default, alias = "spec", alias = "specialisations", alias = "specialties")]
    pub specs: Vec<Name>,
    #[serde(default)]
    pub note: String,
}

/// A weapon that is gear. One that is named after a weapon of the armoury needs no fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = short_form)]
#[serde(default)]
pub struct WeaponEntry {
    pub damage: Option<i64>,
    pub kind: Option<WeaponKind>,
    /// Designs its damage as a Weapon Attack's is, on the scale of gear.
    pub level: Option<Level>,
    /// The attack skill, if not the usual one for its kind.
    pub skill: Option<Name>,
    /// The specialisation that helps with it.
    pub spec: Option<Name>,
    /// The Sub-Stat that adds to its damage, if not the usual one for its kind.
    pub adds: Option<Name>,
    /// Repeat one, or write "Accurate x2", to take it twice.
    pub qualities: Vec<Name>,
    pub note: String,
}

impl Sheet {
    /// The rules of a sheet that names none.
    pub const USUAL_RULES: &str = "besm2";

    pub fn parse(source: &Arc<Source>) -> Result<Self, Mistakes> {
        let root = Node::parse(source)?;
        let reading = document::read::<Self>(&[&root]);
        Mistakes::check(reading.mistakes)?;
        let mut sheet = reading.value.unwrap_or_default();
        sheet.name.iter().try_for_each(Self::check_name)?;
        let file_stem = || Name::new(&Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy());
        sheet.name = sheet.name.filter(|name| !name.as_str().is_empty()).or_else(|| Some(file_stem()));
        sheet.origin = Some(root.span.clone());
        let doubts = reading.unknown_fields.iter().filter_map(|(key, fields)| doubt(key, fields));
        sheet.doubts = doubts.take(MOST_MISTAKES).collect();
        let unknown = reading.unknown_fields.iter().filter(|(key, fields)| doubt(key, fields).is_none());
        let own_starts: FxHashSet<usize> = unknown.filter_map(|(key, _)| Some(key.span()?.range.start)).collect();
        let is_own = |key: &Name| key.span().is_some_and(|span| own_starts.contains(&span.range.start));
        for (key, node) in root.entries().into_iter().flatten().filter(|(key, _)| is_own(key)) {
            let entries = [(key, node)].into_iter().chain(node.entries().into_iter().flatten());
            sheet.own_numbers.extend(entries.filter(|(_, node)| node.whole().is_some()).map(|(key, _)| key.clone()));
        }
        Ok(sheet)
    }

    pub(super) fn check_name(name: &Name) -> Result<(), Diagnostic> {
        if name.as_str().chars().count() <= LONGEST_NAME {
            return Ok(());
        }
        Err(Diagnostic::new(format!("the name is over the limit of {LONGEST_NAME} characters")).at(name.span()))
    }

    pub fn rules_named(&self) -> Name {
        self.rules.clone().unwrap_or_else(|| Self::USUAL_RULES.into())
    }

    /// The sheet as a file. Comments and unknown fields are not in it.
    pub fn to_toml(&self) -> String {
        document::to_toml(self)
    }

    pub fn schema() -> Schema {
        schemars::schema_for!(Self)
    }
}

fn doubt(key: &Name, fields: &[&str]) -> Option<Diagnostic> {
    let meant = nearest(key.as_str(), fields)?;
    let message = format!("`{key}` is not a field that Triad reads, so it changes nothing");
    Some(Diagnostic::new(message).at(key.span()).fix(format!("did you mean `{meant}`?")))
}
