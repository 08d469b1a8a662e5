//! Each limit in the manual is allowed, and one more is refused by name.

use crate::game::Game;

#[test]
fn sizes_stop_at_their_limits() {
    type CommandOfSize = fn(usize) -> String;
    let limits: [(CommandOfSize, usize); 5] = [
        (|length| format!("say {}", "🎲".repeat(length - 4)), 8_000),
        (|length| format!("new {}", "é".repeat(length)), 60),
        (|length| format!("scene {}", "é".repeat(length)), 200),
        (|count| format!("npc thug={count}"), 1_000),
        (|count| format!("log {count}"), 20_000),
    ];
    for (command, limit) in limits {
        let mut game = Game::after(&[]);
        let refusal = game.refusal("GM", &command(limit + 1));
        assert!(refusal.contains(&format!(" {limit} ")), "{refusal}");
        game.ok("GM", &command(limit));
    }
}

#[test]
fn lists_stop_at_their_limits() {
    // The GM and Sam are there already.
    for (who, command, there_already, limit) in [
        ("GM", "seat P#x", 2, 100),
        ("Sam", "new C#x", 0, 20),
        ("Sam", "note #", 0, 500),
        ("GM", "effect Ann=E#x hurt 1", 0, 50),
        ("GM", "give Ann=Thing#x", 0, 200),
        ("GM", "pin M#x=3", 0, 100),
    ] {
        let mut game = Game::after(&["seat Sam", "add ann", "fight"]);
        let numbered = |number: usize| command.replace('#', &number.to_string());
        (there_already..limit).for_each(|number| drop(game.ok(who, &numbered(number))));
        let refusal = game.refusal(who, &numbered(limit));
        assert!(refusal.contains(&format!(" {limit} ")), "{command}: {refusal}");
    }
}
