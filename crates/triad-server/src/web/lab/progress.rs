//! How far each running question is. Its page names it with a ticket, and asks while it waits.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use axum::Json;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use triad_store::AccountId;

use crate::web::Site;
use crate::web::visitor::User;

#[derive(Default)]
pub(in crate::web) struct Progress {
    has_begun: AtomicBool,
    fights_played: AtomicU64,
    /// 0 if that is not known beforehand.
    fights_wanted: AtomicU64,
}

impl Progress {
    pub(super) fn begin(&self) {
        self.has_begun.store(true, Relaxed);
    }

    pub(super) fn expect(&self, fights: u64) {
        self.fights_wanted.store(fights, Relaxed);
    }

    pub(super) fn add(&self, fights: u64) {
        self.fights_played.fetch_add(fights, Relaxed);
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
pub(in crate::web) struct Ticket {
    #[serde(default)]
    ticket: u32,
}

type Tickets = HashMap<(AccountId, Ticket), Weak<Progress>>;

#[derive(Default)]
pub(in crate::web) struct Running(Mutex<Tickets>);

impl Running {
    fn tickets(&self) -> MutexGuard<'_, Tickets> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The ticket holds for as long as the result is kept.
    pub(super) fn enter(&self, account: AccountId, ticket: Ticket) -> Arc<Progress> {
        let (mut tickets, progress) = (self.tickets(), Arc::default());
        tickets.retain(|_, progress| progress.strong_count() > 0);
        tickets.insert((account, ticket), Arc::downgrade(&progress));
        progress
    }
}

#[derive(Serialize)]
pub(in crate::web) struct SoFar {
    has_begun: bool,
    played: u64,
    wanted: u64,
}

/// `None` for a question that has ended, or has yet to arrive.
pub(in crate::web) async fn report(
    State(site): State<Site>,
    user: User,
    Query(ticket): Query<Ticket>,
) -> Json<Option<SoFar>> {
    let progress = site.running.tickets().get(&(user.account.id, ticket)).and_then(Weak::upgrade);
    Json(progress.map(|it| SoFar {
        has_begun: it.has_begun.load(Relaxed),
        played: it.fights_played.load(Relaxed),
        wanted: it.fights_wanted.load(Relaxed),
    }))
}
