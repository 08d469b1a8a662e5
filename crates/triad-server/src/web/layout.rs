//! The frame around every page, and the page for an error.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use triad_store::Account;

use crate::error::Error;
use crate::hub::Seat;

#[derive(Default)]
pub(super) struct Page<'a> {
    pub title: &'a str,
    pub account: Option<&'a Account>,
    pub seat: Option<&'a Seat>,
    /// The label of the link to this page.
    pub here: &'a str,
    pub style: Option<&'a str>,
    pub script: Option<&'a str>,
}

impl Page<'_> {
    fn links(&self) -> Vec<(&'static str, String)> {
        match (self.account, self.seat.map(|seat| seat.id.0)) {
            (None, _) => Vec::new(),
            (Some(_), Some(id)) => vec![
                ("Table", format!("/t/{id}")),
                ("Characters", format!("/t/{id}/characters")),
                ("Lab", format!("/lab?table={id}")),
                ("Settings", format!("/t/{id}/settings")),
            ],
            (Some(_), None) => {
                vec![
                    ("Tables", "/".into()),
                    ("Builder", "/builder".into()),
                    ("Lab", "/lab".into()),
                    ("Account", "/account".into()),
                ]
            }
        }
    }

    /// `main` is the page's own `<main>`.
    pub fn render(&self, main: Markup) -> Response {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content";
                    title { (self.title) " · Triad" }
                    link rel="icon" href="/assets/mark.svg";
                    @for style in ["base.css"].into_iter().chain(self.style) { link rel="stylesheet" href={ "/assets/" (style) }; }
                    @if self.script.is_some() { script defer src="/assets/idiomorph.min.js" {} }
                    script type="module" src={ "/assets/" (self.script.unwrap_or("page.js")) } {}
                }
                body {
                    header.masthead {
                        a.brand href="/" aria-label="Triad: your tables" { img src="/assets/mark.svg" alt="" width="26" height="26"; span { "Triad" } }
                        @if let Some(seat) = self.seat { span.table-name { (seat.name) } }
                        nav aria-label="Pages" {
                            @for (label, href) in self.links() {
                                a href=(href) aria-current=[(label == self.here).then_some("page")] { (label) }
                            }
                        }
                    }
                    (main)
                }
            }
        };
        Html(page.into_string()).into_response()
    }
}

/// A message as a sentence. Messages start in lower case, to follow "error:" in a terminal.
pub(super) fn sentence(message: impl ToString) -> String {
    let message = message.to_string();
    let mut letters = message.chars();
    let stop = if message.ends_with(['.', '?', '!']) { "" } else { "." };
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop.chars()).collect()
}

fn error_page(status: StatusCode, title: &str, message: String) -> Response {
    let main =
        html! { main.narrow { h1 { (title) } p #problem { (message) } p { a href="/" { "Back to your tables" } } } };
    (status, Page { title, ..Page::default() }.render(main)).into_response()
}

pub(super) fn not_found() -> Response {
    error_page(StatusCode::NOT_FOUND, "Not found", "There is no such page.".into())
}

impl Error {
    pub(super) fn status(&self) -> StatusCode {
        match self {
            Self::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::NotAtTable => StatusCode::NOT_FOUND,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::Busy(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::Failed => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        error_page(self.status(), "That did not work", sentence(&self))
    }
}
