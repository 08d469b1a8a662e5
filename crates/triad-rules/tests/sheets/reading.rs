//! Sheets as people write them, and the limits on them.

use proptest::prelude::*;
use triad_rules::document::LARGEST_FILE;
use triad_rules::rules::Rules;
use triad_rules::sheet::{Character, edit, examples};

use crate::support::{assert_reports, build, character, parse, sheet_of, values};

fn refusal(text: &str) -> String {
    parse(text).and_then(|sheet| Character::build(&sheet, &Rules::builtin("besm2")?)).unwrap_err().to_string()
}

#[test]
fn names_match_whatever_their_case_hyphens_or_spelling() {
    let rest = "[Attributes]
light-armor = 1
SUPERSTRENGTH = 1
'Focussed Damage (unarmed)' = 1
'gun bunny' = { Level = 1, Techniques = 'Dead-eye' }
Stealth = 1
[SKILLS]
'melee defence' = { level = '1', specializations = 'Sword' }
Stealth = 1.0";
    let typed = character("besm2", [4, 4, 4], rest);
    assert_reports(&typed.problems, &[]);
    let names: Vec<&str> = typed.attributes.iter().map(|attribute| attribute.base.as_str()).collect();
    assert_eq!(names, ["Light Armour", "Super Strength", "Focused Damage", "Gun Bunny", "Stealth"]);
    assert_eq!((typed.skills[0].name.as_str(), typed.skills[0].specs.len()), ("Melee Defense", 1));
}

#[test]
fn lowering_body_lowers_full_health_in_every_view() {
    let rules = Rules::builtin("besm2").unwrap();
    let before = sheet_of([4, 4, 6], "");
    for (text, health) in [(edit::set(&before, &["stats", "body"], "3").unwrap(), 45), (before, 50)] {
        let built = build(&rules, &text);
        assert_eq!((built.health().0, values(&built, ["health"])), (health, [health]));
        assert_eq!(serde_json::to_value(&built).unwrap()["derived"]["health"], health);
        assert!(built.summary(&rules)[1].rows.iter().any(|row| row[0] == "Health" && row[1] == health.to_string()));
    }
}

#[test]
fn an_unknown_field_is_ignored_unless_it_is_a_near_miss() {
    let doubtful = character("besm2", [4, 4, 4], "blood_type = 'O'\natributes.Speed = 1");
    assert_reports(&doubtful.notices, &[(3, "did you mean `attributes`?")]);
}

#[test]
fn a_number_in_the_wrong_place_is_pointed_out() {
    let rest = "health = 60\nage = 17\nappearance = 'tall'\n[abilities]\ndexterity = 9\n[powers]\nFlight = 2";
    let expected = [(2, "under [adjust]"), (6, "move it to [stats]"), (8, "move it to [attributes]")];
    assert_reports(&character("besm2+abilities", [4, 4, 4], rest).notices, &expected);
}

#[test]
fn a_sheet_shows_only_what_it_has() {
    let three = character("besm2", [4, 4, 4], "attributes = { Jumping = 1, Flunkies = 2, Sensors = 1 }");
    let grids = three.summary(&Rules::builtin("besm2").unwrap());
    let titles: Vec<&str> = grids.iter().map(|grid| grid.title.as_str()).collect();
    assert_eq!(titles, ["Stats", "Derived", "Attributes", "Attacks", "Points"]);
    assert_eq!(grids[2].rows.len(), 3);
    assert!(grids[1].rows.iter().all(|row| row[1] != "0"));
}

#[test]
fn every_value_of_the_wrong_kind_is_reported_at_once() {
    let text = "points = 'many'\n[stats]\nbody = 4.5\n[weapons]\nAxe = { kind = 'mele', damage = 5 }";
    let expected = [(1, "must be a whole number"), (3, "not 4.5"), (5, "did you mean `melee`?")];
    assert_reports(&parse(text).unwrap_err().0, &expected);
}

#[test]
fn a_sheet_that_cannot_be_read_gets_advice() {
    for (text, advice) in [
        ("name = “Aiko”", "use straight quotes"),
        ("[attributes]\nCombat Mastery = 1", "in quotes"),
        ("```toml\nname = 'Aiko'\n```", "which is Markdown"),
        ("name = 'Aiko'\rpoints = 30\r", "line endings"),
        ("body = 4\nmind = 4\nsoul = 4", "move it to [stats]"),
        ("body: 4", "write `name = value`"),
        ("[attributes]\n'Light Armor' = 1\n'light armour' = 2", "sheet.toml:3: `light armour` is the same name as"),
        ("[stats]\nbody = 4\nmind = 4", "[stats] lacks soul"),
        ("[stats]\nbody = 4\nmind = 4\nsuol = 4", "did you mean `soul`?"),
        ("format = 2\nstats = 1", "install a newer Triad"),
    ] {
        assert!(refusal(text).contains(advice), "{}", refusal(text));
    }
}

#[test]
fn each_limit_is_allowed_and_one_more_is_refused() {
    type TextOfSize = fn(usize) -> String;
    let limits: [(TextOfSize, usize, &str); 7] = [
        (|bytes| " ".repeat(bytes), LARGEST_FILE, "limit of 1 MiB"),
        (|entries| format!("mine = [{}]", "1,".repeat(entries)), 2_000, "limit of 2000"),
        (
            |values| (0..10).map(|it| format!("mine{it} = [{}]\n", "1,".repeat((values + it) / 10 - 1))).collect(),
            20_000,
            "limit of 20000 values",
        ),
        (|depth| format!("mine = {}1{}", "[".repeat(depth), "]".repeat(depth)), 24, "limit of 24"),
        (|length| format!("{} = 1", "x".repeat(length)), 200, "limit of 200 characters"),
        (|length| format!("name = '{}'", "é".repeat(length)), 80, "limit of 80 characters"),
        (|number| format!("points = {number}"), 1_000_000, "to 1000000"),
    ];
    for (text, limit, message) in limits {
        assert!(parse(&text(limit)).is_ok(), "{message}");
        assert!(refusal(&text(limit + 1)).contains(message), "{message}");
    }
    for far_too_deep in [format!("mine = {}", "[".repeat(1000)), format!("{}a = 1", "a.".repeat(1000))] {
        assert!(refusal(&far_too_deep).contains("limit of 24"), "{}", refusal(&far_too_deep));
    }
}

#[test]
fn a_value_that_works_out_past_the_limit_is_refused() {
    assert!(refusal(&sheet_of([1_000_000, 1, 1], "")).contains("the limit is 1000000"));
    assert!(refusal(&sheet_of([4, 4, 4], "adjust.health = 1000000")).contains("over the limit of 1000000"));
    let vast = "attributes.'Weapon Attack' = 1000000";
    assert!(refusal(&sheet_of([4, 4, 4], vast)).contains("over the limit of 1000000"));
}

#[test]
fn a_printed_example_reads_back_the_same() {
    for (name, sheet) in examples::sheets() {
        let again = parse(&sheet.to_toml()).unwrap();
        assert_eq!(serde_json::to_value(&again).unwrap(), serde_json::to_value(&sheet).unwrap(), "{name}");
        assert_eq!(again.to_toml(), sheet.to_toml());
    }
}

proptest! {
    #[test]
    fn parse_print_parse_is_stable(
        key in "level|budget|formula|weapons|[a-zé美 .'\"(]{1,12}",
        note in "(?s).{0,150}",
        level in -3..9i64,
        cost in proptest::option::of(0..5i64),
    ) {
        let (key, note) = (toml_edit::Key::new(key), toml::Value::from(note));
        let cost = cost.map_or(String::new(), |cost| format!(", cost = {cost}"));
        let sheet = parse(&format!(
            "notes = {note}\nstats.{key} = {level}\nskills.{key} = {level}\nweapons.{key} = {{ level = {level} }}
            defects.{key} = {{ level = {level}, note = {note}{cost} }}
            attributes.{key} = {{ level = 1, pmvs.{key} = 1, sheet = {{ armour.{key} = 1, weapons.{key} = {{}} }} }}"
        )).unwrap();
        let again = parse(&sheet.to_toml()).unwrap();
        prop_assert_eq!(serde_json::to_value(&again).unwrap(), serde_json::to_value(&sheet).unwrap());
    }
}
