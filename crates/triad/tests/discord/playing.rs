//! Slash commands, buttons and the tracker.

use serde_json::json;

use crate::game::{ANN, BOB, GM, Game, tracker};
use crate::mock::CHANNEL;

const MEI: &str = "\u{feff}name = \"Mei\"\r\n\r\n[stats]\r\nbody = 6 # wiry\r\nmind = 5\r\nsoul = 4\r\n";

#[test]
fn a_group_plays_a_fight_with_no_browser() {
    let game = Game::new();
    assert!(game.slash(ANN, "sheet", json!({ "file": ["mei.toml", MEI] })).contains("You play as Ann."));
    game.run(ANN, &["submit", "ask on"]);
    game.run(GM, &["approve Mei", "npc thug", "pin Mei=20", "pin Thug=10", "trust Ann", "fight"]);
    let (first_tracker, _) = game.wait_for_tracker("Round 1");

    game.slash(ANN, "attack", json!({ "target": "Thug", "how": "dice 6,6" }));
    game.wait_in_channel("Mei attacks Thug");
    game.press(ANN, &game.button("Next turn"));
    game.wait_in_channel("Thug's turn");
    game.slash(GM, "attack", json!({ "target": "Mei", "how": "dice 1,2", "as": "Thug" }));
    let decline = game.button("Mei: decline");
    game.run(BOB, &["who"]);
    game.wait_for_answer(game.press(BOB, &decline), "you are not being asked anything");
    game.press(ANN, &decline);
    game.press(GM, &game.button("Next turn"));

    let (last_tracker, content) = game.wait_for_tracker("Round 2");
    let health = &game.in_terminal(&["status"])["fighters"][0]["health"];
    assert!(health.as_i64().unwrap() < 50 && content.contains(&format!("Health {health}/50")), "{content}");
    assert_eq!(first_tracker, last_tracker);
}

#[test]
fn a_public_roll_is_shown_once() {
    let game = Game::with_fighters();
    assert_eq!(game.slash(ANN, "roll", json!({ "dice": "1d1+776" })), "");
    assert_eq!(game.slash(ANN, "check", json!({ "what": "body Acrobatics" })), "");
    let channel = game.settle();
    assert_eq!((channel.matches("rolls 777").count(), channel.contains("Acrobatics")), (1, true), "{channel}");
}

#[test]
fn questions_are_answered_to_the_asker_alone() {
    let game = Game::with_fighters();
    assert!(game.slash(ANN, "odds", json!({ "of": "check body" })).contains("7/12"));
    assert!(game.slash(ANN, "odds", json!({ "of": "2d6" })).contains("mean 7.00"));
    assert!(game.slash(ANN, "sheet", json!({})).contains("Katana"));
    assert!(game.slash(GM, "duel", json!({ "foe": "Thug", "as": "Aiko" })).contains("Aiko wins"));
    assert!(game.slash(ANN, "duel", json!({ "foe": "Thug" })).contains("numbers that you do not know"));
    assert!(game.triad(ANN, "damage Thug=5").contains("`damage` is for the GM"));
    let channel = game.settle();
    assert!(["7/12", "Katana", "wins", "Not done"].iter().all(|words| !channel.contains(words)), "{channel}");
}

#[test]
fn a_second_click_does_not_end_a_second_turn() {
    let game = Game::with_fighters();
    game.run(GM, &["fight"]);
    let next = game.button("Next turn");
    let clicks = [game.press(GM, &next), game.press(GM, &next)];
    game.discord.wait_for("a refusal", |state| {
        let answers = state.messages.values().filter(|it| it.answers.is_some_and(|id| clicks.contains(&id)));
        crate::game::shown(answers).contains("the table has moved on").then_some(())
    });
    game.wait_for_answer(game.press(GM, "end:0"), "the table has moved on");
    let status = game.in_terminal(&["status"]);
    assert_eq!((&status["round"], &status["order"][1]["is_turn"]), (&json!(1), &json!(true)));
    game.settle();
    let with_buttons = game.discord.state().posts(CHANNEL).filter(|(_, it)| !it.buttons.is_empty()).count();
    assert_eq!(with_buttons, 2, "the tracker, and the message that began this turn");
}

#[test]
fn a_called_check_has_a_button() {
    let game = Game::with_fighters();
    game.run(GM, &["call mind"]);
    let id = game.discord.wait_for("a button", |state| Some(tracker(state)?.1.buttons.first()?.1.clone()));
    game.press(ANN, &id);
    game.discord.wait_for("the call to end", |state| tracker(state)?.1.buttons.is_empty().then_some(()));
    game.wait_in_channel("Aiko makes a check");
}

#[test]
fn options_are_completed() {
    let game = Game::with_fighters();
    assert_eq!(game.suggestions(ANN, "attack", "target", "hu"), ["Thug"]);
    assert_eq!(game.suggestions(ANN, "attack", "weapon", "kat"), ["Katana"]);
    assert_eq!(game.suggestions(ANN, "attack", "as", ""), ["Aiko"]);
    assert_eq!(game.suggestions(ANN, "check", "what", "body acro"), ["body acro", "body Acrobatics"]);
    assert_eq!(game.suggestions(ANN, "odds", "of", "attack Thu"), ["attack Thu", "attack Thug"]);
    assert_eq!(game.suggestions(ANN, "triad", "command", "whis"), ["whis", "whisper"]);
    assert_eq!(game.suggestions(GM, "triad", "command", "").len(), 25);
    assert_eq!(game.suggestions(GM, "triad", "command", &"say 美".repeat(40)), [""; 0]);
    assert_eq!(game.suggestions(GM, "table create", "rules", "besm2+sho"), ["besm2+shock"]);
    assert_eq!(game.suggestions(BOB, "attack", "target", ""), [""; 0]);
    assert!(!game.triad(GM, "who").contains("Bob"), "typing alone joins nobody");
}

#[test]
fn attached_files_are_read_by_what_they_hold() {
    let game = Game::new();
    let attach = |name: &str, text: &str| game.slash(GM, "sheet", json!({ "file": [name, text], "npc": true }));
    assert!(attach("post.txt", "Kenji\nBody 7, Mind 5, Soul 6, HP 70").contains("Health is stated as 70"));
    attach("gang.csv", "Name;Body;Mind;Soul\r\nRat;4;3;3\r\nOx;9;2;4\r\n");
    let (_, content) = game.wait_for_tracker("Ox");
    assert!(content.contains("Kenji") && content.contains("Rat") && !content.contains("Health"), "{content}");

    assert!(attach("list.txt", "eggs and milk").contains("found no character in list.txt"));
    assert!(attach("photo.png", "PNG\0\0").contains("photo.png is not UTF-8 text"));
    assert!(attach("huge.txt", &"x".repeat(300_000)).contains("over the limit of 256 KiB"));
    assert!(!game.discord.state().requests.iter().any(|(request, _)| request.contains("huge.txt")));

    game.slash(GM, "triad", json!({ "command": "add", "file": ["mei.toml", MEI] }));
    game.wait_for_tracker("Mei");
    std::fs::write(game.folder.path().join("local.toml"), MEI).unwrap();
    assert!(game.triad(GM, "add local.toml").contains("cannot read local.toml"));
}

#[test]
fn an_export_comes_as_a_file() {
    let game = Game::new();
    game.run(GM, &["say Rain falls."]);
    let answer = game.answer(game.begin(GM, "triad", json!({ "command": "export" })));
    assert!(answer[0].file.as_ref().unwrap().contains("Rain falls."));
}

#[test]
fn there_is_one_tracker_whatever_happens_to_it() {
    let mut game = Game::with_fighters();
    game.settle();
    let (first, _) = game.wait_for_tracker("Aiko");
    assert_eq!(game.slash(ANN, "tracker", json!({})), "");
    let moved = game.discord.wait_for("a move", |state| tracker(state).map(|(id, _)| id).filter(|id| *id != first));

    game.discord.state().messages.remove(&moved);
    game.run(GM, &["damage Aiko=1"]);
    game.wait_for_tracker("74/75");
    game.discord.state().weather.limits_edits = true;
    game.run(GM, &["damage Aiko=1"]);
    let (last, _) = game.wait_for_tracker("73/75");
    game.discord.state().weather.limits_edits = false;

    game.serve(&[]);
    game.wait_for_session(2);
    game.run(GM, &["damage Aiko=1"]);
    assert_eq!(game.wait_for_tracker("72/75").0, last);
}

#[test]
fn a_slow_duel_is_deferred_while_other_rolls_go_on() {
    let game = Game::connected(&["--lab-seconds", "3600"]);
    game.create_table();
    game.run(ANN, &["who"]);
    game.run(
        GM,
        &["add aiko", "assign Aiko=Ann", "npc thug=300", "npc/ally thug=300 as Guard", "reveal/numbers Thug 1"],
    );
    assert!(game.slash(ANN, "duel", json!({ "foe": "Thug 1" })).contains("Aiko wins"));

    // Each of these outlasts the test. One is refused only once the others have taken the lab.
    let simulations = [(); 4].map(|()| game.begin(GM, "triad", json!({ "command": "simulate 1000000" })));
    game.discord.wait_for("a full share of the lab", |state| {
        let mut answers = state.messages.values().filter(|it| it.answers.is_some_and(|id| simulations.contains(&id)));
        answers.any(|it| it.content.contains("other jobs waiting")).then_some(())
    });
    let duel = game.begin(ANN, "duel", json!({ "foe": "Thug 1" }));
    game.discord.wait_for("a deferral", |state| state.interactions[&duel].callback.clone());
    game.slash(ANN, "roll", json!({ "dice": "1d1+776" }));
    game.wait_in_channel("rolls 777");
    assert!(game.discord.state().messages.values().any(|it| it.answers == Some(duel) && it.is_loading));
}
