//! What happens at a table, as one person may know it.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::watch;
use triad_rules::fight::narration::Line;
use triad_store::TableId;
use triad_table::{Entry, History, Kind, Reader, Role, Seq, Table};

use super::Hub;
use super::attendance::Following;
use super::seat::Seat;
use crate::error::{Error, Result};

/// A feed that is further behind than this reads from the database.
const KEPT_IN_MEMORY: usize = 16;
const MOST_AT_ONCE: i64 = 256;
const MOST_PASSAGES: usize = 2_000;
/// Looking back stops here, however little of it was for this reader.
const MOST_LOOKED_AT: i64 = 5_000;

/// A table as it is on disk.
pub(super) struct Published {
    pub table: Arc<Table>,
    latest: VecDeque<Arc<Entry>>,
}

impl Published {
    pub fn new(table: &Table) -> Self {
        Self { table: table.clone().into(), latest: VecDeque::new() }
    }

    pub fn extend(&mut self, table: &Table, entries: impl Iterator<Item = Arc<Entry>>) {
        for entry in entries {
            if let Kind::Purge(_) = entry.kind {
                self.latest.clear();
            }
            self.latest.push_back(entry);
        }
        self.latest.drain(..self.latest.len().saturating_sub(KEPT_IN_MEMORY));
        self.table = table.clone().into();
    }
}

impl Hub {
    /// Waits for entries after `seen`, and returns the first of them with the table as it is now.
    pub(super) async fn entries_after(
        &self,
        id: TableId,
        published: &mut watch::Receiver<Published>,
        seen: Seq,
    ) -> Result<(Arc<Table>, Vec<Arc<Entry>>)> {
        let (table, in_memory) = {
            let published = published.wait_for(|it| it.table.seq() > seen).await.map_err(|_| Error::Failed)?;
            let start = published.latest.iter().position(|entry| entry.seq == seen.next());
            (Arc::clone(&published.table), start.map(|at| published.latest.range(at..).cloned().collect()))
        };
        if let Some(entries) = in_memory {
            return Ok((table, entries));
        }
        let last = table.seq().min(Seq(seen.0 + MOST_AT_ONCE));
        let entries = self.keep(move |keeper| Ok(keeper.store.log(id).between(seen, last)?)).await?;
        Ok((table, entries.into_iter().map(Arc::new).collect()))
    }
}

/// What one entry told one reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub lines: Vec<Line>,
    pub at: Timestamp,
    /// The reader's own command led to it.
    pub is_own: bool,
    pub is_post: bool,
    pub is_undone: bool,
    /// Only the GM is given it, since gaps would show others where secrets are.
    pub seq: Option<Seq>,
}

impl Passage {
    fn of(entry: &Entry, reader: Reader) -> Option<Self> {
        let lines = entry.told.to(reader);
        (!lines.is_empty()).then(|| Self {
            lines: lines.to_vec(),
            at: entry.at,
            is_own: Some(entry.by) == reader.member,
            is_post: entry.kind == Kind::Post,
            is_undone: entry.is_undone,
            seq: reader.is_gm.then_some(entry.seq),
        })
    }
}

/// That it came at all is a secret: send a client nothing unless what it shows has changed.
pub struct Update {
    /// It holds every secret. Show only its views.
    pub table: Arc<Table>,
    pub passages: Vec<Passage>,
    /// The table's state may have changed, and not only its log.
    pub is_changed: bool,
    /// An earlier passage may have been undone, redone or purged.
    pub is_rewritten: bool,
}

/// How far back to look: for this many passages, and further if it takes that to reach a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recent {
    pub passages: usize,
    pub since: Option<Timestamp>,
}

pub struct Feed {
    seat: Seat,
    seen: Seq,
    reader: Reader,
    _following: Following,
}

impl Seat {
    /// What happens from now on.
    pub fn follow(&self) -> Feed {
        let table = self.table();
        Feed { seat: self.clone(), seen: table.seq(), reader: table.reader(self.member), _following: self.following() }
    }

    /// What has happened lately, in order, and a feed that goes on from just there.
    pub async fn recall(&self, recent: Recent) -> Result<(Vec<Passage>, Feed)> {
        let feed = self.follow();
        let (id, last, reader) = (self.id, feed.seen, feed.reader);
        let passages = self.hub.keep(move |keeper| {
            let mut passages = Vec::new();
            keeper.store.log(id).back_from(last, &mut |entry| {
                let has_enough = passages.len() >= recent.passages && recent.since.is_none_or(|since| entry.at < since);
                if has_enough || passages.len() >= MOST_PASSAGES || last.0 - entry.seq.0 >= MOST_LOOKED_AT {
                    return ControlFlow::Break(());
                }
                passages.extend(Passage::of(&entry, reader));
                ControlFlow::Continue(())
            })?;
            passages.reverse();
            Ok(passages)
        });
        Ok((passages.await?, feed))
    }
}

impl Feed {
    /// Whether it has given everything up to and including this entry.
    pub fn has_reached(&self, seq: Seq) -> bool {
        self.seen >= seq
    }

    /// Waits for what comes next, with no gap and no double. It is safe to cancel, and fails once the member has left.
    pub async fn next(&mut self) -> Result<Update> {
        let (table, entries) = self.seat.hub.entries_after(self.seat.id, &mut self.seat.published, self.seen).await?;
        if table.role_of(self.seat.member) == Role::Departed {
            return Err(Error::NotAtTable);
        }
        let reader = table.reader(self.seat.member);
        let has_new_role = std::mem::replace(&mut self.reader, reader) != reader;
        self.seen = entries.last().map_or(table.seq(), |entry| entry.seq);
        let rewrites = |entry: &Arc<Entry>| {
            matches!(entry.kind, Kind::Purge(_)) || (!entry.marks.is_empty() && !entry.told.to(reader).is_empty())
        };
        Ok(Update {
            passages: entries.iter().filter_map(|entry| Passage::of(entry, reader)).collect(),
            is_changed: entries.iter().any(|entry| !entry.changes.is_empty()),
            is_rewritten: has_new_role || entries.iter().any(rewrites),
            table,
        })
    }
}
