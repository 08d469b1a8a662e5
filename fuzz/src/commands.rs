//! Scripts at a table. A line is the GM's, unless it starts with `NAME> `.

use std::sync::LazyLock;

use jiff::Zoned;
use triad_rules::dice::SeededDice;
use triad_rules::document::NoFiles;
use triad_table::{Context, Entry, MemberId, Table};

const RULES: [&str; 6] =
    ["besm2+shock", "noir-haven", "besm2+substats+high-roll", "dx-d8", "besm2+abilities", "besm2+opposed-d6"];
const CAST: &str = "seat Sam|seat Kim|seat Wat=spectator|add aiko|add rin as Ann|add hana|add sedan|npc brandt as Bob|\
                    npc thug=2|assign Aiko, Ann=Sam|assign Hana=Kim";

static PARTIES: LazyLock<[Game; RULES.len()]> = LazyLock::new(|| {
    RULES.map(|rules| {
        let mut game = Game::default();
        format!("rules/apply {rules}|{CAST}").split('|').for_each(|line| game.play(line, &mut SeededDice::new(1)));
        game
    })
});

#[derive(Clone, Default)]
struct Game {
    table: Table,
    log: Vec<Entry>,
}

impl Game {
    fn play(&mut self, line: &str, dice: &mut SeededDice) {
        let (name, command) = line.split_once("> ").unwrap_or(("GM", line));
        let who = self.table.members().find(|(_, member)| member.name == name).map_or(MemberId::HOST, |(id, _)| id);
        let mut context = Context { dice, files: &NoFiles, history: &self.log, now: &Zoned::default() };
        match self.table.decide(who, command, &mut context) {
            Ok(decision) => self.log.extend(self.table.accept(decision).1),
            Err(refused) => assert!(!refused.0.is_empty()),
        }
    }
}

/// The first byte chooses the rules.
pub fn script(text: &str) {
    let mut letters = text.chars();
    let Some(first) = letters.next() else { return };
    let start = &PARTIES[first as usize % RULES.len()];
    let (mut game, mut dice) = (start.clone(), SeededDice::new(first.into()));
    letters.as_str().lines().for_each(|line| game.play(line, &mut dice));
    for (member, _) in game.table.members().take(2) {
        game.table.view(member).grids();
        game.table.complete(member, text.lines().last().unwrap_or_default());
    }

    let stored = serde_json::to_string(&game.log[start.log.len()..]).expect("entries can be stored");
    let mut replayed = start.table.clone();
    replayed.apply(&serde_json::from_str::<Vec<Entry>>(&stored).expect("entries load")).expect("entries replay");
    assert!(replayed.state() == game.table.state(), "the log gives another state");
    assert_eq!(replayed.view(MemberId::HOST), game.table.view(MemberId::HOST));
}
