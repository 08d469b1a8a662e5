//! `triad completions` and `triad man`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::Cli;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the script that makes a shell complete Triad's commands
    Completions { shell: Shell },
    /// Print the man page, or write one for each command to a folder
    Man {
        /// Such as ~/.local/share/man/man1
        folder: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let (mut cli, mut bytes) = (Cli::command(), Vec::new());
        match self {
            Self::Completions { shell } => clap_complete::generate(shell, &mut cli, env!("CARGO_BIN_NAME"), &mut bytes),
            Self::Man { folder: None } => {
                clap_mangen::Man::new(cli.disable_help_subcommand(true)).render(&mut bytes)?
            }
            Self::Man { folder: Some(folder) } => {
                let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(cli, &folder));
                written.with_context(|| format!("cannot write to {}", folder.display()))?;
                out.json(&json!({ "folder": folder.to_string_lossy() }));
                out.text(&format!("Wrote the man pages to {}.", folder.display()));
                return Ok(());
            }
        }
        let text = String::from_utf8(bytes)?;
        out.json(&json!({ "text": text }));
        out.document(&text);
        Ok(())
    }
}
