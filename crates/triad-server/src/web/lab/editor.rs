//! The page's editor of house rules. [`house`](super::house) answers it.

use maud::{Markup, html};
use triad_rules::sheet::Sheet;
use triad_table::Role;

use super::fields::games;
use super::forms::{Forms, TABS};
use crate::web::{controls, parts};

const SAMPLES: [(&str, &str); 3] = [
    ("Less Health", "[numbers]\nhealth_multiplier = 4\n"),
    ("A fourth stat", "[stats]\nluck = { default = 1 }\n\n[derived]\nenergy = \"(mind + soul + luck) * 5\"\n"),
    (
        "A new attribute",
        "[attributes.\"Iron Skin\"]\ncost = 3\nmax_level = 4\nabout = \"Blades turn aside.\"\neffects = { armour = \"4 * level\" }\n",
    ),
];

impl Forms<'_> {
    pub(super) fn editor(&self) -> Markup {
        let under = self.here.map_or(Sheet::USUAL_RULES.into(), |seat| seat.table().rules().name.clone());
        let tables: Vec<_> =
            self.seats.iter().filter(|seat| seat.role() == Role::Gm).map(|seat| (seat.id.0, &seat.name)).collect();
        html! {
            section.tool.editing data-panel="rules" aria-label="House rules" hidden {
                div.card {
                    div #under data-object="rules" {
                        label { span { "On top of" } select name="base" { (games(&under)) } }
                        (parts::overlay_picker("Overlays", "overlays", &under))
                    }
                    label for="house" { span { "Your house rules, in TOML. Write only what you change." } }
                    div.editor { div #lines aria-hidden="true" {} textarea #house spellcheck="false" autocapitalize="off" autocomplete="off" aria-describedby="findings" {} }
                    div.buttons {
                        label.button.file { "Upload" input #upload-rules .unseen type="file" accept=".toml,text/plain"; }
                        button #download type="button" { "Download" }
                        button #download-merged type="button" { "Download with the whole game" }
                    }
                }
                div.beside {
                    p #trouble .problem role="alert" {}
                    div #findings role="status" {}
                    div #samples .empty {
                        p { "Mistakes are marked as you type. Start from one of these, or download the whole game to see all that can be changed." }
                        div.buttons { @for (label, text) in SAMPLES { button type="button" value=(text) { (label) } } }
                    }
                    div.card {
                        h2 { "Try them" }
                        div.buttons { @for (id, label) in &TABS[..4] { button type="button" data-try=(id) { (label) } } }
                    }
                    @if !tables.is_empty() {
                        div.card {
                            h2 { "Play them at your table" }
                            form #preview .command { (controls::choice("Table", "table", tables)) button { "Preview" } }
                            div #changes role="status" {}
                        }
                    }
                }
            }
        }
    }
}
