//! Why something could not be read or kept.

use std::path::PathBuf;

use triad_table::Refused;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command was at fault, and the store is fine.
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error("{} is in format {found}, from a newer Triad than this one; it is left alone", path.display())]
    Newer { path: PathBuf, found: i64 },
    #[error("{} is not a Triad database; it is left alone", .0.display())]
    Foreign(PathBuf),
    #[error("the database is damaged ({0}); `triad restore` brings back a backup")]
    Damaged(String),
    #[error("{} is damaged ({}), so nothing was restored", .0.display(), .1)]
    BadBackup(PathBuf, String),
    #[error("another Triad is using {}; stop it first", .0.display())]
    InUse(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("the disk is full, so nothing was changed; make room, and try again")]
    Full,
    #[error("the disk could not be read or written, so nothing was changed; it may be full, or failing")]
    Disk,
    #[error("an earlier failure ended the transaction, and nothing was changed")]
    Abandoned,
    #[error("the database failed, and nothing was changed: {0}")]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
        use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase, SystemIoFailure};
        let is_misshapen =
            matches!(cause, FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..));
        match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => Self::Damaged(cause.to_string()),
            Some(DiskFull) => Self::Full,
            Some(SystemIoFailure) => Self::Disk,
            _ if is_misshapen => Self::Damaged(cause.to_string()),
            _ => Self::Database(cause),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Damaged(cause.to_string())
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

pub(crate) fn at(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| Error::File { path: path.to_owned(), cause }
}
