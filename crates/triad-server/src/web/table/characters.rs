//! The characters that someone plays at a table, and ways to get more.

use axum::response::Response;
use maud::{Markup, html};
use triad_rules::sheet::examples;
use triad_table::Role;

use super::{Sight, live_page, sheet};
use crate::web::controls::{button, choice, choice_of, fixed, form, text};
use crate::web::visitor::Sitter;
use crate::web::{parts, printing};

pub(in crate::web) async fn page(sitter: Sitter) -> Response {
    let inside =
        html! { section.pane.page aria-label="Characters" tabindex="0" { div #approvals {} div #characters {} } };
    live_page(&sitter, "Characters", "Characters", "characters", "", inside)
}

pub(super) fn panel(sight: &Sight) -> Markup {
    let name = || text("Name", " ", "Mei", true);
    html! {
        h2.title { @if sight.is_gm() { "Characters" } @else { "Your characters" } }
        @if sight.view.role == Role::Spectator { p.empty { "Spectators have no characters. The GM can make you a player." } } @else {
            @if sight.sheets().next().is_none() { p.empty { "None yet. Build one, or start from an example and be ready in a moment." } }
            ul.tiles {
                @for sheet in sight.sheets() {
                    li.tile {
                        a href=(sight.sheet_link(sheet.name)) { b { (sheet.name) } }
                        small { (sheet.character.about) }
                        @if let Some(papers) = sheet.papers {
                            (sheet::review(sight, &sheet, papers))
                            div.buttons {
                                a.button href=(sight.builder_link(Some(sheet.name))) aria-label={ "Edit " (sheet.name) } { "Edit" }
                                @if !sheet.is_approved() { (button("Remove", format!("remove {}", sheet.name))) }
                            }
                        }
                    }
                }
            }
            div.card {
                h3 { "A new character" }
                div.buttons { a.button.primary href=(sight.builder_link(None)) { "Open the builder" } a.button href=(parts::link("/import", &[("table", &sight.id)])) { "Import" } }
                (form("from-example", "new", html! { (name()) (choice_of("A copy of", "=", examples::names_for(sight.rules()))) }, "Copy the example"))
                (form("at-random", "new", html! { (fixed("/", "random")) (name()) }, "Make at random"))
            }
            form.card.command action={ (sight.path) "/print" } data-downloads {
                @let formats = [("pdf", "Sheets (PDF)"), ("cards", "Cards (PDF)"), ("screen", "The GM's screen (PDF)"), ("csv", "A roster (CSV)"), ("text", "Text"), ("json", "JSON")];
                (choice("Print", "format", formats)) (printing::paper_choice()) button { "Download" }
            }
        }
    }
}
