//! `triad play`, `backup` and `restore`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;
use triad_rules::dice::{Dice, SeededDice};

use crate::{Folder, Run};

impl Folder {
    fn start(&self, options: &str) -> Child {
        let mut command = self.command(["play"].into_iter().chain(options.split_whitespace()));
        command.env("TRIAD_DATA", "data");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn play(&self, options: &str, script: impl AsRef<[u8]>) -> Run {
        let mut child = self.start(options);
        // It may have refused to start.
        _ = child.stdin.take().unwrap().write_all(script.as_ref());
        let (output, text) = (child.wait_with_output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn health(&self) -> Value {
        self.play("--json", "status").json()["fighters"][0]["health"].clone()
    }

    fn database(&self) -> std::path::PathBuf {
        self.0.path().join("data/triad.db")
    }
}

#[test]
fn a_script_goes_on_past_a_refused_line_and_names_it() {
    let folder = Folder::with([]);
    let run =
        folder.play("--json", "\u{feff}add aiko\r\n\r\n# wounds\r\ndamage Akio=5\r\ndamage Aiko=7\r\nquit\r\nundo\r\n");
    assert_eq!((run.status, run.stdout.lines().count()), (Some(2), 3));
    assert!(run.stderr.contains("line 4") && run.stderr.contains("did you mean `Aiko`?"), "{}", run.stderr);
    assert_eq!(folder.health(), 68);
}

#[test]
fn slow_questions_are_answered() {
    let script = "add aiko\nnpc thug=2\nfight\nodds 2d6\nodds attack Aiko=Thugs\nadvise Aiko=Thug 1\nsimulate 200\n";
    let run = Folder::with([]).play("--seed 1", script);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    for answer in ["2d6: mean 7.00", "Aiko hits: ", "Wins in 200 fights"] {
        assert!(run.stdout.contains(answer), "{}", run.stdout);
    }
}

#[test]
fn two_processes_on_one_table_lose_nothing() {
    let folder = Folder::with([]);
    folder.play("", "add aiko\nset Aiko/adjust.health=2000");
    std::thread::scope(|scope| {
        for script in ["damage Aiko=7\n", "damage Aiko=5\n"] {
            scope.spawn(|| assert_eq!(folder.play("", script.repeat(150)).status, Some(0)));
        }
    });
    assert_eq!(folder.health(), 2075 - 150 * 12);
    assert_eq!(folder.play("", "log 1000").stdout.matches("Aiko has").count(), 300);
}

#[test]
fn what_others_did_is_shown_even_if_the_next_command_is_refused() {
    let folder = Folder::with([]);
    folder.play("", "seat Sam");
    let mut sam = folder.start("--as Sam");
    let (mut input, mut lines) = (sam.stdin.take().unwrap(), BufReader::new(sam.stdout.take().unwrap()).lines());
    writeln!(input, "ooc here").unwrap();
    lines.next();
    folder.play("", "roll/gm 2d6\nsay Welcome");
    writeln!(input, "nonsense\nquit").unwrap();
    assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), ["GM says, \"Welcome\""]);
    sam.wait().unwrap();
}

#[test]
fn two_hundred_kills_lose_no_acknowledged_command() {
    let (folder, mut dice) = (Folder::with([]), SeededDice::new(1));
    let mut acknowledged = Vec::new();
    for life in 0..200 {
        let mut child = folder.start("");
        let script: String = (0..500).map(|number| format!("scene {life}.{number}\n")).collect();
        child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        // One in four dies while it opens the folder, or recovers it. The rest are in the middle of commands.
        let (replies, most_micros) = if life % 4 == 0 { (0, 60_000) } else { (1, 5_000) };
        acknowledged.extend(lines.by_ref().take(replies));
        std::thread::sleep(Duration::from_micros(dice.face(most_micros).unwrap().into()));
        child.kill().unwrap();
        acknowledged.extend(lines);
        assert_eq!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr), "");
    }
    let log = folder.play("", "log 20000").stdout;
    let logged: Vec<&str> = log.lines().collect();
    let mut unread = logged.iter();
    assert!(acknowledged.len() >= 150 && acknowledged.iter().all(|line| unread.any(|it| it == line)));
    let scenes = folder.play("--json", "scenes").json();
    let titles = scenes["scenes"].as_array().unwrap().iter().map(|it| format!("Scene: {}", it.as_str().unwrap()));
    assert_eq!(titles.collect::<Vec<_>>(), logged);
}

#[test]
fn a_backup_is_restored_with_its_undo_and_what_it_replaces_is_kept() {
    let folder = Folder::with([]);
    folder.play("", "add aiko\ndamage Aiko=5");
    assert_eq!(folder.run("backup night.db --data data").status, Some(0));
    assert_eq!(folder.run("backup night.db --data data").status, Some(2));
    folder.play("", "damage Aiko=30");
    let replaced = folder.run("restore night.db --data data --json").json()["replaced"].clone();
    assert_eq!(folder.health(), 70);
    folder.play("", "undo");
    assert_eq!(folder.health(), 75);
    let old = folder.play(&format!("--json --data {}", replaced.as_str().unwrap()), "status");
    assert_eq!(old.json()["fighters"][0]["health"], 40);
}

#[test]
fn restore_refuses_a_bad_file_and_a_folder_in_use() {
    let folder = Folder::with([("notes.txt", "Not a database, however long it goes on for."), ("empty.db", "")]);
    folder.play("", "add aiko");
    folder.run("backup whole.db --data data");
    let whole = fs::read(folder.0.path().join("whole.db")).unwrap();
    fs::write(folder.0.path().join("cut.db"), &whole[..whole.len() / 2]).unwrap();
    for file in ["notes.txt", "empty.db", "cut.db", "missing.db"] {
        let run = folder.run(&format!("restore {file} --data data"));
        assert!(run.status == Some(2) && run.stderr.contains(file), "{}", run.stderr);
    }
    let mut player = folder.start("");
    writeln!(player.stdin.as_mut().unwrap(), "damage Aiko=1").unwrap();
    BufReader::new(player.stdout.as_mut().unwrap()).lines().next();
    assert!(folder.run("restore whole.db --data data").stderr.contains("another Triad is using"));
    player.wait().unwrap();
    assert_eq!(folder.health(), 74);
}

#[test]
fn a_file_from_a_newer_format_is_refused_and_left_alone() {
    /// Where an SQLite header keeps the last byte of `user_version`.
    const VERSION_AT: usize = 63;
    let folder = Folder::with([]);
    folder.play("", "add aiko");
    let mut bytes = fs::read(folder.database()).unwrap();
    bytes[VERSION_AT] = 99;
    fs::write(folder.database(), &bytes).unwrap();
    let run = folder.play("", "status");
    assert!(run.status == Some(2) && run.stderr.contains("format 99, from a newer Triad"), "{}", run.stderr);
    assert!(fs::read(folder.database()).unwrap() == bytes);
}

#[test]
fn a_purged_post_is_gone_from_the_file_and_an_export_replaces_nothing() {
    let folder = Folder::with([("kept.md", "mine")]);
    let run = folder.play("", "say hello\nsay xyzzy\npurge last\nexport =night.html\nexport =kept.md");
    assert_eq!(run.status, Some(2));
    let read = |name| fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert!(read("night.html").starts_with("<!DOCTYPE html>") && read("kept.md") == "mine");
    assert!(!String::from_utf8_lossy(&fs::read(folder.database()).unwrap()).contains("xyzzy"));
}

#[test]
fn a_script_in_utf_16_is_refused_whole() {
    let script: Vec<u8> = "\u{feff}add aiko\nstatus\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run = Folder::with([]).play("", script);
    assert_eq!((run.status, run.stderr.as_str()), (Some(2), "error: the script is UTF-16 text; save it as UTF-8\n"));
}

#[test]
fn lines_are_counted_alike_whatever_ends_them() {
    for ending in ["\n", "\r\n", "\r"] {
        let folder = Folder::with([]);
        let run = folder.play("", ["add aiko", "", &"x".repeat(40_000), "damage Aiko=7"].join(ending));
        assert_eq!(run.stderr, "error: line 3: a command is over the limit of 8000 characters\n");
        assert_eq!(folder.health(), 68);
    }
}
