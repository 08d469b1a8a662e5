//! Who someone is: accounts, passwords, logins and one-time links.

use std::net::IpAddr;
use std::sync::Arc;

use argon2::password_hash::{PasswordHash, SaltString};
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use triad_rules::name::key_of;
use triad_store::{Account, AccountId, Grant, Link, TableId};

use super::Hub;
use super::keeper::Keeper;
use crate::error::{Error, Result};
use crate::network::Network;

const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 6..=200;
const LINK_LASTS: SignedDuration = SignedDuration::from_hours(24);
const LINK_CODE_LASTS: SignedDuration = SignedDuration::from_mins(15);
const SPENT_LINK: &str = "this link has been used, or has expired";

/// Someone who wants an account.
#[derive(Clone, Copy)]
pub struct Newcomer<'a> {
    pub name: &'a str,
    /// With none, they can come back only in the same browser.
    pub password: Option<&'a str>,
    pub address: IpAddr,
    /// With none, the owner's setting decides whether they may.
    pub invitation: Option<&'a str>,
}

/// The account that a Discord user stands for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct UserLink {
    pub account: AccountId,
    pub wants_messages: bool,
}

impl Link for UserLink {
    const KIND: &str = "discord-user";
}

impl Keeper<'_> {
    /// No Discord user stands for the account after this.
    pub(crate) fn unlink(&self, account: AccountId) -> Result {
        for (user, _) in self.store.links::<UserLink>()?.iter().filter(|(_, link)| link.account == account) {
            self.store.set_link::<UserLink>(user, None)?;
        }
        Ok(())
    }

    /// Makes an account, if the server has room for one.
    pub fn create_account(&mut self, name: &str, password_hash: Option<&str>, most_accounts: u32) -> Result<Account> {
        if self.store.count_accounts()? >= most_accounts {
            return Err(format!("this server is at its limit of {most_accounts} accounts").into());
        }
        Ok(self.store.create_account(name, password_hash, false)?)
    }
}

impl Hub {
    pub const LOGIN_LASTS: SignedDuration = SignedDuration::from_hours(24 * 365);

    /// Argon2 is slow on purpose, so few run at once, and none on a thread that others need.
    async fn hashing<T: Send + 'static>(&self, work: impl FnOnce(Argon2) -> Option<T> + Send + 'static) -> Result<T> {
        let permit = Arc::clone(&self.0.hashes).acquire_owned().await.map_err(|_| Error::Failed)?;
        let result = tokio::task::spawn_blocking(move || (work(Argon2::default()), permit).0).await;
        result.ok().flatten().ok_or(Error::Failed)
    }

    async fn hash(&self, password: Option<&str>) -> Result<Option<String>> {
        let Some(password) = password.map(str::to_owned) else { return Ok(None) };
        if !PASSWORD_LENGTHS.contains(&password.chars().count()) {
            return Err(format!(
                "a password has {} to {} characters",
                PASSWORD_LENGTHS.start(),
                PASSWORD_LENGTHS.end()
            )
            .into());
        }
        let hash = move |argon2: Argon2| {
            let salt = SaltString::encode_b64(&rand::random::<[u8; 16]>()).ok()?;
            Some(Some(argon2.hash_password(password.as_bytes(), &salt).ok()?.to_string()))
        };
        self.hashing(hash).await
    }

    fn count_try(&self, name: &str, address: IpAddr) -> Result {
        let address = Network::from(address);
        let key = (address, key_of(name).chars().take(100).collect());
        let is_allowed =
            self.0.tries_from_address.check_key(&address).is_ok() && self.0.tries_at_account.check_key(&key).is_ok();
        if is_allowed { Ok(()) } else { Err(Error::Busy("there have been too many tries")) }
    }

    /// Makes an account, and seats it at the table of its invitation.
    pub async fn sign_up(&self, newcomer: Newcomer<'_>) -> Result<(Account, Option<TableId>)> {
        self.count_try(newcomer.name, newcomer.address)?;
        match newcomer.invitation {
            Some(code) => drop(self.invitation(code).await?),
            None if self.limits().signup.admits(newcomer.address) => {}
            None => return Err("a new account needs an invitation from a GM".into()),
        }
        let (name, code) = (newcomer.name.to_owned(), newcomer.invitation.map(str::to_owned));
        let (hash, most) = (self.hash(newcomer.password).await?, self.limits().most_accounts);
        self.keep(move |keeper| {
            let account = keeper.create_account(&name, hash.as_deref(), most)?;
            let table = code.map(|code| keeper.accept_invitation(&account, &code)).transpose()?;
            tracing::info!(account = account.id.0, "an account was made");
            Ok((account, table))
        })
        .await
    }

    pub async fn log_in(&self, name: &str, password: &str, address: IpAddr) -> Result<Account> {
        self.count_try(name, address)?;
        let (name, password) = (name.to_owned(), password.to_owned());
        let account = self.keep(move |keeper| Ok(keeper.store.account_named(&name)?)).await?;
        let hash = account.as_ref().and_then(|account| account.password_hash.clone());
        let matches = move |argon2: Argon2| match &hash {
            Some(hash) => Some(argon2.verify_password(password.as_bytes(), &PasswordHash::new(hash).ok()?).is_ok()),
            // It takes as long to learn that there is no such account.
            None => argon2.hash_password_into(password.as_bytes(), &[0; 16], &mut [0; 32]).ok().map(|()| false),
        };
        let is_right = self.hashing(matches).await?;
        account.filter(|_| is_right).ok_or_else(|| {
            tracing::info!(%address, "a login failed");
            "that name and password do not match".into()
        })
    }

    /// Ends every login of the account. Changing a password takes the old one.
    pub async fn set_password(&self, account: &Account, old: &str, new: &str, address: IpAddr) -> Result {
        if account.password_hash.is_some() {
            self.log_in(&account.name, old, address).await?;
        }
        let (id, hash) = (account.id, self.hash(Some(new)).await?);
        self.keep(move |keeper| replace_password(keeper, id, hash.as_deref())).await?;
        _ = self.0.logouts.send(id);
        Ok(())
    }

    /// Returns the secret for a browser's cookie.
    pub async fn start_login(&self, account: AccountId) -> Result<String> {
        self.keep(move |keeper| Ok(keeper.store.issue(Grant::Login(account), Self::LOGIN_LASTS)?)).await
    }

    pub async fn logged_in(&self, secret: String) -> Result<Option<Account>> {
        self.keep(move |keeper| match keeper.store.pass(&secret)?.map(|pass| pass.grant) {
            Some(Grant::Login(account)) => Ok(Some(keeper.store.account(account)?)),
            _ => Ok(None),
        })
        .await
    }

    pub async fn end_login(&self, account: AccountId, secret: String) -> Result {
        self.keep(move |keeper| Ok(keeper.store.pass(&secret)?.map_or(Ok(()), |pass| keeper.store.revoke(pass.id))?))
            .await?;
        _ = self.0.logouts.send(account);
        Ok(())
    }

    /// Returns when one of an account's logins may have ended, so that its connections can check their own.
    pub fn logout_of(&self, account: AccountId) -> impl Future<Output = ()> + use<> {
        let mut logouts = self.0.logouts.subscribe();
        async move { while logouts.recv().await.is_ok_and(|other| other != account) {} }
    }

    /// A one-time secret that makes the owner, if there is none. With `again`, it lets an owner back in.
    pub async fn owner_link(&self, again: bool) -> Result<Option<String>> {
        self.keep(move |keeper| {
            let grant = match keeper.store.owner()? {
                None => Grant::Ownership,
                Some(owner) if again => Grant::Recovery(owner.id),
                Some(_) => return Ok(None),
            };
            keeper.store.revoke_all(grant)?;
            Ok(Some(keeper.store.issue(grant, LINK_LASTS)?))
        })
        .await
    }

    /// A one-time secret with which someone logs in and chooses a new password.
    pub async fn recovery_link(&self, owner: &Account, account: AccountId) -> Result<String> {
        if !owner.is_owner {
            return Err(Error::Forbidden("the server's owner"));
        }
        self.keep(move |keeper| {
            let grant = Grant::Recovery(keeper.store.account(account)?.id);
            keeper.store.revoke_all(grant)?;
            Ok(keeper.store.issue(grant, LINK_LASTS)?)
        })
        .await
    }

    /// A one-time code with which a Discord user comes to stand for an account. It lasts 15 minutes.
    pub async fn link_code(&self, account: AccountId) -> Result<String> {
        self.keep(move |keeper| {
            keeper.store.revoke_all(Grant::Link(account))?;
            Ok(keeper.store.issue(Grant::Link(account), LINK_CODE_LASTS)?)
        })
        .await
    }

    /// The account that a one-time link recovers, or `None` if it makes the owner. This does not use it up.
    pub async fn look_at_link(&self, secret: String) -> Result<Option<Account>> {
        self.keep(move |keeper| link_target(keeper, &secret)).await
    }

    pub async fn use_link(&self, secret: String, name: String, password: Option<&str>) -> Result<Account> {
        self.look_at_link(secret.clone()).await?;
        let hash = self.hash(password).await?;
        let work = move |keeper: &mut Keeper| match link_target(keeper, &secret)? {
            None => {
                keeper.store.revoke_all(Grant::Ownership)?;
                Ok(keeper.store.create_account(&name, hash.as_deref(), true)?)
            }
            Some(account) => replace_password(keeper, account.id, hash.as_deref()).map(|()| account),
        };
        let account = self.keep(work).await?;
        _ = self.0.logouts.send(account.id);
        Ok(account)
    }
}

fn link_target(keeper: &Keeper, secret: &str) -> Result<Option<Account>> {
    match keeper.store.pass(secret)?.map(|pass| pass.grant) {
        Some(Grant::Ownership) => Ok(None),
        Some(Grant::Recovery(account)) => Ok(Some(keeper.store.account(account)?)),
        _ => Err(SPENT_LINK.into()),
    }
}

fn replace_password(keeper: &Keeper, account: AccountId, hash: Option<&str>) -> Result {
    // Whoever knew the old password could have linked themselves. With none, Discord is how its holder comes in.
    if keeper.store.account(account)?.password_hash.is_some() {
        keeper.unlink(account)?;
    }
    keeper.store.set_password_hash(account, hash)?;
    keeper.store.revoke_all(Grant::Link(account))?;
    keeper.store.revoke_all(Grant::Recovery(account))?;
    Ok(keeper.store.revoke_all(Grant::Login(account))?)
}
