//! People's accounts, and their places at tables.

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use triad_rules::name::key_of;
use triad_table::{MemberId, Refused, usable_name};

use crate::campaign::{Listing, TableId};
use crate::database::Store;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AccountId(pub i64);

#[derive(Clone, PartialEq, Eq)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub password_hash: Option<String>,
    pub is_owner: bool,
    pub last_table: Option<TableId>,
}

const SELECT: &str = "SELECT id, name, password_hash, is_owner, last_table FROM accounts";

fn account_of(row: &Row) -> rusqlite::Result<Account> {
    let (id, last_table) = (AccountId(row.get(0)?), row.get::<_, Option<i64>>(4)?.map(TableId));
    Ok(Account { id, name: row.get(1)?, password_hash: row.get(2)?, is_owner: row.get(3)?, last_table })
}

impl Store {
    pub fn create_account(&self, name: &str, password_hash: Option<&str>, is_owner: bool) -> Result<Account> {
        let name = usable_name(name)?;
        if self.account_named(&name)?.is_some() {
            return Err(Refused(format!("the name {name} is taken; pick another, or log in if it is yours")).into());
        }
        let insert = "INSERT INTO accounts (name, key, password_hash, is_owner) VALUES (?1, ?2, ?3, ?4)";
        self.db.prepare_cached(insert)?.execute(params![name, key_of(&name), password_hash, is_owner])?;
        self.account(AccountId(self.db.last_insert_rowid()))
    }

    pub fn account(&self, id: AccountId) -> Result<Account> {
        let found = self.db.prepare_cached(&format!("{SELECT} WHERE id = ?1"))?.query_row([id.0], account_of);
        Ok(found.optional()?.ok_or_else(|| Refused::from("there is no such account"))?)
    }

    pub fn account_named(&self, name: &str) -> Result<Option<Account>> {
        let mut query = self.db.prepare_cached(&format!("{SELECT} WHERE key = ?1"))?;
        Ok(query.query_row([key_of(name)], account_of).optional()?)
    }

    pub fn owner(&self) -> Result<Option<Account>> {
        Ok(self.db.query_row(&format!("{SELECT} WHERE is_owner"), [], account_of).optional()?)
    }

    pub fn accounts(&self) -> Result<Vec<Account>> {
        let mut query = self.db.prepare_cached(&format!("{SELECT} ORDER BY key"))?;
        Ok(query.query_map([], account_of)?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn count_accounts(&self) -> Result<u32> {
        Ok(self.db.prepare_cached("SELECT count(*) FROM accounts")?.query_row([], |row| row.get(0))?)
    }

    pub fn set_password_hash(&self, id: AccountId, hash: Option<&str>) -> Result {
        self.db.execute("UPDATE accounts SET password_hash = ?2 WHERE id = ?1", params![id.0, hash])?;
        Ok(())
    }

    pub fn set_last_table(&self, id: AccountId, table: TableId) -> Result {
        let update = "UPDATE accounts SET last_table = ?2 WHERE id = ?1 AND last_table IS NOT ?2";
        self.db.prepare_cached(update)?.execute([id.0, table.0])?;
        Ok(())
    }

    /// Which member of a table an account is, or was.
    pub fn place(&self, account: AccountId, table: TableId) -> Result<Option<MemberId>> {
        let query = "SELECT member FROM places WHERE account_id = ?1 AND table_id = ?2";
        Ok(self.db.prepare_cached(query)?.query_row([account.0, table.0], |row| row.get(0).map(MemberId)).optional()?)
    }

    pub fn set_place(&self, account: AccountId, table: TableId, member: MemberId) -> Result {
        let insert = "INSERT OR REPLACE INTO places (account_id, table_id, member) VALUES (?1, ?2, ?3)";
        self.db.prepare_cached(insert)?.execute(params![account.0, table.0, member.0])?;
        Ok(())
    }

    /// Every table at which an account has had a place.
    pub fn tables_of(&self, account: AccountId) -> Result<Vec<Listing>> {
        self.list_tables("WHERE id IN (SELECT table_id FROM places WHERE account_id = ?1)", [account.0])
    }

    /// Tables that were made in a terminal, and so have no account as their GM.
    pub fn unclaimed_tables(&self) -> Result<Vec<Listing>> {
        self.list_tables("WHERE id NOT IN (SELECT table_id FROM places WHERE member = ?1)", [MemberId::HOST.0])
    }
}
