//! The character builder. The page holds the sheet's text, and each request edits that text and draws it again, so the
//! server keeps nothing until the sheet is saved to a table.

mod catalogue;
mod draft;
mod fields;
mod sections;
mod totals;

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use maud::html;
use serde::{Deserialize, Serialize};
use triad_rules::diagnostic::Source;
use triad_rules::sheet::{Sheet, examples};
use triad_store::TableId;
use triad_table::Role;

use self::draft::{Draft, Edit};
use super::layout::{Page, sentence};
use super::visitor::User;
use super::{Site, controls, parts};
use crate::error::{Error, Result};
use crate::hub::{Order, Seat, Upload};

const FILE_NAME: &str = "sheet.toml";
/// Each one reads the whole sheet again.
const MOST_EDITS: usize = 50;

/// Which sheet is being built: a new one, or a character's at a table.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Subject {
    table: Option<TableId>,
    name: Option<String>,
}

pub(super) async fn page(State(site): State<Site>, user: User, Query(subject): Query<Subject>) -> Result<Response> {
    let seat = site.seat_at(&user, subject.table).await?;
    let (text, revision) = match seat.as_ref().zip(subject.name.as_ref()) {
        Some((seat, name)) => {
            let table = seat.table();
            let seated = table.sheet(seat.member, name).and_then(|sheet| Some((sheet.name, sheet.papers?)));
            let (name, papers) = seated.ok_or("you play no character of that name")?;
            // One of a numbered group has its group's name on its sheet, and saving that would rename it.
            let name = serde_json::Value::from(name).to_string();
            (triad_rules::sheet::edit::set(papers.latest(), &["name"], &name)?, papers.revision)
        }
        None => (String::new(), 0),
    };
    let tables = if seat.is_some() { Vec::new() } else { site.hub.tables_of(&user.account).await? };
    let tables: Vec<_> =
        tables.iter().filter(|table| table.role >= Role::Player).map(|table| (table.id.0, &table.name)).collect();
    let names: Vec<_> =
        seat.as_ref().map_or_else(|| examples::names().collect(), |seat| examples::names_for(seat.table().rules()));
    let main = html! {
        main.builder data-table=[subject.table.map(|id| id.0)] data-name=[&subject.name] data-revision=(revision) {
            div.heading-row { h1 { "Character builder" } }
            div.toolbar {
                label { span { "Start again from" } select #start { option value="" { "Choose…" } option value="blank" { "A blank sheet" } option value="random" { "A random NPC" } @for name in names { option { (name) } } } }
                label.button.file { "Upload" input #upload .unseen type="file" accept=".toml,text/plain"; }
                a.button href=(subject.table.map_or("/import".into(), |id| format!("/import?table={}", id.0))) { "Import" }
            }
            div #form {}
            aside aria-label="Points and problems" {
                div #totals {}
                p #problem .problem role="alert" {}
                div #saved .good role="status" {}
                div.buttons {
                    @if !tables.is_empty() { div #tables .contents { (controls::choice("Table", "table", tables.clone())) } }
                    @if seat.is_some() || !tables.is_empty() { button #save .primary[seat.as_ref().is_none_or(|seat| seat.role() == Role::Gm)] type="button" { "Save" } }
                    @if seat.as_ref().is_some_and(|seat| seat.role() == Role::Player) { button #submit .primary type="button" { "Save and submit" } }
                }
            }
            div.source {
                div.toolbar { (super::printing::sheet_formats()) button #download type="button" { "Download" } }
                details { summary { "The sheet as text" } textarea #text aria-label="The sheet as text" spellcheck="false" rows="20" { "\n" (text) } }
            }
        }
    };
    let (account, here) = (Some(&user.account), if seat.is_some() { "Characters" } else { "Builder" });
    Ok(Page {
        title: "Builder",
        account,
        seat: seat.as_ref(),
        here,
        style: Some("builder.css"),
        script: Some("builder.js"),
    }
    .render(main))
}

#[derive(Deserialize)]
pub(super) struct Editing {
    #[serde(flatten)]
    subject: Subject,
    text: String,
    edits: Vec<Edit>,
    /// The list of entries that is being added to, and what has been typed to search for one.
    search: Option<(Vec<String>, String)>,
}

#[derive(Serialize)]
pub(super) struct Drawn {
    text: String,
    form: String,
    totals: String,
    /// Why an edit was not made.
    problem: Option<String>,
}

pub(super) async fn edit(State(site): State<Site>, user: User, Json(editing): Json<Editing>) -> Result<Json<Drawn>> {
    let seat = site.seat_at(&user, editing.subject.table).await?;
    let hub = site.hub.clone();
    hub.limits().check_upload(editing.text.len())?;
    if editing.edits.len() > MOST_EDITS {
        return Err(format!("that is over the limit of {MOST_EDITS} edits at once").into());
    }
    let work = move || {
        let mut draft = Draft::new(editing.text, seat.as_ref(), editing.subject.name.as_deref())?;
        let problem = editing.edits.iter().filter_map(|edit| draft.apply(edit).err()).last().map(sentence);
        hub.limits().check_upload(draft.text.len())?;
        let reading = draft.read();
        let form = sections::form(&reading, seat.is_none(), editing.search.as_ref()).into_string();
        Ok(Json(Drawn { form, totals: totals::panel(&reading).into_string(), text: draft.text, problem }))
    };
    site.hub.aside(user.account.id, work).await
}

#[derive(Deserialize)]
pub(super) struct Saving {
    table: TableId,
    name: Option<String>,
    revision: u32,
    text: String,
    #[serde(default)]
    submit: bool,
    /// As an NPC, which only the GM can do.
    #[serde(default)]
    npc: bool,
}

#[derive(Serialize)]
pub(super) struct Saved {
    name: String,
    revision: u32,
    html: String,
}

pub(super) async fn save(State(site): State<Site>, user: User, Json(saving): Json<Saving>) -> Result<Json<Saved>> {
    let seat = site.hub.sit(user.account.id, saving.table).await?;
    let source = Source::new(FILE_NAME, saving.text);
    let parsing = source.clone();
    let wanted = site
        .hub
        .aside(user.account.id, move || Ok(Sheet::parse(&parsing)?.name.unwrap_or_default().to_string()))
        .await?;
    let wanted = triad_table::usable_name(&wanted)?;
    if saving.npc {
        seat.play(Order { upload: Upload(Some(source)), ..format!("npc {FILE_NAME}").as_str().into() }).await?;
        return Ok(Json(Saved { name: wanted, revision: 1, html: html! { p { "Added as an NPC." } }.into_string() }));
    }
    if saving.name.is_none() && seat.table().revision(seat.member, &wanted) > 0 {
        return Err(format!("there is a {wanted} at the table already; edit that one, or choose another name").into());
    }
    let command = saving.name.as_ref().map_or(format!("add {FILE_NAME}"), |name| format!("as {name} add {FILE_NAME}"));
    let mut name = saving.name.unwrap_or(wanted.clone());
    seat.play(Order {
        command,
        upload: Upload(Some(source)),
        expects: Some((name.clone(), saving.revision)),
        request: None,
    })
    .await?;

    // The sheet is saved now, so whatever fails after this is only reported.
    let mut mishap = None;
    if name != wanted {
        mishap = order(&seat, format!("set {name}/name={wanted}")).await.err();
        name = if mishap.is_none() { wanted } else { name };
    }
    let is_submitted =
        saving.submit && order(&seat, format!("submit {name}")).await.map_err(|error| mishap = Some(error)).is_ok();
    let sheet = parts::link(&format!("/t/{}/sheet", seat.id.0), &[("name", &name)]);
    let html = html! {
        p { @if is_submitted { "Saved, and submitted to the GM. " } @else { "Saved. " } a href=(sheet) { "See " (name) " at the table" } "." }
        @if let Some(mishap) = mishap { p { (parts::with_code(&sentence(mishap))) } }
    };
    Ok(Json(Saved { revision: seat.table().revision(seat.member, &name), name, html: html.into_string() }))
}

async fn order(seat: &Seat, command: String) -> std::result::Result<(), Error> {
    seat.play(command.as_str().into()).await.map(drop)
}
