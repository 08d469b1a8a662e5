//! Dice and formulas.

use triad_rules::chart;
use triad_rules::dice::{Expression, SeededDice};
use triad_rules::formula::{Formula, LARGEST};

pub fn dice(text: &str) {
    let expression = match text.parse::<Expression>() {
        Ok(expression) => expression,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let roll = expression.roll(&mut SeededDice::new(1));
    let printed: Expression = expression.to_string().parse().expect("what is printed can be read");
    assert_eq!(printed.roll(&mut SeededDice::new(1)).map(|it| it.total), roll.clone().map(|it| it.total));

    // Odds may take seconds when instrumented, so most inputs with many digits or dice do without.
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    if digits > 5 && !text.bytes().map(usize::from).sum::<usize>().is_multiple_of(16) {
        return;
    }
    let Ok(odds) = expression.odds() else { return };
    chart::of_numbers("", &odds.outcomes);
    if let (Ok(roll), true) = (roll, odds.cut.is_zero()) {
        assert!(!odds.outcomes.chance(|total| *total == roll.total).is_zero(), "{} has no chance", roll.total);
    }
}

pub fn formula(text: &str) {
    let formula = match text.parse::<Formula>() {
        Ok(formula) => formula,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert_eq!(formula.to_string().parse::<Formula>().as_ref(), Ok(&formula));
    formula.show(&str::to_uppercase);
    for value in [0, 1, -7, LARGEST, i64::MIN] {
        let result = formula.evaluate(&|name| formula.names().contains(&name).then_some(value));
        if let Ok(result) = result {
            assert!(result.abs() <= LARGEST && formula.constant().is_none_or(|constant| constant == result));
        }
    }
}
