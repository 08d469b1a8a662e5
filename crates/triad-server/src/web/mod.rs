//! The table in a browser. Pages are rendered here, and a WebSocket keeps the parts that change up to date.

mod account;
mod assets;
mod builder;
mod controls;
mod door;
mod guard;
mod home;
mod lab;
mod layout;
mod live;
mod parts;
mod printing;
mod socket;
mod table;
mod transfer;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use url::Url;

use self::guard::Peer;
use crate::error::Error;
use crate::hub::Hub;
use crate::listener::{Connection, Listener};
use crate::network::Network;

/// How long a connection may sit idle, or take over its headers.
const PATIENCE: Duration = Duration::from_secs(15);

/// Where players find the server.
#[derive(Clone, Debug)]
pub struct Address {
    pub url: Url,
    pub is_behind_proxy: bool,
}

#[derive(Clone)]
struct Site {
    hub: Hub,
    address: Arc<Address>,
    requests: Arc<DefaultKeyedRateLimiter<Network>>,
    running: Arc<lab::progress::Running>,
}

/// Reads the address of a whole site.
pub fn public_url(text: &str) -> Result<Url, String> {
    let is_a_site = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && url.query().is_none();
    Url::parse(text)
        .ok()
        .filter(is_a_site)
        .ok_or_else(|| "write it like https://triad.example.org, with no path".into())
}

pub fn welcome_url(site: &Url, secret: &str) -> String {
    format!("{site}welcome/{secret}")
}

fn routes(site: Site) -> Router {
    // A form may spell each byte of an upload with three.
    let largest_body = 3 * site.hub.limits().upload_bytes() + 4096;
    Router::new()
        .route("/", get(home::page))
        .route("/health", get(health))
        .route("/assets/{name}", get(assets::serve))
        .route("/login", post(door::log_in))
        .route("/signup", post(door::sign_up))
        .route("/logout", post(door::log_out))
        .route("/join/{code}", get(door::invitation).post(door::join))
        .route("/welcome/{secret}", get(door::welcome).post(door::use_link))
        .route("/account", get(account::page))
        .route("/account/password", post(account::set_password))
        .route("/account/recovery", post(account::make_recovery_link))
        .route("/tables", post(home::create))
        .route("/tables/demo", post(home::create_demo))
        .route("/tables/open", post(home::join_open))
        .route("/t/{table}", get(table::page))
        .route("/t/{table}/live", get(live::connect))
        .route("/t/{table}/sheet", get(table::sheet_page))
        .route("/t/{table}/characters", get(table::characters::page))
        .route("/t/{table}/settings", get(table::settings::page).post(table::settings::change))
        .route("/builder", get(builder::page).post(builder::edit))
        .route("/builder/save", post(builder::save))
        .route("/lab", get(lab::page))
        .route("/lab/duel", post(lab::run::<lab::Duel>))
        .route("/lab/encounter", post(lab::run::<lab::Melee>))
        .route("/lab/balance", post(lab::run::<lab::Balancing>))
        .route("/lab/compare", post(lab::run::<lab::Comparing>))
        .route("/lab/progress", get(lab::progress::report))
        .route("/lab/sheet", post(lab::name_sheet))
        .route("/lab/rules/check", post(lab::house::check))
        .route("/lab/rules/merged", post(lab::house::merged))
        .route("/lab/rules/apply", post(lab::house::apply))
        .route("/print", post(printing::one))
        .route("/t/{table}/print", get(printing::all))
        .route("/text", post(transfer::as_text))
        .route("/import", get(transfer::page).post(transfer::import))
        .route("/account/discord", post(account::make_discord_code))
        .fallback(async || layout::not_found())
        .layer(DefaultBodyLimit::max(largest_body))
        .layer(middleware::from_fn_with_state(site.clone(), guard::guard))
        .with_state(site)
}

/// It answers only while the keeper does.
async fn health(site: axum::extract::State<Site>) -> Result<&'static str, Error> {
    site.hub.keep(|_| Ok("ok\n")).await
}

pub fn serve(listener: Listener, hub: &Hub, address: Address) {
    let requests = Arc::new(RateLimiter::keyed(Quota::per_second(hub.limits().requests_a_second)));
    let routes = TowerToHyperService::new(routes(Site {
        hub: hub.clone(),
        address: address.into(),
        requests: requests.clone(),
        running: Arc::default(),
    }));
    hub.every(Duration::from_secs(60), move || requests.retain_recent());
    let stopping = hub.stopping().clone();
    listener.serve(hub, move |Connection { stream, peer, permit }| {
        let (routes, stopping, peer) =
            (routes.clone(), stopping.clone(), Peer { address: peer.ip(), _permit: permit.into() });
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(peer.clone());
            routes.call(request)
        });
        async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(64 << 10);
            let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
            if stopping.run_until_cancelled(&mut connection).await.is_none() {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
            }
        }
    });
}
