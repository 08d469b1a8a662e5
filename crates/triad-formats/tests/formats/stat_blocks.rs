use std::sync::LazyLock;

use proptest::prelude::*;
use triad_formats::RemarkKind::{Difference, Guess, Unread};
use triad_formats::{Imported, import};
use triad_rules::name::Name;
use triad_rules::rules::Rules;
use triad_rules::sheet::Character;

use crate::{has_lines, read, refusal, remarks, says, sheet};

static BESM: LazyLock<Rules> = LazyLock::new(|| Rules::builtin("besm2").unwrap());

fn typed(text: &str) -> Imported {
    import(text, "post.txt", Some(&BESM)).unwrap_or_else(|why| panic!("{text}: {why}")).characters.remove(0)
}

#[test]
fn stats_are_read_in_any_layout() {
    for stats in [
        "Body 7 Mind 5 Soul 6",
        "Mind: 5; Body: 7; Soul: 6",
        "BODY\t7\nMIND\t5\nSOUL\t6",
        "Body - 7, Mind - 5, Soul - 6.",
        "Body....7\nMind....5\nSoul....6",
        "Body=7 / Mind=5 / Soul=6",
        "B7 M5 S6",
        "Body/Mind/Soul: 7/5/6",
        "7 Body, 5 Mind, 6 Soul",
        "Body   Mind   Soul\n  7      5      6",
        "| Body | Mind | Soul |\n|---|---|---|\n| 7 | 5 | 6 |",
        "Body\n7\nMind\n5\nSoul\n6",
        "Body 7 (7 CP), Mind 5 (5 CP), Soul 6 (6 CP)",
        "Stats (18 CP): Body 7 [7], Mind 5 [5], Soul 6 [6]",
        "Body\t1\t7\nMind\t1\t5\nSoul\t1\t6",
        "[b]Body:[/b] 7<br><b>Mind:</b> 5<br>**Soul:** 6",
        "Ｂｏｄｙ：７　Mind：５　Soul：６",
        "HP 65, EP 55\nBody 7\nMind 5\nSoul 6\nHealth (7+6) x 5 = 65\nACV/DCV: 6/4",
    ] {
        let aiko = typed(&format!("Aiko\n{stats}\n"));
        assert_eq!(
            aiko.toml, "name = \"Aiko\"\nrules = \"besm2\"\n\n[stats]\nbody = 7\nmind = 5\nsoul = 6\n",
            "{stats}"
        );
        assert_eq!(remarks(&aiko, Difference), [""; 0], "{stats}");
    }
}

#[test]
fn a_level_is_told_from_its_cost() {
    for row in [
        "Combat Mastery 3",
        "combat mastery: 3",
        "Combat Mastery - 3",
        "Combat Mastery-3",
        "Combat Mastery (3)",
        "Combat Mastery x3",
        "Combat Mastery Lvl 3 (6 CP)",
        "Combat Mastery (Level 3, 6 points)",
        "Combat Mastery, Level 3, 6 pts",
        "Combat Mastery 3 2/6",
        "Combat Mastery 3 [6]",
        "Combat Mastery [6 CP]",
        "Combat Mastery L3 (2 points per level)",
        "Combat Mastery\t6\t3",
        "Combat Mastery\t2\t3\t6",
        "3 Combat Mastery",
        "[6] Combat Mastery 3",
        "| 3 | 6 | Combat Mastery |",
        "1. Combat Mastery 3",
        "Cost Level\nCombat Mastery 2 3",
        "Combat Mastery\n    Level: 3\n    Cost: 6",
    ] {
        let aiko = typed(&format!("Aiko\nBody 7, Mind 5, Soul 6\nAttributes\n{row}\n"));
        assert!(aiko.toml.ends_with("soul = 6\n\n[attributes]\n\"Combat Mastery\" = 3\n"), "{row}:\n{}", aiko.toml);
        assert_eq!([remarks(&aiko, Difference), remarks(&aiko, Unread)].concat(), [""; 0], "{row}");
    }
}

#[test]
fn a_table_of_costs_and_levels_with_running_totals() {
    let tetsu = typed(include_str!("files/columns.txt"));
    has_lines(
        &tetsu,
        &[
            "name = \"Tetsu (the ferryman)\"",
            "body = 8",
            "Kensei = { level = 2, options = [\"Precise Stroke\", \"Lightning Draw\"] }",
            "Boating = { level = 3, specs = [\"Ferries\"] }",
            "Stealth = { level = 1, specs = [\"Marsh\"] }",
            "Seasick = { level = 2, cost = 1 }",
        ],
    );
    let sheet = sheet(&tetsu);
    assert_eq!(sheet.attributes[&Name::new("Stealth (reeds)")].level.0, 1);
    assert_eq!(sheet.weapons[0].damage, Some(5));
    assert_eq!(sheet.defects[0].note, "Will not strike a passenger");
    says(&tetsu, Guess, "line 11: each stat has several numbers, and the second is taken");
    says(&tetsu, Unread, "line 4: Player: Ines");
}

#[test]
fn a_form_with_prices_and_descriptions() {
    let wren = typed(include_str!("files/form.txt"));
    has_lines(&wren, &["name = \"Wren O'Dell\"", "points = 43", "\"Phobia (lifts)\" = 1"]);
    let sheet = sheet(&wren);
    assert_eq!(sheet.attributes[1].options, ["Dead Eye".into(), "Steady Hand".into()]);
    assert_eq!((sheet.skills[0].level.0, &sheet.skills[0].specs[..]), (4, &["Occultism".into()][..]));
    let spells = &sheet.attributes[4].sheet.as_ref().unwrap().attributes;
    assert_eq!(spells.get_index(1).unwrap().0.as_str(), "Weapon Attack (Witchfire)");
    assert_eq!(spells[1].qualities, ["Burning".into(), "Short Range".into()]);
    says(&wren, Guess, "line 4: the budget 40+3 is read as 43");
    says(&wren, Difference, "line 20: ACV is stated as 7, and comes to 6");
    assert!(sheet.adjust.is_empty());
}

#[test]
fn several_characters_in_runs_paragraphs_and_forum_markup() {
    let [ilse, thug, ash] = &read(include_str!("files/runs.txt"), "runs.txt")[..] else { panic!("not three") };
    assert_eq!([&ilse.name, &thug.name, &ash.name], ["Captain Ilse Marr", "Dock Thug", "Mother Ash"]);
    has_lines(ilse, &["\"Combat Mastery\" = 2", "\"Conditional Ownership (the navy)\" = 2"]);
    let heron = sheet(ilse).attributes[1].sheet.clone().unwrap();
    assert_eq!(heron.attributes[2].qualities, ["Auto-Fire".into(), "Limited Shots x2".into()]);
    says(ilse, Guess, "line 27: `Hanger Queen` is read as Hangar Queen");
    has_lines(thug, &["\"Melee Attack\" = { level = 2, specs = [\"Club\"] }", "Club = {}", "\"leather coat\" = 2"]);
    says(thug, Unread, "line 29: a bad temper");
    has_lines(ash, &["mind = 9", "\"Focused Damage (Cane)\" = 2", "\"Tea Reading\" = { level = 2, cost = 1 }"]);
}

#[test]
fn a_name_that_is_in_two_lists_is_placed_by_its_heading_or_else_remarked_on() {
    let placed = typed("Kit\nBody 4 Mind 4 Soul 4\nAttributes: Stealth 1\nSkills: Stealth 2");
    assert_eq!((sheet(&placed).attributes[0].level.0, sheet(&placed).skills[0].level.0), (1, 2));
    assert_eq!(remarks(&placed, Guess), [""; 0]);
    says(&typed("Kit\nBody 4 Mind 4 Soul 4\nStealth 2"), Guess, "line 3: Stealth is read as a");
}

#[test]
fn a_mucks_sheet_in_two_columns() {
    let marlowe = typed(
        "=====< +sheet: Marlowe >=====\n Body.... 5    Mind.... 7    Soul.... 6\n Health.... 40/55\n\
         ----< Attributes >----\n Gun Bunny..... 1      Appearance.... 2\n Personal Gear. 2      Contacts...... 3\n",
    );
    has_lines(&marlowe, &["name = \"Marlowe\"", "Appearance = 2", "\"Personal Gear\" = 2", "Contacts = 3"]);
    assert_eq!(remarks(&marlowe, Difference), [""; 0]);
}

#[test]
fn a_books_layout_with_the_numbers_first() {
    let text = "SENTINEL\nTri-Stat dX, d10\n\nSTATS  Body 12  Mind 8  Soul 10\n\nLVL  PTS  POWER ATTRIBUTES\n\
                4  16  Special Attack \"Eye Beams\" (Accurate)\n1  2  Item of Power (ring): Flight 1\n\
                5  14  Telekinesis (Area 2; Range 3; Activation Time, -1 BP)\n\nPTS  DEFECTS\n-2  Famous\n";
    let hero = &read(text, "a.txt")[0];
    has_lines(hero, &["name = \"SENTINEL\"", "rules = \"dx-d10\"", "Famous = { level = 2, cost = 1 }"]);
    let attributes = sheet(hero).attributes;
    assert_eq!(attributes[&Name::new("Weapon Attack (Eye Beams)")].qualities, ["Accurate".into()]);
    assert_eq!(attributes[1].sheet.as_ref().unwrap().attributes[&Name::new("Flight")].level.0, 1);
    assert_eq!((attributes[2].pmvs.len(), attributes[2].defects.len()), (2, 1));
    assert_eq!(remarks(hero, Difference), [""; 0]);
}

#[test]
fn wrong_totals_are_reported_and_never_adopted() {
    let kit = typed("Kit\nBody 5 Mind 4 Soul 5\nACV 5\nSkill Points: 25 of 20\nAttributes\nFlight 2 (5 CP)\nTotal: 9");
    let differences = remarks(&kit, Difference);
    assert_eq!(differences.iter().map(|it| &it[..6]).collect::<Vec<_>>(), ["line 3", "line 4", "line 6", "line 7"]);
    assert!(!kit.toml.contains("adjust") && !kit.toml.contains("cost"), "{}", kit.toml);
}

#[test]
fn rules_come_from_a_line_or_from_the_stats() {
    has_lines(&read("Name: Kit\nSystem: dx-d8\nBody 9 Mind 9 Soul 9", "a.txt")[0], &["rules = \"dx-d8\""]);
    let parts = "Strength 4, Agility 5, Constitution 6\nBrainpower 4, Knowledge 5, Perception 6\n\
                 Charisma 4, Willpower 5, Power 6";
    has_lines(&read(&format!("Kit\n{parts}"), "a.txt")[0], &["rules = \"besm2+substats\"", "perception = 6"]);
}

#[test]
fn what_cannot_be_a_character_is_refused_with_the_cause() {
    assert!(refusal("Dear GM,\nsee you on Friday.", "a.txt").starts_with("found no character in a.txt"));
    assert_eq!(
        refusal("Kit\nBody 4\nMind 4\nSoul four", "a.txt"),
        "a.txt:1: Kit has no whole number for Soul; not understood: line 4: Soul four"
    );
    assert!(refusal(&"B4 M4 S4\n".repeat(501), "a.txt").ends_with("the sheets in it are over the limit of 500"));
    assert!(refusal(&"x".repeat(2 << 20), "a.txt").ends_with("over the limit of 1 MiB"));
    assert!(refusal(&"x\n".repeat(50_001), "a.txt").ends_with("over the limit of 50000 lines"));
    let crowded = format!("Kit\nB4 M4 S4\nSkills:\n{}", "Stealth 1\n".repeat(501));
    assert!(refusal(&crowded, "a.txt").ends_with("over the limit of 500 entries"));
}

proptest! {
    #[test]
    fn any_jumble_gives_sheets_that_build_or_a_refusal(
        words in prop::collection::vec(prop::sample::select(vec![
            "\n", "\n", "\n", "\n  ", "\n- ", "\t", ",", ";", ":", "(", ")", "[", "]", "=", "-", "\"", "0", "1", "2", "-3",
            "1000000", "3/18", "50+3", "x2", "Level", "CP", "Cost", "Total", "damage", "Body", "HP", "Armour", "美咲", "é",
            "Attributes", "Defects", "Skills", "Weapons", "Mecha Attributes", "Name", "Magic", "Servant", "Kensei",
            "Weapon Attack", "Personal Gear", "Own a Big Mecha", "Stealth", "Phobia", "Accurate", "Club", "<b>", "**",
        ]), 0..60)
    ) {
        let text = format!("Kit\nBody 4 Mind 4 Soul 4\n{}", words.join(" "));
        for character in import(&text, "a.txt", Some(&BESM)).map_or(Vec::new(), |import| import.characters) {
            prop_assert!(Character::build(&sheet(&character), &BESM).is_ok(), "{}", character.toml);
        }
    }
}
