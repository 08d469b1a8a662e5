//! `triad play`.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use triad_odds::Budget;
use triad_rules::dice::SeededDice;
use triad_rules::fight::narration::Line;
use triad_rules::name::{key_of, suggest};
use triad_store::{Campaign, Store};
use triad_table::{MemberId, Reply, Table};

use super::script::{self, LONGEST_LINE};
use super::{DataOption, prompt};
use crate::files::{self, Disk};
use crate::options::RulesOption;
use crate::output::Output;
use crate::{BAD_INPUT, diagnostics, interrupt, progress};

const USUAL_TABLE: &str = "Home";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataOption,
    /// The table to open, or to make
    #[arg(long, value_name = "NAME", default_value = USUAL_TABLE)]
    table: String,
    /// Play as this person at the table, in place of the GM
    #[arg(long = "as", value_name = "PERSON")]
    person: Option<String>,
    #[command(flatten)]
    rules: RulesOption,
    /// The same seed gives the same dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub struct Session {
    store: Store,
    pub campaign: Campaign,
    pub who: MemberId,
    dice: SeededDice,
    /// What others did, until there is a reply to show it with.
    missed: Vec<Line>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let rules = self.rules.chosen().map(|name| files::rules(&name.into())).transpose()?;
        let store = self.data.open()?;
        let campaign = store.open_or_create(&self.table, || Table::new("GM", rules.as_deref()))?;
        let who = self.person.as_deref().map_or(Ok(MemberId::HOST), |name| member_named(campaign.table(), name))?;
        let dice = self.seed.map_or_else(|| SeededDice::from_key(rand::random(), 0), SeededDice::new);
        let mut session = Session { store, campaign, who, dice, missed: Vec::new() };

        let table = session.campaign.table();
        if let Some((name, rules)) =
            self.rules.chosen().zip(rules).filter(|(_, it)| it.to_toml() != table.rules().to_toml())
        {
            let own = &table.rules().name;
            match table.has_characters() {
                false => drop(session.play(&format!("rules/apply {name}"))?),
                true if rules.name == *own => {
                    diagnostics::warn(&format!(
                        "the table keeps its stored copy of {own}; `rules {name}` shows what differs"
                    ));
                }
                true => {
                    bail!("this table plays {own}; change that with its `rules {name}`, or start another with --table")
                }
            }
        }
        if io::stdin().is_terminal() && !out.is_json() {
            prompt::run(session, &self.data.folder()?, out)?;
            return Ok(ExitCode::SUCCESS);
        }
        session.run_script(io::stdin().lock(), out)
    }
}

fn member_named(table: &Table, name: &str) -> Result<MemberId> {
    let found = table.members().find(|(_, member)| key_of(&member.name) == key_of(name));
    found.map(|(id, _)| id).ok_or_else(|| {
        let fix = suggest(name, table.members().map(|(_, member)| &member.name)).unwrap_or_default();
        anyhow!("nobody at this table is called {name}; {fix}")
    })
}

pub fn is_farewell(line: &str) -> bool {
    ["quit", "exit"].iter().any(|word| line.trim().trim_start_matches(['+', '/']).eq_ignore_ascii_case(word))
}

impl Session {
    fn play(&mut self, line: &str) -> Result<Reply> {
        let news = self.store.catch_up(&mut self.campaign)?;
        let reader = self.campaign.table().reader(self.who);
        self.missed.extend(news.iter().flat_map(|entry| entry.told.to(reader)).cloned());
        let mut reply = self.store.play(&mut self.campaign, self.who, line, &mut self.dice, &Disk)?;
        self.missed.append(&mut reply.missed);
        if reply.job.is_some() {
            let budget = Budget::default();
            let _watch = interrupt::cancels(&budget)?;
            progress::of("Working it out (Ctrl-C stops)", || triad_odds::job::finish(&mut reply, &budget))?;
        }
        if let Some((document, name)) = reply.document.as_ref().and_then(|it| Some((it, it.name.as_ref()?))) {
            files::create(Path::new(name), &document.text).with_context(|| format!("cannot write {name}"))?;
        }
        Ok(reply)
    }

    /// Carries a command out, and prints what came of it. An error is left to the caller.
    pub fn run(&mut self, line: &str, out: &mut Output) -> Result<()> {
        let played = self.play(line);
        if !out.is_json() {
            out.lines(&std::mem::take(&mut self.missed));
            out.flush();
        }
        let reply = played?;
        let reply = Reply { missed: std::mem::take(&mut self.missed), ..reply };
        out.json(&reply);
        [&reply.told, &reply.answer].into_iter().for_each(|lines| out.lines(lines));
        reply.grids.iter().for_each(|grid| out.grid(grid));
        match reply.document.as_ref().map(|document| (&document.name, &document.text)) {
            Some((Some(name), _)) => out.text(&format!("Wrote {name}.")),
            Some((None, text)) => out.document(text),
            None => {}
        }
        out.flush();
        Ok(())
    }

    /// Goes on past a refused command, and stops if the table cannot be saved.
    fn run_script(mut self, input: impl BufRead, out: &mut Output) -> Result<ExitCode> {
        let mut status = ExitCode::SUCCESS;
        for (number, bytes) in (1_u64..).zip(script::lines(input)) {
            let bytes = bytes.context("cannot read the script")?;
            let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
            ensure!(marked.is_none_or(|it| it == encoding_rs::UTF_8), "the script is UTF-16 text; save it as UTF-8");
            let outcome = match encoding_rs::UTF_8.decode_with_bom_removal(&bytes) {
                (line, _) if is_farewell(&line) => break,
                (line, _) if line.trim().is_empty() || line.trim_start().starts_with('#') => continue,
                (line, true) if bytes.len() < LONGEST_LINE => Err(anyhow!("`{}` is not UTF-8 text", line.trim())),
                (line, _) => self.run(line.trim(), out),
            };
            let Err(error) = outcome else { continue };
            if error.downcast_ref().is_some_and(|it| !matches!(it, triad_store::Error::Refused(_))) {
                return Err(error);
            }
            out.json(&json!({ "error": format!("{error:#}"), "line": number }));
            out.flush();
            diagnostics::fail(&format!("line {number}: {error:#}"));
            status = ExitCode::from(BAD_INPUT);
        }
        Ok(status)
    }
}
