//! The `table` command: listing, making and joining tables, and letting others in.

use triad_rules::fight::narration::Tone;
use triad_rules::name::{Name, count, list, pick};
use triad_rules::sheet::Sheet;
use triad_rules::text::Grid;
use triad_store::{PassId, TableId};
use triad_table::{Command, Role};

use super::visit::{NO_TABLE, Visit};
use crate::error::{Error, Result};
use crate::hub::{Recent, Seat};

const POSES_RECALLED: usize = 10;
/// How many passages are searched for them.
const PASSAGES_RECALLED: usize = 200;

/// A table that an account can go to.
struct Choice {
    id: TableId,
    name: Name,
    /// `None` for an open table that it has yet to join.
    role: Option<Role>,
    about: String,
}

impl Visit<'_> {
    pub async fn find_first_table(&mut self, invitation: Option<String>) -> Result {
        let table = match invitation {
            Some(code) => Some(self.hub.accept_invitation(&self.account, &code).await?),
            None => self.account.last_table,
        };
        match table {
            Some(id) => match self.sit(id).await {
                Err(Error::NotAtTable) => self.list_tables().await,
                outcome => outcome,
            },
            None => self.list_tables().await,
        }
    }

    pub async fn manage_tables(&mut self, command: &Command<'_>) -> Result {
        // "table create Docks" is "table/create Docks".
        let (first_word, rest) = command.args.split_once(' ').unwrap_or((command.args, ""));
        let spaced = Command { switches: vec![first_word.to_lowercase()], args: rest.trim(), ..command.clone() };
        let command = if command.switches.is_empty() { &spaced } else { command };
        match command.switches.join("/").as_str() {
            "" | "list" if command.args.is_empty() => self.list_tables().await,
            "create" | "new" => {
                let (name, rules) = command.sides();
                let id = self.hub.create_table(&self.account, name, rules.unwrap_or(Sheet::USUAL_RULES), &[]).await?;
                self.sit(id).await?;
                self.wire.screen.tell(Tone::Aside, "`table/invite` or `table/open` lets players in.");
                Ok(())
            }
            "join" => self.join(command.args).await,
            "leave" => {
                let (seat, _) = self.table.take().ok_or(NO_TABLE)?;
                self.wire.screen.say(&format!("You step away from {}, and keep your place.", seat.name));
                Ok(())
            }
            "invite" => self.invite(command.args).await,
            "invitations" => self.list_invitations().await,
            "revoke" => {
                let number = command.args.trim_start_matches('#').parse();
                let id = number.map(PassId).map_err(|_| "give a number from `table/invitations`")?;
                self.seat()?.revoke_invitation(id).await?;
                self.wire.screen.say("The invitation is revoked.");
                Ok(())
            }
            switch @ ("open" | "close") => {
                self.seat()?.set_open(switch == "open").await?;
                let who = if switch == "open" { "Anyone with an account" } else { "Only those who are invited" };
                self.wire.screen.say(&format!("{who} may now join."));
                Ok(())
            }
            _ => Err("`table` has no such form; `help table` lists them".into()),
        }
    }

    fn seat(&self) -> Result<&Seat> {
        Ok(&self.table.as_ref().ok_or(NO_TABLE)?.0)
    }

    async fn sit(&mut self, id: TableId) -> Result {
        let seat = self.hub.sit(self.account.id, id).await?;
        let (passages, feed) = seat.recall(Recent { passages: PASSAGES_RECALLED, since: None }).await?;
        let (view, screen) = (seat.view(), &mut self.wire.screen);
        screen.tell(Tone::Heading, &format!("You are at {} ({}), as {}.", seat.name, view.rules, a_role(view.role)));
        if let Some(scene) = &view.scene {
            screen.say(&format!("The scene: {scene}"));
        }
        let poses: Vec<_> = passages.iter().filter(|passage| passage.is_post).collect();
        if !poses.is_empty() {
            screen.tell(Tone::Aside, "The last poses (`log` has more):");
            poses[poses.len().saturating_sub(POSES_RECALLED)..].iter().for_each(|pose| screen.lines(&pose.lines));
            screen.tell(Tone::Aside, "That brings you up to now.");
        }
        self.table = Some((seat, feed));
        let is_under_way = view.round.is_some() || view.question.is_some() || view.call.is_some();
        if is_under_way { self.play("status").await } else { Ok(()) }
    }

    async fn choices(&mut self) -> Result<Vec<Choice>> {
        let own = self.hub.tables_of(&self.account).await?.into_iter().map(|table| Choice {
            id: table.id,
            name: Name::new(&table.name),
            role: Some(table.role),
            about: format!("{}, {}", table.rules, count(table.people, "member")),
        });
        let mut choices: Vec<Choice> = own.collect();
        let mut open = self.hub.open_tables().await?;
        open.retain(|table| choices.iter().all(|own| own.id != table.id));
        choices.extend(open.iter().map(|it| Choice {
            id: it.id,
            name: Name::new(&it.name),
            role: None,
            about: String::new(),
        }));
        Ok(choices)
    }

    async fn list_tables(&mut self) -> Result {
        let row = |choice: Choice| {
            let role = choice.role.map_or("open to join", Role::title);
            [format!("#{}", choice.id.0), choice.name.to_string(), role.to_owned(), choice.about]
        };
        let grid = Grid::new("Tables", self.choices().await?.into_iter().map(row));
        if grid.rows.is_empty() {
            self.wire.screen.say("You have no table yet. Use `table/create NAME`, or `table/join CODE` if invited.");
        } else {
            self.wire.screen.grid(&grid);
            self.wire.screen.tell(Tone::Aside, "`table/join NAME` goes to one, and `table/create NAME` makes one.");
        }
        Ok(())
    }

    /// By number, by name or its start, or by invitation.
    pub async fn join(&mut self, asked: &str) -> Result {
        let (choices, name) = (self.choices().await?, Name::new(asked));
        let namesakes: Vec<_> = choices.iter().filter(|it| it.name == name).map(|it| format!("#{}", it.id.0)).collect();
        let choice = match asked.strip_prefix('#') {
            Some(number) => choices.iter().find(|choice| number.parse() == Ok(choice.id.0)),
            None if namesakes.len() > 1 => return Err(format!("that could be {}", list(namesakes, "or")).into()),
            None => pick(&name, choices.iter().map(|choice| &choice.name)).map(|at| &choices[at]),
        };
        let id = match choice {
            Some(Choice { id, role: Some(_), .. }) => *id,
            Some(Choice { id, .. }) => self.hub.join_open_table(&self.account, *id).await.map(|()| *id)?,
            None if matches!(self.hub.invitation(asked).await, Err(Error::Refused(_))) => {
                return Err("that is neither a table in `table`'s list nor an invitation that is still good".into());
            }
            None => self.hub.accept_invitation(&self.account, asked).await?,
        };
        self.sit(id).await
    }

    pub async fn invite(&mut self, role: &str) -> Result {
        let roles = [Role::Player, Role::Spectator];
        let role = roles.into_iter().find(|it| it.title().starts_with(&role.to_lowercase()));
        let role = role.ok_or(
            "an invitation names nobody: `table/invite` makes a code to pass on, for a player or a `spectator`",
        )?;
        let code = self.seat()?.invite(role).await?;
        self.wire.screen.say(&format!("Whoever types this joins as {}. It is not shown again:", a_role(role)));
        self.wire.screen.tell(Tone::Action, &format!("table/join {code}"));
        Ok(())
    }

    async fn list_invitations(&mut self) -> Result {
        let invitations = self.seat()?.invitations().await?;
        let rows = invitations.iter().map(|it| {
            [format!("#{}", it.id.0), it.role.title().to_owned(), format!("until {}", it.expires.strftime("%F"))]
        });
        self.wire.screen.grid(&Grid::new(count(invitations.len(), "invitation"), rows));
        Ok(())
    }
}

fn a_role(role: Role) -> String {
    format!("{} {}", if role == Role::Gm { "its" } else { "a" }, role.title())
}
