//! The people at a table, its invitations, its rules and its scene logs.

use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::Form;
use maud::{Markup, html};
use serde::Deserialize;
use triad_store::PassId;
use triad_table::{MemberId, Role};

use super::{Sight, live_page};
use crate::error::Result;
use crate::web::controls::{SWITCH, button, choice, choice_of, form, tick};
use crate::web::visitor::Sitter;
use crate::web::{Site, parts};

async fn invitations(site: &Site, sitter: &Sitter, new_link: Option<String>) -> Result<Markup> {
    let invitations = sitter.seat.invitations().await?;
    let is_open = site.hub.open_tables().await?.iter().any(|listing| listing.id == sitter.seat.id);
    let is_local_only = site.address.url.host_str().is_some_and(|host| ["127.0.0.1", "[::1]"].contains(&host));
    Ok(html! {
        div.card {
            h2 { "Invitations" }
            @if let Some(link) = &new_link { (parts::secret("Send this link. It is shown only now.", link)) }
            @if is_local_only { p.hint { "Only this machine can reach the server. Start it with " code { "--lan" } " to let phones in." } }
            form method="post" {
                div.buttons {
                    button.primary name="invite" value="player" { "Invite players" }
                    button name="invite" value="spectator" { "Invite spectators" }
                    button name="open" value=(!is_open) { @if is_open { "Close the table to walk-ins" } @else { "Open to anyone with an account" } }
                }
                ul.rows {
                    @for each in &invitations {
                        li { span { "A link for " (each.role.title()) "s, until " (each.expires.strftime("%-d %B %Y")) } button name="revoke" value=(each.id.0) { "Revoke" } }
                    }
                }
            }
        }
    })
}

async fn render(site: &Site, sitter: &Sitter, new_link: Option<String>) -> Result<Response> {
    let invitations = if sitter.seat.role() == Role::Gm {
        invitations(site, sitter, new_link).await?
    } else {
        html! {}
    };
    let inside = html! { section.pane.page aria-label="Settings" tabindex="0" { (invitations) div #people .card {} div #game {} } };
    Ok(live_page(sitter, "Settings", "Settings", "settings", "", inside))
}

pub(in crate::web) async fn page(State(site): State<Site>, sitter: Sitter) -> Result<Response> {
    render(&site, &sitter, None).await
}

#[derive(Deserialize)]
pub(in crate::web) struct Change {
    invite: Option<Role>,
    revoke: Option<i64>,
    open: Option<bool>,
}

pub(in crate::web) async fn change(
    State(site): State<Site>,
    sitter: Sitter,
    Form(change): Form<Change>,
) -> Result<Response> {
    let seat = &sitter.seat;
    seat.require_gm()?;
    if let Some(role) = change.invite {
        let link = format!("{}join/{}", site.address.url, seat.invite(role).await?);
        return render(&site, &sitter, Some(link)).await;
    }
    if let Some(id) = change.revoke {
        seat.revoke_invitation(PassId(id)).await?;
    }
    if let Some(is_open) = change.open {
        seat.set_open(is_open).await?;
    }
    Ok(Redirect::to(&format!("/t/{}/settings", seat.id.0)).into_response())
}

pub(super) fn people(sight: &Sight) -> Markup {
    html! {
        h2 { "People" }
        ul.rows {
            @for (id, member) in sight.table.members() {
                @let name = &member.name;
                li {
                    span { b { (name) } " " small { (member.role.title()) @if member.trusted { ", may use real dice" } } }
                    @if sight.is_gm() && id != MemberId::HOST && id != sight.member {
                        div.buttons {
                            @for role in [Role::Player, Role::Spectator, Role::Gm].into_iter().filter(|role| *role != member.role) {
                                (button(format!("Make {}", role.title()), format!("seat {name}={}", role.title())))
                            }
                            @if member.trusted { (button("No real dice", format!("trust {name}=off"))) } @else { (button("Allow real dice", format!("trust {name}"))) }
                            button type="button" data-command={ "unseat " (name) } data-confirm={ "Remove " (name) " from the table? They stay out until you let them back in. Every invitation link stops working too." } { "Remove" }
                        }
                    }
                }
            }
            @for (_, member) in sight.table.departed().filter(|_| sight.is_gm()) {
                li { span { (member.name) " " small { "removed" } } (button("Let back in", format!("seat {}", member.name))) }
            }
        }
    }
}

pub(super) fn game(sight: &Sight) -> Markup {
    let scenes = sight.table.scenes().zip(1..).map(|(title, at)| (at, title)).collect::<Vec<_>>();
    let scenes = scenes.into_iter().rev().chain([(0, "Before the first scene")]);
    let export = html! { (choice("Scene", " ", scenes)) (choice("As", SWITCH, [("html", "A web page"), ("markdown", "Markdown")])) (tick("With what only I saw", SWITCH, "mine")) };
    html! {
        div.card {
            h2 { "Rules" }
            p { "This table plays " b { (sight.rules().name) } "." }
            @if sight.is_gm() {
                form.stack #rules data-verb="rules" data-sticky {
                    (parts::rules_picker(" ", "+", &sight.rules().name))
                    div.buttons { button { "Show whom it affects" } button name=(SWITCH) value="apply" { "Change the rules" } }
                }
                p.hint { "A change here replaces all of the rules, your own included. Write your own in " a href={ "/lab?table=" (sight.id) "#rules" } { "the lab" } "." }
                (form("untrained", "untrained", choice_of("Untrained skills are", " ", ["free", "1 harder", "2 harder", "3 harder", "4 harder", "forbidden"]), "Set"))
            }
        }
        div.card { h2 { "Scene logs" } (form("export", "export", export, "Download")) }
    }
}
