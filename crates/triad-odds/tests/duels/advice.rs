//! Ranking a fighter's options in a fight that is under way.

use std::time::Duration;

use triad_odds::Budget;
use triad_odds::duel::{self, Advice, DuelError, Method};
use triad_rules::fight::{Action, Entrant, Fight, Fighter, FighterId, Log, Scene, Side, Slot};
use triad_rules::quantity::{Energy, Health};
use triad_rules::rules::Rules;

use crate::fighters::*;

const BRANDT: FighterId = FighterId(1);
const AIKO: FighterId = FighterId(2);

/// At the turn of Aiko, who is listed last and acts first.
fn brawl_under(rules: &str) -> (Scene, Fight) {
    let rules = Rules::builtin(rules).unwrap();
    let fighter = |(name, side)| Fighter::new(character(&rules, name, &armed(ABLE, 20, "")), Side(side));
    let fighters = [("Onlooker", 1), ("Brandt", 1), ("Aiko", 0)].map(fighter).into();
    let scene = Scene { rules: rules.into(), fighters };
    let mut fight = Fight::new(&scene);
    let slot = |id: FighterId| Slot { initiative: Some(id.0.into()), ..Slot::of(id) };
    fight.round.order.extend(scene.ids().map(slot).chain([Slot::pinned(Entrant::Marker("Roof".into()), -1)]));
    fight.start(&scene, []);
    fight.next_round(&scene, &mut Log::off());
    (scene, fight)
}

fn brawl() -> (Scene, Fight) {
    brawl_under("besm2")
}

fn advise(scene: &Scene, fight: &Fight, budget: &Budget) -> Result<Advice, DuelError> {
    duel::advise(scene, fight, AIKO, BRANDT, Energy::ZERO, budget)
}

#[test]
fn options_are_ranked_legal_and_aimed_at_the_real_foe() {
    let (scene, fight) = brawl();
    let advice = advise(&scene, &fight, &Budget::default()).unwrap();
    assert_eq!(advice.method, Method::Exact);
    assert!(advice.options.is_sorted_by(|better, worse| better.chance >= worse.chance - 1e-9));
    for option in &advice.options {
        assert_eq!(fight.refusal(&scene, AIKO, &option.action), None);
        assert!(!matches!(&option.action, Action::Attack(attack) if attack.targets[..] != [BRANDT]));
    }
    let grid = advice.grid();
    assert!(grid.title.starts_with("Aiko's chance to beat Brandt"));
    assert!(grid.rows.iter().any(|row| row[1] == "attack with Blade"));
    assert_eq!(serde_json::to_value(&advice).unwrap()["options"][0]["chance"], advice.options[0].chance);
}

#[test]
fn wounds_and_the_order_of_the_round_count() {
    let (scene, mut fight) = brawl();
    let top = |fight: &Fight| advise(&scene, fight, &Budget::default()).unwrap().options[0].chance;
    let fresh = top(&fight);
    fight.conditions[BRANDT].wounds = Health(69);
    assert!(top(&fight) > fresh + 0.2);

    // Whoever lands a blow wins, and Brandt may act twice before Aiko does again if he has yet to act in this round.
    fight.conditions[AIKO].wounds = Health(69);
    let leading = top(&fight);
    fight.withdraw(&scene, 1, &mut Log::off());
    fight.enter(&scene, Slot { initiative: Some(9), ..Slot::of(BRANDT) });
    assert!(top(&fight) > leading + 0.05);
}

#[test]
fn whoever_will_fall_as_the_round_ends_cannot_win() {
    let (scene, mut fight) = brawl_under("noir-haven");
    fight.conditions[AIKO].pending = Health(70);
    assert!(advise(&scene, &fight, &Budget::default()).unwrap().options.iter().all(|option| option.chance == 0.0));
}

#[test]
fn out_of_its_turn_a_fighter_is_advised_as_if_it_opened_a_round() {
    let (scene, mut fight) = brawl();
    let in_turn = advise(&scene, &fight, &Budget::default()).unwrap();
    fight.end_turn(&scene, &mut Log::off());
    assert_near(advise(&scene, &fight, &Budget::default()).unwrap().options[0].chance, in_turn.options[0].chance);
}

#[test]
fn whoever_is_prone_is_told_to_stand_up() {
    let (scene, mut fight) = brawl();
    fight.conditions[AIKO].prone = true;
    assert_eq!(advise(&scene, &fight, &Budget::default()).unwrap().options[0].description, "stand up");
}

#[test]
fn a_small_budget_gives_simulated_advice_with_margins() {
    let (scene, fight) = brawl();
    let advice = advise(&scene, &fight, &Budget::new(Duration::from_millis(500), 100)).unwrap();
    assert_eq!(advice.method, Method::Simulated);
    assert!(advice.options.iter().all(|option| option.margin.is_some_and(|margin| margin > 0.0)));
}

#[test]
fn there_is_no_advice_against_the_fallen() {
    let (scene, mut fight) = brawl();
    fight.conditions[BRANDT].wounds = Health(70);
    assert_eq!(advise(&scene, &fight, &Budget::default()).unwrap_err().to_string(), "Brandt is down");
}
