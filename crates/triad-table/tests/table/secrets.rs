//! Who is told what, and who may do what.

use crate::game::Game;

fn table() -> Game {
    Game::after(&["add ann", "npc bob", "seat Sam", "seat Kim", "seat Wat=spectator", "assign Ann=Sam"])
}

fn everything(game: &mut Game, who: &str) -> [String; 5] {
    ["log", "status", "export/mine", "export/html", "odds check mind"].map(|command| game.bytes(who, command))
}

#[test]
fn a_hidden_fighter_joins_rolls_and_takes_a_turn_unseen() {
    let (mut plain, mut secret) = (table(), table());
    for game in [&mut plain, &mut secret] {
        game.all(&["pin Ann=20", "pin Bob=1", "fight"]);
    }
    secret.all(&["npc/hidden thug as Lurker", "as Lurker check body"]);
    assert_eq!(plain.bytes("Sam", "next"), secret.bytes("Sam", "next"));
    secret.ok("GM", "as Lurker aim");
    assert_eq!(everything(&mut plain, "Sam"), everything(&mut secret, "Sam"));
}

#[test]
fn a_blind_check_shows_its_dice_and_margin_to_the_gm_alone() {
    let [mut passed, mut failed] = [1, 6].map(|face| {
        let mut game = table();
        game.dice.loaded = Some(face);
        assert_eq!(game.ok("Sam", "check/blind mind"), "Ann makes a check (blind): mind.\n");
        game
    });
    assert_eq!(everything(&mut passed, "Sam"), everything(&mut failed, "Sam"));
    assert!(failed.ok("GM", "log 1").contains("rolled 6+6"));
}

#[test]
fn a_roll_to_the_gm_reaches_the_roller_and_the_gm() {
    let mut game = table();
    game.ok("Sam", "roll/gm 2d6");
    let told = ["Sam", "GM", "Kim", "Wat"].map(|who| game.ok(who, "log").contains("Ann rolls"));
    assert_eq!(told, [true, true, false, false]);
}

#[test]
fn a_hidden_name_is_answered_as_one_that_does_not_exist() {
    let (mut plain, mut secret) = (table(), table());
    secret.ok("GM", "npc/hidden thug as Lurker");
    for command in
        ["attack Lurker", "attack Lurkr", "odds attack Lurker", "sheet Lu", "whisper Lurker=hi", "new Lurker"]
    {
        assert_eq!(
            plain.table.complete(plain.member("Sam"), "attack L"),
            secret.table.complete(secret.member("Sam"), "attack L")
        );
        assert_eq!(plain.bytes("Sam", command), secret.bytes("Sam", command), "{command}");
    }
}

#[test]
fn neither_numbering_nor_the_order_of_a_list_shows_who_is_hidden() {
    let mut plain = Game::after(&["seat Sam", "add ann"]);
    let mut secret = Game::after(&["seat Sam", "npc/hidden bob", "npc/hidden thug=2", "add ann", "remove Bob"]);
    for game in [&mut plain, &mut secret] {
        game.ok("GM", "npc thug=2");
    }
    assert_eq!(everything(&mut plain, "Sam"), everything(&mut secret, "Sam"));
    assert!(secret.fighter("Thug 4").tags.contains(&"hidden".to_owned()));
}

#[test]
fn a_call_that_waits_only_for_someone_hidden_looks_finished() {
    let mut game = table();
    game.all(&["add aiko", "assign Aiko=Kim", "hide Aiko", "call mind"]);
    game.ok("Sam", "check");
    assert_eq!((game.view("Sam").call, game.view("Kim").call.is_some()), (None, true));
}

#[test]
fn a_companion_does_not_name_its_hidden_owner() {
    let mut game = table();
    game.all(&["npc/hidden ysolde", "deploy Ysolde=Inkwell", "reveal Inkwell"]);
    assert!(!game.refusal("Sam", "give Inkwell=Sword").contains("Ysolde"));
}

#[test]
fn an_npcs_numbers_are_a_word_until_the_gm_reveals_them() {
    let mut game = table();
    game.ok("GM", "damage Bob=30");
    let bob = game.view("Sam").fighters.remove(1);
    assert_eq!((bob.health, bob.energy, bob.looks.is_empty()), (None, None, false));
    assert!(game.ok("Sam", "odds attack Bob").starts_with("Ann is on target: 5/12"));
    assert!(game.refusal("Sam", "sheet Bob").contains("not yours"));
    game.ok("GM", "reveal/numbers Bob");
    assert_eq!(game.view("Sam").fighters[1].health, Some(20));
    assert_eq!(game.ok("Sam", "odds attack Bob"), game.ok("GM", "odds attack Ann=Bob"));
}

#[test]
fn whispers_and_notes_are_kept_even_from_the_gm() {
    let mut game = table();
    game.ok("Sam", "whisper Kim=the butler");
    game.ok("Sam", "note the butler");
    let knows = ["Sam", "Kim", "GM"].map(|who| ["log", "note"].map(|it| game.ok(who, it).contains("butler")));
    assert_eq!(knows, [[true, true], [true, false], [false, false]]);
}

#[test]
fn each_role_does_only_what_is_its_own() {
    let mut game = table();
    for (who, command, reason) in [
        ("Kim", "as Ann attack Bob", "Ann is not yours to play"),
        ("Sam", "damage Bob=5", "`damage` is for the GM"),
        ("Sam", "attack/force Bob", "only the GM can force a command"),
        ("Sam", "set health=50", "only the GM can set health"),
        ("Sam", "attack Bob dice 1,1", "real dice need the GM's leave"),
        ("Sam", "rules/apply dx-d6", "only the GM can change the rules"),
        ("Wat", "say hello", "`say` is for players"),
        ("Nobody", "status", "you are not at this table"),
    ] {
        assert_eq!(game.refusal(who, command), reason);
    }
    game.ok("GM", "trust Sam");
    assert!(game.ok("Sam", "check body dice 2,3").contains("rolled 2+3 = 5 on real dice"));
}

#[test]
fn players_are_told_that_the_table_waits_for_the_gm_and_not_why() {
    let mut game = table();
    game.all(&["ask Bob=on"]);
    game.dice.loaded = Some(2);
    let told = game.ok("Sam", "attack Bob");
    assert!(told.ends_with("Waiting for the GM.\n") && !told.contains("defend"), "{told}");
    assert_eq!(game.view("Kim").waiting(), ["Waiting for the GM."]);
    assert_eq!(game.view("GM").waiting(), ["Does Bob defend? Answer `defend` or `decline`."]);
    game.all(&["defend", "hide Bob", "npc/hidden thug", "as Thug attack Bob"]);
    assert!(game.view("GM").question.is_some() && game.view("Sam").waiting().is_empty());
}

#[test]
fn a_hidden_driver_gives_up_the_controls() {
    let (mut plain, mut secret) = (table(), table());
    for game in [&mut plain, &mut secret] {
        game.ok("GM", "add sedan");
    }
    secret.all(&["npc/hidden thug", "as Thug board Sedan"]);
    assert_eq!(plain.bytes("Sam", "board Sedan"), secret.bytes("Sam", "board Sedan"));
    assert_eq!(everything(&mut plain, "Sam"), everything(&mut secret, "Sam"));
    assert!(secret.fighter("Sedan").tags.contains(&"driven by Ann".to_owned()));
}

#[test]
fn a_blind_check_of_the_same_stat_does_not_answer_a_call() {
    let mut game = table();
    game.all(&["call mind difficult", "check/blind Ann=mind"]);
    assert_eq!(game.view("Sam").waiting(), ["The GM wants mind difficult from Ann."]);
}

#[test]
fn a_fight_ends_when_only_the_hidden_are_up() {
    let (mut plain, mut secret) = (table(), table());
    secret.ok("GM", "npc/hidden thug");
    for game in [&mut plain, &mut secret] {
        game.all(&["pin Ann=20", "pin Bob=1", "fight", "damage Ann, Bob=60", "next"]);
    }
    assert_eq!(secret.view("GM").round, None);
    assert_eq!(everything(&mut plain, "Sam"), everything(&mut secret, "Sam"));
}
