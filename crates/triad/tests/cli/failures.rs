//! A full disk, a read-only folder, a damaged database and a closed pipe: a clear message, and nothing lost.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Folder, Run};

const TRIAD: &str = env!("CARGO_BIN_EXE_triad");
const SHEET: &str = "stats = { body = 4, mind = 4, soul = 4 }\n";
const NOBODY: u32 = 65534;

fn piped(mut command: Command, script: &str) -> Run {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(script.as_bytes()).unwrap();
    input.rewind().unwrap();
    let (output, text) = (command.stdin(input).output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|it| if it.is_dir() { contents(&it) } else { [(it.clone(), fs::read(it).unwrap())].into() })
        .collect()
}

impl Folder {
    fn script(&self, script: &str) -> Run {
        piped(self.command(["play", "--data", "data"]), script)
    }

    fn other(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    /// No file can grow past so many of the shell's blocks, which are 512 or 1,024 bytes.
    fn cramped(&self, blocks: u32, line: &str) -> Command {
        let mut command = self.other("sh");
        command.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}"), TRIAD]);
        command
    }

    /// Replaces the first letter of some text in the database's file.
    fn damage(&self, text: &str) {
        let path = self.0.path().join("data/triad.db");
        let mut bytes = fs::read(&path).unwrap();
        let at = bytes.windows(text.len()).position(|it| it == text.as_bytes()).unwrap();
        bytes[at] = b'X';
        fs::write(path, bytes).unwrap();
    }
}

impl Run {
    #[track_caller]
    fn is_refused(&self, cause: &str) {
        assert!(self.status == Some(2) && self.stderr.contains(cause), "{:?} {}", self.status, self.stderr);
    }
}

#[test]
fn a_full_disk_leaves_no_part_of_a_file() {
    let long = "x".repeat(3000);
    let (sheet, roster) = (format!("{SHEET}# {long}"), format!("name,body,mind,soul,notes\nA,4,4,4,\nB,4,4,4,{long}"));
    let folder = Folder::with([("ana.toml", &*sheet), ("npcs.csv", &roster), ("old.html", "mine")]);
    let before = contents(folder.0.path());
    for (line, file) in [
        ("set ana body=5", "ana.toml"),
        ("new bo.toml --from ana", "bo.toml"),
        ("import npcs.csv -o npcs", "npcs/b.toml"),
        ("export aiko -o new.pdf", "new.pdf"),
        ("export aiko -o old.html", "old.html"),
        ("compare besm2 besm2+gritty --html old.html", "old.html"),
    ] {
        piped(folder.cramped(2, line), "").is_refused(&format!("cannot write {file}"));
        assert!(contents(folder.0.path()) == before, "{line}");
    }
}

#[test]
fn a_full_disk_stops_a_script_and_keeps_all_that_was_answered() {
    let folder = Folder::with([]);
    folder.script("add aiko");
    folder.run("backup whole.db --data data");
    let script: String = (0..500).map(|number| format!("scene {number}\n")).collect();
    let run = piped(folder.cramped(200, "play --data data"), &script);
    run.is_refused("nothing was changed; it may be full");
    for line in ["backup cut.db --data data", "restore whole.db --data data"] {
        piped(folder.cramped(64, line), "").is_refused("nothing was changed; it may be full");
    }
    assert!(!folder.0.path().join("cut.db").exists());
    assert!(run.stdout.starts_with("Scene: 0\n"));
    assert_eq!(folder.script("log 1000").stdout, format!("Aiko comes to the table.\n{}", run.stdout));
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    let folder = Folder::with([("ana.toml", SHEET)]);
    folder.script("add aiko");
    let root = folder.0.path();
    let allow = |path: &str, mode| fs::set_permissions(root.join(path), Permissions::from_mode(mode)).unwrap();
    // Root may write anywhere, so someone else runs the program, from a place that they can reach.
    let is_root = root.metadata().unwrap().uid() == 0;
    let reachable = tempfile::tempdir().unwrap();
    let program = if is_root { reachable.path().join("triad") } else { TRIAD.into() };
    if is_root && fs::hard_link(TRIAD, &program).is_err() {
        assert!(Command::new("cp").arg(TRIAD).arg(&program).status().unwrap().success());
    }
    fs::set_permissions(reachable.path(), Permissions::from_mode(0o755)).unwrap();
    let run = |line: &str| {
        let mut command = folder.other(&program);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(line.split(' '));
        piped(command, "damage Aiko=5")
    };

    let before = contents(root);
    before.keys().for_each(|file| allow(file.to_str().unwrap(), 0o666));
    allow("data/triad.db", 0o444);
    ["data", "."].into_iter().for_each(|path| allow(path, 0o555));
    let runs = [
        ("set ana body=5", "cannot write ana.toml: its folder cannot be written"),
        ("new bo.toml", "cannot write bo.toml: Permission denied"),
        ("export aiko -o aiko.md", "cannot write aiko.md: Permission denied"),
        ("play --data other", "cannot use other: Permission denied"),
        ("play --data data", "cannot use data/triad.db: permission denied"),
        ("serve --port 0 --data data", "cannot use data/triad.db: permission denied"),
    ]
    .map(|(line, cause)| (run(line), cause));
    ["data", "."].into_iter().for_each(|path| allow(path, 0o700));
    runs.iter().for_each(|(run, cause)| run.is_refused(cause));
    assert!(contents(root) == before);
}

#[test]
fn a_broken_database_is_refused_and_a_backup_mends_it() {
    let folder = Folder::with([]);
    folder.script("add aiko\ndamage Aiko=5");
    folder.run("backup whole.db --data data");
    let path = folder.0.path().join("data/triad.db");
    let whole = fs::read(&path).unwrap();
    let smeared = |from: usize, to: usize| [&whole[..from], &vec![7; to - from], &whole[to..]].concat();
    for broken in [whole[..whole.len() / 2].to_vec(), smeared(0, 100), smeared(4096, 3 * 4096), b"A letter".to_vec()] {
        fs::write(&path, &broken).unwrap();
        folder.script("status").is_refused("the database is damaged");
        folder.run("backup bad.db --data data").is_refused("the database is damaged");
        assert!(fs::read(&path).unwrap() == broken && !folder.0.path().join("bad.db").exists());
        assert_eq!(folder.run("restore whole.db --data data").status, Some(0));
        assert!(folder.script("status").stdout.contains("Health 70/75"));
    }
}

#[test]
fn one_changed_letter_is_noticed_and_other_tables_still_open() {
    for (text, place) in [("Welcome", "entry #1 of a log"), ("GM\"", "the table Home")] {
        let folder = Folder::with([]);
        folder.script("say Welcome");
        folder.damage(text);
        let cause = format!("the database is damaged ({place}: it has changed since it was written)");
        folder.script("status").is_refused(&cause);
        folder.run("backup bad.db --data data").is_refused(&cause);
        assert_eq!(folder.run("play --data data --table Other").status, Some(0));
    }
}

#[test]
fn a_path_of_the_wrong_kind_is_named() {
    let folder = Folder::with([("notes", "")]);
    folder.run("play --data notes").is_refused("cannot use notes: not a directory");
    folder.run("backup night.db --data .").is_refused("there is nothing to back up");
    folder.run("restore . --data data").is_refused("cannot use .: is a directory");
    assert_eq!(contents(folder.0.path()).len(), 1);
}

#[test]
fn a_limit_too_large_to_keep_is_refused() {
    let run = Folder::with([]).run("serve --port 0 --data data --hashes-at-once 18446744073709551615");
    run.is_refused("invalid value '18446744073709551615' for '--hashes-at-once");
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_work_done() {
    let folder = Folder::with([("script", "add aiko\ndamage Aiko=5\ndamage Aiko=7"), ("post", "Kit\nB4 M4 S4")]);
    for (line, status) in [
        ("--help", 0),
        ("rules show besm2", 0),
        ("odds roll 100d6 --json", 0),
        ("fight", 0),
        ("export aiko --format html", 0),
        ("import post", 0),
        ("sheet nobody", 2),
        ("play --data data", 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = folder.command(line.split(' '));
        command.stdin(File::open(folder.0.path().join("script")).unwrap());
        assert_eq!(command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap().code(), Some(status));
    }
    assert!(folder.script("status").stdout.contains("Health 63/75"));
}

#[test]
fn output_that_does_not_fit_is_an_error() {
    piped(Folder::with([]).cramped(1, "rules show besm2 > rules.toml"), "")
        .is_refused("error: the output could not be written");
}
