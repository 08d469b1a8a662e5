//! What holds after any commands from anyone. `PROPTEST_CASES` asks for a longer search.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use triad_table::{Kind, Table};

use crate::commands::{Typed, any_command, orderly};
use crate::game::{Game, through_json};

const RULES: [&str; 4] = ["besm2+shock", "noir-haven", "besm2+substats+high-roll", "besm2+keep-initiative"];

fn party(rules: &str) -> Game {
    let cast = "seat Sam|seat Kim|seat Wat=spectator|add aiko|add rin|add hana|add ysolde|add sedan|npc thug=2|\
                assign Aiko, Rin=Sam|assign Hana, Ysolde=Kim";
    let mut game = Game::after(&[&format!("rules/apply {rules}")]);
    cast.split('|').for_each(|line| drop(game.ok("GM", line)));
    game
}

/// The state, less the people and their notes, which undo leaves alone.
fn undoable(table: &Table) -> Value {
    let mut state = serde_json::to_value(table.state()).unwrap();
    (state["members"], state["notes"]) = (Value::Null, Value::Null);
    state
}

/// The same few cases each time, unless a search is asked for.
fn cases() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => config,
        None => ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..config },
    }
}

fn evening() -> impl Strategy<Value = (&'static str, Vec<Typed>)> {
    (select(&RULES), any::<bool>(), vec(any_command(), 0..120)).prop_map(|(rules, is_fight, mut commands)| {
        commands.splice(0..0, is_fight.then(|| ("GM", "fight".to_owned())));
        (rules, commands)
    })
}

/// What the GM does in one of two games. None of it shows in anything that a player may know.
const SECRETS: &str = "\
npc/hidden thug as Lurker|npc/hidden brandt as Mei|npc/hidden thug|npc/hidden sedan as Van|remove Lurker|damage Lurker=9|\
heal Lurker=3|as Lurker check body|as Lurker roll 2d6|as Lurker aim|join Lurker|leave Lurker|join Lurker=9|\
effect Lurker=Curse hurt 1|side Lurker=Shadows|give Lurker=Rifle|roll/gm 3d6|roll/blind 2d6|check/blind Aiko=mind|\
call/blind soul|whisper Kim=the butler did it|note the butler did it|file brandt|award Ogre=2";

/// No attack gets past either's defence or harms either much, short of a natural roll.
fn with_ogre(rules: &str, armour: u32, [health, dcv]: [u32; 2]) -> Game {
    let mut game = party(rules);
    let (health, dcv) = (format!("adjust.health={health}"), format!("adjust.dcv={dcv}"));
    game.ok("GM", "npc brandt as Ogre");
    for field in [health, dcv, format!("Leather jacket={armour}")] {
        game.ok("GM", &format!("set Ogre/{field}"));
    }
    game
}

fn all_seen_by(game: &mut Game, who: &str) -> Vec<String> {
    let asked = ["log 20000", "status", "who", "scenes", "export", "export/html/mine", "sheet Lurker", "sheet Lurkr"];
    let mut seen = asked.map(|command| game.bytes(who, command)).to_vec();
    let completions = ["attack ", "attack L", "whisper ", "as "].map(|it| game.table.complete(game.member(who), it));
    seen.push(format!("{completions:?}"));
    seen
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn a_refused_command_changes_nothing_and_shows_a_player_no_dice((rules, commands) in evening()) {
        let mut game = party(rules);
        for (who, command) in commands {
            let (before, drawn) = (game.table.clone(), game.dice.drawn);
            game.table.complete(game.member(who), &command);
            if let Err(why) = game.play(who, &command) {
                prop_assert!(!why.0.is_empty());
                prop_assert!(game.table.state() == before.state() && game.table.seq() == before.seq());
                prop_assert!(who != "Sam" || command.starts_with('r') || game.dice.drawn == drawn, "{}", why);
            }
            game.view(who).grids();
        }
    }

    #[test]
    fn undo_and_redo_restore_the_state_exactly((rules, commands) in evening()) {
        let mut game = party(rules);
        for (who, command) in commands {
            let before = game.table.clone();
            let is_deed = game.play(who, &command).is_ok()
                && game.table.seq() > before.seq()
                && matches!(game.log.last().unwrap().kind, Kind::Deed { .. });
            if is_deed {
                let mut trial = game.clone();
                for (step, wanted) in [("undo", &before), ("redo", &game.table)] {
                    trial.ok("GM", step);
                    prop_assert!(trial.table.state() == wanted.state(), "{} of {}", step, command);
                    prop_assert_eq!(trial.view("GM"), wanted.view(game.member("GM")));
                }
            }
        }
        let (last, mut steps) = (undoable(&game.table), 0);
        while game.play("GM", "undo").is_ok() {
            steps += 1;
        }
        prop_assert!(undoable(&game.table) == undoable(&Table::default()));
        game.ok("GM", &format!("redo {steps}"));
        prop_assert!(undoable(&game.table) == last);
    }

    #[test]
    fn replaying_the_log_gives_the_state((rules, commands) in evening()) {
        let mut game = party(rules);
        let (mut snapshot, mut follower) = (game.table.clone(), game.clone());
        for (at, (who, command)) in commands.iter().enumerate() {
            if at % 16 == 15 {
                snapshot = through_json(&game.table);
                follower.table = snapshot.clone();
            }
            // A table that only replays must go on as the one that decided does.
            let mut trial = Game { table: follower.table.clone(), ..game.clone() };
            prop_assert_eq!(trial.bytes(who, command), game.bytes(who, command));
            follower.table.apply(&through_json(&game.log[follower.table.seq().0 as usize..].to_vec())).unwrap();
        }
        for mut table in [Table::default(), snapshot, follower.table] {
            table.apply(&through_json(&game.log[table.seq().0 as usize..].to_vec())).unwrap();
            prop_assert!(table.state() == game.table.state());
            prop_assert_eq!(table.view(game.member("GM")), game.view("GM"));
        }
    }

    #[test]
    fn games_that_differ_only_in_secrets_give_a_player_the_same_bytes(
        rules in select(&RULES),
        steps in vec((orderly(), 1..=6_u32, proptest::option::weighted(0.3, select(SECRETS.split('|').collect::<Vec<_>>())), 0..8_usize), 0..90),
    ) {
        let mut plain = with_ogre(rules, 1_000, [900_000, 50]);
        let mut secret = with_ogre(rules, 2_000, [950_000, 60]);
        secret.ok("GM", "npc/hidden thug as Lurker");
        for ((who, command), face, hidden_deed, undoes) in steps {
            (plain.dice.loaded, secret.dice.loaded) = (Some(face), Some(face));
            if let Some(deed) = hidden_deed {
                _ = secret.play("GM", deed);
            }
            let (mut one, mut other) = (plain.clone(), secret.clone());
            let replies = (one.bytes(who, &command), other.bytes(who, &command));
            let stand = (one.table.seq() > plain.table.seq(), other.table.seq() > secret.table.seq());
            // Loaded dice settle such a tie by how many are in it, which fair ones do not.
            if one.dice.had_large_roll_off || other.dice.had_large_roll_off {
                continue;
            }
            // The GM sees both games, so may mean something else in each. Those commands are left out.
            let secrets = ["Lurker", "Mei", "all", "foes", "Thugs", "Ogre/", "assign Ogre", "1000000"];
            let names_secret = secrets.iter().any(|it| command.replace("call", "").contains(it));
            if who == "GM" && (stand.0 != stand.1 || names_secret) {
                continue;
            }
            prop_assert!(who == "GM" || who == "Kim" || replies.0 == replies.1, "{}: {:#?}", command, replies);
            (plain, secret) = (one, other);
            if undoes < 2 && stand.0 && matches!(plain.log.last().unwrap().kind, Kind::Deed { .. }) {
                let undoer = ["GM", "Sam"][undoes];
                let replies = (plain.bytes(undoer, "undo"), secret.bytes(undoer, "undo"));
                prop_assert!(undoer == "GM" || replies.0 == replies.1, "{:#?}", replies);
            }
            prop_assert_eq!(plain.view("Sam"), secret.view("Sam"), "after {}", command);
        }
        for who in ["Sam", "Wat"] {
            for (one, other) in all_seen_by(&mut plain, who).into_iter().zip(all_seen_by(&mut secret, who)) {
                let differs = one.split("},{").zip(other.split("},{")).find(|(one, other)| one != other);
                prop_assert!(one == other, "{:#?}", differs);
            }
        }
    }
}
