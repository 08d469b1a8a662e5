//! The log, the box that one types into, and what comes back.

use maud::{Markup, html};
use triad_table::{LONGEST_COMMAND, Reply, Role};

use crate::error::Result;
use crate::hub::Passage;
use crate::web::layout::sentence;
use crate::web::parts;

pub(super) fn pane(role: Role) -> Markup {
    let modes = [
        (Role::Player, "say ", "Say"),
        (Role::Player, "pose ", "Pose"),
        (Role::Player, "emit ", "Narrate"),
        (Role::Spectator, "ooc ", "OOC"),
        (Role::Spectator, "whisper GM=", "To GM"),
        (Role::Spectator, "note ", "Note"),
        (Role::Spectator, "", "Command"),
    ];
    html! {
        section #talk aria-label="Log" {
            div #log tabindex="0" role="region" aria-label="What has happened" {}
            div #news .unseen role="log" {}
            p #offline role="status" {}
            p #problem .problem role="alert" {}
            div #hints role="group" aria-label="Completions" {}
            form #chat {
                select #mode aria-label="Send as" { @for (_, prefix, label) in modes.iter().filter(|mode| mode.0 <= role) { option value=(prefix) { (label) } } }
                input #typed aria-label="Message or command" placeholder="Talk, or /help" maxlength=(LONGEST_COMMAND) autocomplete="off" enterkeyhint="send";
                button { "Send" }
            }
        }
    }
}

pub(in crate::web) fn passages(passages: &[Passage]) -> Markup {
    html! {
        @for passage in passages {
            div.passage.undone[passage.is_undone] {
                @if let Some(seq) = passage.seq.filter(|_| passage.is_post) {
                    button.purge type="button" data-command={ "purge " (seq.0) } data-confirm="Erase this post for good?" aria-label="Purge this post" title="Purge this post" { "×" }
                }
                @if passage.is_undone { span.tag { "undone" } }
                @for line in &passage.lines { (parts::line(line)) }
            }
        }
    }
}

pub(in crate::web) fn whole(recent: &[Passage], has_more: bool) -> Markup {
    html! {
        @if has_more { button #earlier type="button" { "Show earlier" } }
        @if recent.is_empty() { p.empty { "Nothing has happened yet. Rolls and talk appear here." } }
        (passages(recent))
    }
}

/// What only the sender is told. The feed brings the rest.
pub(in crate::web) fn reply(reply: &Reply) -> Markup {
    html! {
        @if !reply.answer.is_empty() || !reply.grids.is_empty() {
            div.passage.private { span.tag { "only you" } @for line in &reply.answer { (parts::line(line)) } @for grid in &reply.grids { (parts::grid(grid)) } }
        }
    }
}

/// The odds in a few words, to stand beside a button.
pub(in crate::web) fn odds(result: Result<Reply>) -> Markup {
    let reply = match result {
        Ok(reply) => reply,
        Err(error) => return html! { span.refusal { (parts::with_code(&sentence(error))) } },
    };
    let text = |field| reply.data.get(field).and_then(|value| value.as_str());
    let damage = reply.data.get("mean_damage").and_then(|value| value.as_f64()).filter(|mean| *mean > 0.0);
    let is_before_defence = reply.data.get("before_defence").is_some_and(|value| value == true);
    html! {
        b { (text("percent").unwrap_or_default()) } " "
        @match damage {
            Some(mean) => { @if is_before_defence { "on target" } @else { "to hit" } ", " b { (format!("{mean:.1}")) } " damage expected" }
            None => "chance",
        }
        small { (text("working").unwrap_or_default()) @if is_before_defence { "; before the target's defence and armour" } }
        @if let Some(refusal) = &reply.forbidden { span.refusal { (parts::with_code(&sentence(refusal))) } }
    }
}
