//! The lab: duels, encounters, balance, comparisons and house rules. The page holds the house rules and any pasted
//! sheets, and sends them with each question, so the server keeps nothing.

mod editor;
mod fields;
mod forms;
pub(super) mod house;
pub(super) mod progress;
mod results;
mod stock;
mod tools;

use axum::Json;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use serde::Deserialize;
use triad_store::TableId;

use self::progress::Ticket;
use self::stock::{Brought, MOST_TABLES, Stock};
use self::tools::Tool;
pub(super) use self::tools::{Balancing, Comparing, Duel, Melee};
use super::Site;
use super::layout::Page;
use super::visitor::User;
use crate::error::Result;

#[derive(Deserialize)]
pub(super) struct Place {
    table: Option<TableId>,
}

pub(super) async fn page(State(site): State<Site>, user: User, Query(place): Query<Place>) -> Result<Response> {
    let seat = site.seat_at(&user, place.table).await?;
    let others = site.hub.tables_of(&user.account).await?.into_iter().map(|table| table.id);
    let ids = place.table.into_iter().chain(others.filter(|id| Some(*id) != place.table)).take(MOST_TABLES);
    let seats = site.hub.seats(user.account.id, ids.collect()).await?;
    let main = forms::Forms { account: user.account.id, here: seat.as_ref(), seats: &seats }.main();
    let (account, style, script) = (Some(&user.account), Some("lab.css"), Some("lab.js"));
    Ok(Page { title: "Lab", account, seat: seat.as_ref(), here: "Lab", style, script }.render(main))
}

#[derive(Deserialize)]
pub(super) struct Asking<T> {
    #[serde(flatten)]
    brought: Brought,
    question: T,
}

pub(super) async fn run<T: Tool>(
    State(site): State<Site>,
    user: User,
    Query(ticket): Query<Ticket>,
    Json(asking): Json<Asking<T>>,
) -> Result<Html<String>> {
    let mut stock = Stock::new(&site, &user, asking.brought).await?;
    let progress = site.running.enter(user.account.id, ticket);
    let work = move |budget: &triad_odds::Budget| {
        progress.begin();
        let answer = asking.question.answer(&mut stock, budget, &progress)?;
        Ok(Html(results::draw(&answer, &stock.cautions).into_string()))
    };
    site.hub.in_lab(user.account.id, work).await
}

#[derive(Deserialize)]
pub(super) struct Pasted {
    text: String,
}

/// The name on a sheet, if it can be read.
pub(super) async fn name_sheet(State(site): State<Site>, user: User, Json(pasted): Json<Pasted>) -> Result<String> {
    let stock = Stock::new(&site, &user, Brought::default()).await?;
    site.hub.aside(user.account.id, move || Ok(stock.pasted(&pasted.text)?.name.unwrap_or_default().to_string())).await
}
