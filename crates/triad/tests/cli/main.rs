//! The built program, run as its users run it.

mod conformance;
mod duels;
mod encounters;
mod failures;
mod formats;
mod manual;
mod playing;
mod saved;
mod sheets;
mod shell;
mod tables;

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run `triad` in.
struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let folder = TempDir::new().unwrap();
        files.into_iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn command<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_triad"));
        command.args(args).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    fn run_args<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs a line of arguments that have no spaces in them.
    fn run(&self, line: &str) -> Run {
        self.run_args(line.split_whitespace())
    }
}

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }
}
