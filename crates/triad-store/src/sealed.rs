//! JSON with a checksum. SQLite has none, so a changed digit would otherwise be read as a different table.

use std::fmt::Display;

use rusqlite::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

pub(crate) struct Sealed {
    pub json: String,
    pub checksum: i64,
}

fn checksum_of(bytes: &[u8]) -> i64 {
    let digest = Sha256::digest(bytes);
    i64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}

pub(crate) fn seal(value: &impl Serialize) -> Result<Sealed> {
    let json = serde_json::to_string(value)?;
    Ok(Sealed { checksum: checksum_of(json.as_bytes()), json })
}

/// Reads the row's first two columns: JSON, and its checksum. What was written in format 1 has no checksum.
pub(crate) fn unseal<T: DeserializeOwned>(row: &Row, what: impl Display) -> Result<T> {
    let damaged = |why: &dyn Display| Error::Damaged(format!("{what}: {why}"));
    let json = row.get_ref(0)?.as_bytes().map_err(|cause| damaged(&cause))?;
    if row.get::<_, Option<i64>>(1)?.is_some_and(|checksum| checksum != checksum_of(json)) {
        return Err(damaged(&"it has changed since it was written"));
    }
    serde_json::from_slice(json).map_err(|cause| damaged(&cause))
}
