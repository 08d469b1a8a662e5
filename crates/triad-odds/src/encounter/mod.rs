//! Fights of any size, played many times over.
//!
//! ```
//! use triad_odds::Budget;
//! use triad_odds::encounter::{Options, simulate};
//! use triad_rules::fight::{Fight, Scene};
//! # use triad_rules::{diagnostic::Source, rules::Rules, sheet::{Character, Sheet}};
//!
//! # let rules = Rules::builtin("besm2")?;
//! # let sheet = Sheet::parse(&Source::new("aiko.toml", "stats = { body = 7, mind = 5, soul = 6 }"))?;
//! # let aiko = Character::build(&sheet, &rules)?;
//! let scene = Scene::duel(rules.into(), aiko.clone(), aiko);
//! let options = Options { fights: 1000, ..Options::default() };
//! let summary = simulate(&scene, &Fight::new(&scene), &options, &Budget::default(), &|_| ())?;
//! assert!((summary.sides[0].wins.share - 0.5).abs() < 0.06);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balance;
mod engine;
mod file;
mod job;
mod lanes;
mod report;
mod roster;
mod sights;
mod summary;
mod tables;
mod tally;
mod unused;

pub use crate::budget::Stop;
pub use balance::{Balance, By, Findings, Question, Trial};
pub use file::EncounterFile;
pub use job::{MOST_ATTACKS, MOST_FIGHTERS, MOST_FIGHTS, MOST_THREADS, Options, Refused, simulate};
pub use report::Playout;
pub use roster::{Encounter, Group, Party};
pub use summary::{Estimate, Fate, Length, Method, SideResult, Summary};
pub use triad_rules::fight::tactics::Targeting;
pub use unused::{Unused, unused_abilities};
