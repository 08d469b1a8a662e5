//! One's own account, and for the owner everyone's.

use axum::extract::{Extension, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::Form;
use maud::{Markup, html};
use serde::Deserialize;
use triad_store::{Account, AccountId};

use super::guard::Peer;
use super::layout::Page;
use super::visitor::User;
use super::{Site, controls, parts, welcome_url};
use crate::error::Result;

async fn render(site: &Site, account: &Account, notice: Markup) -> Result<Response> {
    let others =
        if account.is_owner { site.hub.keep(|keeper| Ok(keeper.store.accounts()?)).await? } else { Vec::new() };
    let others: Vec<_> =
        others.iter().filter(|other| other.id != account.id).map(|other| (other.id.0, &other.name)).collect();
    let has_password = account.password_hash.is_some();
    let main = html! {
        main.narrow {
            h1 { (account.name) }
            (notice)
            section.card {
                h2 { @if has_password { "Change your password" } @else { "Add a password" } }
                p.hint { "A password lets you come back from another browser or a MUD client. Setting one logs your other browsers out." @if has_password { " Changing it unlinks Discord too." } }
                form.stack method="post" action="/account/password" {
                    @if has_password { label { span { "Old password" } input type="password" name="old" required autocomplete="current-password"; } }
                    label { span { "New password" } input type="password" name="new" required minlength="6" autocomplete="new-password"; }
                    button { "Save the password" }
                }
            }
            form.card method="post" action="/account/discord" {
                h2 { "Play from Discord" }
                p.hint { "If this server has a Discord bot, a one-time code ties your Discord user to this account." }
                button { "Make a code" }
            }
            @if account.is_owner {
                section.card {
                    h2 { "Reset someone's password" }
                    @if others.is_empty() { p.empty { "Nobody else has an account yet." } } @else {
                        form.stack method="post" action="/account/recovery" { (controls::choice("Person", "account", others)) button { "Make a reset link" } }
                    }
                }
            }
            form.card method="post" action="/logout" {
                h2 { "Log out" }
                @if !has_password { p.hint { "You have no password, so coming back will take a reset link from the server's owner." } }
                button { "Log out" }
            }
        }
    };
    Ok(Page { title: "Account", account: Some(account), here: "Account", ..Page::default() }.render(main))
}

#[derive(Deserialize)]
pub(super) struct Outcome {
    saved: Option<String>,
}

pub(super) async fn page(State(site): State<Site>, user: User, Query(outcome): Query<Outcome>) -> Result<Response> {
    render(
        &site,
        &user.account,
        html! { @if outcome.saved.is_some() { p.good role="status" { "Your password is saved." } } },
    )
    .await
}

#[derive(Deserialize)]
pub(super) struct Passwords {
    #[serde(default)]
    old: String,
    new: String,
}

pub(super) async fn set_password(
    State(site): State<Site>,
    Extension(peer): Extension<Peer>,
    user: User,
    Form(form): Form<Passwords>,
) -> Result<Response> {
    match site.hub.set_password(&user.account, &form.old, &form.new, peer.address).await {
        Ok(()) => site.let_in(user.account.id, "/account?saved").await,
        Err(error) => {
            Ok((StatusCode::UNPROCESSABLE_ENTITY, render(&site, &user.account, parts::problem(Some(&error))).await?)
                .into_response())
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Recovery {
    account: i64,
}

pub(super) async fn make_recovery_link(
    State(site): State<Site>,
    user: User,
    Form(form): Form<Recovery>,
) -> Result<Response> {
    let link = welcome_url(&site.address.url, &site.hub.recovery_link(&user.account, AccountId(form.account)).await?);
    render(&site, &user.account, parts::secret("Send them this link. It works once, within a day.", &link)).await
}

pub(super) async fn make_discord_code(State(site): State<Site>, user: User) -> Result<Response> {
    let code = site.hub.link_code(user.account.id).await?;
    render(&site, &user.account, parts::secret("In Discord, give this code to /account link. It works once.", &code))
        .await
}
