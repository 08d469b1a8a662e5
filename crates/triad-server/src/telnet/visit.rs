//! A connection that has logged in: its own commands, and the table's commands and news.

use std::convert::Infallible;
use std::future::pending;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};
use triad_rules::fight::narration::Tone;
use triad_rules::name::Name;
use triad_rules::text::Grid;
use triad_store::Account;
use triad_table::{Command, Reply};

use super::preferences::Preferences;
use super::presence::{Badge, Presence};
use super::wire::{Ending, Wire};
use super::{door, help};
use crate::error::Error;
use crate::hub::{Feed, Hub, Seat, Update};

pub const NO_TABLE: &str = "you are not at a table; `table` lists them, and `table/create NAME` makes one";
const IDLE: Ending = Ending::Told("You have been idle for too long.");
const TIME_TO_ANSWER: Duration = Duration::from_secs(120);
const NOTICEABLE: Duration = Duration::from_millis(90);

type Job = Pin<Box<dyn Future<Output = Result<Reply, Error>> + Send>>;

pub struct Visit<'a> {
    pub wire: &'a mut Wire,
    pub hub: &'a Hub,
    pub account: Account,
    pub table: Option<(Seat, Feed)>,
    presence: &'a Presence,
    badge: Badge<'a>,
    /// A slow command. The table's news goes on meanwhile, and later commands wait their turn.
    job: Option<Job>,
    /// When to say that it is still going.
    notice_due: Option<Instant>,
}

impl<'a> Visit<'a> {
    pub fn new(wire: &'a mut Wire, hub: &'a Hub, presence: &'a Presence, account: Account) -> Self {
        Self { wire, hub, badge: presence.enter(&account), account, table: None, presence, job: None, notice_due: None }
    }

    pub async fn begin(&mut self, invitation: Option<String>) {
        if let Err(error) = self.restore_screen().await {
            self.wire.screen.refuse(&error);
        }
        self.wire.screen.say(&format!("Welcome, {}. `help` lists the commands.", self.account.name));
        if let Err(error) = self.find_first_table(invitation).await {
            self.wire.screen.refuse(&error);
        }
    }

    /// What was chosen at the door wins over what was stored.
    async fn restore_screen(&mut self) -> Result<(), Error> {
        let stored = Preferences::load(self.hub, self.account.id).await?;
        let chosen = self.wire.screen.chosen.or(stored);
        self.wire.screen.chosen = chosen;
        if chosen == stored { Ok(()) } else { chosen.save(self.hub, self.account.id).await }
    }

    pub async fn run(&mut self, patience: Duration) -> Result<Infallible, Ending> {
        let (mut idleness, mut logout) = (pin!(sleep(patience)), pin!(self.hub.logout_of(self.account.id)));
        loop {
            // Nothing more is read from the table until the client has taken this, so a slow one queues nothing.
            self.wire.flush().await?;
            let is_free = self.job.is_none();
            tokio::select! {
                line = self.wire.line(), if is_free => {
                    idleness.as_mut().reset(Instant::now() + patience);
                    if let Err(error) = self.obey(&line?).await? {
                        self.wire.screen.refuse(&error);
                    }
                }
                update = when_some(self.table.as_mut().map(|(_, feed)| feed.next())) => self.show(update),
                reply = when_some(self.job.as_mut()) => {
                    (self.job, self.notice_due) = (None, None);
                    match reply {
                        Ok(reply) => self.wire.screen.reply(&reply),
                        Err(error) => self.wire.screen.refuse(&error),
                    }
                }
                () = when_some(self.notice_due.map(sleep_until)) => {
                    self.notice_due = None;
                    self.wire.screen.tell(Tone::Aside, "Working it out...");
                }
                page = self.badge.pages.recv() => {
                    let page = page.ok_or(Ending::Told("Your newer connections have taken this one's place."))?;
                    self.wire.screen.tell(Tone::Speech, &page);
                }
                () = &mut logout => {
                    logout.set(self.hub.logout_of(self.account.id));
                    if self.stored_account().await.is_ok_and(|now| now.password_hash != self.account.password_hash) {
                        return Err(Ending::Told("Your password has been changed, so log in again."));
                    }
                }
                () = &mut idleness => return Err(IDLE),
            }
        }
    }

    async fn stored_account(&mut self) -> Result<Account, Error> {
        let id = self.account.id;
        self.hub.keep(move |keeper| Ok(keeper.store.account(id)?)).await
    }

    fn show(&mut self, update: Result<Update, Error>) {
        match update {
            Ok(update) => update.passages.iter().for_each(|passage| self.wire.screen.lines(&passage.lines)),
            Err(error) => {
                self.table = None;
                if error != Error::NotAtTable {
                    self.wire.screen.refuse(&error);
                }
                self.wire.screen.say("You are no longer at the table. `table` lists yours.");
            }
        }
    }

    async fn obey(&mut self, line: &str) -> Result<Result<(), Error>, Ending> {
        // `IDLE` is what MUSH clients send to keep a connection open.
        let Some(command) = Command::parse(line).filter(|command| command.verb != "IDLE") else { return Ok(Ok(())) };
        self.badge.note_command();
        Ok(match command.verb.to_lowercase().as_str() {
            "quit" => return Err(Ending::QUIT),
            "connect" | "create" => {
                Err("you are logged in already; `new NAME` makes a character, and `table/create NAME` a table".into())
            }
            "who" if command.verb == "WHO" || self.table.is_none() => {
                self.list_who();
                Ok(())
            }
            // These are boxed so that every connection does not carry the room for them.
            "table" | "tables" => Box::pin(self.manage_tables(&command)).await,
            "invite" => Box::pin(self.invite(command.args)).await,
            "password" | "passwd" => Box::pin(self.change_password()).await?,
            "help" | "?" => Box::pin(self.help(command.args)).await,
            "screen" => Box::pin(self.set_screen(command.args)).await,
            "page" | "p" => Box::pin(self.page(&command)).await,
            "discord" => Box::pin(self.link_discord()).await,
            "join" if self.table.is_none() => Box::pin(self.join(command.args)).await,
            _ => self.play(line).await,
        })
    }

    /// What a command told comes with the feed, in its place among what others did. Its answer follows that.
    pub async fn play(&mut self, line: &str) -> Result<(), Error> {
        let (seat, _) = self.table.as_ref().ok_or(NO_TABLE)?;
        let (reply, latest) = (seat.play(line.into()).await?, seat.table().seq());
        while let Some((_, feed)) = self.table.as_mut().filter(|(_, feed)| !feed.has_reached(latest)) {
            let update = feed.next().await;
            self.show(update);
        }
        match self.table.as_ref().filter(|_| reply.job.is_some()).map(|(seat, _)| seat.clone()) {
            Some(seat) => {
                self.job = Some(Box::pin(async move { seat.finish(reply).await }));
                self.notice_due = Some(Instant::now() + NOTICEABLE);
            }
            None => self.wire.screen.reply(&reply),
        }
        Ok(())
    }

    /// Of those who use other front ends it lists only this table's, since they did not choose to be seen by strangers.
    fn list_who(&mut self) {
        self.wire.screen.grid(&self.presence.who());
        let attendees = self.table.iter().flat_map(|(seat, _)| seat.attendees());
        let others = attendees.filter(|it| self.presence.find(&Name::new(&it.name)).is_none());
        let rows = others.map(|it| [it.name, if it.is_following { "in a browser" } else { "here lately" }.to_owned()]);
        let grid = Grid::new("Also at this table", rows);
        if !grid.rows.is_empty() {
            self.wire.screen.grid(&grid);
        }
    }

    async fn help(&mut self, topic: &str) -> Result<(), Error> {
        let is_seated = self.table.is_some();
        if is_seated && topic.is_empty() {
            self.wire.screen.say(help::SUMMARY);
        } else if let Some(grid) = help::on(topic) {
            self.wire.screen.grid(&grid);
            if topic.is_empty() {
                self.wire.screen.tell(Tone::Aside, "At a table, `help` lists the commands for play.");
            }
            return Ok(());
        }
        self.play(&format!("help {topic}")).await
    }

    async fn set_screen(&mut self, choice: &str) -> Result<(), Error> {
        if !choice.is_empty() {
            self.wire.screen.chosen.choose(choice)?;
            self.wire.screen.chosen.save(self.hub, self.account.id).await?;
        }
        self.wire.screen.describe();
        Ok(())
    }

    /// A name at the table wins, and is whispered to. Anyone else must be connected, since such a page is not stored.
    async fn page(&mut self, command: &Command<'_>) -> Result<(), Error> {
        let sides = command.args.split_once('=').or_else(|| command.args.split_once(' '));
        let sides = sides.map(|(name, text)| (Name::new(name), text.trim())).filter(|(_, text)| !text.is_empty());
        let (name, text) = sides.ok_or("write it like `page Sam=Are you free?`")?;
        let is_here = self.table.as_ref().is_some_and(|(seat, _)| {
            name.is("GM")
                || seat.table().members().any(|(_, member)| name.is(&member.name))
                || seat.view().fighters.iter().any(|fighter| name.is(&fighter.name))
        });
        match self.presence.find(&name).filter(|_| !is_here) {
            Some(name) => {
                if !self.presence.page(&name, &Arc::from(format!("{} pages, \"{text}\"", self.account.name))) {
                    return Err(Error::Busy("they have too many pages waiting"));
                }
                self.wire.screen.tell(Tone::Speech, &format!("You page {name}, \"{text}\""));
                Ok(())
            }
            None if self.table.is_some() => self.play(&format!("whisper {}", command.args)).await,
            None => Err(format!("{name} is not connected; `WHO` lists those who are").into()),
        }
    }

    async fn link_discord(&mut self) -> Result<(), Error> {
        let code = self.hub.link_code(self.account.id).await?;
        self.wire.screen.say("To play as this account in Discord, type this there soon, and show it to nobody:");
        self.wire.screen.tell(Tone::Action, &format!("/account link {code}"));
        Ok(())
    }

    async fn change_password(&mut self) -> Result<Result<(), Error>, Ending> {
        let ask = async {
            let old = self.wire.ask_secret("Old password: ").await?;
            Ok::<_, Ending>((old, door::new_password(self.wire).await?))
        };
        let (old, new) = tokio::time::timeout(TIME_TO_ANSWER, ask).await.map_err(|_| IDLE)??;
        let change = async {
            self.hub.set_password(&self.account, &old, &new?, self.wire.address).await?;
            self.account = self.stored_account().await?;
            self.wire.screen.say("Your password is changed, and your other logins have ended.");
            Ok(())
        };
        Ok(change.await)
    }
}

async fn when_some<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
}
