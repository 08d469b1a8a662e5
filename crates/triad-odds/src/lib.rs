//! Who wins a fight. Everything here runs on the rules engine, or on tables that its odds compile.
//!
//! ```
//! use triad_odds::{Budget, duel};
//! use triad_rules::diagnostic::Source;
//! use triad_rules::fight::Scene;
//! use triad_rules::rules::Rules;
//! use triad_rules::sheet::{Character, Sheet};
//!
//! let rules = Rules::builtin("besm2+shock")?;
//! let fighter = |text| Character::build(&Sheet::parse(&Source::new("sheet.toml", text))?, &rules);
//! let brawler = fighter("stats = { body = 8, mind = 4, soul = 6 }")?;
//! let scholar = fighter("stats = { body = 3, mind = 9, soul = 6 }")?;
//!
//! let odds = duel::solve(&Scene::duel(rules.into(), brawler, scholar), 0, &Budget::default())?;
//! assert_eq!(odds.method, duel::Method::Exact);
//! assert!(odds.first > odds.second);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`duel`] solves fights of two, [`encounter`] simulates larger ones, and [`compare`] shows what a house rule changes.

mod budget;
pub mod chart;
pub mod compare;
pub mod duel;
pub mod encounter;
pub mod job;
pub mod report;

pub use budget::Budget;
