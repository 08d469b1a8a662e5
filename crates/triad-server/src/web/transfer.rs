//! Characters coming in: uploads and imports.

use std::collections::BTreeSet;

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::response::{Html, Response};
use maud::{Markup, html};
use serde::Deserialize;
use triad_formats::{Import, Remark};
use triad_rules::name::count;
use triad_store::TableId;
use triad_table::Role;

use super::layout::{Page, sentence};
use super::visitor::User;
use super::{Site, parts};
use crate::error::Result;

#[derive(Deserialize)]
pub(super) struct Destination {
    table: Option<TableId>,
    /// The name of an uploaded file, whose ending hints at its format.
    file: Option<String>,
}

fn decode(site: &Site, bytes: &[u8]) -> Result<String> {
    site.hub.limits().check_upload(bytes.len())?;
    Ok(triad_formats::decode(bytes).map_err(|why| format!("that file {why}"))?)
}

/// An uploaded file's text. A browser would put marks in place of what it cannot read, and say nothing.
pub(super) async fn as_text(State(site): State<Site>, _: User, bytes: Bytes) -> Result<String> {
    decode(&site, &bytes)
}

pub(super) async fn page(State(site): State<Site>, user: User, Query(to): Query<Destination>) -> Result<Response> {
    let seat = site.seat_at(&user, to.table).await?;
    let main = html! {
        main.medium data-table=[to.table.map(|id| id.0)] {
            h1 { "Import characters" }
            p.lead { "Paste a stat block from a forum or a wiki, or upload a spreadsheet's CSV, a Roll20 export or a YAML file." }
            form #import .card.stack {
                label { span { "Stat blocks" } textarea #pasted rows="10" spellcheck="false" placeholder="Mei\nBody 5, Mind 7, Soul 6\nAttributes: Combat Mastery 1\nSkills: Gun Combat 2 (Pistol)" {} }
                div.buttons { button.primary { "Read it" } label.button.file { "Upload a file" input #upload .unseen type="file"; } }
            }
            p #problem .problem role="alert" {}
            div #found role="status" {}
        }
    };
    let (account, here) = (Some(&user.account), if seat.is_some() { "Characters" } else { "Builder" });
    Ok(Page { title: "Import", account, seat: seat.as_ref(), here, script: Some("import.js"), ..Page::default() }
        .render(main))
}

fn remarks(remarks: &[Remark]) -> Markup {
    let kinds: BTreeSet<_> = remarks.iter().map(|remark| remark.kind).collect();
    html! {
        @for kind in kinds {
            p { b { (kind.title()) } }
            @for remark in remarks.iter().filter(|it| it.kind == kind) { p.hint { (parts::with_code(&sentence(remark))) } }
        }
    }
}

fn report(import: &Import, role: Option<Role>) -> Markup {
    html! {
        div.heading-row {
            h2 { "Found " (count(import.characters.len(), "character")) }
            @if role == Some(Role::Gm) && import.characters.len() > 1 { button #all type="button" { "Add all as NPCs" } }
        }
        (remarks(&import.remarks))
        @for character in &import.characters {
            section.card {
                h3 { (character.name) }
                p { (character.understood) }
                (remarks(&character.remarks))
                details { summary { "The sheet as text" } textarea readonly rows="12" aria-label={ (character.name) " as text" } { "\n" (character.toml) } }
                div.buttons {
                    button.primary type="button" value="build" { "Open in the builder" }
                    @if role >= Some(Role::Player) { button type="button" value="add" { "Add to the table" } }
                    @if role == Some(Role::Gm) { button type="button" value="npc" { "Add as an NPC" } }
                }
                div.good {}
            }
        }
    }
}

pub(super) async fn import(
    State(site): State<Site>,
    user: User,
    Query(to): Query<Destination>,
    bytes: Bytes,
) -> Result<Html<String>> {
    let (seat, text) = (site.seat_at(&user, to.table).await?, decode(&site, &bytes)?);
    let (rules, role) = (seat.as_ref().map(|seat| seat.table().rules().clone()), seat.map(|seat| seat.role()));
    let work = move || {
        let import = triad_formats::import(&text, to.file.as_deref().unwrap_or("the pasted text"), rules.as_deref())?;
        Ok(Html(report(&import, role).into_string()))
    };
    site.hub.aside(user.account.id, work).await
}
