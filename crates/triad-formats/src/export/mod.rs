//! Printing characters, and the rules that they play under.

mod html;
mod json;
mod markdown;
mod pdf;
mod portrait;
mod reference;
mod roster;
mod table;

use std::fmt;
use std::str::FromStr;

use triad_rules::diagnostic::{Diagnostic, Mistakes};
use triad_rules::name::Name;
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, Sheet};

use crate::plain;
pub use pdf::{FontFile, Paper};
use portrait::Portrait;

/// A longer PDF is more than anyone prints.
const MOST_IN_A_PDF: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A full sheet for each character.
    Pdf,
    /// A PDF of cards, eight to a page.
    Cards,
    /// A PDF of the rules on one page. It needs no characters.
    Screen,
    Html,
    Markdown,
    /// 78 columns, which [`import`](crate::import) reads back to an equal sheet.
    Text,
    Json,
    /// A roster with a row for each character.
    Csv,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub paper: Paper,
    /// Asked for a font that has a character which the bundled one lacks. With none, a PDF of such text is refused.
    pub find_font: Option<&'a dyn Fn(char) -> Option<FontFile>>,
}

#[derive(Clone, Debug)]
pub struct Exported {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// What the format could not hold.
    pub warnings: Vec<String>,
}

/// One file with all of the sheets in it.
pub fn export(sheets: &[Sheet], rules: &Rules, format: Format, options: Options) -> Result<Exported, Mistakes> {
    if sheets.is_empty() && format != Format::Screen {
        return Err(Diagnostic::new("name at least one character to export").into());
    }
    if sheets.len() > MOST_IN_A_PDF && format.is_pdf() {
        return Err(Diagnostic::new(format!("a PDF is limited to {MOST_IN_A_PDF} sheets")).into());
    }
    let build = |sheet| Ok((sheet, Character::build(sheet, rules)?));
    let cast: Vec<(&Sheet, Character)> = sheets.iter().map(build).collect::<Result<_, Mistakes>>()?;
    let portraits = || cast.iter().map(|(sheet, character)| Portrait::of(sheet, character, rules)).collect::<Vec<_>>();
    let mut warnings = Vec::new();
    let bytes = match format {
        Format::Pdf => pdf::sheets(&portraits(), options)?,
        Format::Cards => pdf::cards(&portraits(), options)?,
        Format::Screen => pdf::screen(&rules.name, &reference::tables(rules), options, &mut warnings)?,
        Format::Html => html::write(&portraits()).into(),
        Format::Markdown => markdown::write(&portraits()).into(),
        Format::Text => {
            cast.iter().map(|(sheet, character)| plain::write(sheet, character)).collect::<Vec<_>>().join("\n").into()
        }
        Format::Json => json::write(&cast).into(),
        Format::Csv => roster::write(&cast, rules, &mut warnings).into(),
    };
    Ok(Exported { bytes, media_type: format.media_type(), warnings })
}

impl Format {
    pub const ALL: [Self; 8] =
        [Self::Pdf, Self::Cards, Self::Screen, Self::Html, Self::Markdown, Self::Text, Self::Json, Self::Csv];

    /// Its name, the usual ending of its files, and its media type.
    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Pdf => ("pdf", "pdf", "application/pdf"),
            Self::Cards => ("cards", "pdf", "application/pdf"),
            Self::Screen => ("screen", "pdf", "application/pdf"),
            Self::Html => ("html", "html", "text/html; charset=utf-8"),
            Self::Markdown => ("markdown", "md", "text/markdown; charset=utf-8"),
            Self::Text => ("text", "txt", "text/plain; charset=utf-8"),
            Self::Json => ("json", "json", "application/json"),
            Self::Csv => ("csv", "csv", "text/csv; charset=utf-8"),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn extension(self) -> &'static str {
        self.facts().1
    }

    pub fn media_type(self) -> &'static str {
        self.facts().2
    }

    pub fn is_pdf(self) -> bool {
        matches!(self, Self::Pdf | Self::Cards | Self::Screen)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// By its name, or the ending of its files.
impl FromStr for Format {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let asked = Name::new(text);
        let found = Self::ALL.into_iter().find(|format| asked.is(format.name()) || asked.is(format.extension()));
        found.ok_or_else(|| Diagnostic::unknown("format", &asked, Self::ALL.map(Self::name)))
    }
}
