//! Seeds, limits, stopping, and the choice between the fast path and the engine.

use std::num::NonZero;
use std::time::Duration;

use triad_odds::Budget;
use triad_odds::encounter::{Method, Options, Refused, Stop, simulate};
use triad_rules::dice::SeededDice;
use triad_rules::fight::{Fight, FighterId, Log};
use triad_rules::quantity::Health;

use crate::{HERO, THUG, WALL, encounter, fights, run, run_from};

#[test]
fn a_seed_gives_one_result_at_any_thread_count() {
    let scene = encounter("besm2", &[(HERO, 1), (THUG, 15)]).scene();
    for (engine_only, fights) in [(false, 4500), (true, 150)] {
        let on = |threads, seed| {
            run(&scene, &Options { fights, seed, threads: NonZero::new(threads), engine_only, ..Options::default() })
        };
        let alone = on(1, 7);
        assert_eq!(alone.fights, fights);
        assert_eq!(alone, on(3, 7));
        assert_ne!(alone, on(3, 8));
    }
}

#[test]
fn cancelling_gives_the_result_so_far() {
    let scene = encounter("besm2", &[(HERO, 1), (THUG, 15)]).scene();
    for engine_only in [false, true] {
        let (options, budget) = (Options { engine_only, ..fights(1 << 39) }, Budget::default());
        let summary = simulate(&scene, &Fight::new(&scene), &options, &budget, &|_| budget.cancel()).unwrap();
        assert_eq!(summary.stopped, Some(Stop::Cancelled));
        assert!(summary.fights > 0 && summary.sides[1].wins.share > 0.9, "{summary:?}");
    }
}

#[test]
fn a_job_keeps_to_its_time_and_memory() {
    let scene = encounter("besm2", &[(HERO, 1), (THUG, 1)]).scene();
    let within = |budget| simulate(&scene, &Fight::new(&scene), &fights(10), &budget, &|_| ()).unwrap();
    let hurried = within(Budget::new(Duration::ZERO, Budget::USUAL_MEMORY_BYTES));
    assert_eq!((hurried.fights, hurried.stopped), (0, Some(Stop::OutOfTime)));
    let cramped = within(Budget::new(Budget::USUAL_TIME, 100));
    assert_eq!((cramped.fights, cramped.method), (10, Method::Engine));
}

#[test]
fn a_fight_that_cannot_end_is_a_draw() {
    let scene = encounter("besm2", &[(WALL, 2), (WALL, 1)]).scene();
    for engine_only in [false, true] {
        let summary = run(&scene, &Options { engine_only, ..fights(100) });
        assert_eq!((summary.draw.share, summary.endless.share, summary.length), (1.0, 1.0, None));
        assert!(summary.attacks < 10_000, "it was not seen early: {summary:?}");
    }
}

#[test]
fn a_fight_past_the_limit_on_rounds_is_a_draw() {
    let hill = format!("{THUG}\nadjust.health = 900000");
    let summary = run(&encounter("besm2", &[(&hill, 1), (&hill, 1)]).scene(), &fights(3));
    assert_eq!((summary.method, summary.endless.share, summary.attacks), (Method::Tables, 1.0, 3 * 2 * 10_000));
}

#[test]
fn what_the_tables_cannot_hold_runs_on_the_engine() {
    for quality in ["Burning", "Limited Shots", "Uses Energy"] {
        let gunner = format!(
            "stats = {{ body = 6, mind = 6, soul = 6 }}\nweapons.Gun = {{ kind = 'ranged', damage = 20, qualities = ['{quality}'] }}"
        );
        let summary = run(&encounter("besm2", &[(&gunner, 1), (THUG, 1)]).scene(), &fights(10));
        assert_eq!((summary.method, summary.fights), (Method::Engine, 10), "{quality}");
    }
}

#[test]
fn a_fight_goes_on_from_the_middle_of_a_round() {
    let scene = encounter("noir-haven", &[(HERO, 1), (THUG, 1)]).scene();
    let (mut fight, log) = (Fight::new(&scene), &mut Log::off());
    fight.start(&scene, scene.ids());
    fight.next_round(&scene, log);
    fight.roll_on(&scene, &mut SeededDice::new(1), log).unwrap();
    fight.conditions[FighterId::FIRST].pending = Health(70);
    let summary = run_from(&scene, &fight, &fights(100));
    assert_eq!((summary.fighters[0].falls.share, summary.length.unwrap().mean), (1.0, 1.0));
}

#[test]
fn jobs_over_the_limits_are_refused() {
    let refusal = |sides: &[(&str, usize)], options| {
        let scene = encounter("besm2", sides).scene();
        simulate(&scene, &Fight::new(&scene), &options, &Budget::default(), &|_| ()).unwrap_err()
    };
    assert!(matches!(refusal(&[(HERO, 2)], fights(1)), Refused::OneSide));
    assert!(matches!(refusal(&[(HERO, 1), (THUG, 1000)], fights(1)), Refused::TooManyFighters(1001)));
    assert!(matches!(refusal(&[(HERO, 1), (THUG, 1)], fights(0)), Refused::Fights));
    assert!(matches!(refusal(&[(HERO, 1), (THUG, 1)], fights(1_000_000_000_001)), Refused::Fights));
}
