//! The commands that use the data folder.

mod backup;
mod play;
mod prompt;
mod script;
mod serve;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use triad_store::Store;

use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve your tables to browsers
    Serve(Box<serve::Args>),
    /// Run a table in this terminal, from typed or piped commands
    Play(play::Args),
    /// Copy every table to one file
    Backup(backup::Args),
    /// Put a backup in place of every table, keeping what it replaces
    Restore(backup::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        match self {
            Self::Serve(args) => args.run(out),
            Self::Play(args) => return args.run(out),
            Self::Backup(args) => args.back_up(out),
            Self::Restore(args) => args.restore(out),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
struct DataOption {
    /// The folder that tables are kept in [default: "triad" in your data folder]
    #[arg(long, value_name = "DIR", env = "TRIAD_DATA")]
    data: Option<PathBuf>,
}

impl DataOption {
    fn folder(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::data_dir()?.join("triad"));
        self.data.clone().or_else(usual).context("this system has no data folder; name one with --data")
    }

    fn open(&self) -> Result<Store> {
        Ok(Store::open(&self.folder()?)?)
    }
}
