//! A table in memory, kept in step with its log on disk.

use jiff::Zoned;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use triad_rules::dice::Dice;
use triad_rules::document::Resolver;
use triad_rules::name::key_of;
use triad_table::{Context, Decision, Entry, MemberId, Refused, Reply, Seq, Table, usable_name};

use crate::database::Store;
use crate::error::{Error, Result};
use crate::sealed::{Sealed, seal, unseal};

/// Opening a table replays at most this many entries.
const SNAPSHOT_EVERY: i64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TableId(pub i64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listing {
    pub id: TableId,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Campaign {
    pub id: TableId,
    pub name: String,
    table: Table,
}

impl Campaign {
    pub fn table(&self) -> &Table {
        &self.table
    }
}

impl Store {
    pub fn tables(&self) -> Result<Vec<Listing>> {
        self.list_tables("", [])
    }

    /// Those that anyone with an account may join.
    pub fn open_tables(&self) -> Result<Vec<Listing>> {
        self.list_tables("WHERE is_open", [])
    }

    pub fn set_open(&self, id: TableId, is_open: bool) -> Result {
        self.db.execute("UPDATE tables SET is_open = ?2 WHERE id = ?1", params![id.0, is_open])?;
        Ok(())
    }

    pub(crate) fn list_tables(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Listing>> {
        let mut query = self.db.prepare_cached(&format!("SELECT id, name FROM tables {condition} ORDER BY id"))?;
        let listings = query.query_map(values, |row| Ok(Listing { id: TableId(row.get(0)?), name: row.get(1)? }))?;
        Ok(listings.collect::<rusqlite::Result<_>>()?)
    }

    /// Stores a table that has no entries yet.
    pub fn create(&self, name: &str, table: Table) -> Result<Campaign> {
        let (name, Sealed { json, checksum }) = (usable_name(name)?, seal(&table)?);
        let insert = "INSERT INTO tables (name, snapshot, checksum) VALUES (?1, ?2, ?3)";
        self.db.prepare_cached(insert)?.execute(params![name, json, checksum])?;
        Ok(Campaign { id: TableId(self.db.last_insert_rowid()), name, table })
    }

    /// The first table of this name, or else a new one.
    pub fn open_or_create(
        &self,
        name: &str,
        new: impl FnOnce() -> std::result::Result<Table, Refused>,
    ) -> Result<Campaign> {
        self.transaction(|| match self.tables()?.into_iter().find(|table| key_of(&table.name) == key_of(name)) {
            Some(listing) => self.load(listing.id),
            None => self.create(name, new()?),
        })
    }

    pub fn load(&self, id: TableId) -> Result<Campaign> {
        let mut query = self.db.prepare_cached("SELECT snapshot, checksum, name FROM tables WHERE id = ?1")?;
        let read = |row: &rusqlite::Row| -> Result<Campaign> {
            let name: String = row.get(2)?;
            Ok(Campaign { id, table: unseal(row, format_args!("the table {name}"))?, name })
        };
        let found = query.query_and_then([id.0], read)?.next();
        let mut campaign = found.ok_or_else(|| Refused::from("there is no such table"))??;
        self.catch_up(&mut campaign)?;
        Ok(campaign)
    }

    /// Replays what other processes have added, and returns it.
    pub fn catch_up(&self, campaign: &mut Campaign) -> Result<Vec<Entry>> {
        let entries = self.log(campaign.id).between(campaign.table.seq(), Seq::END)?;
        campaign.table.apply(&entries).map_err(|cause| Error::Damaged(cause.0))?;
        Ok(entries)
    }

    /// Carries out a typed command. The reply tells first of what other processes have done since the last one.
    pub fn play(
        &self,
        campaign: &mut Campaign,
        who: MemberId,
        command: &str,
        dice: &mut dyn Dice,
        files: &dyn Resolver,
    ) -> Result<Reply> {
        let mut missed = Vec::new();
        let decision = self.transaction(|| {
            missed = self.catch_up(campaign)?;
            self.record(campaign, dice, files, |table, context| table.decide(who, command, context))
        })?;
        let (mut reply, reader) = (campaign.accept(decision).0, campaign.table.reader(who));
        reply.missed = missed.iter().flat_map(|entry| entry.told.to(reader)).cloned().collect();
        Ok(reply)
    }

    /// Writes what `decide` decides, within a transaction for which the campaign has caught up.
    pub fn record(
        &self,
        campaign: &Campaign,
        dice: &mut dyn Dice,
        files: &dyn Resolver,
        decide: impl FnOnce(&Table, &mut Context) -> std::result::Result<Decision, Refused>,
    ) -> Result<Decision> {
        let log = self.log(campaign.id);
        let decision = decide(&campaign.table, &mut Context { dice, files, history: &log, now: &Zoned::now() })?;
        if let Some((entry, table)) = decision.entry().zip(decision.table()) {
            log.append(entry)?;
            // Whoever is removed could take another name, and come back by a link that they have seen.
            if table.members().count() < campaign.table.members().count() {
                self.invitations(campaign.id)?.iter().try_for_each(|(pass, _)| self.revoke(pass.id))?;
            }
            if entry.seq.0 % SNAPSHOT_EVERY == 0 {
                let Sealed { json, checksum } = seal(table)?;
                let update = "UPDATE tables SET snapshot = ?2, checksum = ?3 WHERE id = ?1";
                self.db.prepare_cached(update)?.execute(params![campaign.id.0, json, checksum])?;
            }
        }
        Ok(decision)
    }
}

impl Campaign {
    /// Moves on to what was recorded. If its transaction then fails, load the campaign again.
    pub fn accept(&mut self, decision: Decision) -> (Reply, Option<Entry>) {
        self.table.accept(decision)
    }
}
