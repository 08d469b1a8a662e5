//! Tables on disk. A command is acknowledged only once its entry is flushed, and several processes may share a folder.
//!
//! ```
//! use triad_rules::{dice::SeededDice, document::NoFiles};
//! use triad_store::Store;
//! use triad_table::{MemberId, Table};
//!
//! let folder = tempfile::tempdir()?;
//! let store = Store::open(folder.path())?;
//! let mut campaign = store.open_or_create("Harbour nights", || Table::new("Sam", None))?;
//! store.play(&mut campaign, MemberId::HOST, "add aiko", &mut SeededDice::new(1), &NoFiles)?;
//!
//! let reopened = Store::open(folder.path())?.load(campaign.id)?;
//! assert!(reopened.table().has_characters());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accounts;
mod backup;
mod campaign;
mod database;
mod error;
mod links;
mod log;
mod passes;
mod sealed;

pub use accounts::{Account, AccountId};
pub use backup::restore;
pub use campaign::{Campaign, Listing, TableId};
pub use database::{FORMAT, Store};
pub use error::Error;
pub use links::Link;
pub use log::Log;
pub use passes::{Grant, Pass, PassId};
