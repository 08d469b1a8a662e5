//! Finds sheets and rules on disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::Level;
use anyhow::Result;
use triad_rules::diagnostic::{Diagnostic, Source};
use triad_rules::document::{LARGEST_FILE, Resolver};
use triad_rules::name::{Name, nearest};
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, Sheet, examples};

use crate::diagnostics;

/// Reads regular files, relative to the file that names them.
pub struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &str, named_in: Option<&Source>) -> Result<Arc<Source>, String> {
        let path = named_in.and_then(|source| Path::new(&source.name).parent()).unwrap_or(Path::new("")).join(path);
        // A pipe or a device that a stranger's sheet names could block for ever.
        if !path.metadata().map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a regular file".into());
        }
        read(&path)
    }
}

/// Reads a file that the user named, which may be a pipe.
pub fn read(path: &Path) -> Result<Arc<Source>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    Ok(Source::new(path.to_string_lossy(), text_of(file, LARGEST_FILE)?))
}

/// All that `input` holds, if that is text of at most `limit` bytes.
pub fn text_of(input: impl Read, limit: usize) -> Result<String, String> {
    let mut bytes = Vec::new();
    if input.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())? > limit {
        return Err(format!("it is over the limit of {} MiB", limit >> 20));
    }
    triad_formats::decode(&bytes).map_err(|why| format!("it {why}"))
}

/// Writes a whole file or none of it, keeping its permissions and any link that leads to it.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if !path.exists() && !path.is_symlink() {
        return create(path, contents);
    } else if !path.is_file() {
        // A pipe or a device cannot be swapped for a file.
        return fs::write(path, contents);
    }
    let path = path.canonicalize()?;
    // A rename would get past a read-only file, so ask first whether it may be written.
    let permissions = File::options().append(true).open(&path)?.metadata()?.permissions();
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))
        .map_err(|error| io::Error::other(format!("its folder cannot be written: {}", error.kind())))?;
    file.as_file_mut().write_all(contents.as_ref())?;
    fs::set_permissions(file.path(), permissions)?;
    file.as_file().sync_all()?;
    Ok(file.persist(&path).map(drop)?)
}

/// Writes all or none of a file that does not exist yet.
pub fn create(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(contents.as_ref());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// A rules string as a sheet in `folder` must write it, since a sheet's paths start from the sheet.
pub fn rules_seen_from(folder: &Path, rules: &Name) -> Name {
    let named_in = rules.span().and_then(|span| Path::new(&span.source.name).parent()).unwrap_or(Path::new(""));
    let folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    let seen = |part: &str| match named_in.join(part.trim()).canonicalize() {
        Ok(path) if !Rules::is_builtin(&part.into()) => {
            let shared = folder.ancestors().enumerate().find_map(|(up, it)| Some((up, path.strip_prefix(it).ok()?)));
            shared.map_or(path.display().to_string(), |(up, rest)| format!("{}{}", "../".repeat(up), rest.display()))
        }
        _ => part.to_owned(),
    };
    rules.as_str().split('+').map(seen).collect::<Vec<_>>().join("+").as_str().into()
}

fn sheet_path(name: &str) -> Option<PathBuf> {
    [name.into(), format!("{name}.toml").into()].into_iter().find(|path: &PathBuf| path.exists() && !path.is_dir())
}

/// The path of a sheet that can be written again, which an example or a pipe cannot.
pub fn editable_sheet(name: &str) -> Result<PathBuf, Diagnostic> {
    sheet_path(name).filter(|path| path.is_file()).ok_or_else(|| {
        let fix =
            examples::source(&name.into()).map(|_| format!("copy the example with `triad new FILE --from {name}`"));
        Diagnostic::new(format!("there is no file {name} to change")).fix(fix)
    })
}

/// The text of a sheet, by its path, its path less `.toml`, or the name of an example.
pub fn sheet_source(name: &str) -> Result<Arc<Source>, Diagnostic> {
    let path = sheet_path(name);
    if let Some(example) = examples::source(&name.into()).filter(|_| path.is_none() && !name.contains(['/', '.'])) {
        return Ok(example);
    }
    read(path.as_deref().unwrap_or(Path::new(name))).map_err(|why| {
        let fix = nearest(name, examples::names()).map(|meant| format!("did you mean the example `{meant}`?"));
        Diagnostic::new(format!("cannot read {name}: {why}")).fix(fix)
    })
}

pub fn sheet(name: &str) -> Result<Sheet> {
    Ok(Sheet::parse(&sheet_source(name)?)?)
}

pub fn rules(name: &Name) -> Result<Arc<Rules>> {
    let rules = Rules::load(name, &Disk)?;
    rules.warnings.iter().for_each(|warning| diagnostics::show(Level::WARNING, warning));
    Ok(rules.into())
}

/// The rules that were `chosen`, or else those that all the sheets agree on.
pub fn rules_of(sheets: &[Sheet], chosen: Option<&str>) -> Result<Arc<Rules>> {
    let own = || sheets.first().map_or(Sheet::USUAL_RULES.into(), Sheet::rules_named);
    let agreed = rules(&chosen.map_or_else(own, Name::new))?;
    for other in sheets.iter().skip(1).filter(|_| chosen.is_none()).map(Sheet::rules_named) {
        // Only a list of built-in parts means the same wherever it is written.
        if other.as_str() == agreed.name && other == own() && !other.as_str().contains(['.', '/']) {
            continue;
        }
        let theirs = Rules::load(&other, &Disk)?;
        if serde_json::to_value(&theirs)? != serde_json::to_value(&*agreed)? {
            let message = format!("the sheets are for different rules: {} and {}", agreed.name, theirs.name);
            return Err(Diagnostic::new(message).at(other.span()).fix("choose with --rules".to_owned()).into());
        }
    }
    Ok(agreed)
}

/// A character that is about to be played. One that breaks rules is played all the same, with a warning.
pub fn playable(sheet: &Sheet, rules: &Rules) -> Result<Arc<Character>> {
    let character = Character::build(sheet, rules)?;
    sheet.doubts.iter().for_each(|doubt| diagnostics::show(Level::WARNING, doubt));
    character.caution().iter().for_each(|caution| diagnostics::warn(caution));
    Ok(character.into())
}

/// The characters of the named sheets, and the rules that they play under.
pub fn cast<const N: usize>(names: [&str; N], chosen: Option<&str>) -> Result<(Arc<Rules>, [Arc<Character>; N])> {
    let sheets = names.into_iter().map(sheet).collect::<Result<Vec<_>>>()?;
    let rules = rules_of(&sheets, chosen)?;
    let characters = sheets.iter().map(|sheet| playable(sheet, &rules)).collect::<Result<Vec<_>>>()?;
    Ok((rules, characters.try_into().expect("there is a character for each name")))
}
