//! The database file: its folder, its format and its transactions.

use std::cell::Cell;
use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use crate::error::{Error, Result, at};

/// The version of the stored format that this release writes.
pub const FORMAT: i64 = MIGRATIONS.len() as i64;

/// Each takes a database from the format of its place in this list to the next.
const MIGRATIONS: [&str; 3] = [
    include_str!("schema.sql"),
    "ALTER TABLE tables ADD COLUMN checksum INTEGER; ALTER TABLE entries ADD COLUMN checksum INTEGER;",
    "ALTER TABLE places DROP COLUMN pass_id;",
];

const APPLICATION_ID: i64 = i32::from_be_bytes(*b"Trid") as i64;
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) const FILE_NAME: &str = "triad.db";

pub struct Store {
    pub(crate) db: Connection,
    /// Something was purged, and its words are still in the write-ahead log.
    pub(crate) needs_scrubbing: Cell<bool>,
    is_writing: Cell<bool>,
    /// Shared with other users of the folder, and so keeps a restore out.
    _lock: File,
}

/// Makes the folder if need be, for its owner's eyes only, and opens the file that its users lock.
pub(crate) fn lock_file(folder: &Path) -> Result<File> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    if folder.is_file() {
        return Err(at(folder)(ErrorKind::NotADirectory.into()));
    }
    builder.recursive(true).create(folder).map_err(at(folder))?;
    File::options().create(true).append(true).read(true).open(folder.join("triad.lock")).map_err(at(folder))
}

/// The format of a database that this release can use. An empty one has format 0.
pub(crate) fn format_of(db: &Connection, path: &Path) -> Result<i64> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_application_id, pragma_user_version";
    match db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?)))? {
        (APPLICATION_ID, found, _) if found > FORMAT => Err(Error::Newer { path: path.to_owned(), found }),
        (APPLICATION_ID, found @ 1.., _) | (0, found @ 0, 0) => Ok(found),
        _ => Err(Error::Foreign(path.to_owned())),
    }
}

impl Store {
    pub fn exists_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).try_exists().unwrap_or(true)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let (lock, path) = (lock_file(folder)?, folder.join(FILE_NAME));
        lock.lock_shared().map_err(at(folder))?;
        // SQLite does not wait for another process that is switching the same new file to a write-ahead log.
        let opening = File::create(folder.join("opening.lock")).and_then(|file| file.lock().map(|()| file));
        let _opening = opening.map_err(at(folder))?;
        let db = Connection::open(&path)?;
        if db.is_readonly(rusqlite::MAIN_DB)? {
            return Err(at(&path)(ErrorKind::PermissionDenied.into()));
        }
        db.busy_timeout(PATIENCE)?;
        db.set_prepared_statement_cache_capacity(64);
        let format = format_of(&db, &path)?;
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; \
             PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
        )?;
        let store = Self { db, needs_scrubbing: Cell::new(false), is_writing: Cell::new(false), _lock: lock };
        if format < FORMAT {
            store.transaction(|| store.migrate(format))?;
        }
        Ok(store)
    }

    fn migrate(&self, from: i64) -> Result {
        MIGRATIONS[from as usize..].iter().try_for_each(|migration| self.db.execute_batch(migration))?;
        self.db.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(self.db.pragma_update(None, "user_version", FORMAT)?)
    }

    /// Does all of `work` or none of it, with other writers kept out. It is on disk when this returns.
    ///
    /// Inside another transaction, it is on disk when that one returns.
    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let run = |statement| self.db.prepare_cached(statement).and_then(|mut it| it.execute([])).map_err(Error::from);
        let is_outermost = !self.is_writing.get();
        if !is_outermost && self.db.is_autocommit() {
            // SQLite gives a whole transaction up on a full disk, and what followed would be kept by itself.
            return Err(Error::Abandoned.into());
        }
        run(if is_outermost { "BEGIN IMMEDIATE" } else { "SAVEPOINT part" })?;
        self.is_writing.set(true);
        let finish = |value| Ok(run(if is_outermost { "COMMIT" } else { "RELEASE part" }).map(|_| value)?);
        let result = work().and_then(finish);
        self.is_writing.set(!is_outermost);
        if result.is_err() {
            // This fails only if SQLite has rolled back already.
            _ = self.db.execute_batch(if is_outermost { "ROLLBACK" } else { "ROLLBACK TO part; RELEASE part" });
        } else if is_outermost && self.needs_scrubbing.take() {
            // The work is safe whether or not a reader elsewhere holds this up.
            _ = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        result
    }

    /// It changes whenever another process writes.
    pub fn outside_version(&self) -> Result<i64> {
        Ok(self.db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?)
    }
}

#[cfg(test)]
mod tests {
    use triad_rules::dice::SeededDice;
    use triad_rules::document::NoFiles;
    use triad_table::{MemberId, Seq, Table};

    use super::*;

    #[test]
    fn a_full_disk_refuses_a_command_whole_until_there_is_room() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let mut campaign = store.create("Home", Table::default()).unwrap();
        let speech = format!("say {}", "x".repeat(7_000));
        let mut speak_within = |pages: u32| {
            store.db.pragma_update(None, "max_page_count", pages).unwrap();
            store.play(&mut campaign, MemberId::HOST, &speech, &mut SeededDice::new(1), &NoFiles)
        };
        assert!(matches!(speak_within(1), Err(Error::Full)));
        speak_within(1_000).unwrap();
        assert_eq!(store.load(campaign.id).unwrap().table().seq(), Seq(1));
    }
}
