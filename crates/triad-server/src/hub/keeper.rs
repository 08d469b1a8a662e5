//! The thread that owns the database and the tables in memory.

use std::collections::hash_map::{Entry as Slot, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot, watch};
use triad_rules::dice::SeededDice;
use triad_rules::document::Resolver;
use triad_store::{Campaign, Store, TableId};
use triad_table::{Context, Decision, Entry, Refused, Reply, Table};

use super::Hub;
use super::feed::Published;
use crate::error::{Error, Result};

const MOST_IN_A_GROUP: usize = 512;
/// How often an idle keeper looks for what other processes have written.
const GLANCE: Duration = Duration::from_millis(250);
/// A table that nobody follows stays in memory for about this long.
const LINGER: Duration = Duration::from_secs(30);

/// Is told whether the work was kept.
type Answer = Box<dyn FnOnce(Result)>;

pub(super) enum Request {
    Work(Box<dyn FnOnce(&mut Keeper) -> Answer + Send>),
    Stop,
}

struct Live {
    campaign: Campaign,
    published: watch::Sender<Published>,
    /// Not yet on disk, and so not yet published.
    unpublished: Vec<Arc<Entry>>,
}

pub struct Keeper<'a> {
    pub store: &'a Store,
    live: HashMap<TableId, Live>,
    /// Tables with something unpublished.
    touched: Vec<TableId>,
    /// Keyed by the operating system, and never shown or stored.
    dice: SeededDice,
    seen_version: i64,
}

pub(super) fn start(store: Store, capacity: usize) -> mpsc::Sender<Request> {
    let (sender, mut requests) = mpsc::channel(capacity);
    std::thread::spawn(move || {
        // Its own timer, since the caller's runtime may be gone first.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().expect("it opens no files");
        let dice = SeededDice::from_key(rand::random(), 0);
        let mut keeper = Keeper { store: &store, live: HashMap::new(), touched: Vec::new(), dice, seen_version: 0 };
        let (mut group, mut swept) = (Vec::new(), Instant::now());
        loop {
            let waiting = async { tokio::time::timeout(GLANCE, requests.recv_many(&mut group, MOST_IN_A_GROUP)).await };
            let is_last = runtime.block_on(waiting) == Ok(0) || group.iter().any(|it| matches!(it, Request::Stop));
            keeper.carry_out(std::mem::take(&mut group));
            if is_last {
                break;
            }
            if swept.elapsed() > LINGER {
                keeper.live.retain(|_, live| !live.published.is_closed());
                swept = Instant::now();
            }
        }
        drop(keeper);
        // The queue closes last, which tells the hub that the database has.
        drop(store);
    });
    sender
}

impl Hub {
    /// Runs `work` on the keeper's thread. What it wrote is on disk when this returns, or if it fails is not kept.
    ///
    /// Every table waits for it, so it must be quick.
    pub async fn keep<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Keeper) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let request = Request::Work(Box::new(|keeper| {
            let result = keeper.attempt(work);
            Box::new(|kept| _ = answer.send(kept.and(result)))
        }));
        self.0.requests.send(request).await.map_err(|_| Error::Busy("the server is stopping"))?;
        answered.await.unwrap_or(Err(Error::Failed))
    }
}

impl Keeper<'_> {
    fn carry_out(&mut self, group: Vec<Request>) {
        let (store, mut answers) = (self.store, Vec::new());
        let kept = store.transaction(|| {
            self.catch_up()?;
            for request in group {
                if let Request::Work(work) = request {
                    answers.push(work(self));
                }
            }
            Ok::<_, Error>(())
        });
        for id in std::mem::take(&mut self.touched) {
            match self.live.get_mut(&id).filter(|_| kept.is_ok()) {
                Some(Live { campaign, published, unpublished }) => {
                    published.send_modify(|published| published.extend(campaign.table(), unpublished.drain(..)));
                }
                None => self.rewind(id),
            }
        }
        answers.into_iter().for_each(|answer| answer(kept.clone()));
    }

    /// Puts a table back as it is on disk.
    fn rewind(&mut self, id: TableId) {
        match (self.store.load(id), self.live.get_mut(&id)) {
            (Ok(campaign), Some(live)) => {
                live.unpublished.retain(|entry| entry.seq <= campaign.table().seq());
                live.campaign = campaign;
                self.touched.extend((!live.unpublished.is_empty()).then_some(id));
            }
            _ => drop(self.live.remove(&id)),
        }
    }

    /// All of `work`, or none of it. A fault in it fails that one request.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (store, touched_before) = (self.store, self.touched.len());
        let result = store.transaction(|| catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or(Err(Error::Failed)));
        if result.is_err() {
            self.touched.split_off(touched_before).into_iter().for_each(|id| self.rewind(id));
        }
        result
    }

    fn catch_up(&mut self) -> Result {
        let version = self.store.outside_version()?;
        if version != self.seen_version {
            for (id, live) in &mut self.live {
                let entries = self.store.catch_up(&mut live.campaign)?;
                self.touched.extend((!entries.is_empty()).then_some(*id));
                live.unpublished.extend(entries.into_iter().map(Arc::new));
            }
            self.seen_version = version;
        }
        Ok(())
    }

    fn live(&mut self, id: TableId) -> Result<&mut Live> {
        Ok(match self.live.entry(id) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) => {
                let campaign = self.store.load(id)?;
                let published = watch::Sender::new(Published::new(campaign.table()));
                slot.insert(Live { campaign, published, unpublished: Vec::new() })
            }
        })
    }

    pub fn campaign(&mut self, id: TableId) -> Result<&Campaign> {
        Ok(&self.live(id)?.campaign)
    }

    pub(super) fn subscribe(&mut self, id: TableId) -> Result<watch::Receiver<Published>> {
        Ok(self.live(id)?.published.subscribe())
    }

    /// Stores what `decide` decides for a table, and moves the table on.
    pub fn change(
        &mut self,
        id: TableId,
        files: &dyn Resolver,
        decide: impl FnOnce(&Table, &mut Context) -> std::result::Result<Decision, Refused>,
    ) -> Result<(Reply, Option<Arc<Entry>>)> {
        self.live(id)?;
        let live = self.live.get_mut(&id).ok_or(Error::Failed)?;
        let decision = self.store.record(&live.campaign, &mut self.dice, files, decide)?;
        let (reply, entry) = live.campaign.accept(decision);
        let entry = entry.map(Arc::new);
        self.touched.extend(entry.is_some().then_some(id));
        live.unpublished.extend(entry.clone());
        Ok((reply, entry))
    }
}
