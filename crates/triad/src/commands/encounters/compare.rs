//! `triad compare`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use triad_odds::compare::{CompareError, Options, compare, cut_short};
use triad_rules::name::Name;

use super::running::TimeLimit;
use crate::options::TERMS;
use crate::output::{BOLD, DIM, Output};
use crate::{diagnostics, files, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Two or more sets of rules, such as besm2 besm2+my-rule.toml. A leading + adds to the first
    #[arg(required = true, num_args = 2.., value_name = "RULES")]
    rules: Vec<String>,
    /// Also write a report with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Measure someone with this sheet's weapons, skills and attributes, in place of a plain sword
    #[arg(long, value_name = "SHEET")]
    fighter: Option<String>,
    /// The stats of a typical fighter [default: half the highest that the first rules allow]
    #[arg(long, value_name = "N")]
    level: Option<i64>,
    #[command(flatten)]
    time_limit: TimeLimit,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let is_page = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
        };
        // `compare a b --html c.toml` is a slip that would cost a rules file.
        if let Some(path) = self.html.as_ref().filter(|path| path.is_file() && !is_page(path)) {
            bail!("{} exists and is not an .html file, so the report will not replace it", path.display());
        }
        let in_full =
            |named: &String| if named.starts_with('+') { format!("{}{named}", self.rules[0]) } else { named.clone() };
        let rules =
            self.rules.iter().map(|named| files::rules(&Name::new(&in_full(named)))).collect::<Result<Vec<_>>>()?;
        let options = Options { fighter: self.fighter.as_deref().map(files::sheet).transpose()?, level: self.level };
        let (budget, _watch) = self.time_limit.budget()?;
        let comparison = progress::of("Comparing", || compare(&rules, &options, &budget));
        let comparison = comparison.map_err(|error| match error {
            CompareError::Duel(_) if budget.is_spent() => {
                anyhow::anyhow!(cut_short(&TERMS.why(budget.stop())))
            }
            CompareError::Fighter { rules, source } => {
                diagnostics::warn(&format!("the fighter cannot be built under {rules}"));
                source.into()
            }
            CompareError::Rules(mistake) => mistake.into(),
            other => other.into(),
        })?;
        if let Some(path) = &self.html {
            crate::files::replace(path, comparison.to_html())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }

        out.json(&comparison);
        out.styled(BOLD, &comparison.title());
        let mut unchanged = Vec::new();
        for table in [&comparison.success_by_trait, &comparison.success_by_difficulty, &comparison.fights] {
            if table.has_differences() {
                out.text("");
                out.grid(&table.grid(&comparison.rules));
            } else {
                unchanged.push(table.title.to_lowercase());
            }
        }
        out.text("");
        if !unchanged.is_empty() {
            out.text(&format!("Unchanged: {}.", unchanged.join("; ")));
        }
        comparison.caveats().into_iter().for_each(|caveat| out.styled(DIM, caveat));
        match &self.html {
            Some(path) => out.text(&format!("Wrote {}.", path.display())),
            None => out.styled(DIM, "Add --html FILE for every level, with charts."),
        }
        Ok(())
    }
}
