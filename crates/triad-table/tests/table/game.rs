//! A table with its log in memory, and dice that follow a script.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::Zoned;
use jiff::tz::TimeZone;
use triad_rules::diagnostic::Source;
use triad_rules::dice::{Dice, DiceError, Face, SeededDice};
use triad_rules::document::Resolver;
use triad_rules::fight::narration::{Line, Tone};
use triad_table::{Context, Entry, FighterView, MemberId, Refused, Reply, Table, View};

#[derive(Clone)]
pub struct Script {
    /// These come first.
    pub faces: VecDeque<Face>,
    /// Then every d6 shows this, and every roll-off goes to the first, however many dice were rolled before.
    pub loaded: Option<Face>,
    pub drawn: usize,
    /// Five or more have rolled off, so one of the d6s may have been a roll-off among six.
    pub had_large_roll_off: bool,
    seeded: SeededDice,
}

impl Dice for Script {
    fn face(&mut self, sides: u32) -> Result<Face, DiceError> {
        self.drawn += 1;
        self.had_large_roll_off |= sides == 5;
        match self.faces.pop_front().or(self.loaded.map(|face| if sides == 6 { face } else { 1 })) {
            Some(face) if face > sides => panic!("the script has a {face} for a d{sides}"),
            Some(face) => Ok(face),
            None => self.seeded.face(sides),
        }
    }
}

/// The files in tests/sheets.
struct Sheets;

impl Resolver for Sheets {
    fn read(&self, path: &str, _: Option<&Source>) -> Result<Arc<Source>, String> {
        let text = std::fs::read_to_string(format!("{}/tests/sheets/{path}", env!("CARGO_MANIFEST_DIR")));
        text.map(|text| Source::new(path, text)).map_err(|_| "there is no such file".into())
    }
}

#[derive(Clone)]
pub struct Game {
    pub table: Table,
    pub log: Vec<Entry>,
    pub dice: Script,
}

impl Game {
    /// A table at which the GM has typed these lines.
    #[track_caller]
    pub fn after(lines: &[&str]) -> Self {
        let dice = Script {
            faces: VecDeque::new(),
            loaded: None,
            drawn: 0,
            had_large_roll_off: false,
            seeded: SeededDice::new(1),
        };
        let mut game = Self { table: Table::default(), log: Vec::new(), dice };
        game.all(lines);
        game
    }

    /// Has the GM type each of these.
    #[track_caller]
    pub fn all(&mut self, lines: &[&str]) {
        for line in lines {
            self.ok("GM", line);
        }
    }

    pub fn member(&self, name: &str) -> MemberId {
        self.table.members().find(|(_, member)| member.name == name).map_or(MemberId(u32::MAX), |(id, _)| id)
    }

    pub fn play(&mut self, who: &str, command: &str) -> Result<Reply, Refused> {
        let now: Zoned = jiff::civil::date(2026, 3, 14).to_zoned(TimeZone::UTC).unwrap();
        let who = self.member(who);
        let mut context = Context { dice: &mut self.dice, files: &Sheets, history: &self.log, now: &now };
        let decision = self.table.decide(who, command, &mut context)?;
        let (reply, entry) = self.table.accept(decision);
        self.log.extend(entry);
        Ok(reply)
    }

    /// The text of the reply to a command that has to be accepted.
    #[track_caller]
    pub fn ok(&mut self, who: &str, command: &str) -> String {
        match self.play(who, command) {
            Ok(reply) => text_of(&reply),
            Err(why) => panic!("{who}'s `{command}` was refused: {why}"),
        }
    }

    #[track_caller]
    pub fn refusal(&mut self, who: &str, command: &str) -> String {
        match self.play(who, command) {
            Ok(reply) => panic!("{who}'s `{command}` was accepted: {}", text_of(&reply)),
            Err(why) => why.0,
        }
    }

    /// All that a front end is given for a command.
    pub fn bytes(&mut self, who: &str, command: &str) -> String {
        self.play(who, command).map_or_else(|why| why.0, |reply| serde_json::to_string(&reply).unwrap())
    }

    pub fn view(&self, who: &str) -> View {
        self.table.view(self.member(who))
    }

    #[track_caller]
    pub fn fighter(&self, name: &str) -> FighterView {
        self.view("GM").fighters.into_iter().find(|fighter| fighter.name == name).unwrap()
    }

    /// As after closing the program and opening it again.
    pub fn restart(&mut self) {
        self.table = through_json(&self.table);
        self.log = through_json(&self.log);
    }
}

pub fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// A reply as the terminal lays it out.
pub fn text_of(reply: &Reply) -> String {
    let mut text = String::new();
    for lines in [&reply.told, &reply.answer] {
        let mut indent = "";
        for Line { tone, text: words, detail } in lines {
            if matches!(tone, Tone::Heading | Tone::Action | Tone::Speech) {
                indent = "";
            }
            let detail = if detail.is_empty() { String::new() } else { format!("  [{detail}]") };
            text += &format!("{indent}{words}{detail}\n");
            if *tone == Tone::Action {
                indent = "  ";
            }
        }
    }
    for grid in &reply.grids {
        text.extend((!grid.title.is_empty()).then(|| format!("{}\n", grid.title)));
        text.extend(grid.lines().iter().map(|line| format!("  {line}\n")));
    }
    text + reply.document.as_ref().map_or("", |document| &document.text)
}
