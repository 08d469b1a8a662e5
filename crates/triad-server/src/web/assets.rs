//! Styles, scripts and pictures, which ship inside the program.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::layout;

macro_rules! assets {
    ($($name:literal $(in $folder:literal)?),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/", $($folder, "/",)? $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = assets![
    "base.css",
    "table.css",
    "builder.css",
    "lab.css",
    "page.js",
    "forms.js",
    "live.js",
    "log.js",
    "builder.js",
    "import.js",
    "lab.js",
    "lab-forms.js",
    "lab-editor.js",
    "mark.svg",
    "idiomorph.min.js" in "vendor",
];

const BORROWED: &[(&str, &str)] =
    &[("chart.css", triad_odds::chart::STYLE), ("comparison.css", triad_odds::compare::STYLE)];

pub(super) async fn serve(Path(name): Path<String>, request: HeaderMap) -> Response {
    let Some((_, text)) = ASSETS.iter().chain(BORROWED).find(|(known, _)| *known == name) else {
        return layout::not_found();
    };
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let tag = format!("\"{:x}\"", hasher.finish());
    let headers = [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    match request.get(header::IF_NONE_MATCH).is_some_and(|known| known == &tag) {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, *text).into_response(),
    }
}
