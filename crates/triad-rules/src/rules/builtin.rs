//! The games and overlays that ship inside the program.

use std::sync::Arc;

use super::part::{Header, Part};
use crate::diagnostic::{Source, Span};
use crate::name::Name;

const MARK: &str = " (built in)";

type Files = &'static [(&'static str, &'static str)];

macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../rules/", $folder, "/", $name, ".toml")))),*]
    };
}

const BASES: Files = files!("base": "tri-stat", "combat", "attributes", "defects", "skills", "genres", "weapons", "dx");
const GAMES: Files = files!("games": "besm2", "noir-haven", "dx-d4", "dx-d6", "dx-d8", "dx-d10", "dx-d12", "dx-d20");
const OVERLAYS: Files = files! { "overlays":
    "substats", "power-energy", "power-cap", "high-roll", "skilled-targets", "abilities", "opposed-d6",
    "realistic-difficulty", "wide-difficulty", "open-criticals", "margin-damage", "matched-defense",
    "instant-damage", "lethal-criticals", "full-damage", "three-quarter-damage", "action-theatre", "no-energy",
    "keep-initiative", "shock", "staged-costs", "gritty", "cinematic",
};

fn files() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    [BASES, GAMES, OVERLAYS].into_iter().flatten()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    files().map(|(name, _)| *name)
}

pub(super) fn source(wanted: &Name) -> Option<Arc<Source>> {
    files().find(|(name, _)| wanted.is(name)).map(|(name, text)| Source::new(format!("{name}{MARK}"), *text))
}

pub(super) fn is_builtin(source: &Source) -> bool {
    source.name.ends_with(MARK)
}

/// Whether a user could change what stands at `span`.
pub(super) fn is_users(span: Option<&Span>) -> bool {
    span.is_some_and(|span| !is_builtin(&span.source))
}

fn parts(files: Files) -> impl Iterator<Item = Part> {
    files.iter().filter_map(|(name, _)| Part::parse(&source(&(*name).into())?).ok())
}

/// The first game that extends `base`, if that is a base. A file that needs the base is checked on it.
pub(super) fn game_built_on(base: &Name) -> Option<Name> {
    BASES.iter().find(|(name, _)| base.is(name))?;
    parts(GAMES).find(|game| game.header.extends.contains(base)).map(|game| game.name)
}

/// The headers of the built-in games and overlays.
pub fn builtin_parts() -> Vec<Header> {
    parts(GAMES).chain(parts(OVERLAYS)).map(|part| part.header).collect()
}

/// The built-in overlays that add or change stats, each with those stats.
pub fn overlays_with_stats() -> Vec<(Name, Vec<Name>)> {
    let overlays = parts(OVERLAYS).map(|overlay| (overlay.name.clone(), overlay.stats().cloned().collect::<Vec<_>>()));
    overlays.filter(|(_, stats)| !stats.is_empty()).collect()
}
