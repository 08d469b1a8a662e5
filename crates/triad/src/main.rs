//! The `triad` command.

mod commands;
mod diagnostics;
mod files;
mod interrupt;
mod options;
mod output;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::output::Output;

/// Building characters and drawing pages are mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The input cannot be used.
const BAD_INPUT: u8 = 2;

/// Rules engine, character builder, odds calculator and shared table for the Tri-Stat role-playing games.
///
/// Wherever a sheet is asked for, give a file or the name of an example character.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Try `triad fight`, `triad sheet aiko` or `triad odds attack aiko thug`."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut out = Output::new(cli.json);
    let status = cli.command.run(&mut out).unwrap_or_else(|error| {
        diagnostics::report_failure(&error, &mut out);
        ExitCode::from(BAD_INPUT)
    });
    match out.finish() {
        Ok(()) => status,
        Err(error) => {
            diagnostics::fail(&format!("the output could not be written: {error}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}
