//! Who a request is from, and the table that it is for.

use axum::extract::{FromRequestParts, OptionalFromRequestParts, Path};
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use triad_store::{Account, AccountId, TableId};

use super::{Site, door};
use crate::error::{Error, Result};
use crate::hub::{Hub, Seat};

const COOKIE: &str = "triad";

/// Someone who is logged in. Anyone else is asked to.
pub(super) struct User {
    pub account: Account,
    pub secret: String,
}

impl OptionalFromRequestParts<Site> for User {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Option<Self>> {
        let cookies = CookieJar::from_headers(&parts.headers);
        let Some(secret) = cookies.get(COOKIE).map(|cookie| cookie.value().to_owned()) else { return Ok(None) };
        Ok(site.hub.logged_in(secret.clone()).await?.map(|account| Self { account, secret }))
    }
}

impl FromRequestParts<Site> for User {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> std::result::Result<Self, Response> {
        let user = Option::<Self>::from_request_parts(parts, site).await.map_err(IntoResponse::into_response)?;
        user.ok_or_else(|| {
            door::ask_to_log_in(
                site,
                parts.uri.path_and_query().filter(|_| parts.method == "GET").map_or("/", |it| it.as_str()),
            )
        })
    }
}

/// Someone at the table that the path names.
pub(super) struct Sitter {
    pub user: User,
    pub seat: Seat,
}

impl FromRequestParts<Site> for Sitter {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> std::result::Result<Self, Response> {
        let user = <User as FromRequestParts<Site>>::from_request_parts(parts, site).await?;
        let seat = match <Path<TableId> as FromRequestParts<Site>>::from_request_parts(parts, site).await {
            Ok(Path(id)) => site.hub.sit(user.account.id, id).await,
            Err(_) => Err(Error::NotAtTable),
        };
        Ok(Self { user, seat: seat.map_err(IntoResponse::into_response)? })
    }
}

impl Site {
    fn redirect_with_cookie(&self, to: &str, secret: &str, seconds: i64) -> Response {
        let secure = if self.address.url.scheme() == "https" { "; Secure" } else { "" };
        let cookie = format!("{COOKIE}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
        ([(SET_COOKIE, cookie)], Redirect::to(to)).into_response()
    }

    /// Logs a browser in, and sends it on.
    pub(super) async fn let_in(&self, account: AccountId, to: &str) -> Result<Response> {
        Ok(self.redirect_with_cookie(to, &self.hub.start_login(account).await?, Hub::LOGIN_LASTS.as_secs()))
    }

    pub(super) fn let_out(&self) -> Response {
        self.redirect_with_cookie("/", "", 0)
    }

    /// The seat at a table that a request may name.
    pub(super) async fn seat_at(&self, user: &User, table: Option<TableId>) -> Result<Option<Seat>> {
        match table {
            Some(id) => self.hub.sit(user.account.id, id).await.map(Some),
            None => Ok(None),
        }
    }
}
