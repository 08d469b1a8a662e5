//! Sheets, cards, rosters and the GM's screen as files.

use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use serde::Deserialize;
use triad_formats::{Format, Options, export};
use triad_rules::diagnostic::Source;
use triad_rules::rules::{Pool, Rules};
use triad_rules::sheet::Sheet;
use triad_store::TableId;
use triad_table::Papers;

use super::visitor::{Sitter, User};
use super::{Site, controls};
use crate::error::Result;

#[derive(Deserialize)]
pub(super) struct Kind {
    format: String,
    paper: Option<String>,
}

impl Kind {
    fn print(&self, sheets: &[Sheet], rules: &Rules) -> Result<Response> {
        let (format, paper): (Format, _) = (self.format.parse()?, self.paper.as_deref().map(str::parse).transpose()?);
        let file = export(sheets, rules, format, Options { paper: paper.unwrap_or_default(), find_font: None })?;
        let disposition = format!("attachment; filename=\"triad-{}.{}\"", format.name(), format.extension());
        Ok(([(CONTENT_TYPE, file.media_type), (CONTENT_DISPOSITION, &disposition)], file.bytes).into_response())
    }
}

/// A printed sheet has no ledger, so awards go into its budgets.
fn with_awards(text: &str, papers: Option<&Papers>) -> Result<Sheet> {
    let mut sheet = Sheet::parse(&Source::new("New Character", text))?;
    for (pool, points) in papers.map(Papers::awarded).unwrap_or_default() {
        *sheet.adjust.entry(Pool::budget_name(&pool)).or_default() += points.0;
    }
    Ok(sheet)
}

#[derive(Deserialize)]
pub(super) struct OneSheet {
    table: Option<TableId>,
    name: Option<String>,
    text: String,
    #[serde(flatten)]
    kind: Kind,
}

/// The sheet that is in the builder.
pub(super) async fn one(State(site): State<Site>, user: User, Json(asked): Json<OneSheet>) -> Result<Response> {
    let table = site.seat_at(&user, asked.table).await?.map(|seat| (seat.table(), seat.member));
    let work = move || {
        let seated = table.as_ref().zip(asked.name).and_then(|((table, member), name)| table.sheet(*member, &name));
        let sheet = with_awards(&asked.text, seated.and_then(|seated| seated.papers))?;
        let rules = match &table {
            Some((table, _)) => table.rules().clone(),
            None => Rules::builtin(sheet.rules_named().as_str())?.into(),
        };
        asked.kind.print(&[sheet], &rules)
    };
    site.hub.aside(user.account.id, work).await
}

#[derive(Deserialize)]
pub(super) struct Seated {
    name: Option<String>,
    #[serde(flatten)]
    kind: Kind,
}

/// The one named, or else everyone whom the asker plays at a table, and of a numbered group only the first.
pub(super) async fn all(
    State(site): State<Site>,
    Sitter { seat, .. }: Sitter,
    Query(Seated { name, kind }): Query<Seated>,
) -> Result<Response> {
    let (table, member) = (seat.table(), seat.member);
    let work = move |_: &_| {
        let wanted = table.sheets(member).filter(|sheet| name.as_ref().is_none_or(|name| sheet.name == name));
        let mut papers: Vec<&Papers> = wanted.filter_map(|sheet| sheet.papers).collect();
        papers.dedup();
        let sheets: Result<Vec<Sheet>> = papers.into_iter().map(|it| with_awards(it.played(), Some(it))).collect();
        kind.print(&sheets?, table.rules())
    };
    site.hub.in_lab(seat.account, work).await
}

pub(super) fn paper_choice() -> Markup {
    controls::choice("Paper", "paper", [("a4", "A4"), ("letter", "Letter")])
}

/// The formats that suit one sheet. The first is the sheet's own file.
pub(super) fn sheet_formats() -> Markup {
    let formats = [
        ("toml", "A sheet file"),
        ("pdf a4", "PDF, A4"),
        ("pdf letter", "PDF, Letter"),
        ("html", "A web page"),
        ("markdown", "Markdown"),
        ("text", "Text, for a forum"),
        ("json", "JSON"),
    ];
    html! { div #format .contents { (controls::choice("Download as", "format", formats)) } }
}
