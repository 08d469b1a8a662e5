use std::sync::LazyLock;

use proptest::prelude::*;
use triad_rules::dice::SeededDice;
use triad_rules::fight::{Fight, Scene};
use triad_rules::quantity::Points;
use triad_rules::rules::Rules;
use triad_rules::sheet::{self, Character, Outline};

use crate::support::{LUCK, build, every_builtin, house_rules};

const AUSTERE: &str = r#"
replaces = "armoury"
creation = { stat_min = 3, stat_cost = "level * level / 4", skill_max = 2 }
attributes = { "Weapon Attack".barred = true, "Combat Mastery".barred = true }
skills = { "Melee Attack".barred = true }
"#;

static ALL_RULES: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let own = [house_rules("besm2", LUCK), house_rules("dx-d6", LUCK), house_rules("besm2", AUSTERE)];
    every_builtin().into_iter().chain(own).collect()
});

fn with_budget(points: i64) -> Outline {
    Outline { points: Some(Points(points)), ..Outline::default() }
}

fn random(rules: &Rules, outline: &Outline, seed: u64) -> String {
    sheet::random(rules, outline, &mut SeededDice::new(seed)).unwrap().to_toml()
}

#[track_caller]
fn legal(rules: &Rules, text: &str) -> Character {
    let character = build(rules, text);
    assert!(character.is_legal(), "{:#?}\n{text}", character.problems);
    character
}

#[track_caller]
fn is_playable(rules: &Rules, text: &str) {
    let npc = legal(rules, text);
    let left = npc.points[0].budget.total() - npc.points[0].spent.total();
    assert!(left <= 1, "{left} points are left\n{text}");
    assert!(npc.weapons.len() > 1, "it has only bare hands\n{text}");
    let scene = Scene::duel(rules.clone().into(), npc.clone(), npc);
    let mut fight = Fight::new(&scene);
    fight.start(&scene, scene.ids());
    assert!(!fight.is_stalemate(&scene), "it cannot harm its twin\n{text}");
}

#[test]
fn a_random_npc_is_legal_and_playable_under_all_rules() {
    for (seed, rules) in (0..).zip(&*ALL_RULES) {
        is_playable(rules, &random(rules, &Outline::default(), seed));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn a_random_npc_is_legal_and_playable_on_any_budget(at in 0..ALL_RULES.len(), points in 0..200i64, seed: u64) {
        is_playable(&ALL_RULES[at], &random(&ALL_RULES[at], &with_budget(points), seed));
    }
}

#[test]
fn a_budget_that_cannot_be_spent_still_gives_a_legal_npc() {
    let rules = Rules::builtin("besm2").unwrap();
    assert_eq!(legal(&rules, &random(&rules, &with_budget(1_000_000), 1)).value(&"cv".into()), Some(11 + 6));
}

#[test]
fn the_seed_decides_the_npc() {
    let rules = Rules::builtin("besm2").unwrap();
    let [one, again, other] = [1, 1, 2].map(|seed| random(&rules, &Outline::default(), seed));
    assert_eq!(one, again);
    assert_ne!(one, other);
}

#[test]
fn a_starter_is_legal_under_all_rules_and_so_are_its_commented_examples() {
    for rules in &*ALL_RULES {
        let starter = sheet::starter(rules, &Outline::default()).unwrap();
        let plain = legal(rules, &starter);
        let uncomment = |line: &'_ str| line.strip_prefix("# ").filter(|it| it.contains(" = ")).unwrap_or(line).into();
        let filled = legal(rules, &starter.lines().map(uncomment).collect::<Vec<String>>().join("\n"));
        assert!(plain.attributes.is_empty() && !filled.attributes.is_empty() && !filled.skills.is_empty());
    }
}

#[test]
fn what_cannot_be_made_is_refused_with_the_reason() {
    let refusal = |rules: &Rules, outline| sheet::starter(rules, &outline).unwrap_err().to_string();
    let besm2 = Rules::builtin("besm2").unwrap();
    let genre = Outline { genre: Some("cyberpunc".into()), ..Outline::default() };
    assert_eq!(refusal(&besm2, genre), "there is no genre `cyberpunc`; did you mean `cyberpunk`?");
    assert_eq!(refusal(&besm2, with_budget(1_000_001)), "a budget is from 0 to 1000000 points");
    let flawless = house_rules("besm2", "replaces = \"defects\"");
    assert!(refusal(&flawless, with_budget(2)).ends_with("3 Character Points are spent, and the budget is 2"));
}

#[test]
fn rules_with_the_most_stats_still_give_an_npc() {
    let stats: String = (3..100).map(|at| format!("stats.mine{at} = {{ cost = '0' }}\n")).collect();
    let rules = house_rules("besm2", &stats);
    let npc = sheet::random(&rules, &Outline::default(), &mut SeededDice::new(1)).unwrap();
    assert_eq!(npc.stats.len(), 100);
    assert!(Character::build(&npc, &rules).unwrap().is_legal());
}
