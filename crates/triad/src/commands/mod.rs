//! One module for each command.

mod action;
mod attack;
mod check;
mod contest;
mod duels;
mod encounters;
mod fight;
mod formats;
mod odds;
mod roll;
mod rules;
mod sheets;
mod shell;
mod tables;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Sheets(sheets::Command),
    /// Roll dice, such as 2d6+3 or 4d6kh3
    Roll(roll::Args),
    /// Make a stat or skill check
    Check(check::Args),
    /// Set one character's check against another's
    Contest(contest::Args),
    /// Make one attack
    Attack(attack::Args),
    /// Play a fight to the finish, blow by blow
    Fight(fight::Args),
    /// The exact odds of a roll, check, contest or attack
    #[command(subcommand)]
    Odds(odds::Args),
    #[command(flatten)]
    Duels(duels::Command),
    #[command(flatten)]
    Encounters(encounters::Command),
    #[command(flatten)]
    Formats(formats::Command),
    /// List, show or check games and overlays
    Rules(rules::Args),
    #[command(flatten)]
    Shell(shell::Command),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        match self {
            Self::Tables(command) => return command.run(out),
            Self::Sheets(command) => return command.run(out),
            Self::Roll(args) => args.run(out),
            Self::Check(args) => args.run(out),
            Self::Contest(args) => args.run(out),
            Self::Attack(args) => args.run(out),
            Self::Fight(args) => args.run(out),
            Self::Odds(args) => args.run(out),
            Self::Duels(command) => command.run(out),
            Self::Encounters(command) => command.run(out),
            Self::Formats(command) => command.run(out),
            Self::Rules(args) => args.run(out),
            Self::Shell(command) => command.run(out),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
