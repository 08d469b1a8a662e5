//! How commands are typed, and what becomes of people's own words.

use std::fmt::Write;

use triad_table::{Job, MemberId};

use crate::game::Game;
use crate::transcripts::{assert_page_is, page};

#[test]
fn a_command_may_be_marked_shortened_or_misspelt() {
    let mut game = Game::after(&["add ann", "+dam an=1", "/DAMAGE Ann = 2", "hurt Ann 3"]);
    assert_eq!(game.fighter("Ann").health, Some(54));
    assert_eq!(game.refusal("GM", "atack Ann"), "there is no command `atack`; did you mean `attack`?");
    assert_eq!(game.refusal("GM", "unse"), "`unse` could be unset or unseat");
}

#[test]
fn a_name_typed_on_a_phone_is_found_and_poses_keep_their_punctuation() {
    let mut game = Game::after(&["add ann", "npc bob as O'Brien"]);
    assert!(game.ok("GM", "attack Ann=O’Brien").starts_with("Ann attacks O'Brien"));
    assert_eq!(game.ok("GM", "as Ann :won’t “yield”…"), "Ann won’t “yield”…\n");
}

#[test]
fn commands_switches_and_names_complete() {
    let game = Game::after(&["add aiko", "npc thug=2"]);
    for (typed, start, wanted) in [
        ("+atta", 1, vec!["attack"]),
        ("roll/b", 5, vec!["blind"]),
        ("attack thug ", 7, vec!["Thug 1", "Thug 2"]),
        ("attack Thug 1 with kat", 19, vec!["Katana"]),
        ("set Aiko/gun b", 9, vec!["Gun Bunny"]),
    ] {
        let (at, names) = game.table.complete(MemberId::HOST, typed);
        assert_eq!((at, names.iter().map(String::as_str).collect()), (start, wanted), "{typed}");
    }
}

#[test]
fn odds_take_any_way_of_writing_an_action_and_leave_slow_ones_to_a_job() {
    let mut game = Game::after(&["add ann", "npc bob=2"]);
    assert_eq!(game.ok("GM", "odds as Ann attack Bob 1"), game.ok("GM", "odds attack Ann=Bob 1"));
    let mut job = |command| game.play("GM", command).unwrap().job.map(|job| *job);
    assert!(matches!(job("odds d6"), Some(Job::Dice(_))));
    assert!(matches!(job("odds attack Ann=Bob 1 and Bob 2"), Some(Job::Action(_))));
    assert!(job("odds attack Ann=Bob 1").is_none());
}

#[test]
fn exports_keep_peoples_text_as_text() {
    let mut game = Game::after(&["scene <i>*Docks*", "say 2d6 <= 7 & <b>", "emit # [a](http://b)", "emit 1. one"]);
    let markdown = game.ok("GM", "export");
    for escaped in [r"# \<i\>\*Docks\*", r"2d6 \<= 7 \& \<b\>", r"\# \[a\](http\://b)", r"1\. one"] {
        assert!(markdown.contains(escaped), "{escaped} is not in {markdown}");
    }
    let html = game.ok("GM", "export/html");
    assert!(html.contains("2d6 &lt;= 7 &amp; &lt;b&gt;") && !html.contains("<b>") && !html.contains("<i>"));
}

#[test]
fn an_export_holds_one_scene_without_its_purged_posts() {
    let mut game =
        Game::after(&["say early", "scene One", "say kept", "say rude", "purge last", "scene Two", "say late"]);
    assert_eq!(game.ok("GM", "export One"), "# One\n\nGM says, \"kept\"\n");
    assert!(!game.ok("GM", "log").contains("rude"));
}

#[test]
fn the_reference_is_the_commands_own_help() {
    let mut game = Game::after(&["seat Sam", "seat Wat=spectator"]);
    let path = page("../../docs/table-commands.md");
    let mut text = std::fs::read_to_string(&path).unwrap().split("\n## ").next().unwrap().to_owned();
    for (topic, names) in game.ok("GM", "help").lines().filter_map(|line| line.split_once(": ")) {
        write!(text, "\n## {topic}\n\n| Command | For | What it does | Example |\n|---|---|---|---|\n").unwrap();
        for asked in names.split(", ").map(|name| format!("help {name}")) {
            let roles = [("Wat", "all"), ("Sam", "players"), ("GM", "GM")];
            let (_, role) = roles.into_iter().find(|(who, _)| game.play(who, &asked).is_ok()).unwrap();
            let help = game.ok("GM", &asked).replace('|', r"\|");
            let lines: Vec<&str> = help.lines().map(str::trim).collect();
            let aliases =
                lines.iter().find(|it| it.starts_with("Also called")).map_or(String::new(), |it| format!(" {it}"));
            let example = lines[2].trim_start_matches("Example: ");
            writeln!(text, "| `{}` | {role} | {}{aliases} | `{example}` |", lines[0], lines[1]).unwrap();
        }
    }
    assert_page_is(&path, text);
}

#[test]
fn a_no_break_space_divides_a_command_and_stays_in_speech() {
    let mut game = Game::after(&["npc\u{a0}bob\u{a0}as\u{a0}Zoë"]);
    assert!(game.ok("GM", "check body\u{a0}dice\u{a0}2,3").contains("on real dice"));
    assert_eq!(game.ok("GM", "as Zoë say Quoi\u{a0}?"), "Zoë says, \"Quoi\u{a0}?\"\n");
}

#[test]
fn a_search_for_posts_stops_at_its_limit() {
    let mut game = Game::after(&["say early", "roll 1d6", "say late"]);
    let (late, roll) = (game.log.pop().unwrap(), game.log[1].clone());
    game.log.extend(std::iter::repeat_n(roll, 4_998).chain([late]));
    assert_eq!(game.ok("GM", "log/posts").matches("says").count(), 2);
    game.log.insert(1, game.log[1].clone());
    let found = game.ok("GM", "log/posts");
    assert!(found.starts_with("`log` looks no further back") && found.contains("late") && !found.contains("early"));
}
