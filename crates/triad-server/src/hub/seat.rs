//! One account at one table, and the commands that it gives.

use std::sync::Arc;
use std::time::Duration;

use jiff::Zoned;
use tokio::sync::{Mutex, oneshot, watch};
use tokio::time::Instant;
use triad_rules::diagnostic::Source;
use triad_rules::dice::RealDice;
use triad_rules::document::{NoFiles, Resolver};
use triad_store::{AccountId, TableId};
use triad_table::{Context, MemberId, Reply, Role, Table, View};

use super::Hub;
use super::feed::Published;
use super::keeper::Keeper;
use crate::error::{Error, Result};

/// Every table waits for a command. Whoever gives one that is slower than this rests in proportion before the next.
const QUICK: Duration = Duration::from_millis(10);
const REST_FOR_WORK: u32 = 9;
const LONGEST_REQUEST_NAME: usize = 64;

/// The table stays in memory for as long as one of these is kept.
#[derive(Clone)]
pub struct Seat {
    pub id: TableId,
    pub name: String,
    pub account: AccountId,
    pub member: MemberId,
    pub(super) hub: Hub,
    pub(super) published: watch::Receiver<Published>,
}

/// A table command, and what comes with it.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub command: String,
    /// The sender's own name for this order. One that is sent again under the same name happens once.
    pub request: Option<String>,
    pub upload: Upload,
    /// A character, and the revision of its sheet that the sender last saw. The order is refused if that has changed.
    pub expects: Option<(String, u32)>,
}

impl From<&str> for Order {
    fn from(command: &str) -> Self {
        Self { command: command.to_owned(), ..Self::default() }
    }
}

/// The only file that a remote command can name.
#[derive(Clone, Debug, Default)]
pub struct Upload(pub Option<Arc<Source>>);

impl Resolver for Upload {
    fn read(&self, path: &str, named_in: Option<&Source>) -> std::result::Result<Arc<Source>, String> {
        self.0.clone().filter(|source| source.name == path).map_or_else(|| NoFiles.read(path, named_in), Ok)
    }
}

impl Keeper<'_> {
    /// `None` unless the account is at the table now.
    pub fn member(&mut self, account: AccountId, id: TableId) -> Result<Option<MemberId>> {
        let Some(member) = self.store.place(account, id)? else { return Ok(None) };
        Ok((self.campaign(id)?.table().role_of(member) != Role::Departed).then_some(member))
    }

    fn seat(&mut self, hub: Hub, account: AccountId, id: TableId) -> Result<Seat> {
        let member = self.member(account, id)?.ok_or(Error::NotAtTable)?;
        let name = self.campaign(id)?.name.clone();
        Ok(Seat { id, name, account, member, hub, published: self.subscribe(id)? })
    }
}

impl Hub {
    /// An account's seat at a table, which becomes the one that it returns to.
    pub async fn sit(&self, account: AccountId, id: TableId) -> Result<Seat> {
        let hub = self.clone();
        self.keep(move |keeper| {
            let seat = keeper.seat(hub, account, id)?;
            keeper.store.set_last_table(account, id)?;
            Ok(seat)
        })
        .await
    }

    /// An account's seats at these tables, with no change to the one that it returns to.
    pub async fn seats(&self, account: AccountId, ids: Vec<TableId>) -> Result<Vec<Seat>> {
        let hub = self.clone();
        self.keep(move |keeper| ids.iter().map(|id| keeper.seat(hub.clone(), account, *id)).collect()).await
    }
}

impl Seat {
    /// It holds every secret. Show only its views.
    pub fn table(&self) -> Arc<Table> {
        Arc::clone(&self.published.borrow().table)
    }

    pub fn view(&self) -> View {
        self.table().view(self.member)
    }

    pub fn role(&self) -> Role {
        self.table().role_of(self.member)
    }

    pub fn require_gm(&self) -> Result {
        if self.role() == Role::Gm { Ok(()) } else { Err(Error::Forbidden("the GM")) }
    }

    /// Waits until the account may give another command.
    pub async fn pace(&self) {
        self.hub.0.commands.until_key_ready(&self.account).await;
    }

    /// Carries a command out. It is on disk when this returns, and every [`Feed`](super::Feed) has what it told.
    ///
    /// The reply may carry a job, for [`finish`](Self::finish).
    pub async fn play(&self, order: Order) -> Result<Reply> {
        let (id, member, limits) = (self.id, self.member, self.hub.limits());
        limits.check_upload(order.upload.0.as_ref().map_or(0, |source| source.text.len()))?;
        if order.request.as_ref().is_some_and(|name| name.len() > LONGEST_REQUEST_NAME) {
            return Err(format!("a request's name is over the limit of {LONGEST_REQUEST_NAME} bytes").into());
        }
        let (storage, request) =
            (limits.table_storage, order.request.as_ref().map(|name| format!("{}:{name}", member.0)));
        let turn = self.hub.0.turns.of(self.account, || Mutex::new(Instant::now()));
        let mut free_at = turn.lock().await;
        if *free_at > Instant::now() {
            tokio::time::sleep_until(*free_at).await;
        }
        self.pace().await;
        self.note_command();
        let (stopwatch, took) = oneshot::channel();
        let work = move |keeper: &mut Keeper| {
            let log = keeper.store.log(id);
            if request.as_deref().map(|request| log.has_request(request)).transpose()? == Some(true) {
                return Ok(Reply::default());
            }
            let is_full = log.bytes()? >= i64::from(storage) << 20;
            let (reply, entry) = keeper.change(id, &order.upload, |table, context| {
                if let Some((name, _)) =
                    order.expects.as_ref().filter(|(name, seen)| table.revision(member, name) != *seen)
                {
                    return Err(format!("{name} has changed since you opened it, so this was not saved").into());
                }
                let decision = table.decide(member, &order.command, context)?;
                match is_full && decision.entry().is_some() {
                    true => {
                        Err(format!("this table's log is at its limit of {storage} MiB; the owner can raise it").into())
                    }
                    false => Ok(decision),
                }
            })?;
            if let Some((entry, request)) = entry.zip(request) {
                log.name_request(entry.seq, &request)?;
            }
            Ok(reply)
        };
        let timed = move |keeper: &mut Keeper| {
            let (began, reply) = (Instant::now(), work(keeper));
            _ = stopwatch.send(began.elapsed());
            reply
        };
        let reply = self.hub.keep(timed).await;
        *free_at = Instant::now() + took.await.unwrap_or_default().saturating_sub(QUICK) * REST_FOR_WORK;
        reply
    }

    /// Does the slow work that a reply carries, if any, in the lab.
    pub async fn finish(&self, mut reply: Reply) -> Result<Reply> {
        if reply.job.is_none() {
            return Ok(reply);
        }
        self.hub
            .in_lab(self.account, move |budget| Ok(triad_odds::job::finish(&mut reply, budget).map(|()| reply)?))
            .await
    }

    /// Answers a command that only looks, such as `odds`, without waiting for the keeper. It has no log and no dice.
    pub async fn peek(&self, command: String) -> Result<Reply> {
        let (mut table, member) = (Table::clone(&self.table()), self.member);
        let decide = move || {
            let (dice, history) = (&mut RealDice::new(Vec::new()), &Vec::new());
            let decision =
                table.decide(member, &command, &mut Context { dice, files: &NoFiles, history, now: &Zoned::now() })?;
            if decision.entry().is_some() {
                Err("that would change the table".into())
            } else {
                Ok(table.accept(decision).0)
            }
        };
        self.finish(self.hub.aside(self.account, decide).await?).await
    }
}
