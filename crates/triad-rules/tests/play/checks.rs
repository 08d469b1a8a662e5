use std::cmp::Ordering;

use triad_rules::check::Check;
use triad_rules::dice::RealDice;
use triad_rules::fight::Spend;
use triad_rules::rules::Degree::{self, Critical, Extreme, Major, Marginal, Minor};

use crate::*;

const GUNNER: &str = "skills.'Gun Combat' = { level = 3, cost = 4, specs = ['Pistol'] }";

fn alone(rules: &str, sheet: &str) -> Bout {
    Bout::new(rules, sheet, sheet)
}

impl Bout {
    fn check_of(&self, who: FighterId, words: &str) -> Check {
        self.scene.character(who).check(&self.scene.rules, &self.request(who, words)).unwrap()
    }

    #[track_caller]
    fn result(&self, words: &str, faces: &[Face]) -> (i64, Degree) {
        let (rules, mut dice) = (&*self.scene.rules, RealDice::new(faces.to_vec()));
        let verdict = self.check_of(ANA, words).judge(rules, rules.dice.throw().roll(&mut dice, drop).unwrap());
        dice.finish().unwrap();
        (verdict.margin.0, verdict.degree(rules))
    }

    #[track_caller]
    fn margin(&self, words: &str, faces: &[Face]) -> i64 {
        self.result(words, faces).0
    }

    fn checked(mut self, words: &str) -> Self {
        self.act(ANA, Action::Check { request: self.request(ANA, words).into(), spend: Spend::default() }, &[3, 3]);
        self
    }

    #[track_caller]
    fn contest(&mut self, words: [&str; 2], faces: &[Face]) -> Ordering {
        let (request, rival_request) = (self.request(ANA, words[0]).into(), self.request(BO, words[1]).into());
        let won = self.act(
            ANA,
            Action::Contest {
                request,
                spend: Spend::default(),
                rival: BO,
                rival_request,
                rival_spend: Spend::default(),
            },
            faces,
        );
        if won.tie { Ordering::Equal } else { won.success.cmp(&!won.success) }
    }
}

#[test]
fn n2_gun_combat_3_with_pistol_is_a_bonus_of_4() {
    let ana = alone("noir-haven", &sheet(5, GUNNER));
    assert_eq!(ana.margin("body gun combat pistol", &[4, 5]), 0);
    assert_eq!(ana.margin("body gun combat", &[4, 5]), -1);
}

#[test]
fn x2_gun_combat_1_counts_as_2_with_its_specialisation() {
    let ana = alone("dx-d6", &sheet(5, "skills.'Gun Combat' = { level = 1, cost = 8, specs = ['Pistol'] }"));
    assert_eq!([ana.margin("body gun combat", &[2, 3]), ana.margin("body gun combat pistol", &[2, 3])], [1, 2]);
}

#[test]
fn c3_an_average_of_sub_stats_rounds_down() {
    let ana = alone(HIGH_ROLL, "stats = { strength = 8, agility = 4, constitution = 4, mind = 4, soul = 5 }");
    assert_eq!(ana.margin("charisma+strength", &[3, 3]), 2);
    ana.checked("charisma+strength").told("Charisma and Strength 6 (average of 5 and 8)");
}

#[test]
fn c4_a_roll_equal_to_the_score_succeeds() {
    for rules in ["besm2", "noir-haven", "dx-d10"] {
        let ana = alone(rules, &sheet(7, ""));
        assert_eq!([ana.margin("body", &[3, 4]), ana.margin("body", &[4, 4])], [0, -1], "{rules}");
    }
}

#[test]
fn c5_the_best_natural_roll_always_succeeds_and_the_worst_always_fails() {
    for (rules, best, worst, chances) in [
        ("besm2", [1, 1], [6, 6], ["1/36", "35/36"]),
        ("dx-d20", [1, 1], [20, 20], ["1/400", "399/400"]),
        (HIGH_ROLL, [6, 1], [1, 6], ["1/36", "35/36"]),
        (OPPOSED, [5, 6], [6, 5], ["1/36", "35/36"]),
    ] {
        let (ana, checks) = (alone(rules, &sheet(4, "")), ["body 99 harder", "body 99 easier"]);
        assert_eq!([ana.margin(checks[0], &best), ana.margin(checks[1], &worst)], [0, -1], "{rules}");
        assert_eq!(checks.map(|words| ana.check_of(ANA, words).chance(&ana.scene.rules).to_string()), chances);
    }
}

#[test]
fn c6_each_2_of_margin_is_a_further_degree() {
    let ana = alone("besm2", &sheet(7, ""));
    let degrees = [Marginal, Marginal, Minor, Minor, Major, Major, Extreme, Extreme, Critical, Critical, Critical];
    for (degree, size) in degrees.into_iter().zip(0..) {
        assert_eq!(ana.result(&format!("body {size} easier"), &[3, 4]), (size, degree));
        assert_eq!(ana.result(&format!("body {size} harder"), &[3, 4]), (-size, degree));
    }
}

#[test]
fn c6_the_higher_margin_wins_a_contest_even_if_both_fail() {
    let mut bout = Bout::new("besm2", &sheet(7, ""), &sheet(4, ""));
    assert_eq!(bout.contest(["body"; 2], &[4, 5, 3, 4]), Ordering::Greater);
    assert_eq!(bout.contest(["body"; 2], &[3, 4, 2, 2]), Ordering::Equal);
    assert_eq!(bout.contest(["body"; 2], &[3, 4, 1, 2]), Ordering::Less);
    bout.told("Bo beats Ana");
}

#[test]
fn c12_an_untrained_skill_adds_nothing_and_says_so() {
    alone("besm2", &sheet(7, "")).checked("medical").told("Mind 7 + untrained Medical 0 = 7");
}

#[test]
fn b4_a_plus_is_harder_or_easier_as_the_game_has_it_and_the_result_says_which() {
    for (rules, working) in [
        ("besm2", "Body 7 - penalty 2 = 5 (2 harder)"),
        ("noir-haven", "Body 7 - penalty 2 = 5 (2 harder)"),
        ("dx-d8", "Body 7 + bonus 2 = 9 (2 easier)"),
        ("noir-haven+substats+high-roll", "Body 7 + bonus 2 = 9 (2 easier) against target 4 (average)"),
        (OPPOSED, "Body 7 against Difficulty 7 (average) + penalty 2 = 9 (2 harder)"),
    ] {
        alone(rules, &sheet(7, "")).checked("body +2").told(working);
    }
}

#[test]
fn x4_difficulty_runs_from_plus_to_minus_the_size_of_the_die() {
    for sides in [4, 6, 8, 10, 12, 20] {
        let ana = alone(&format!("dx-d{sides}"), &sheet(5, ""));
        let names = ["really-easy", "easy", "average", "hard", "really-hard", "difficulty +3"];
        let margins = names.map(|difficulty| ana.margin(&format!("body {difficulty}"), &[2, 3]));
        assert_eq!(margins, [sides, sides / 2, 0, -sides / 2, -sides, 3]);
    }
}

#[test]
fn h1_an_average_adult_passes_an_average_task_more_than_half_the_time() {
    let ana = alone(HIGH_ROLL, &sheet(4, ""));
    assert_eq!(ana.check_of(ANA, "body").chance(&ana.scene.rules).to_string(), "7/12");
    assert_eq!(ana.margin("body", &[4, 3]), 1);
}

#[test]
fn h1_contests_compare_totals_whatever_the_natural_roll() {
    let mut bout = Bout::new(HIGH_ROLL, &sheet(12, ""), &sheet(4, ""));
    assert_eq!(bout.contest(["body"; 2], &[1, 6, 4, 2]), Ordering::Greater);
    assert_eq!(bout.contest(["body difficult", "body"], &[1, 6, 4, 2]), Ordering::Less);
    bout.told("Ana has a total of 5. Body 12 - difficulty 2 = 10 (2 harder)");
}

#[test]
fn h2_skilled_targets_raise_only_the_top_three() {
    let margins = |rules: &str| {
        let ana = alone(rules, &sheet(12, ""));
        let names = ["difficult-for-greatest", "record-breaking", "historic", "practically-impossible"];
        names.map(|difficulty| ana.margin(&format!("body {difficulty}"), &[3, 3]))
    };
    assert_eq!(margins(HIGH_ROLL), [-2, -3, -4, -5]);
    assert_eq!(margins(&format!("{HIGH_ROLL}+skilled-targets")), [-2, -10, -11, -12]);
}

#[test]
fn o1_plus_4_minus_3_gives_minus_3_and_plus_5_minus_6_gives_plus_5() {
    let ana = alone(OPPOSED, &sheet(7, ""));
    assert_eq!([[4, 3], [5, 6], [2, 2]].map(|faces| ana.margin("body", &faces)), [-3, 5, 0]);
}

#[test]
fn o2_skills_are_shown_as_lowering_the_difficulty() {
    let working = "Body 5 against Difficulty 9 (difficult) - Gun Combat 3 - Pistol 1 = 5";
    alone(OPPOSED, &sheet(5, GUNNER)).checked("body gun combat pistol difficult").told(working);
}

#[test]
fn o3_the_other_scales_move_the_difficulties() {
    for (scale, margins) in
        [("", [1, -3, -9]), ("+realistic-difficulty", [4, 0, -6]), ("+wide-difficulty", [9, 0, -11])]
    {
        let ana = alone(&format!("{OPPOSED}{scale}"), &sheet(4, ""));
        assert_eq!(["body trivial", "body", "body practically-impossible"].map(|it| ana.margin(it, &[3, 3])), margins);
    }
}

#[test]
fn o4_a_natural_5_is_critical_whatever_the_margin() {
    let ana = alone(OPPOSED, &sheet(4, ""));
    assert_eq!(ana.result("body 9 harder", &[5, 6]), (0, Critical));
    assert_eq!(ana.result("body 9 easier", &[6, 5]), (-1, Critical));
}

#[test]
fn o5_a_5_rolls_on_and_adds_only_what_leads_further_away() {
    let ana = alone(OPEN_CRITICALS, &sheet(7, ""));
    assert_eq!(ana.margin("body", &[5, 6, 2, 4]), 7);
    assert_eq!(ana.margin("body", &[5, 6, 4, 2]), 5);
    assert_eq!(ana.margin("body", &[6, 5, 6, 5, 2, 1]), -11);
    assert_eq!(ana.margin("body 9 harder", &[5, 6, 3, 3]), -4);
    assert_eq!(ana.margin("body", &[5, 6].repeat(21)), 105);
}

#[test]
fn c3_a_specialisation_stands_for_its_skill_unless_two_skills_share_it() {
    assert_eq!(alone("besm2", &sheet(5, GUNNER)).margin("pistol", &[4, 5]), 0);
    let ana = alone("besm2", &sheet(5, &format!("{GUNNER}\nskills.Artisan = {{ level = 1, specs = ['Pistol'] }}")));
    let mistake = ana.scene.character(ANA).check(&ana.scene.rules, &ana.request(ANA, "pistol")).unwrap_err();
    assert_eq!(mistake.message, "Pistol is a specialisation of Gun Combat and Artisan");
}

#[test]
fn x2_mechanics_goes_with_body_or_with_mind() {
    let ana = alone("dx-d6", "stats = { body = 4, mind = 7, soul = 5 }\nskills.Mechanics = 1");
    assert_eq!([ana.margin("body mechanics", &[2, 3]), ana.margin("mind mechanics", &[2, 3])], [0, 3]);
}

#[test]
fn a3_a_skill_goes_with_the_ability_that_matches_its_stat() {
    let stats = "stats = { body = 4, mind = 5, soul = 6, dexterity = 8, intelligence = 4, charisma = 3 }";
    let ana = alone("besm2+abilities", stats);
    assert_eq!(["acrobatics", "medical", "body"].map(|words| ana.margin(words, &[2, 2])), [4, 0, 0]);
}
