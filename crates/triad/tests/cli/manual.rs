//! Keeps the manual true. Run with `TRYCMD=overwrite` to bring its pages up to date.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;

use crate::Folder;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = entries.filter(|path| path.is_file()).collect();
    files.sort();
    files
}

/// The examples of `docs/PAGE.md` run in `docs/PAGE.in/`, if they need files.
#[test]
fn console_examples_print_what_they_show() {
    trycmd::TestCases::new()
        .register_bin("triad", Path::new(env!("CARGO_BIN_EXE_triad")))
        .case(root().join("README.md"))
        .case(root().join("docs/*.md"));
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files_in("docs").into_iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.chain([root().join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// These write files, so each page's run in a copy of its folder, which is also their home.
#[cfg(unix)]
#[test]
fn shell_examples_succeed() {
    let programs = Path::new(env!("CARGO_BIN_EXE_triad")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut blocks_run = 0;
    for (page, text) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for file in fs::read_dir(page.with_extension("in")).into_iter().flatten().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let is_ours =
            |line: &str| matches!(line.split(' ').next(), Some("triad" | "mkdir")) && !line.contains(" serve");
        for block in blocks.filter(|block| block.lines().all(is_ours)) {
            let mut shell = std::process::Command::new("sh");
            shell.args(["-ec", block]).current_dir(&folder).env("HOME", folder.path()).env("PATH", &path);
            let output = shell.output().unwrap();
            assert!(output.status.success(), "{page:?}: {block}{}", String::from_utf8_lossy(&output.stderr));
            blocks_run += 1;
        }
    }
    assert!(blocks_run >= 6);
}

#[test]
fn every_option_that_the_manual_names_exists() {
    let script = Folder::with([]).run("completions bash").stdout;
    let known: Vec<&str> = script.split([' ', '"']).collect();
    for (page, text) in pages() {
        let quoted = text.split('`').skip(1).step_by(2);
        let ours = quoted.filter(|code| code.starts_with("triad ") || code.starts_with("--"));
        for option in ours.flat_map(str::split_whitespace).filter(|word| word.starts_with("--")) {
            assert!(known.contains(&option), "{page:?} names {option}");
        }
    }
}

#[test]
fn the_list_of_rulings_is_that_of_the_rules_files() {
    let path = root().join("docs/rulings.md");
    let mut page = fs::read_to_string(&path).unwrap().split("\n## ").next().unwrap().to_owned();
    for path in ["base", "games", "overlays"].iter().flat_map(|it| files_in(&format!("crates/triad-rules/rules/{it}")))
    {
        let file: Table = fs::read_to_string(path).unwrap().parse().unwrap();
        let conditional = file.get("with").into_iter().flat_map(|with| with.as_table().unwrap().values());
        let tables = file.get("rulings").into_iter().chain(conditional.filter_map(|layer| layer.get("rulings")));
        let rulings = tables.flat_map(|table| table.as_table().unwrap());
        let rows: Vec<String> = rulings.map(|(key, text)| format!("| {key} | {} |", text.as_str().unwrap())).collect();
        if !rows.is_empty() {
            let [name, about] = ["name", "about"].map(|key| file[key].as_str().unwrap());
            write!(page, "\n## `{name}`: {about}\n\n| Key | Ruling |\n|---|---|\n{}\n", rows.join("\n")).unwrap();
        }
    }
    snapbox::Assert::new().action_env("TRYCMD").eq(page, snapbox::Data::read_from(&path, None).raw());
}
