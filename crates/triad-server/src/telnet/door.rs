//! The welcome screen, and logging in. No reply here repeats what was typed, since any line may be a stray password.

use triad_rules::fight::narration::Tone;
use triad_store::Account;
use triad_table::Command;

use super::help;
use super::presence::Presence;
use super::wire::{Ending, Wire};
use crate::error::Error;
use crate::hub::{Hub, Newcomer};

const MOST_FAILURES: usize = 5;

/// A failure that the connection outlives.
type Try<T> = Result<T, Error>;

pub struct Arrival {
    pub account: Account,
    pub invitation: Option<String>,
}

pub async fn admit(wire: &mut Wire, hub: &Hub, presence: &Presence) -> Result<Arrival, Ending> {
    wire.screen.say("Welcome to Triad, a table for the Tri-Stat role-playing games.");
    wire.screen.say("");
    wire.screen.grid(&help::at_the_door());
    wire.screen.say("");
    let mut door = Door { wire, hub, presence, invitation: None, unread: None };
    for _ in 0..MOST_FAILURES {
        let outcome = loop {
            if let Some(outcome) = door.hear().await? {
                break outcome;
            }
        };
        match outcome {
            Ok(account) => return Ok(Arrival { account, invitation: door.invitation }),
            Err(error) => door.wire.screen.refuse(&error),
        }
    }
    Err(Ending::Told("That is too many tries for one connection."))
}

struct Door<'a> {
    wire: &'a mut Wire,
    hub: &'a Hub,
    presence: &'a Presence,
    invitation: Option<String>,
    /// A command that came in place of a password.
    unread: Option<String>,
}

impl Door<'_> {
    /// Deals with one line. If that was a try at getting in, returns how it went.
    async fn hear(&mut self) -> Result<Option<Try<Account>>, Ending> {
        let line = match self.unread.take() {
            Some(line) => line,
            None => self.wire.line().await?,
        };
        // Any web page can make a browser on this machine post lines to this port.
        if line.contains(" HTTP/1.") || line.starts_with("Host: ") {
            return Err(Ending::Told("This port is for MUD clients, and not for browsers."));
        }
        let Some(command) = Command::parse(&line) else { return Ok(None) };
        let screen = &mut self.wire.screen;
        match command.verb.to_lowercase().as_str() {
            "connect" | "conn" | "con" | "co" => return self.connect(command.args).await.map(Some),
            "create" | "cr" => return self.create(command.args).await.map(Some),
            "join" | "table" if !command.args.is_empty() => match self.hub.invitation(command.args).await {
                Ok(invitation) => {
                    screen.say(&format!("You are invited to {}. Now `create` or `connect`.", invitation.table_name));
                    self.invitation = Some(command.args.to_owned());
                }
                Err(error) => return Ok(Some(Err(error))),
            },
            "quit" => return Err(Ending::QUIT),
            "who" => screen.say(&format!("{}. Log in to see who.", self.presence.headcount())),
            "help" | "?" => screen.grid(&help::at_the_door()),
            "screen" => match (!command.args.is_empty()).then(|| screen.chosen.choose(command.args)) {
                Some(Err(error)) => screen.refuse(&error),
                _ => screen.describe(),
            },
            _ => match name_and_rest(&line) {
                (name, "") => return self.connect_by_name(name).await,
                _ => screen.tell(Tone::Failure, "Log in first, with `connect NAME PASSWORD`. `help` says more."),
            },
        }
        Ok(None)
    }

    /// Many clients log in by sending a name, and then a password.
    async fn connect_by_name(&mut self, name: &str) -> Result<Option<Try<Account>>, Ending> {
        let password = self.wire.ask_secret("Password: ").await?;
        if password == "QUIT" || password.starts_with("connect ") || password.starts_with("create ") {
            self.unread = Some(password);
            return Ok(None);
        }
        Ok(Some(self.hub.log_in(name, &password, self.wire.address).await))
    }

    async fn name_and_password(&mut self, args: &str) -> Result<(String, Option<String>), Ending> {
        Ok(match name_and_rest(args) {
            ("", _) => (self.wire.ask("Name: ").await?, None),
            (name, password) => (name.to_owned(), (!password.is_empty()).then(|| password.to_owned())),
        })
    }

    async fn connect(&mut self, args: &str) -> Result<Try<Account>, Ending> {
        let (name, password) = match self.name_and_password(args).await? {
            (name, Some(password)) => (name, password),
            (name, None) => (name, self.wire.ask_secret("Password: ").await?),
        };
        Ok(self.hub.log_in(&name, &password, self.wire.address).await)
    }

    async fn create(&mut self, args: &str) -> Result<Try<Account>, Ending> {
        let (name, password) = match self.name_and_password(args).await? {
            (name, Some(password)) => (name, password),
            (name, None) => match new_password(self.wire).await? {
                Ok(password) => (name, password),
                Err(error) => return Ok(Err(error)),
            },
        };
        let (address, invitation) = (self.wire.address, self.invitation.as_deref());
        let made = self.hub.sign_up(Newcomer { name: &name, password: Some(&password), address, invitation }).await;
        Ok(made.map(|(account, _)| account))
    }
}

/// Asks twice, since it cannot be seen.
pub async fn new_password(wire: &mut Wire) -> Result<Try<String>, Ending> {
    let password = wire.ask_secret("New password: ").await?;
    let is_repeated = wire.ask_secret("The same again: ").await? == password;
    Ok(if is_repeated { Ok(password) } else { Err("those two passwords differ".into()) })
}

/// The name is one word, or is in quotes.
fn name_and_rest(text: &str) -> (&str, &str) {
    let text = text.trim();
    let quoted = text.strip_prefix(['"', '“']).and_then(|text| text.split_once(['"', '”']));
    let (name, rest) = quoted.or_else(|| text.split_once(char::is_whitespace)).unwrap_or((text, ""));
    (name, rest.trim())
}
