//! A whole database as one file, and back.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use crate::database::{FILE_NAME, Store, format_of, lock_file};
use crate::error::{Error, Result, at};

/// Writes a consistent copy to a new file that only its owner can read.
fn copy(db: &Connection, to: &Path) -> Result {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(to).map_err(at(to))?;
    // An absolute path cannot be taken for a URI.
    let whole_path = std::path::absolute(to).map_err(at(to))?;
    let copied = db.execute("VACUUM INTO ?1", [whole_path.to_string_lossy()]).map_err(Error::from);
    copied.and_then(|_| file.sync_all().map_err(at(to))).inspect_err(|_| _ = fs::remove_file(to))
}

impl Store {
    /// Safe while others play. It never writes over a file, or makes one that [`restore`] would refuse.
    pub fn back_up(&self, to: &Path) -> Result {
        self.open_every_table()?;
        copy(&self.db, to)
    }

    fn open_every_table(&self) -> Result {
        self.tables()?.into_iter().try_for_each(|table| self.load(table.id).map(drop))
    }
}

/// Puts a backup in place of a folder's database. Returns where the old one was moved to, if there was one.
pub fn restore(folder: &Path, backup: &Path) -> Result<Option<PathBuf>> {
    if File::open(backup).and_then(|file| file.metadata()).map_err(at(backup))?.is_dir() {
        return Err(at(backup)(ErrorKind::IsADirectory.into()));
    }
    let lock = lock_file(folder)?;
    lock.try_lock().map_err(|_| Error::InUse(folder.to_owned()))?;
    let staging = folder.join("restoring");
    _ = fs::remove_dir_all(&staging);
    let restored = stage(backup, &staging).and_then(|()| swap_in(folder, &staging));
    _ = fs::remove_dir_all(&staging);
    restored
}

/// Copies a backup, and makes sure that every table in it opens.
fn stage(backup: &Path, staging: &Path) -> Result {
    let unusable =
        |error| if let Error::Damaged(why) = error { Error::BadBackup(backup.to_owned(), why) } else { error };
    let source = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if format_of(&source, backup).map_err(unusable)? == 0 {
        return Err(Error::Foreign(backup.to_owned()));
    }
    lock_file(staging)?;
    copy(&source, &staging.join(FILE_NAME)).map_err(unusable)?;
    Store::open(staging)?.open_every_table().map_err(unusable)
}

fn swap_in(folder: &Path, staging: &Path) -> Result<Option<PathBuf>> {
    let stamp = jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S%.3f").to_string();
    let kept = Some(folder.join(format!("replaced-{stamp}"))).filter(|_| folder.join(FILE_NAME).exists());
    if let Some(kept) = &kept {
        fs::create_dir(kept).map_err(at(kept))?;
        let names = ["", "-wal", "-shm"].map(|suffix| format!("{FILE_NAME}{suffix}"));
        for name in names.iter().filter(|name| folder.join(name).exists()) {
            fs::rename(folder.join(name), kept.join(name)).map_err(at(kept))?;
        }
    }
    fs::rename(staging.join(FILE_NAME), folder.join(FILE_NAME)).map_err(at(folder))?;
    Ok(kept)
}
