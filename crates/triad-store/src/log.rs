//! One table's entries.

use std::ops::ControlFlow;

use rusqlite::{OptionalExtension, Row, params};
use triad_table::{Entry, History, Kind, Refused, Seq};

use crate::campaign::TableId;
use crate::database::Store;
use crate::error::Result;
use crate::sealed::{Sealed, seal, unseal};

pub struct Log<'a> {
    store: &'a Store,
    table: TableId,
}

impl Store {
    pub fn log(&self, table: TableId) -> Log<'_> {
        Log { store: self, table }
    }
}

fn entry_of(row: &Row) -> Result<Entry> {
    let mut entry: Entry = unseal(row, format_args!("entry {} of a log", Seq(row.get(3)?)))?;
    entry.is_undone = row.get(2)?;
    Ok(entry)
}

impl Log<'_> {
    /// The entries after `after`, up to and including `last`.
    pub fn between(&self, after: Seq, last: Seq) -> Result<Vec<Entry>> {
        let query = "SELECT body, checksum, is_undone, seq FROM entries \
                     WHERE table_id = ?1 AND seq > ?2 AND seq <= ?3 ORDER BY seq";
        self.store.db.prepare_cached(query)?.query_and_then([self.table.0, after.0, last.0], entry_of)?.collect()
    }

    /// The size of all its entries.
    pub fn bytes(&self) -> Result<i64> {
        let query = "SELECT bytes_so_far FROM entries WHERE table_id = ?1 ORDER BY seq DESC LIMIT 1";
        Ok(self.store.db.prepare_cached(query)?.query_row([self.table.0], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    /// Whether an entry has been made for a request of this name.
    pub fn has_request(&self, name: &str) -> Result<bool> {
        let query = "SELECT 1 FROM entries WHERE table_id = ?1 AND request = ?2";
        Ok(self.store.db.prepare_cached(query)?.exists(params![self.table.0, name])?)
    }

    pub fn name_request(&self, seq: Seq, name: &str) -> Result {
        let update = "UPDATE entries SET request = ?3 WHERE table_id = ?1 AND seq = ?2";
        self.store.db.prepare_cached(update)?.execute(params![self.table.0, seq.0, name])?;
        Ok(())
    }

    pub(crate) fn append(&self, entry: &Entry) -> Result {
        let (db, table, Sealed { json, checksum }) = (&self.store.db, self.table.0, seal(entry)?);
        let insert = "INSERT INTO entries (table_id, seq, bytes_so_far, body, checksum) VALUES (?1, ?2, ?3, ?4, ?5)";
        let bytes = self.bytes()?.saturating_add(json.len() as i64);
        db.prepare_cached(insert)?.execute(params![table, entry.seq.0, bytes, json, checksum])?;
        for (seq, is_undone) in &entry.marks {
            let mark = "UPDATE entries SET is_undone = ?3 WHERE table_id = ?1 AND seq = ?2";
            db.prepare_cached(mark)?.execute(params![table, seq.0, is_undone])?;
        }
        if let Kind::Purge(seq) = entry.kind {
            let mut post = self.entry(seq)?;
            post.purge();
            let Sealed { json, checksum } = seal(&post)?;
            let replace = "UPDATE entries SET body = ?3, checksum = ?4 WHERE table_id = ?1 AND seq = ?2";
            db.execute(replace, params![table, seq.0, json, checksum])?;
            self.store.needs_scrubbing.set(true);
        }
        Ok(())
    }

    fn walk_back(&self, last: Seq, visit: &mut dyn FnMut(Entry) -> ControlFlow<()>) -> Result {
        let query = "SELECT body, checksum, is_undone, seq FROM entries \
                     WHERE table_id = ?1 AND seq <= ?2 ORDER BY seq DESC";
        for entry in self.store.db.prepare_cached(query)?.query_and_then([self.table.0, last.0], entry_of)? {
            if visit(entry?).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl History for Log<'_> {
    fn back_from(
        &self,
        last: Seq,
        visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
    ) -> std::result::Result<(), Refused> {
        self.walk_back(last, visit).map_err(|cause| Refused(cause.to_string()))
    }
}
