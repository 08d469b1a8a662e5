//! Secrets that grant something. Only a digest of each is kept.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Params, params};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use triad_table::Role;

use crate::accounts::AccountId;
use crate::campaign::TableId;
use crate::database::Store;
use crate::error::Result;

/// No two of these look alike, whatever their case.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
/// 100 bits, and still short enough to type into a MUD client.
const SECRET_LENGTH: usize = 20;
const LOGIN_LENGTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PassId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grant {
    /// A browser that is logged in.
    Login(AccountId),
    /// Any number of people may join with it.
    Invitation(TableId, Role),
    /// Once: become the owner.
    Ownership,
    /// Once: log in, and choose a new password.
    Recovery(AccountId),
    /// Once: let a user of another service stand for this account.
    Link(AccountId),
}

impl Grant {
    pub const INVITED_ROLES: [Role; 2] = [Role::Player, Role::Spectator];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub id: PassId,
    pub grant: Grant,
    pub expires: Timestamp,
}

fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret.trim().to_ascii_lowercase()).to_vec()
}

impl Store {
    /// Returns the secret, which cannot be read again.
    pub fn issue(&self, grant: Grant, lasts: SignedDuration) -> Result<String> {
        let length = if matches!(grant, Grant::Login(_)) { LOGIN_LENGTH } else { SECRET_LENGTH };
        let secret: String = (0..length).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect();
        let (now, grant) = (Timestamp::now().as_second(), serde_json::to_string(&grant)?);
        self.db
            .prepare_cached("DELETE FROM passes WHERE grants = ?1 AND expires <= ?2")?
            .execute(params![grant, now])?;
        let insert = "INSERT INTO passes (digest, grants, expires) VALUES (?1, ?2, ?3)";
        self.db.prepare_cached(insert)?.execute(params![digest(&secret), grant, now + lasts.as_secs()])?;
        Ok(secret)
    }

    fn passes_where(&self, condition: &str, values: impl Params) -> Result<Vec<Pass>> {
        let query =
            format!("SELECT id, grants, expires FROM passes WHERE {condition} AND expires > unixepoch() ORDER BY id");
        let mut query = self.db.prepare_cached(&query)?;
        let passes = query.query_and_then(values, |row| {
            let (grant, expires) =
                (serde_json::from_str(&row.get::<_, String>(1)?)?, Timestamp::from_second(row.get(2)?));
            Ok(Pass { id: PassId(row.get(0)?), grant, expires: expires.unwrap_or(Timestamp::MAX) })
        })?;
        passes.collect()
    }

    /// Looking a pass up does not use it up.
    pub fn pass(&self, secret: &str) -> Result<Option<Pass>> {
        Ok(self.passes_where("digest = ?1", [digest(secret)])?.pop())
    }

    /// A table's invitations, each with the role that it gives.
    pub fn invitations(&self, table: TableId) -> Result<Vec<(Pass, Role)>> {
        let mut invitations = Vec::new();
        for role in Grant::INVITED_ROLES {
            let passes = self.passes_where("grants = ?1", [serde_json::to_string(&Grant::Invitation(table, role))?])?;
            invitations.extend(passes.into_iter().map(|pass| (pass, role)));
        }
        Ok(invitations)
    }

    pub fn revoke(&self, pass: PassId) -> Result {
        self.db.execute("DELETE FROM passes WHERE id = ?1", [pass.0])?;
        Ok(())
    }

    pub fn revoke_all(&self, grant: Grant) -> Result {
        self.db.execute("DELETE FROM passes WHERE grants = ?1", [serde_json::to_string(&grant)?])?;
        Ok(())
    }
}
