//! Making tables, finding them, and being let in.

use jiff::{SignedDuration, Timestamp};
use triad_rules::document::NoFiles;
use triad_rules::name::key_of;
use triad_rules::rules::Rules;
use triad_store::{Account, Grant, Listing, Pass, PassId, TableId};
use triad_table::{MemberId, Role, Table};

use super::Hub;
use super::keeper::Keeper;
use super::seat::Seat;
use crate::error::{Error, Result};

const INVITATION_LASTS: SignedDuration = SignedDuration::from_hours(24 * 30);
const MOST_INVITATIONS: usize = 20;

#[derive(Clone, Debug)]
pub struct TableSummary {
    pub id: TableId,
    pub name: String,
    pub rules: String,
    pub role: Role,
    pub people: usize,
}

#[derive(Clone, Debug)]
pub struct Invitation {
    pub id: PassId,
    pub table: TableId,
    pub table_name: String,
    pub role: Role,
    pub expires: Timestamp,
}

impl Keeper<'_> {
    fn invitation(&mut self, code: &str) -> Result<Invitation> {
        // People paste the whole link as often as its code.
        let pass = self.store.pass(code.rsplit('/').next().unwrap_or(code))?;
        let Some((pass, Grant::Invitation(table, role))) = pass.map(|pass| (pass.clone(), pass.grant)) else {
            return Err("this invitation has been revoked or has expired; ask the GM for another".into());
        };
        Ok(Invitation {
            id: pass.id,
            table,
            table_name: self.campaign(table)?.name.clone(),
            role,
            expires: pass.expires,
        })
    }

    pub fn accept_invitation(&mut self, account: &Account, code: &str) -> Result<TableId> {
        let invitation = self.invitation(code)?;
        self.admit(account, invitation.table, invitation.role)?;
        Ok(invitation.table)
    }

    /// Seats an account, unless it is seated already. Only the GM's `seat` brings back one that was removed.
    pub fn admit(&mut self, account: &Account, id: TableId, role: Role) -> Result {
        if self.member(account.id, id)?.is_some() {
            return Ok(());
        }
        if self.store.place(account.id, id)?.is_some() {
            return Err("the GM removed you from this table, and only they can let you back in".into());
        }
        let mut member = MemberId::default();
        self.change(id, &NoFiles, |table, context| {
            // Someone whom the GM seated by hand may have the name.
            let is_free = |name: &String| table.members().all(|(_, other)| key_of(&other.name) != key_of(name));
            let names =
                std::iter::once(account.name.clone()).chain((2..).map(|number| format!("{} {number}", account.name)));
            let (newcomer, decision) =
                table.admit(&names.into_iter().find(is_free).unwrap_or_default(), role, context)?;
            member = newcomer;
            Ok(decision)
        })?;
        Ok(self.store.set_place(account.id, id, member)?)
    }
}

impl Hub {
    /// Makes a table with built-in rules, and the account as its GM. The `opening` commands are its first.
    pub async fn create_table(
        &self,
        account: &Account,
        name: &str,
        rules: &str,
        opening: &'static [&str],
    ) -> Result<TableId> {
        let (account, name, most) = (account.clone(), name.to_owned(), self.limits().most_tables_each);
        let (rules, gm) = (rules.to_owned(), account.name.clone());
        let table = tokio::task::spawn_blocking(move || Ok(Table::new(&gm, Some(&Rules::builtin(&rules)?))?));
        let table = table.await.unwrap_or(Err(Error::Failed))?;
        self.keep(move |keeper| {
            let (store, mut made) = (keeper.store, 0);
            for listing in store.tables_of(account.id)? {
                made += usize::from(store.place(account.id, listing.id)? == Some(MemberId::HOST));
            }
            if made >= most && !account.is_owner {
                return Err(format!("you are at the limit of {most} tables").into());
            }
            let id = store.create(&name, table)?.id;
            store.set_place(account.id, id, MemberId::HOST)?;
            for command in opening {
                keeper.change(id, &NoFiles, |table, context| table.decide(MemberId::HOST, command, context))?;
            }
            tracing::info!(account = account.id.0, table = id.0, "a table was made");
            Ok(id)
        })
        .await
    }

    /// The tables that an account is at. The owner is the GM of those that were made in a terminal.
    pub async fn tables_of(&self, account: &Account) -> Result<Vec<TableSummary>> {
        let account = account.clone();
        self.keep(move |keeper| {
            for listing in if account.is_owner { keeper.store.unclaimed_tables()? } else { Vec::new() } {
                keeper.store.set_place(account.id, listing.id, MemberId::HOST)?;
            }
            let mut summaries = Vec::new();
            for Listing { id, name } in keeper.store.tables_of(account.id)? {
                let Some(member) = keeper.member(account.id, id)? else { continue };
                let table = keeper.campaign(id)?.table();
                let (rules, role, people) =
                    (table.rules().name.clone(), table.role_of(member), table.members().count());
                summaries.push(TableSummary { id, name, rules, role, people });
            }
            Ok(summaries)
        })
        .await
    }

    /// The tables that anyone with an account may join.
    pub async fn open_tables(&self) -> Result<Vec<Listing>> {
        self.keep(|keeper| Ok(keeper.store.open_tables()?)).await
    }

    pub async fn join_open_table(&self, account: &Account, id: TableId) -> Result {
        let account = account.clone();
        self.keep(move |keeper| match keeper.store.open_tables()?.iter().any(|listing| listing.id == id) {
            true => keeper.admit(&account, id, Role::Player),
            false => Err(Error::NotAtTable),
        })
        .await
    }

    /// Looking at an invitation uses nothing up.
    pub async fn invitation(&self, code: &str) -> Result<Invitation> {
        let code = code.to_owned();
        self.keep(move |keeper| keeper.invitation(&code)).await
    }

    pub async fn accept_invitation(&self, account: &Account, code: &str) -> Result<TableId> {
        let (account, code) = (account.clone(), code.to_owned());
        self.keep(move |keeper| keeper.accept_invitation(&account, &code)).await
    }
}

impl Seat {
    /// Returns the code, which cannot be read again.
    pub async fn invite(&self, role: Role) -> Result<String> {
        self.require_gm()?;
        if !Grant::INVITED_ROLES.contains(&role) {
            return Err("invite a player or a spectator, and then change their role".into());
        }
        let table = self.id;
        let issue = move |keeper: &mut Keeper| {
            if keeper.store.invitations(table)?.len() >= MOST_INVITATIONS {
                return Err(format!("the table is at its limit of {MOST_INVITATIONS} invitations; revoke one").into());
            }
            Ok(keeper.store.issue(Grant::Invitation(table, role), INVITATION_LASTS)?)
        };
        self.hub.keep(issue).await
    }

    pub async fn invitations(&self) -> Result<Vec<Invitation>> {
        self.require_gm()?;
        let table = self.id;
        let passes = self.hub.keep(move |keeper| Ok(keeper.store.invitations(table)?)).await?;
        let describe =
            |(Pass { id, expires, .. }, role)| Invitation { id, table, table_name: self.name.clone(), role, expires };
        Ok(passes.into_iter().map(describe).collect())
    }

    pub async fn revoke_invitation(&self, id: PassId) -> Result {
        if !self.invitations().await?.iter().any(|invitation| invitation.id == id) {
            return Err("this table has no such invitation".into());
        }
        self.hub.keep(move |keeper| Ok(keeper.store.revoke(id)?)).await
    }

    /// Lets anyone with an account join, or stops that.
    pub async fn set_open(&self, is_open: bool) -> Result {
        self.require_gm()?;
        let id = self.id;
        self.hub.keep(move |keeper| Ok(keeper.store.set_open(id, is_open)?)).await
    }
}
