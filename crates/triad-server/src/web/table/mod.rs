//! The pages of a table. Each has the log beside panels that [`live`](super::live) keeps up to date.

mod actions;
mod attack;
mod board;
pub(super) mod characters;
mod hints;
pub(super) mod log;
mod master;
mod rolls;
pub(super) mod settings;
mod sheet;

use axum::extract::Query;
use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;
use triad_rules::rules::Rules;
use triad_table::{FighterView, Member, MemberId, Role, SheetView, Table, View};

pub(super) use self::hints::hints;
use super::layout::Page;
use super::parts;
use super::visitor::Sitter;
use crate::hub::Seat;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Screen {
    #[default]
    Table,
    Sheet,
    Characters,
    Settings,
}

/// What one page is looking at.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Focus {
    pub screen: Screen,
    /// The character that it acts for.
    pub name: String,
    pub difficulty: String,
    /// Whose move it was when the page was last drawn. A page that reconnects says so, and keeps its character.
    pub to_move: Option<String>,
}

/// All that a panel is drawn from.
struct Sight<'a> {
    table: &'a Table,
    member: MemberId,
    view: View,
    /// The table's own address.
    path: String,
    id: String,
}

impl Sight<'_> {
    fn rules(&self) -> &Rules {
        self.table.rules()
    }

    fn is_gm(&self) -> bool {
        self.view.role == Role::Gm
    }

    fn sheets(&self) -> impl Iterator<Item = SheetView<'_>> {
        self.table.sheets(self.member).filter(|_| self.view.role >= Role::Player)
    }

    fn fighter(&self, name: &str) -> Option<&FighterView> {
        self.view.fighters.iter().find(|fighter| fighter.name == name)
    }

    fn sheet_link(&self, name: &str) -> String {
        parts::link(&format!("{}/sheet", self.path), &[("name", name)])
    }

    /// The builder, for a new character or the one of this name.
    fn builder_link(&self, name: Option<&str>) -> String {
        let query: Vec<_> = [("table", &*self.id)].into_iter().chain(name.map(|name| ("name", name))).collect();
        parts::link("/builder", &query)
    }

    fn own(&self) -> Option<&Member> {
        self.table.members().find(|(id, _)| *id == self.member).map(|(_, member)| member)
    }

    fn turn(&self) -> Option<&str> {
        self.view.order.iter().find(|entry| entry.is_turn).map(|entry| entry.name.as_str())
    }

    /// The page follows the turn when it comes to a character of its own, and otherwise keeps to the one chosen.
    fn actor(&self, focus: &mut Focus) -> Option<SheetView<'_>> {
        let named = |name: &str| self.sheets().find(|sheet| sheet.name == name);
        if focus.to_move.as_deref() != self.turn() {
            focus.to_move = self.turn().map(str::to_owned);
            focus.name = self.turn().and_then(named).map_or(focus.name.clone(), |sheet| sheet.name.to_owned());
        }
        named(&focus.name).or_else(|| self.sheets().min_by_key(|sheet| !sheet.is_approved()))
    }
}

/// What goes inside each of a page's panels, by its id.
pub(super) fn panels(table: &Table, seat: &Seat, focus: &mut Focus) -> Vec<(&'static str, Markup)> {
    let (member, id) = (seat.member, seat.id.0.to_string());
    let sight = Sight { table, member, view: table.view(member), path: format!("/t/{id}"), id };
    let mut panels = vec![("turn", board::turn(&sight))];
    match focus.screen {
        Screen::Table => {
            let actor = sight.actor(focus);
            panels.extend([
                ("board", board::fighters(&sight)),
                ("actions", actions::panel(&sight, actor.as_ref())),
                ("rolls", rolls::panel(&sight, actor.as_ref())),
                ("approvals", master::approvals(&sight)),
                ("master-one", master::one_character(&sight, actor.as_ref())),
                ("master-all", master::whole_table(&sight)),
            ]);
        }
        Screen::Sheet => panels.push(("sheet", sheet::panel(&sight, focus))),
        Screen::Characters => {
            panels.extend([("approvals", master::approvals(&sight)), ("characters", characters::panel(&sight))])
        }
        Screen::Settings => panels.extend([("people", settings::people(&sight)), ("game", settings::game(&sight))]),
    }
    panels
}

/// A page with the log beside `inside`.
fn live_page(sitter: &Sitter, title: &str, here: &str, screen: &str, name: &str, inside: Markup) -> Response {
    let Sitter { user, seat } = sitter;
    let main = html! {
        main.live data-screen=(screen) data-role=(seat.role().title()) data-name=(name) data-socket={ "/t/" (seat.id.0) "/live" } data-pane="act" {
            h1.unseen { (title) }
            section #turn aria-label="Turn" {}
            (inside)
            (log::pane(seat.role()))
        }
    };
    let (account, seat) = (Some(&user.account), Some(seat));
    Page { title, account, seat, here, style: Some("table.css"), script: Some("live.js") }.render(main)
}

pub(super) async fn page(sitter: Sitter) -> Response {
    let is_gm = sitter.seat.role() == Role::Gm;
    let tab = |pane: &str, label: &str| html! { button type="button" data-show=(pane) aria-pressed=(pane == "act") { (label) } };
    let inside = html! {
        div.tabs role="group" aria-label="Panels" { (tab("act", "Act")) (tab("board", "Fighters")) @if is_gm { (tab("gm", "GM")) } (tab("log", "Log")) }
        section #board .pane aria-label="Fighters" tabindex="0" {}
        section #act .pane aria-label="Actions" { div #actions {} div #rolls {} }
        section #gm .pane aria-label="GM's tools" { div #approvals {} div #master-one {} div #master-all {} }
    };
    live_page(&sitter, &sitter.seat.name, "Table", "table", "", inside)
}

pub(super) async fn sheet_page(sitter: Sitter, Query(focus): Query<Focus>) -> Response {
    live_page(
        &sitter,
        &focus.name,
        "Characters",
        "sheet",
        &focus.name,
        html! { section #sheet .pane.page aria-label="Sheet" tabindex="0" {} },
    )
}
