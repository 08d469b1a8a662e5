//! Which account a Discord user stands for.

use jiff::SignedDuration;
use triad_store::{Account, Grant, TableId};
use triad_table::{MemberId, Role, usable_name};

use super::{Bot, UserId};
use crate::error::Result;
use crate::hub::{Keeper, Seat, UserLink};
use crate::web;

const BROWSER_LINK_LASTS: SignedDuration = SignedDuration::from_mins(15);
const NO_ACCOUNT: &str = "you have no account yet; any command in a table's channel makes one";

#[derive(Clone)]
pub(super) struct Person {
    pub id: UserId,
    /// What Discord calls them, the most personal first.
    pub names: Vec<String>,
}

impl Person {
    fn link(&self, keeper: &Keeper) -> Result<Option<UserLink>> {
        Ok(keeper.store.link(&self.id.to_string())?)
    }

    fn set_link(&self, keeper: &Keeper, link: Option<UserLink>) -> Result {
        Ok(keeper.store.set_link(&self.id.to_string(), link.as_ref())?)
    }

    fn account(&self, keeper: &Keeper) -> Result<Option<Account>> {
        Ok(self.link(keeper)?.map(|link| keeper.store.account(link.account)).transpose()?)
    }

    /// A name is no proof of who someone is, so one that is taken never leads to its account.
    fn enrol(&self, keeper: &mut Keeper, most_accounts: u32) -> Result<Account> {
        if let Some(account) = self.account(keeper)? {
            return Ok(account);
        }
        let mut names = self.names.iter().filter_map(|name| usable_name(name).ok());
        let mut spare_names = (2..).map(|number| {
            let numbered = self.names.first().and_then(|name| usable_name(&format!("{name} {number}")).ok());
            numbered.unwrap_or(format!("Player {number}"))
        });
        let name = loop {
            let name = names.next().or_else(|| spare_names.next()).unwrap_or_default();
            if keeper.store.account_named(&name)?.is_none() {
                break name;
            }
        };
        let account = keeper.create_account(&name, None, most_accounts)?;
        self.set_link(keeper, Some(UserLink { account: account.id, wants_messages: true }))?;
        tracing::info!(account = account.id.0, "an account was made for a Discord user");
        Ok(account)
    }
}

impl Bot {
    async fn with<T: Send + 'static>(
        &self,
        person: &Person,
        work: impl FnOnce(&Person, &mut Keeper) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let person = person.clone();
        self.hub.keep(move |keeper| work(&person, keeper)).await
    }

    pub async fn account(&self, person: &Person) -> Result<Account> {
        self.with(person, |person, keeper| Ok(person.account(keeper)?.ok_or(NO_ACCOUNT)?)).await
    }

    /// Their account, which is made if they have none.
    pub async fn enrol(&self, person: &Person) -> Result<Account> {
        let most_accounts = self.hub.limits().most_accounts;
        self.with(person, move |person, keeper| person.enrol(keeper, most_accounts)).await
    }

    /// Their seat, if they have one.
    pub async fn seat(&self, person: &Person, table: TableId) -> Result<Seat> {
        self.hub.sit(self.account(person).await?.id, table).await
    }

    /// Seats whoever can use a table's channel. Also returns the name of their account, if it was made just now.
    pub async fn join(&self, person: &Person, table: TableId) -> Result<(Seat, Option<String>)> {
        let most_accounts = self.hub.limits().most_accounts;
        let admit = self.with(person, move |person, keeper| {
            let (is_new, account) = (person.link(keeper)?.is_none(), person.enrol(keeper, most_accounts)?);
            keeper.admit(&account, table, Role::Player)?;
            Ok((account.id, is_new.then_some(account.name)))
        });
        let (account, new_name) = admit.await?;
        Ok((self.hub.sit(account, table).await?, new_name))
    }

    /// Those at a table who want direct messages.
    pub async fn recipients_at(&self, table: TableId) -> Result<Vec<(UserId, MemberId)>> {
        self.hub
            .keep(move |keeper| {
                let mut recipients = Vec::new();
                for (user, link) in keeper.store.links::<UserLink>()?.iter().filter(|(_, link)| link.wants_messages) {
                    recipients.extend(user.parse::<UserId>().ok().zip(keeper.member(link.account, table)?));
                }
                Ok(recipients)
            })
            .await
    }

    /// Uses up a [`link_code`](crate::Hub::link_code). An account has one Discord user, so this replaces any other.
    pub async fn redeem(&self, person: &Person, code: String) -> Result<Account> {
        self.with(person, move |person, keeper| {
            let Some(grant @ Grant::Link(account)) = keeper.store.pass(&code)?.map(|pass| pass.grant) else {
                return Err("that code has been used, or has expired; your account's page gives another".into());
            };
            keeper.store.revoke_all(grant)?;
            keeper.unlink(account)?;
            person.set_link(keeper, Some(UserLink { account, wants_messages: true }))?;
            Ok(keeper.store.account(account)?)
        })
        .await
    }

    pub async fn forget(&self, person: &Person) -> Result<Account> {
        self.with(person, |person, keeper| {
            let account = person.account(keeper)?.ok_or(NO_ACCOUNT)?;
            if account.password_hash.is_none() {
                return Err("your account has no password, so you could lose it; set one with /account browser".into());
            }
            person.set_link(keeper, None).map(|()| account)
        })
        .await
    }

    pub async fn set_wants_messages(&self, person: &Person, wants_messages: bool) -> Result {
        self.with(person, move |person, keeper| {
            person.set_link(keeper, Some(UserLink { wants_messages, ..person.link(keeper)?.ok_or(NO_ACCOUNT)? }))
        })
        .await
    }

    /// A one-time address at which they choose their first password.
    pub async fn browser_link(&self, person: &Person) -> Result<String> {
        let site = self.site.clone();
        self.with(person, move |person, keeper| {
            let account = person.account(keeper)?.ok_or(NO_ACCOUNT)?;
            if account.password_hash.is_some() {
                return Err(format!("you have a password already; log in as {} at {site}", account.name).into());
            }
            keeper.store.revoke_all(Grant::Recovery(account.id))?;
            Ok(web::welcome_url(&site, &keeper.store.issue(Grant::Recovery(account.id), BROWSER_LINK_LASTS)?))
        })
        .await
    }
}
