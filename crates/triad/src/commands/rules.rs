//! `triad rules`.

use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Result, anyhow};
use serde_json::json;
use triad_rules::name::list;
use triad_rules::rules::{Header, PartKind, Rules, builtin_parts};
use triad_rules::sheet::examples;
use triad_rules::text::Grid;

use crate::options::RulesOption;
use crate::output::{DIM, Output};
use crate::{diagnostics, files};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(clap::Subcommand)]
enum Task {
    /// List the games and overlays (the default)
    List,
    /// Print a rules string, such as besm2+substats, as one merged file with its rulings
    Show { rules: String },
    /// Report every mistake in a rules file, or in a rules string such as besm2+mine.toml
    Check {
        file: String,
        #[command(flatten)]
        under: RulesOption,
    },
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        match self.task.unwrap_or(Task::List) {
            Task::List => list_parts(out),
            Task::Show { rules } => {
                let rules = files::rules(&rules.as_str().into())?;
                out.json(&rules);
                out.document(&rules.to_toml());
            }
            Task::Check { file, under } => {
                let rules = load_to_check(&file, under.chosen())?;
                rules.warnings.iter().for_each(|warning| diagnostics::show(Level::WARNING, warning));
                out.json(&json!({ "rules": rules.name, "mistakes": [], "warnings": rules.warnings }));
                out.text(&format!("{file} has no mistakes, as {}.", rules.name));
            }
        }
        Ok(())
    }
}

fn load_to_check(named: &str, under: Option<&str>) -> Result<Rules> {
    let path = Path::new(named);
    if !path.exists() && (named.contains('+') || Rules::is_builtin(&named.into())) {
        let whole = under.map_or(named.to_owned(), |under| format!("{under}+{named}"));
        return Ok(Rules::load(&whole.as_str().into(), &files::Disk)?);
    }
    let source = files::read(path).map_err(|why| anyhow!("cannot read {named}: {why}"))?;
    Ok(Rules::load_file(&source, under, &files::Disk)?)
}

fn list_parts(out: &mut Output) {
    let (games, overlays): (Vec<Header>, Vec<Header>) =
        builtin_parts().into_iter().partition(|it| it.kind == PartKind::Game);
    out.json(&json!({ "games": games, "overlays": overlays, "examples": examples::names().collect::<Vec<_>>() }));
    let row = |part: &Header| {
        let limits =
            [("needs", &part.needs), ("not with", &part.clashes)].into_iter().filter(|(_, names)| !names.is_empty());
        let limits: Vec<String> = limits.map(|(what, names)| format!("{what} {}", list(names.iter(), "or"))).collect();
        let limits = if limits.is_empty() { String::new() } else { format!(" ({})", limits.join("; ")) };
        [part.name.clone().unwrap_or_default().to_string(), format!("{}{limits}", part.about)]
    };
    out.grid(&Grid::new("Games", games.iter().map(row)));
    out.text("");
    out.grid(&Grid::new("Overlays", overlays.iter().map(row)));
    out.text("");
    out.styled(
        DIM,
        "Join a game and any overlays with +, as in besm2+substats+high-roll. A part may be a file of your own.",
    );
    out.styled(DIM, "`triad sheet` lists the example characters of each game.");
}
