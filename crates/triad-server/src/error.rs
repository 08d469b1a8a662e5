//! Why the hub did not do something. Each message is fit to show to the person who asked.

use triad_rules::diagnostic::{Diagnostic, Mistakes};
use triad_table::Refused;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    /// It is the same for a table that does not exist.
    #[error("there is no such table, or you are not at it")]
    NotAtTable,
    #[error("that is for {0}")]
    Forbidden(&'static str),
    #[error("{0}; try again in a moment")]
    Busy(&'static str),
    #[error("the server's disk is full, so nothing was changed; try again once its owner has made room")]
    DiskFull,
    /// The cause is logged, since it may name the server's files.
    #[error("the server could not do that, and nothing was changed; its log says why")]
    Failed,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl From<triad_store::Error> for Error {
    fn from(cause: triad_store::Error) -> Self {
        if let triad_store::Error::Refused(refused) = cause {
            return refused.into();
        }
        tracing::error!("{cause}");
        if matches!(cause, triad_store::Error::Full) { Self::DiskFull } else { Self::Failed }
    }
}

macro_rules! refusals {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::Refused(cause.to_string())
            }
        }
    )*};
}

refusals!(String, &str, Refused, Diagnostic, Mistakes, triad_odds::encounter::Refused);
