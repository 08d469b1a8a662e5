//! Dice notation: how text is read, rolled and refused.

use proptest::prelude::*;
use triad_rules::dice::{Dice, DiceError, Expression, Face, Reading, RealDice, Roll, RollError, SeededDice, Throw};

fn parse(text: &str) -> Expression {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn roll(text: &str, faces: &str) -> Roll {
    let mut dice: RealDice = faces.parse().unwrap();
    let roll = parse(text).roll(&mut dice).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(dice.finish(), Ok(()), "{text}");
    roll
}

fn assert_refused(text: &str, cause: &str) {
    let error = text.parse::<Expression>().expect_err(text).to_string();
    assert!(error.contains(cause), "{text}: {error}");
}

#[test]
fn rolls_show_their_working() {
    let cases = [
        ("d20", "17", 17, "d20 (17)"),
        ("/r 2D6", "3 4", 7, "2d6 (3, 4)"),
        ("!roll d%", "100", 100, "d% (100)"),
        ("4dF+1", "1 2 3 3", 2, "4dF (-1, 0, 1, 1) + 1"),
        ("2d6+-1", "3 4", 6, "2d6 (3, 4) + -1"),
        ("4d6kh3+2[fire]", "6 5 3 1", 16, "4d6kh3 (6, 5, 3, ~1~) + 2 [fire]"),
        ("2d20kl", "9 4", 4, "2d20kl (~9~, 4)"),
        ("3d6k2", "2 1 4", 6, "3d6k2 (2, ~1~, 4)"),
        ("3d6d1", "2 1 4", 6, "3d6d1 (2, ~1~, 4)"),
        ("3d6dh1pl1", "2 1 4", 2, "3d6dh1pl1 (2, ~1~, ~4~)"),
        ("3d6kh1kl1", "2 1 4", 5, "3d6kh1kl1 (~2~, 1, 4)"),
        ("3d6p2k<4", "2 1 4", 1, "3d6p2k<4 (~2~, 1, ~4~)"),
        ("2d6!", "6 2 6 1", 15, "2d6! (6!, 6!, 1, 2)"),
        ("d6!-1", "5", 4, "d6! (5) - 1"),
        ("d6e5e6", "5 6 1", 12, "d6e5e6 (5!, 6!, 1)"),
        ("2d6!!kh1", "6 2 6 1", 13, "2d6!!kh1 (13!, ~2~)"),
        ("d6!p", "6 6 1", 11, "d6!p (6!, 5!, 0)"),
        ("d6!pl1", "6 2", 6, "d6!pl1 (6!, ~2~)"),
        ("d8r1r3", "3 1 2", 2, "d8r1r3 (~3~, ~1~, 2)"),
        ("d6rr<3", "2 3", 3, "d6rr<3 (~2~, 3)"),
        ("d6ro1ro2", "1 2", 2, "d6ro1ro2 (~1~, 2)"),
        ("2d6rol1", "4 3 1", 5, "2d6rol1 (4, ~3~, 1)"),
        ("2d6ra6", "6 6 6", 18, "2d6ra6 (6!, 6, 6)"),
        ("3d6mi2ma5", "1 3 6", 10, "3d6mi2ma5 (1->2, 3, 6->5)"),
        ("4d6>=5f1", "5 6 1 3", 1, "4d6>=5f1 (5*, 6*, 1f, 3)"),
        ("2d6 <= 7", "3 4", 1, "2d6 (3, 4) <= 7"),
        ("d20+5>=15", "9", 0, "d20 (9) + 5 >= 15"),
        ("2d6>1d8", "3 4 6", 1, "2d6 (3, 4) > 1d8 (6)"),
        ("max(d4, 2)*1.5", "1", 3, "max(d4 (1), 2) × 1.5"),
        ("-7//2 + 7%4", "", -1, "-7 // 2 + 7 % 4"),
        ("d6-d6", "5 2", 3, "d6 (5) - d6 (2)"),
        ("od6", "4 3", -3, "od6 (+4 or -3)"),
        ("od6!+1", "5 6 2 4", 8, "od6! (+5 or -6, then +2 or -4) + 1"),
    ];
    for (text, faces, total, working) in cases {
        let roll = roll(text, faces);
        assert_eq!((roll.total, roll.working.as_str()), (total, working));
    }
}

#[test]
fn a_huge_pool_has_a_short_working() {
    let working = parse("10000d6").roll(&mut SeededDice::new(1)).unwrap().working;
    assert!(working.len() < 120 && working.ends_with("and 9970 more)"), "{working}");
}

#[test]
fn every_throw_prints_as_notation_with_its_odds() {
    for reading in [Reading::Sum, Reading::Difference, Reading::NearerZero] {
        for rolls_on in [0, 3, 20] {
            let throw = Throw { reading, count: 2, sides: 6, rolls_on };
            assert_eq!(parse(&throw.to_string()).odds().unwrap().outcomes, throw.odds(), "{throw}");
        }
    }
}

#[test]
fn text_that_tools_read_differently_gets_a_note() {
    let cases = [
        ("5d6>4", "4 5 6 1 2", 2, "write `>=4`"),
        ("2d6<=7", "3 4", 2, "counts the dice"),
        ("d6ro<2", "2", 2, "write `<=2`"),
        ("d6!>5", "5", 5, "more than 5"),
        ("2d6k1", "1 4", 4, "`k=1`"),
        ("d6!=3", "3 1", 4, "not equal"),
        ("d%", "7", 7, "1 to 100"),
        ("-d6/2", "3", -2, "rounded down from -3/2"),
    ];
    for (text, faces, total, note) in cases {
        let roll = roll(text, faces);
        assert!(roll.total == total && roll.notes.concat().contains(note), "{roll:?}");
    }
    assert_eq!(parse("5d6>4").odds().unwrap().notes, roll("5d6>4", "1 1 1 1 1").notes);
    assert!(roll("2d6kh1ro<=2 # quiet", "3 4").notes.is_empty());
}

#[test]
fn a_comment_never_hides_a_slip() {
    let remarked = roll("d20+5 to hit + 2", "1");
    assert_eq!((remarked.total, remarked.comment.as_deref()), (6, Some("to hit + 2")));
    assert!(remarked.notes[0].contains("`to hit + 2` was read as a comment"));
    assert_eq!(parse("d20 # 2d6").comment(), Some("2d6"));
    for slip in ["2d6 3", "2d6 d4", "4d6 kh3", "4d6hk3", "2d6x2", "2d6+", "2d6)", "2d6+3x", "2d6 [fire", "2d", "d6 !"] {
        assert_refused(slip, "expected");
    }
    assert_refused("d20 adv", "2d20kh1");
    assert_refused("2d6d6", "drops every die");
    assert_refused("5d6f1", "test for success");
}

#[test]
fn endless_rolls_are_refused_at_once() {
    for text in ["1d1!", "d6!!>=1", "d2r1r2", "d6rr<7", "4d6rrl1", "dFr<=1"] {
        assert_refused(text, "never stop");
    }
    assert_refused("1d6rr<4e>3", "no face ends this roll");
}

#[test]
fn limits_are_named() {
    assert_refused("9999999d6", "the limit is 10000");
    assert_refused("99999999999999999999999d6", "the limit is 10000");
    assert_refused("6000d6+6000d6", "the limit is 10000");
    assert_refused("d1000001", "the limit is 1000000");
    assert_refused("d0", "the least is 1");
    assert_refused("od6!x101", "the limit is 100");
    assert_refused(&format!("d6{}", "r1".repeat(21)), "the limit is 20");
    assert_refused(&"-".repeat(40), "the limit is 32");
    assert_refused(&"1".repeat(1001), "the limit is 1000 characters");
    let just_over = ["2d100000!", "10d10rol1", "6d6!dl1"];
    for text in ["9999d9999", "1000d100", "d1000000!", "d1000*d1000*d1000", "d1000/d1000"].iter().chain(&just_over) {
        assert_eq!(parse(text).odds(), Err(RollError::TooMuchWork), "{text}");
    }
    assert!(RollError::TooMuchWork.to_string().contains("the limit is 1000000000 steps"));
}

/// Shows `self.0` sixes before each one.
struct Lucky(u32, u32);

impl Dice for Lucky {
    fn face(&mut self, _: u32) -> Result<Face, DiceError> {
        self.1 += 1;
        Ok(if self.1.is_multiple_of(self.0 + 1) { 1 } else { 6 })
    }
}

#[test]
fn one_budget_of_draws_covers_a_whole_expression() {
    assert!(parse("d6!").roll(&mut Lucky(60_000, 0)).is_ok());
    assert_eq!(parse("d6! + d6!").roll(&mut Lucky(60_000, 0)), Err(RollError::TooManyDraws));
}

#[test]
fn bad_arithmetic_is_an_error_in_play_and_in_odds() {
    let cases = [
        ("2d6/(1-1)", RollError::DivisionByZero),
        ("d6%0", RollError::DivisionByZero),
        ("d6*9999999999*9999999999", RollError::TooLarge),
    ];
    for (text, error) in cases {
        assert_eq!(parse(text).roll(&mut SeededDice::new(1)), Err(error.clone()));
        assert_eq!(parse(text).odds(), Err(error));
    }
}

#[test]
fn a_percentage_rounds_down_in_play_and_in_odds() {
    for text in ["7*125/100", "7*1.25"] {
        assert_eq!(roll(text, "").total, 8);
        assert_eq!(parse(text).odds().unwrap().outcomes.mean(), 8.0);
    }
}

const NEARLY_NOTATION: &str =
    r"(/r )?[0-9]?[dD][0-9F%]([-+*/%()!<>=# ,.hlfep]|[0-9]{1,2}|k[hl]?|r[roa]?|m[ia]|o?d[1-6]|\[é ?\]|max\(| é){0,6}";

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn any_text_is_refused_or_rolls_and_prints_back(text in prop_oneof![9 => NEARLY_NOTATION, 1 => "(?s).{0,30}"]) {
        match text.parse::<Expression>() {
            Ok(expression) => {
                prop_assert_eq!(&expression.to_string().parse::<Expression>()?, &expression);
                if let Ok(roll) = expression.roll(&mut SeededDice::new(1)) {
                    prop_assert!(!roll.working.contains(char::is_control));
                }
            }
            Err(error) => prop_assert!(text.is_char_boundary(error.offset)),
        }
    }
}
