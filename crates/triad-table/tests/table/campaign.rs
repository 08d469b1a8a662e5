//! Sheets, their approval, and what is kept from night to night.

use crate::game::Game;

#[test]
fn a_new_fight_or_a_second_import_leaves_one_aiko_with_her_wounds() {
    let mut game = Game::after(&["add aiko", "set Aiko/health=22", "fight", "end", "fight", "add aiko"]);
    game.restart();
    assert_eq!(game.view("GM").fighters.iter().map(|it| it.health).collect::<Vec<_>>(), [Some(22)]);
}

#[test]
fn approval_binds_the_revision_that_the_gm_read() {
    let mut game = Game::after(&["seat Sam", "npc bob"]);
    game.ok("Sam", "new Mei=ann");
    assert!(game.refusal("Sam", "attack Bob").contains("not been approved"));
    game.ok("Sam", "submit");
    game.ok("Sam", "set body=7");
    assert!(game.refusal("GM", "approve Mei=1").contains("is at revision 2"));
    assert!(game.refusal("GM", "approve Mei").contains("has not been submitted as it is now"));
    game.ok("GM", "approve Mei=2");
    game.ok("Sam", "set Combat Mastery=1");
    game.ok("Sam", "set soul=9");
    assert_eq!(game.fighter("Mei").full_health, Some(65));
    assert!(game.ok("GM", "diff Mei").contains("+ \"Combat Mastery\" = 1"));
}

#[test]
fn edits_of_two_stats_by_two_people_are_both_kept() {
    let mut game = Game::after(&["seat Sam", "add ann", "assign Ann=Sam"]);
    game.ok("Sam", "set body=7");
    game.all(&["set Ann/mind=8", "approve/force Ann"]);
    let ann = game.fighter("Ann");
    assert_eq!((ann.full_health, ann.full_energy), (Some(65), Some(70)));
}

#[test]
fn a_note_of_two_lines_survives_export() {
    let mut game = Game::after(&["add ann", r#"set Ann/Phobia={ level = 1, note = "Heights.\nLadders too." }"#]);
    game.restart();
    let file = triad_rules::diagnostic::Source::new("ann.toml", game.ok("GM", "sheet/file Ann"));
    assert_eq!(triad_rules::sheet::Sheet::parse(&file).unwrap().defects[0].note, "Heights.\nLadders too.");
}

#[test]
fn the_library_outlives_its_npc() {
    let mut game = Game::after(&["npc bob as Guard", "set Guard/body=9", "file Guard", "remove Guard", "npc guard=2"]);
    assert_eq!(game.fighter("Guard 2").health, Some(70));
    game.ok("GM", "file/remove Guard");
    assert!(game.refusal("GM", "npc guard").starts_with("there is no sheet `guard`"));
}

#[test]
fn a_weapon_changes_hands_whole() {
    let mut game = Game::after(&["add aiko", "add bob", "as Aiko give Bob=Katana"]);
    assert!(game.ok("GM", "attack Bob=Aiko with Katana dice 2,2,6,6").contains("Katana 10"));
    assert!(game.refusal("GM", "attack Aiko=Bob with Katana").contains("Katana"));
}

#[test]
fn the_catalogue_is_searched_by_name_description_and_option() {
    let mut game = Game::after(&["seat Sam"]);
    assert!(game.ok("Sam", "list attributes gun").contains("Steady Hand"));
    assert!(game.ok("Sam", "list steady hand").contains("Gun Bunny"));
    assert!(game.refusal("Sam", "list skills zither").contains("nothing there mentions `zither`"));
    game.ok("Sam", "new Mei");
    game.ok("Sam", "set genre=cyberpunk");
    assert!(game.ok("Sam", "list skills comp").starts_with("Skills, at cyberpunk prices\n  Computers  5 a level"));
}

#[test]
fn each_list_shows_a_command_that_works() {
    let mut game = Game::after(&["seat Sam"]);
    game.ok("Sam", "new Mei");
    for kind in ["stats", "attributes", "defects", "skills", "weapons", "qualities"] {
        let listing = game.ok("Sam", &format!("list {kind}"));
        for command in listing.lines().last().unwrap().split('`').skip(1).step_by(2) {
            assert!(!game.ok("Sam", command).contains("Breaks a rule"), "{command}");
        }
    }
}

#[test]
fn undo_cannot_give_another_draft_the_revision_that_the_gm_read() {
    let mut game = Game::after(&["seat Sam"]);
    for command in ["new Mei", "set body=5", "undo", "set body=9"] {
        game.ok("Sam", command);
        game.restart();
    }
    assert!(game.refusal("GM", "approve Mei=2").contains("is at revision 3"));
}

#[test]
fn a_sheet_is_said_to_be_outranked_only_by_rules_that_lack_its_own() {
    assert!(!Game::after(&["rules besm2+shock"]).ok("GM", "add aiko").contains("outrank"));
    assert!(Game::after(&["rules dx-d6"]).ok("GM", "add aiko").contains("outrank"));
}
