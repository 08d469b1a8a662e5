//! Coming in and going out: passwords, invitations and one-time links.

use axum::extract::{Extension, Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::Form;
use maud::{Markup, html};
use serde::Deserialize;
use triad_store::Account;

use super::guard::Peer;
use super::layout::Page;
use super::visitor::User;
use super::{Site, parts};
use crate::error::{Error, Result};
use crate::hub::{Invitation, Newcomer};
use crate::settings::Signup;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Credentials {
    name: String,
    password: String,
    /// The page to go on to.
    next: String,
}

impl Credentials {
    fn password(&self) -> Option<&str> {
        Some(self.password.as_str()).filter(|password| !password.is_empty())
    }
}

fn door(title: &str, error: Option<&Error>, inside: Markup) -> Response {
    let main = html! { main.door { img src="/assets/mark.svg" alt="" width="64" height="64"; h1 { (title) } (parts::problem(error)) (inside) } };
    (error.map_or(StatusCode::OK, Error::status), Page { title, ..Page::default() }.render(main)).into_response()
}

fn name_field(typed: &str) -> Markup {
    html! { label { span { "Your name" } input name="name" value=(typed) required maxlength="60" autocomplete="username"; } }
}

fn optional_password() -> Markup {
    html! {
        label { span { "Password (optional)" } input type="password" name="password" minlength="6" autocomplete="new-password"; }
        p.hint { "This browser stays logged in. A password is only for coming back from somewhere else, and you can add one later." }
    }
}

fn login_form(name: &str, next: &str) -> Markup {
    html! {
        form.stack method="post" action="/login" {
            (name_field(name))
            label { span { "Password" } input type="password" name="password" required autocomplete="current-password"; }
            input type="hidden" name="next" value=(next);
            button.primary { "Log in" }
        }
    }
}

pub(super) fn login_page(site: &Site, name: &str, next: &str, error: Option<&Error>) -> Response {
    let inside = html! {
        p.lead { "A shared table for the Tri-Stat role-playing games." }
        (login_form(name, next))
        @if site.takes_anyone() {
            details {
                summary { "Make an account" }
                form.stack method="post" action="/signup" { (name_field(name)) (optional_password()) button.primary { "Make the account" } }
            }
        }
        p.hint { "New here? Ask your GM for an invitation link. If this is your own server, open the link that " code { "triad serve" } " printed; " code { "--owner-link" } " prints another." }
    };
    door("Welcome to Triad", error, inside)
}

pub(super) fn ask_to_log_in(site: &Site, next: &str) -> Response {
    (StatusCode::UNAUTHORIZED, login_page(site, "", next, None)).into_response()
}

pub(super) async fn log_in(
    State(site): State<Site>,
    Extension(peer): Extension<Peer>,
    Form(form): Form<Credentials>,
) -> Result<Response> {
    // Only a path on this site: a browser would take "//" or "/\" for another.
    let is_local = |path: &&str| {
        path.starts_with('/') && !path.starts_with("//") && path.bytes().all(|it| it.is_ascii_graphic() && it != b'\\')
    };
    let next = Some(form.next.as_str()).filter(is_local).unwrap_or("/");
    match site.hub.log_in(&form.name, &form.password, peer.address).await {
        Ok(account) => site.let_in(account.id, next).await,
        Err(error) => Ok(login_page(&site, &form.name, next, Some(&error))),
    }
}

impl Site {
    /// `local` does not count here, since a proxy that nobody has mentioned makes everyone seem so.
    fn takes_anyone(&self) -> bool {
        self.hub.limits().signup == Signup::Anyone
    }
}

pub(super) async fn sign_up(
    State(site): State<Site>,
    Extension(peer): Extension<Peer>,
    Form(form): Form<Credentials>,
) -> Result<Response> {
    if !site.takes_anyone() {
        return Err(Error::Forbidden("those with an invitation from a GM"));
    }
    let newcomer = Newcomer { name: &form.name, password: form.password(), address: peer.address, invitation: None };
    match site.hub.sign_up(newcomer).await {
        Ok((account, _)) => site.let_in(account.id, "/").await,
        Err(error) => Ok(login_page(&site, &form.name, "/", Some(&error))),
    }
}

pub(super) async fn log_out(State(site): State<Site>, user: User) -> Result<Response> {
    site.hub.end_login(user.account.id, user.secret).await?;
    Ok(site.let_out())
}

fn invitation_page(
    invitation: &Invitation,
    code: &str,
    user: Option<&User>,
    name: &str,
    error: Option<&Error>,
) -> Response {
    let inside = html! {
        p.lead { "You are invited to this table as a " (invitation.role.title()) "." }
        form.stack method="post" {
            @match user {
                Some(user) => button.primary { "Join as " (user.account.name) },
                None => { (name_field(name)) (optional_password()) button.primary { "Take a seat" } }
            }
        }
        @if user.is_none() { details { summary { "I have an account already" } (login_form("", &format!("/join/{code}"))) } }
    };
    door(&invitation.table_name, error, inside)
}

pub(super) async fn invitation(
    State(site): State<Site>,
    Path(code): Path<String>,
    user: Option<User>,
) -> Result<Response> {
    Ok(invitation_page(&site.hub.invitation(&code).await?, &code, user.as_ref(), "", None))
}

pub(super) async fn join(
    State(site): State<Site>,
    Path(code): Path<String>,
    Extension(peer): Extension<Peer>,
    user: Option<User>,
    Form(form): Form<Credentials>,
) -> Result<Response> {
    let invitation = site.hub.invitation(&code).await?;
    let table = format!("/t/{}", invitation.table.0);
    if let Some(user) = user {
        site.hub.accept_invitation(&user.account, &code).await?;
        return Ok(Redirect::to(&table).into_response());
    }
    let newcomer =
        Newcomer { name: &form.name, password: form.password(), address: peer.address, invitation: Some(&code) };
    match site.hub.sign_up(newcomer).await {
        Ok((account, _)) => site.let_in(account.id, &table).await,
        Err(error) => Ok(invitation_page(&invitation, &code, None, &form.name, Some(&error))),
    }
}

fn welcome_page(account: Option<&Account>, name: &str, error: Option<&Error>) -> Response {
    let inside = html! {
        p.lead { @if account.is_some() { "This link logs you in, and replaces your password." } @else { "This server is new, and this link makes you its owner." } }
        form.stack method="post" {
            @if account.is_none() { (name_field(name)) }
            (optional_password())
            button.primary { "Come in" }
        }
    };
    door(
        &account.map_or("Welcome to Triad".to_owned(), |account| format!("Welcome back, {}", account.name)),
        error,
        inside,
    )
}

pub(super) async fn welcome(State(site): State<Site>, Path(secret): Path<String>) -> Result<Response> {
    Ok(welcome_page(site.hub.look_at_link(secret).await?.as_ref(), "", None))
}

pub(super) async fn use_link(
    State(site): State<Site>,
    Path(secret): Path<String>,
    Form(form): Form<Credentials>,
) -> Result<Response> {
    let account = site.hub.look_at_link(secret.clone()).await?;
    match site.hub.use_link(secret, form.name.clone(), form.password()).await {
        Ok(account) => site.let_in(account.id, "/").await,
        Err(error) => Ok(welcome_page(account.as_ref(), &form.name, Some(&error))),
    }
}
