//! Brings Tri-Stat characters in from stat blocks, rosters and other tools, and prints them. Nothing here does I/O.
//!
//! ```
//! let typed = "Aiko\nBody 7, Mind 5, Soul 6, HP 70\nSkills: Melee Attack 2 (Sword)";
//! let aiko = &triad_formats::import(typed, "post.txt", None)?.characters[0];
//! assert!(aiko.toml.contains(r#""Melee Attack" = { level = 2, specs = ["Sword"] }"#));
//! assert!(aiko.remarks[0].to_string().starts_with("line 2: Health is stated as 70, and comes to 65"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decoding;
mod export;
mod import;
mod own_fields;
mod plain;
mod spreadsheet;

pub use decoding::{NotText, decode};
pub use export::{Exported, FontFile, Format, Options, Paper, export};
pub use import::{Import, Imported, Limits, Remark, RemarkKind, SourceFormat, import, import_within};
