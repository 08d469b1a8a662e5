//! A table's whole log as it grows, for a front end that tells many readers at once.

use std::sync::Arc;

use tokio::sync::watch;
use triad_store::TableId;
use triad_table::{Entry, Seq, Table};

use super::Hub;
use super::feed::Published;
use crate::error::Result;

/// All that it gives holds secrets. Show only an entry's tellings, and a table's views.
#[derive(Clone)]
pub struct Tap {
    hub: Hub,
    id: TableId,
    published: watch::Receiver<Published>,
    seen: Seq,
}

impl Hub {
    /// What happens from now on.
    pub async fn tap(&self, id: TableId) -> Result<Tap> {
        let published = self.keep(move |keeper| keeper.subscribe(id)).await?;
        let seen = published.borrow().table.seq();
        Ok(Tap { hub: self.clone(), id, published, seen })
    }
}

impl Tap {
    pub fn table(&self) -> Arc<Table> {
        Arc::clone(&self.published.borrow().table)
    }

    /// A tap that goes on after an earlier entry.
    pub fn rewound_to(&self, seen: Seq) -> Self {
        Self { seen: seen.min(self.seen), ..self.clone() }
    }

    /// The last entry that it has given.
    pub fn seen(&self) -> Seq {
        self.seen
    }

    /// Whether [`next`](Self::next) has something already.
    pub fn is_behind(&self) -> bool {
        self.published.borrow().table.seq() > self.seen
    }

    /// Waits for the next entries, with no gap and no double. It is safe to cancel.
    pub async fn next(&mut self) -> Result<(Arc<Table>, Vec<Arc<Entry>>)> {
        let (table, entries) = self.hub.entries_after(self.id, &mut self.published, self.seen).await?;
        self.seen = entries.last().map_or(table.seq(), |entry| entry.seq);
        Ok((table, entries))
    }
}
