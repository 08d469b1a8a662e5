//! `triad backup` and `triad restore`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use triad_rules::name::count;
use triad_store::Store;

use super::DataOption;
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// The backup's file
    file: PathBuf,
    #[command(flatten)]
    data: DataOption,
}

impl Args {
    pub fn back_up(self, out: &mut Output) -> Result<()> {
        let folder = self.data.folder()?;
        ensure!(Store::exists_in(&folder), "there is nothing to back up: {} holds no tables", folder.display());
        let store = self.data.open()?;
        let tables = store.tables()?;
        progress::of("Copying", || store.back_up(&self.file))?;
        out.json(&json!({ "file": self.file.to_string_lossy(), "tables": tables }));
        out.text(&format!("Backed up {} to {}.", count(tables.len(), "table"), self.file.display()));
        Ok(())
    }

    pub fn restore(self, out: &mut Output) -> Result<()> {
        let folder = self.data.folder()?;
        let replaced = progress::of("Restoring", || triad_store::restore(&folder, &self.file))?;
        let tables = self.data.open()?.tables()?;
        out.json(&json!({ "tables": tables, "replaced": replaced.as_ref().map(|path| path.to_string_lossy()) }));
        out.text(&format!("Restored {}.", count(tables.len(), "table")));
        replaced.iter().for_each(|path| out.text(&format!("What was there before is now in {}.", path.display())));
        Ok(())
    }
}
