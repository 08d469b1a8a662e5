//! What every request must pass, and the headers that every response carries.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Extension, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::OwnedSemaphorePermit;

use super::{Address, Site};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // Links hold secrets. With no referrer at all, a form would send no Origin either.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Longer than the lab's queue takes under the usual limits.
const LONGEST_REQUEST: Duration = Duration::from_secs(180);

/// Who is at the other end of a connection.
#[derive(Clone)]
pub(super) struct Peer {
    pub address: IpAddr,
    pub _permit: Arc<OwnedSemaphorePermit>,
}

pub(super) async fn guard(
    State(site): State<Site>,
    Extension(mut peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    if site.address.is_behind_proxy {
        peer.address = forwarded_for(request.headers()).unwrap_or(peer.address);
    }
    let headers = request.headers();
    let has_effects = !matches!(*request.method(), Method::GET | Method::HEAD) || headers.contains_key(header::UPGRADE);
    let mut response = if !is_our_host(headers, &site.address) {
        (StatusCode::MISDIRECTED_REQUEST, "This server does not go by that name. Its owner can set --public-url.\n")
            .into_response()
    } else if has_effects && !is_from_our_pages(headers, &site.address) {
        (StatusCode::FORBIDDEN, "That request came from another site.\n").into_response()
    } else if site.requests.check_key(&peer.address.into()).is_err() {
        (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], "Too many requests. Try again in a moment.\n")
            .into_response()
    } else {
        request.extensions_mut().insert(peer);
        let response = tokio::time::timeout(LONGEST_REQUEST, next.run(request)).await;
        response.unwrap_or_else(|_| (StatusCode::REQUEST_TIMEOUT, "That took too long.\n").into_response())
    };
    if response.status() == StatusCode::PAYLOAD_TOO_LARGE {
        let message = format!("That is over the limit of {} KiB.\n", site.hub.limits().upload_size);
        response = (StatusCode::PAYLOAD_TOO_LARGE, message).into_response();
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Only the last entry is the proxy's own word.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
}

/// Another site can point a name of its own at this machine, but not a number or `localhost`.
fn is_our_host(headers: &HeaderMap, address: &Address) -> bool {
    let Some(authority) = text(headers, "host").and_then(|host| host.parse::<Authority>().ok()) else { return false };
    let host = authority.host();
    let mut names = ["localhost"].into_iter().chain(address.url.host_str());
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || names.any(|name| name.eq_ignore_ascii_case(host))
}

/// A browser says where each request comes from. A program that says nothing has no cookie but its own.
fn is_from_our_pages(headers: &HeaderMap, address: &Address) -> bool {
    match text(headers, "origin") {
        Some(origin) => {
            origin == address.url.origin().ascii_serialization()
                || origin.split_once("://").map(|it| it.1) == text(headers, "host")
        }
        None => matches!(text(headers, "sec-fetch-site"), None | Some("same-origin" | "none")),
    }
}
