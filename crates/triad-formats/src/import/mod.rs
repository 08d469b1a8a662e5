//! Reading characters. Each format's reader makes a loose [`Draft`](draft::Draft), and `settle` makes a sheet of it.

mod bond;
mod draft;
mod labels;
mod lexicon;
mod own;
mod phrase;
mod report;
mod roll20;
mod roster;
mod settle;
mod shelf;
mod typed;

use std::path::Path;
use std::sync::Arc;

use triad_rules::diagnostic::{Diagnostic, Mistakes, Source};
use triad_rules::document::LARGEST_FILE;
use triad_rules::rules::Rules;

pub use report::{Import, Imported, Remark, RemarkKind, SourceFormat};
use shelf::Shelf;

/// Past this many, a file's mistakes are mostly the same one.
const MOST_MISTAKES: usize = 20;

/// How much one import may take on.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub bytes: usize,
    pub characters: usize,
}

impl Limits {
    /// For text from a stranger.
    pub const UPLOAD: Self = Self { bytes: LARGEST_FILE, characters: 500 };
    /// For the user's own files.
    pub const LOCAL: Self = Self { bytes: 64 * LARGEST_FILE, characters: 200_000 };
}

/// Reads every character in `text`, in whatever format it turns out to be, within [`Limits::UPLOAD`].
///
/// With no `rules`, each character gets those that it names, or else the usual ones. Only built-in rules are loaded,
/// and every sheet that comes back can be parsed and built.
pub fn import(text: &str, file_name: &str, rules: Option<&Rules>) -> Result<Import, Mistakes> {
    import_within(text, file_name, rules, Limits::UPLOAD)
}

pub fn import_within(text: &str, file_name: &str, rules: Option<&Rules>, limits: Limits) -> Result<Import, Mistakes> {
    if text.len() > limits.bytes {
        return Err(Diagnostic::new(format!("{file_name} is over the limit of {} MiB", limits.bytes >> 20)).into());
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let file = File { source: Source::new(file_name, without_fence(text)), limits, shelf: Shelf::new(rules) };
    let mut import = file.read()?;
    if import.characters.is_empty() {
        let fix = "a character needs its stats, as in `Body 5, Mind 4, Soul 6`".to_owned();
        return Err(Diagnostic::new(format!("found no character in {file_name}")).fix(fix).into());
    }
    import.remarks.splice(0..0, file.shelf.into_remarks());
    Ok(import)
}

/// Text pasted from a chat often comes in a Markdown code fence. Its lines keep their numbers.
fn without_fence(text: String) -> String {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    let inside = inside.map(|inside| inside.trim_start_matches(|c: char| c.is_ascii_lowercase()));
    inside.filter(|inside| inside.starts_with('\n') && !inside.contains("```")).map(str::to_owned).unwrap_or(text)
}

/// One import in progress.
struct File {
    source: Arc<Source>,
    limits: Limits,
    shelf: Shelf,
}

impl File {
    fn read(&self) -> Result<Import, Mistakes> {
        let text = self.text().trim_start();
        let starts_list = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let starts_object = text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '“', '}']));
        if starts_list || starts_object || self.has_extension(&["json"]) {
            return own::read_json(self);
        }
        let readers = [own::read_text, roster::read, bond::read, own::read_toml];
        readers.iter().find_map(|read| read(self)).unwrap_or_else(|| typed::read(self))
    }

    fn text(&self) -> &str {
        &self.source.text
    }

    fn has_extension(&self, any_of: &[&str]) -> bool {
        let extension = Path::new(&self.source.name).extension().unwrap_or_default();
        any_of.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
    }

    fn stem(&self) -> String {
        Path::new(&self.source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn mistake(&self, line: Option<usize>, message: impl std::fmt::Display) -> Diagnostic {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        Diagnostic::new(format!("{}{line}: {message}", self.source.name))
    }

    fn check_count(&self, characters: usize) -> Result<(), Diagnostic> {
        if characters > self.limits.characters {
            return Err(
                self.mistake(None, format!("the sheets in it are over the limit of {}", self.limits.characters))
            );
        }
        Ok(())
    }

    /// Only a roster has reason to be larger than a sheet.
    fn check_size(&self) -> Result<(), Diagnostic> {
        if self.text().len() > 8 * LARGEST_FILE {
            return Err(self.mistake(None, "it is over the limit of 8 MiB for anything but a roster"));
        }
        Ok(())
    }
}

/// All of the characters, or else what is wrong with any of them.
fn gather(
    format: SourceFormat,
    results: impl IntoIterator<Item = Result<Imported, Diagnostic>>,
    remarks: Vec<Remark>,
) -> Result<Import, Mistakes> {
    let (mut characters, mut mistakes) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(character) => characters.push(character),
            Err(mistake) if mistakes.len() < MOST_MISTAKES => mistakes.push(mistake),
            Err(_) => break,
        }
    }
    if mistakes.is_empty() { Ok(Import { format, characters, remarks }) } else { Err(Mistakes(mistakes)) }
}
