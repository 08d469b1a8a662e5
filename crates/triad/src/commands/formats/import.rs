//! `triad import`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use triad_formats::{Import, Imported, Limits, import_within};
use triad_rules::diagnostic::Diagnostic;
use triad_rules::name::{Name, count, pick};
use triad_rules::rules::Rules;
use triad_rules::text::printable;

use crate::options::RulesOption;
use crate::output::{BOLD, Output};
use crate::{files, progress};

/// Of more characters than this, the report names only those that it has something to say about.
const MOST_DESCRIBED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Typed text, CSV, Roll20 JSON, besm-tools YAML, or what `triad export` wrote; - is standard input
    file: PathBuf,
    #[command(flatten)]
    rules: RulesOption,
    /// Write NAME.toml, or a folder with a sheet for each character, in place of printing. Nothing is overwritten
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Take just this character
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    import: &'a Import,
    files: Vec<String>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let rules = self.rules.chosen().map(|rules| self.load(&rules.into())).transpose()?;
        let (name, text) = read(&self.file)?;
        let mut import = progress::of("Reading", || import_within(&text, &name, rules.as_ref(), Limits::LOCAL))?;
        if let Some(wanted) = self.only.as_deref().map(Name::new) {
            let names: Vec<Name> = import.characters.iter().map(|it| Name::new(&it.name)).collect();
            let at = pick(&wanted, &names).ok_or_else(|| Diagnostic::unknown("character", &wanted, &names))?;
            import.characters = vec![import.characters.swap_remove(at)];
        }
        let written = match &self.output {
            Some(output) => progress::of("Writing", || write(&import.characters, output))?,
            None => {
                print(&import.characters, out);
                Vec::new()
            }
        };
        if !out.is_json() {
            out.flush();
            // If standard error is closed, there is nowhere left to say so.
            let _ = anstream::stderr().write_all(report(&import, self.output.as_deref()).as_bytes());
        }
        out.json(&Json { import: &import, files: written.iter().map(|it| it.display().to_string()).collect() });
        Ok(())
    }

    /// The rules, under the name by which the new sheets will find them.
    fn load(&self, named: &Name) -> Result<Rules> {
        let output = self.output.as_deref().unwrap_or(Path::new(""));
        let folder = if is_sheet_file(output) { output.parent().unwrap_or(output) } else { output };
        let mut rules = Arc::unwrap_or_clone(files::rules(named)?);
        if !named.as_str().split('+').all(|part| Rules::is_builtin(&part.into())) {
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            rules.name = files::rules_seen_from(folder, named).to_string();
        }
        Ok(rules)
    }
}

/// A file's name and text.
pub fn read(path: &Path) -> Result<(String, String)> {
    let limit = Limits::LOCAL.bytes;
    let (name, text) = if path == Path::new("-") {
        ("standard input".to_owned(), files::text_of(io::stdin(), limit))
    } else {
        let file = File::open(path).map_err(|error| error.to_string());
        (path.display().to_string(), file.and_then(|file| files::text_of(file, limit)))
    };
    let text = text.map_err(|why| anyhow!("cannot read {name}: {why}"))?;
    Ok((name, text))
}

fn is_sheet_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn print(characters: &[Imported], out: &mut Output) {
    for (at, character) in characters.iter().enumerate() {
        if characters.len() > 1 {
            out.document(&format!("{}# Sheet {} of {}", if at > 0 { "\n" } else { "" }, at + 1, characters.len()));
        }
        out.document(&character.toml);
    }
}

fn write(characters: &[Imported], output: &Path) -> Result<Vec<PathBuf>> {
    let paths = match (is_sheet_file(output), characters.len()) {
        (true, 1) => vec![output.to_owned()],
        (true, many) => bail!("{many} characters do not fit one sheet; name a folder, or pick one with --only"),
        (false, _) => {
            fs::create_dir_all(output).with_context(|| format!("cannot make {}", output.display()))?;
            file_names(characters).map(|name| output.join(name)).collect()
        }
    };
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        bail!("{} exists already, so nothing was written", taken.display());
    }
    for (done, (character, path)) in characters.iter().zip(&paths).enumerate() {
        if let Err(error) = files::create(path, &character.toml) {
            // They would stand in the way of another try.
            paths[..done].iter().for_each(|written| _ = fs::remove_file(written));
            bail!("cannot write {}, so nothing was written: {error}", path.display());
        }
    }
    Ok(paths)
}

/// Only letters and digits get into a file's name, so a character's name cannot lead out of the folder.
fn file_names(characters: &[Imported]) -> impl Iterator<Item = String> {
    let mut uses = HashMap::<String, usize>::new();
    characters.iter().map(move |character| {
        let name = character.name.to_lowercase();
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = if words.is_empty() { "npc".into() } else { words.join("-").chars().take(50).collect() };
        match uses.entry(stem.clone()).and_modify(|times| *times += 1).or_insert(1) {
            1 => format!("{stem}.toml"),
            times => format!("{stem}_{times}.toml"),
        }
    })
}

fn report(import: &Import, output: Option<&Path>) -> String {
    let (all, mut lines) = (&import.characters, Vec::new());
    let destination = output.map_or(String::new(), |path| format!(", into {}", path.display()));
    lines.push(format!("\nRead {} from {}{}.", count(all.len(), "character"), import.format, printable(&destination)));
    lines.extend(import.remarks.iter().map(|remark| format!("  {}", printable(&remark.to_string()))));
    for character in all.iter().filter(|it| all.len() <= MOST_DESCRIBED || !it.remarks.is_empty()) {
        lines.push(format!("\n{BOLD}{}{BOLD:#}: {}", printable(&character.name), printable(&character.understood)));
        for alike in character.remarks.chunk_by(|one, other| one.kind == other.kind) {
            lines.push(format!("  {}", alike[0].kind.title()));
            lines.extend(alike.iter().map(|remark| format!("    {}", printable(&remark.to_string()))));
        }
    }
    if all.len() > 1 && output.is_none() {
        lines.push("\nTo get a file for each, add --output FOLDER.".to_owned());
    }
    lines.join("\n") + "\n"
}
