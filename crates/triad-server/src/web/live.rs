//! The WebSocket that carries a page's commands, and keeps its log and panels up to date.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use axum::extract::{Extension, Query, Request, State};
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at};
use triad_table::{Document, LONGEST_COMMAND, Table};

use super::Site;
use super::guard::Peer;
use super::layout::sentence;
use super::socket::{Heard, Socket};
use super::table::{self, Focus, log};
use super::visitor::{Sitter, User};
use crate::error::{Error, Result};
use crate::hub::{Feed, Order, Passage, Recent, Seat, Update};

const USUAL_PASSAGES: usize = 60;
const MOST_JOBS: usize = 24;
const PING_EVERY: Duration = Duration::from_secs(25);
/// Tells the page not to come back.
const NO_LONGER_WELCOME: u16 = 4001;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Incoming {
    /// One that is sent again under the same `id` happens once.
    Command {
        id: String,
        text: String,
    },
    /// The odds of a form's command.
    Odds {
        id: String,
        text: String,
    },
    /// Asks for help with a command that is being typed.
    Hints(String),
    Focus(Focus),
    /// Asks for the log to go further back.
    Earlier,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Outgoing {
    Update {
        /// Passages to add to the log.
        #[serde(skip_serializing_if = "String::is_empty")]
        log: String,
        /// They replace the log.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        whole: bool,
        /// The time of the last of them, from which to catch up.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
        /// What goes inside the elements with these ids.
        panels: BTreeMap<&'static str, String>,
    },
    /// The command is on disk.
    Done {
        id: String,
        html: String,
        document: Option<Document>,
    },
    Refused {
        id: String,
        why: String,
    },
    Odds {
        id: String,
        html: String,
    },
    Hints {
        typed: String,
        html: String,
    },
}

#[derive(Deserialize)]
pub(super) struct Opening {
    #[serde(flatten)]
    focus: Focus,
    since: Option<Timestamp>,
}

pub(super) async fn connect(
    State(site): State<Site>,
    Sitter { user, seat }: Sitter,
    Extension(peer): Extension<Peer>,
    Query(opening): Query<Opening>,
    request: Request,
) -> Result<Response> {
    let (response, socket) = Socket::accept(request, 8 * LONGEST_COMMAND)?;
    site.hub.clone().spawn(async move {
        let Some(socket) = Box::pin(socket).await else { return };
        let (feed, recent) = (seat.follow(), Recent { passages: USUAL_PASSAGES, since: opening.since });
        let (focus, shown, jobs) = (opening.focus, BTreeMap::new(), JoinSet::new());
        let (held, hasher) = (Held::default(), RandomState::new());
        let mut screen = Screen { site, user, seat, socket, feed, focus, recent, held, shown, hasher, jobs };
        if let Err(Error::NotAtTable) = screen.run().await {
            screen.socket.close(NO_LONGER_WELCOME).await;
        }
        drop(peer);
    });
    Ok(response)
}

/// Enough of the passages that a page holds to tell whether one of them has gone.
#[derive(Clone, Copy, Default, PartialEq)]
struct Held {
    count: usize,
    digest: u64,
}

struct Screen {
    site: Site,
    user: User,
    seat: Seat,
    socket: Socket,
    feed: Feed,
    focus: Focus,
    /// How much of the log the page has.
    recent: Recent,
    held: Held,
    /// A hash of each panel as the page has it. Sending only what differs also keeps secret that anything happened.
    shown: BTreeMap<&'static str, u64>,
    hasher: RandomState,
    jobs: JoinSet<Outgoing>,
}

impl Screen {
    async fn run(&mut self) -> Result {
        let hub = self.site.hub.clone();
        let mut logout = Box::pin(hub.logout_of(self.user.account.id));
        let (mut pings, mut heard) = (interval_at(Instant::now() + PING_EVERY, PING_EVERY), Instant::now());
        // Rare and large futures are boxed, so that an idle screen is small.
        Box::pin(self.redraw()).await?;
        loop {
            tokio::select! {
                biased;
                () = hub.stopping().cancelled() => return Ok(()),
                () = &mut logout => {
                    logout = Box::pin(hub.logout_of(self.user.account.id));
                    Box::pin(hub.logged_in(self.user.secret.clone())).await?.ok_or(Error::NotAtTable)?;
                }
                update = self.feed.next() => self.show(update?).await?,
                Some(finished) = self.jobs.join_next() => self.send(&finished.map_err(|_| Error::Failed)?).await?,
                message = self.socket.hear(), if self.jobs.len() < MOST_JOBS => {
                    heard = Instant::now();
                    match message {
                        Heard::Text(text) => Box::pin(self.obey(serde_json::from_str(&text).map_err(|_| Error::Failed)?)).await?,
                        Heard::Life => {}
                        Heard::Goodbye => return Ok(()),
                    }
                }
                _ = pings.tick() => match heard.elapsed() < 3 * PING_EVERY {
                    true => self.socket.ping().await?,
                    false => return Ok(()),
                },
            }
        }
    }

    async fn send(&mut self, message: &Outgoing) -> Result {
        self.socket.send(serde_json::to_string(message).map_err(|_| Error::Failed)?).await
    }

    fn changed_panels(&mut self, table: &Table) -> BTreeMap<&'static str, String> {
        let panels = table::panels(table, &self.seat, &mut self.focus)
            .into_iter()
            .map(|(id, markup)| (id, markup.into_string()));
        let is_new = |(id, html): &(&'static str, String)| {
            let hash = self.hasher.hash_one(html);
            self.shown.insert(id, hash) != Some(hash)
        };
        panels.filter(is_new).collect()
    }

    fn holding(&self, held: Held, passages: &[Passage]) -> Held {
        let digest =
            passages.iter().fold(held.digest, |digest, it| self.hasher.hash_one((digest, it.at, it.is_undone)));
        Held { count: held.count + passages.len(), digest }
    }

    /// Whether the page's log is as it should be, as it is after the purge of a post that was not for this reader.
    async fn is_log_intact(&mut self) -> Result<bool> {
        let (passages, _) = self.seat.recall(Recent { passages: self.held.count, since: None }).await?;
        Ok(self.holding(Held::default(), &passages) == self.held)
    }

    /// Sends the log afresh, which leaves no gap and no double whatever the page had.
    async fn redraw(&mut self) -> Result {
        let (passages, feed) = self.seat.recall(self.recent).await?;
        let has_more = passages.len() >= self.recent.passages;
        self.held = self.holding(Held::default(), &passages);
        (self.feed, self.recent) = (feed, Recent { passages: passages.len().max(USUAL_PASSAGES), since: None });
        let (log, at) = (log::whole(&passages, has_more).into_string(), passages.last().map(|passage| passage.at));
        let panels = self.changed_panels(&self.seat.table());
        self.send(&Outgoing::Update { log, whole: true, at, panels }).await
    }

    async fn show(&mut self, update: Update) -> Result {
        let is_silent = update.passages.is_empty() && !update.is_changed;
        if update.is_rewritten && !(is_silent && Box::pin(self.is_log_intact()).await?) {
            self.recent.passages += update.passages.len();
            return Box::pin(self.redraw()).await;
        }
        self.held = self.holding(self.held, &update.passages);
        let panels = if update.is_changed { self.changed_panels(&update.table) } else { BTreeMap::new() };
        if panels.is_empty() && update.passages.is_empty() {
            return Ok(());
        }
        let (log, at) =
            (log::passages(&update.passages).into_string(), update.passages.last().map(|passage| passage.at));
        drop(update);
        self.send(&Outgoing::Update { log, whole: false, at, panels }).await
    }

    async fn obey(&mut self, message: Incoming) -> Result {
        let seat = self.seat.clone();
        match message {
            Incoming::Command { id, text } => {
                let order = Order { command: text, request: Some(id.clone()), ..Order::default() };
                match self.seat.play(order).await {
                    Ok(reply) if reply.job.is_some() => {
                        drop(self.jobs.spawn(async move { outcome(id, seat.finish(reply).await) }))
                    }
                    result => return self.send(&outcome(id, result)).await,
                }
            }
            Incoming::Odds { id, text } => {
                self.jobs
                    .spawn(async move { Outgoing::Odds { id, html: log::odds(seat.peek(text).await).into_string() } });
            }
            Incoming::Hints(typed) => {
                self.jobs.spawn(async move {
                    Outgoing::Hints { html: table::hints(&seat, &typed).await.into_string(), typed }
                });
            }
            Incoming::Focus(focus) => {
                self.seat.pace().await;
                self.focus = Focus { to_move: self.focus.to_move.take(), ..focus };
                let panels = self.changed_panels(&self.seat.table());
                return self.send(&Outgoing::Update { log: String::new(), whole: false, at: None, panels }).await;
            }
            Incoming::Earlier => {
                self.seat.pace().await;
                self.recent.passages += 4 * USUAL_PASSAGES;
                return self.redraw().await;
            }
        }
        Ok(())
    }
}

fn outcome(id: String, result: Result<triad_table::Reply>) -> Outgoing {
    match result {
        Ok(reply) => Outgoing::Done { id, html: log::reply(&reply).into_string(), document: reply.document },
        Err(error) => Outgoing::Refused { id, why: sentence(error) },
    }
}
