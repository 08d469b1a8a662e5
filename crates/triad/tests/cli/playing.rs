//! What `roll`, `check`, `contest`, `attack`, `odds` and `fight` print, and how they exit.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::Folder;

fn folder() -> Folder {
    Folder::with([
        (
            "ana.toml",
            "name = 'Ana'\nstats = { body = 7, mind = 5, soul = 6 }\n\
             skills.'Melee Attack' = { level = 1, specs = ['Sword'] }",
        ),
        ("bo.toml", "name = 'Bo'\nstats = { body = 4, mind = 4, soul = 4 }"),
        ("dx.toml", "name = 'Dex'\nrules = 'dx-d8'\nstats = { body = 4, mind = 4, soul = 4 }"),
        ("cheat.toml", "name = 'Cheat'\nstats = { body = 11, mind = 11, soul = 11 }"),
        ("wall.toml", "name = 'Wall'\nstats = { body = 4, mind = 4, soul = 4 }\narmour.Stone = 500"),
        ("hill.toml", "name = 'Hill'\nstats = { body = 1, mind = 1, soul = 1 }\nadjust.health = 900000"),
        ("loud.toml", "name = \"Lo\\u001b[2Jud\"\nstats = { body = 4, mind = 4, soul = 4 }"),
        ("torn.toml", "[stats]\nbody = 4\nmind = 'high'\nsoul = 4"),
    ])
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let folder = folder();
    for (line, cause) in [
        ("roll 2d6 --dice 3", "too few dice: 1 given"),
        ("roll 2d6 --dice 3,4,5", "too many dice: 3 given, and only 2 needed"),
        ("roll 2d6 --dice 3,7", "a d6 can't show 7"),
        ("roll 2d6 --dice 3,0", "a d6 can't show 0"),
        ("roll 2d6 --dice 3,x", "`x` is not a face"),
        ("roll 2d6/(1-1)", "zero"),
        ("roll 9999999d6", "the limit is 10000"),
        ("odds roll 9999d9999", "the limit is"),
        ("check ana boddy", "did you mean `body`?"),
        ("check ana body --skill Acrobatix", "did you mean `Acrobatics`?"),
        ("check ana body --spec Axe", "a specialisation needs a skill"),
        ("check ana body --difficulty hard", "choose from trivial"),
        ("check ana body easy --difficulty difficult", "one difficulty"),
        ("check ana body energy 60", "that takes 60 Energy, and Ana has 55"),
        ("odds check ana body raise mind", "raising Mind adds nothing"),
        ("check ana body +99999999999999999999", "over the limit"),
        ("check ana body --rules besm2+high-roll", "`high-roll` needs `substats`"),
        ("check nobody body", "cannot read nobody"),
        ("check torn body", "torn.toml:3"),
        ("contest ana body bo --dice 3,4", "Bo's check"),
        ("contest ana body bo body,energy,90", "that takes 90 Energy, and Bo has"),
        ("attack ana bo --dice 2,3", "Bo's defence, on 2d6"),
        ("attack ana bo --dice 1,1", "Ana's critical roll, on 1d6"),
        ("attack ana bo --dice 6,6,1,1", "too many dice"),
        ("attack ana bo --weapon axe", "there is no weapon `axe`"),
        ("attack ana bo --mind", "has no mind combat"),
        ("odds attack ana bo cover 2", "does not apply"),
        ("fight ana dx", "different rules"),
    ] {
        let run = folder.run(&format!("{line} --json"));
        assert_eq!(run.status, Some(2), "{line}");
        assert!(run.stderr.contains(cause), "{line}: {}", run.stderr);
        assert!(run.json()["error"].is_string(), "{line}");
    }
}

#[test]
fn a_huge_bonus_is_refused_by_checks_and_attacks_alike() {
    for command in ["check ana body", "attack ana bo"] {
        let run = folder().run(&format!("{command} --bonus 2147483647"));
        assert!(run.status == Some(2) && run.stderr.contains("1000000"), "{}", run.stderr);
    }
}

#[test]
fn every_command_prints_one_line_of_json_and_repeats_it_for_a_seed() {
    let folder = folder();
    for (line, fields) in [
        ("roll 20d6", "total working"),
        ("check ana body", "success margin degree chance dice"),
        ("contest ana body bo", "winner tie chance rolls"),
        ("attack ana bo", "hit critical damage target rolls lines"),
        ("fight ana bo", "winner rounds ending seed lines"),
        ("odds roll 2d6", "outcomes"),
        ("odds check ana body", "success degrees margin"),
        ("odds contest ana body bo", "first tie second"),
        ("odds attack ana bo", "damage hit critical mean_damage"),
    ] {
        let [run, again] = [(); 2].map(|()| folder.run(&format!("{line} --rules besm2+shock --seed 7 --json")));
        assert_eq!((run.status, run.stdout.lines().count(), run.stderr.as_str()), (Some(0), 1, ""), "{line}");
        assert_eq!(run.stdout, again.stdout, "{line}");
        fields.split(' ').for_each(|field| assert!(run.json().get(field).is_some(), "{line}: {field}"));
    }
}

#[test]
fn a_sheet_that_breaks_a_rule_is_played_with_a_warning() {
    let run = folder().run("check cheat body --dice 5,6 --json");
    assert_eq!((run.status, &run.json()["success"]), (Some(0), &json!(true)));
    assert!(run.stderr.contains("Cheat breaks 1 rule"), "{}", run.stderr);
}

#[test]
fn a_misspelt_specialisation_adds_nothing_and_says_so() {
    let run = folder().run("check ana --skill melee-attack --spec Swrod --dice 4,4 --json");
    assert_eq!((run.status, &run.json()["margin"]), (Some(0), &json!(0)));
    assert!(run.stderr.contains("did you mean `Sword`?"), "{}", run.stderr);
}

#[test]
fn energy_and_aim_count_in_play_and_in_odds() {
    let folder = folder();
    assert_eq!(folder.run("check ana body energy 20 --dice 4,5 --json").json()["margin"], 0);
    assert_eq!(folder.run("odds check ana body raise body 2 --json").json()["success"], "5/6");
    assert_eq!(folder.run("attack ana bo --aimed --dice 3,4,6,6 --json").json()["hit"], true);
    // The attack needs 7 in place of 6: 1/36 + 20/36 × 35/36.
    assert_eq!(folder.run("odds attack ana bo --aimed --json").json()["hit"], "46/81");
}

#[test]
fn a_fight_that_cannot_end_says_so() {
    let folder = folder();
    assert!(folder.run("fight wall wall").stdout.contains("This fight cannot end"));
    let result = folder.run("fight wall wall --json").json();
    assert_eq!((&result["winner"], &result["ending"]), (&json!(null), &json!("endless")));
}

#[test]
fn a_very_long_fight_stops_at_the_limit() {
    let result = folder().run("fight hill hill --seed 1 --json").json();
    assert_eq!((&result["rounds"], &result["ending"]), (&json!(10_000), &json!("unfinished")));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = folder();
    let mut command = folder.command(["fight", "hill", "hill"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(first_line.starts_with("Hill"), "{first_line}");
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]));
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let folder = folder();
    for line in ["fight loud bo", "odds attack loud bo", "odds contest loud body bo", "attack bo loud --dice 2,2"] {
        let run = folder.run(line);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("Lo\u{fffd}[2Jud") && !printed.contains('\x1b'), "{line}: {printed}");
    }
}
