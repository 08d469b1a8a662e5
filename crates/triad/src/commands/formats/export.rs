//! `triad export`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use triad_formats::{Format, Limits, Options, Paper, RemarkKind, export, import_within};
use triad_rules::diagnostic::Source;
use triad_rules::name::{Name, count};
use triad_rules::sheet::Sheet;

use super::fonts::FontShelf;
use crate::options::RulesOption;
use crate::output::Output;
use crate::{diagnostics, files, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Sheets, examples or CSV rosters. A screen needs none
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// What to make, if the ending of --output does not say
    #[arg(long, short, ignore_case = true, value_parser = formats())]
    format: Option<Format>,
    /// The file to write. Without it, any format but PDF is printed
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// a4 or letter
    #[arg(long, default_value = "a4")]
    paper: Paper,
    /// A font for text that neither the bundled font nor an installed one can print
    #[arg(long = "font", value_name = "FILE")]
    fonts: Vec<PathBuf>,
    #[command(flatten)]
    rules: RulesOption,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let about = |format| match format {
        Format::Pdf => "A sheet to bring to the table",
        Format::Cards => "A PDF of NPC cards, eight to a page",
        Format::Screen => "A PDF of the rules on one page, for the GM",
        Format::Html => "A page that needs no other file",
        Format::Markdown => "For a wiki",
        Format::Text => "78 columns for a MUCK or a forum, which `import` reads back",
        Format::Json => "The sheet and all that it comes to, which `import` reads back",
        Format::Csv => "A roster for a spreadsheet",
    };
    let choices = Format::ALL.map(|format| PossibleValue::new(format.name()).help(about(format)));
    PossibleValuesParser::new(choices).try_map(|name| name.parse::<Format>())
}

#[derive(Serialize)]
struct Json<'a> {
    format: &'a str,
    media_type: &'a str,
    file: Option<String>,
    bytes: usize,
    /// What would have been printed.
    text: Option<&'a str>,
    warnings: &'a [String],
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let format = self.format()?;
        let mut sheets = Vec::new();
        for file in &self.files {
            sheets.append(&mut self.sheets_in(file)?);
        }
        let rules = files::rules_of(&sheets, self.rules.chosen())?;
        if let Some(chosen) = self.rules.chosen() {
            sheets.iter_mut().for_each(|sheet| sheet.rules = Some(Name::new(chosen)));
        }
        let fonts = FontShelf::new(&self.fonts)?;
        let options = Options { paper: self.paper, find_font: Some(&|c| fonts.find(c)) };
        let exported = progress::of("Laying out", || export(&sheets, &rules, format, options))?;
        exported.warnings.iter().for_each(|warning| diagnostics::warn(warning));

        let text = self.output.is_none().then(|| String::from_utf8_lossy(&exported.bytes));
        if let Some(path) = &self.output {
            files::replace(path, &exported.bytes).with_context(|| format!("cannot write {}", path.display()))?;
            let what = if format == Format::Screen { rules.name.clone() } else { count(sheets.len(), "character") };
            out.text(&format!("Wrote {}: {what}, as {format}.", path.display()));
        }
        text.iter().for_each(|text| out.document(text));
        out.json(&Json {
            format: format.name(),
            media_type: exported.media_type,
            file: self.output.map(|path| path.display().to_string()),
            bytes: exported.bytes.len(),
            text: text.as_deref(),
            warnings: &exported.warnings,
        });
        Ok(())
    }

    fn format(&self) -> Result<Format> {
        let by_ending = || self.output.as_ref()?.extension()?.to_str()?.parse().ok();
        let Some(format) = self.format.or_else(by_ending) else {
            bail!("name a --format, or an --output that ends in .pdf, .html, .md, .txt, .json or .csv");
        };
        let is_output = |file: &String| {
            let output = self.output.as_ref().and_then(|path| path.canonicalize().ok());
            output.is_some()
                && [file.clone(), format!("{file}.toml")].iter().any(|it| fs::canonicalize(it).ok() == output)
        };
        if format.is_pdf() && self.output.is_none() {
            bail!("a PDF cannot be printed here; name a file with --output");
        } else if let Some(file) = self.files.iter().find(|file| is_output(file)) {
            bail!("{file} is being exported, and would be overwritten; name another --output");
        }
        Ok(format)
    }

    fn sheets_in(&self, file: &str) -> Result<Vec<Sheet>> {
        let is_roster = Path::new(file)
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("tsv"));
        if !is_roster {
            return Ok(vec![files::sheet(file)?]);
        }
        let rules = self.rules.chosen().map(|rules| files::rules(&rules.into())).transpose()?;
        let (name, text) = super::import::read(Path::new(file))?;
        let import = progress::of("Reading", || import_within(&text, &name, rules.as_deref(), Limits::LOCAL))?;
        let remarks =
            import.characters.iter().flat_map(|it| &it.remarks).filter(|it| it.kind != RemarkKind::Problem).count();
        if remarks > 0 {
            diagnostics::warn(&format!("`triad import {file}` has {} about how it was read", count(remarks, "remark")));
        }
        let sheets = import.characters.iter().map(|it| Ok(Sheet::parse(&Source::new(file, &it.toml))?));
        progress::of("Reading", || sheets.collect())
    }
}
