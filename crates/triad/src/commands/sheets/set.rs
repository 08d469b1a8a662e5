//! `triad set`.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use triad_rules::diagnostic::{Diagnostic, Source};
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, Sheet, edit};

use super::sheet;
use crate::files;
use crate::options::RulesOption;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example: triad set aiko.toml body=5 \"Combat Mastery\"=2 skills.Stealth.specs=Urban")]
pub struct Args {
    /// The sheet's file
    file: String,
    /// What to set. A bare name finds its own section
    #[arg(value_name = "PATH=VALUE", required_unless_present = "remove")]
    changes: Vec<String>,
    /// An entry to take off the sheet, before any is set
    #[arg(long, value_name = "PATH")]
    remove: Vec<String>,
    #[command(flatten)]
    rules: RulesOption,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let path = files::editable_sheet(&self.file)?;
        let original = files::read(&path).map_err(|why| anyhow!("cannot read {}: {why}", path.display()))?;
        let removals = self.remove.iter().map(|typed| Ok((typed.as_str(), None)));
        let changes = self.changes.iter().map(|change| match change.split_once('=') {
            Some((typed, value)) => Ok((typed, Some(value))),
            None => Err(Diagnostic::new(format!("`{change}` has no value")).fix("write it like body=5".to_owned())),
        });
        let mut source = original.clone();
        for edit in removals.chain(changes) {
            let (typed, value) = edit?;
            let sheet = Sheet::parse(&source)?;
            let rules = self.rules_to_edit(&sheet)?;
            let text = match value {
                Some(value) => edit::assign(&source.text, &sheet, &rules, typed, value)?,
                None => edit::unassign(&source.text, &sheet, &rules, typed)?,
            };
            source = Source::new(&original.name, text);
            Sheet::parse(&source).with_context(|| unchanged(&path))?;
        }
        let sheets = [Sheet::parse(&source)?];
        let rules = files::rules_of(&sheets, self.rules.chosen()).with_context(|| unchanged(&path))?;
        let character = Character::build(&sheets[0], &rules).with_context(|| unchanged(&path))?;
        files::replace(&path, &source.text).with_context(|| format!("cannot write {}", path.display()))?;
        sheet::show_balance(&character, &rules, out);
        Ok(())
    }

    /// Rules that do not load give way to the usual ones, so that `rules=` can mend them.
    fn rules_to_edit(&self, sheet: &Sheet) -> Result<Rules> {
        let load = |name| Rules::load(&name, &files::Disk);
        let named = self.rules.chosen().map_or_else(|| sheet.rules_named(), Into::into);
        Ok(load(named).or_else(|_| load(Sheet::USUAL_RULES.into()))?)
    }
}

fn unchanged(path: &Path) -> String {
    format!("{} is left as it was", path.display())
}
