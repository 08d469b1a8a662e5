//! One's tables, and making new ones.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::Form;
use maud::html;
use serde::Deserialize;
use triad_rules::name::count;
use triad_rules::sheet::Sheet;
use triad_store::{Account, TableId};

use super::layout::Page;
use super::visitor::User;
use super::{Site, door, parts};
use crate::error::{Error, Result};

const DEMO: &[&str] = &[
    "add aiko",
    "add brandt",
    "add ysolde",
    "npc/auto aiko as Fox",
    "npc/auto thug=3",
    "npc/auto/hidden brandt as Lookout",
    "set Fox/about=Wears Aiko's face, and wants her sword.",
    "set Lookout/about=On the roof, with a pistol.",
    "scene Ambush at the north gate",
    "emit Lanterns gutter in the rain. The Fox waits under the gate with three hired men, and none of them has come to pray.",
    "as Fox say Leave the sword, and walk away.",
    "as Aiko say It was my grandmother's. Come and take it.",
    "fight",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NewTable {
    name: String,
    game: String,
    overlay: Vec<String>,
}

async fn render(site: &Site, account: &Account, name: &str, rules: &str, error: Option<&Error>) -> Result<Response> {
    let (tables, mut open) = (site.hub.tables_of(account).await?, site.hub.open_tables().await?);
    open.retain(|listing| tables.iter().all(|own| own.id != listing.id));
    let main = html! {
        main.medium {
            h1 { "Your tables" }
            @if tables.is_empty() { p.lead { "You are not at a table yet. Try the demo, start your own, or open a link from your GM." } }
            ul.tiles {
                @for table in &tables {
                    li { a.tile href={ "/t/" (table.id.0) } { b { (table.name) } small { (table.rules) " · " (table.role.title()) " · " (count(table.people, "seat")) } } }
                }
            }
            div.columns {
                form.card.stack method="post" action="/tables" {
                    h2 { "Start a table" }
                    (parts::problem(error))
                    label { span { "Its name" } input name="name" value=(name) required maxlength="60" placeholder="Harbour nights"; }
                    (parts::rules_picker("game", "overlay", rules))
                    button.primary[!tables.is_empty()] { "Start the table" }
                }
                div {
                    form.card.stack method="post" action="/tables/demo" {
                        h2 { "Try the demo" }
                        p { "Three heroes, an ambush at a shrine gate, and the first round already rolled. You are the GM." }
                        button.primary[tables.is_empty()] { "Open a demo table" }
                    }
                    @if !open.is_empty() {
                        form.card.stack method="post" action="/tables/open" {
                            h2 { "Open tables" }
                            @for listing in &open { button name="table" value=(listing.id.0) { "Join " (listing.name) } }
                        }
                    }
                }
            }
        }
    };
    let page = Page { title: "Your tables", account: Some(account), here: "Tables", ..Page::default() }.render(main);
    Ok((error.map_or(StatusCode::OK, Error::status), page).into_response())
}

pub(super) async fn page(State(site): State<Site>, user: Option<User>) -> Result<Response> {
    match user {
        Some(user) => render(&site, &user.account, "", Sheet::USUAL_RULES, None).await,
        None => Ok(door::login_page(&site, "", "/", None)),
    }
}

fn go_to(id: TableId) -> Response {
    Redirect::to(&format!("/t/{}", id.0)).into_response()
}

pub(super) async fn create(State(site): State<Site>, user: User, Form(form): Form<NewTable>) -> Result<Response> {
    let rules = [form.game].into_iter().chain(form.overlay).collect::<Vec<_>>().join("+");
    match site.hub.create_table(&user.account, &form.name, &rules, &[]).await {
        Ok(id) => Ok(go_to(id)),
        Err(error) => render(&site, &user.account, &form.name, &rules, Some(&error)).await,
    }
}

pub(super) async fn create_demo(State(site): State<Site>, user: User) -> Result<Response> {
    Ok(go_to(site.hub.create_table(&user.account, "The north gate", Sheet::USUAL_RULES, DEMO).await?))
}

#[derive(Deserialize)]
pub(super) struct OpenTable {
    table: i64,
}

pub(super) async fn join_open(State(site): State<Site>, user: User, Form(form): Form<OpenTable>) -> Result<Response> {
    site.hub.join_open_table(&user.account, TableId(form.table)).await?;
    Ok(go_to(TableId(form.table)))
}
