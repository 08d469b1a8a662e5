//! The running tables, and everything that front ends share.
//!
//! One thread, the keeper, owns the database. It carries out whatever requests are waiting in one transaction, flushes
//! it, and only then answers them and publishes the tables that changed. A [`Feed`] reads what is published at its own
//! pace, so a slow client holds up nobody and keeps nothing queued.

mod accounts;
mod attendance;
mod feed;
mod keeper;
mod lab;
mod seat;
mod tables;
mod tap;

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::{Semaphore, broadcast, mpsc};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use triad_store::{AccountId, Store};

pub use accounts::Newcomer;
pub(crate) use accounts::UserLink;
pub use feed::{Feed, Passage, Recent, Update};
pub use keeper::Keeper;
pub use seat::{Order, Seat, Upload};
pub use tables::{Invitation, TableSummary};
pub use tap::Tap;

use self::keeper::Request;
use crate::network::Network;
use crate::settings::Limits;

const MOST_WAITING_REQUESTS: usize = 4096;
/// How long connections get to say goodbye.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Hub(Arc<Shared>);

struct Shared {
    limits: Limits,
    requests: mpsc::Sender<Request>,
    commands: DefaultKeyedRateLimiter<AccountId>,
    tries_at_account: DefaultKeyedRateLimiter<(Network, String)>,
    tries_from_address: DefaultKeyedRateLimiter<Network>,
    /// When each account may next give a command. It gives one at a time.
    turns: ByAccount<tokio::sync::Mutex<tokio::time::Instant>>,
    hashes: Arc<Semaphore>,
    attendance: attendance::Attendance,
    lab: lab::Lab,
    logouts: broadcast::Sender<AccountId>,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

/// Something for each account, made when it is first wanted.
struct ByAccount<T>(Mutex<HashMap<AccountId, Arc<T>>>);

impl<T> ByAccount<T> {
    fn of(&self, account: AccountId, new: impl FnOnce() -> T) -> Arc<T> {
        Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(account).or_insert_with(|| new().into()))
    }
}

impl Hub {
    /// Needs a Tokio runtime.
    pub fn start(store: Store, limits: Limits) -> Self {
        const ACCOUNTS_AN_ADDRESS: NonZero<u32> = NonZero::new(50).unwrap();
        let hub = Self(Arc::new(Shared {
            requests: keeper::start(store, MOST_WAITING_REQUESTS),
            commands: RateLimiter::keyed(Quota::per_second(limits.commands_a_second)),
            tries_at_account: RateLimiter::keyed(Quota::per_minute(limits.logins_a_minute)),
            tries_from_address: RateLimiter::keyed(Quota::per_minute(
                limits.logins_a_minute.saturating_mul(ACCOUNTS_AN_ADDRESS),
            )),
            turns: ByAccount(Mutex::default()),
            hashes: Semaphore::new(limits.hashes_at_once.get().into()).into(),
            attendance: Default::default(),
            lab: lab::Lab::new(&limits),
            logouts: broadcast::Sender::new(64),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            limits,
        }));
        let shared = Arc::clone(&hub.0);
        hub.every(Duration::from_secs(60), move || {
            shared.tries_at_account.retain_recent();
            shared.tries_from_address.retain_recent();
            shared.attendance.forget_absent();
        });
        hub
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// Runs a task that [`stop`](Self::stop) waits for. It should end once [`stopping`](Self::stopping) is cancelled.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(task);
    }

    /// Does a chore again and again, until the hub stops.
    pub fn every(&self, period: Duration, chore: impl Fn() + Send + 'static) {
        let stopping = self.stopping().clone();
        self.spawn(async move {
            while stopping.run_until_cancelled(tokio::time::sleep(period)).await.is_some() {
                chore();
            }
        });
    }

    pub fn stopping(&self) -> &CancellationToken {
        &self.0.stopping
    }

    /// Tells every task to end, waits a little for them, and closes the database.
    pub async fn stop(&self) {
        self.0.stopping.cancel();
        self.0.tasks.close();
        _ = tokio::time::timeout(GRACE, self.0.tasks.wait()).await;
        _ = self.0.requests.send(Request::Stop).await;
        self.0.requests.closed().await;
    }
}
