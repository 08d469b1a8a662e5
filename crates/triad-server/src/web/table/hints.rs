//! Help for a command that is being typed.

use maud::{Markup, html};
use triad_table::Command;

use crate::hub::Seat;

const MOST_OFFERED: usize = 100;

/// What the command takes, and buttons that each hold the whole line with its last word completed.
pub(in crate::web) async fn hints(seat: &Seat, typed: &str) -> Markup {
    let command = Command::parse(typed).filter(|_| typed.contains(' '));
    let help = match command {
        Some(command) => seat.peek(format!("help {}", command.verb)).await.ok(),
        None => {
            seat.pace().await;
            None
        }
    };
    let ((start, mut endings), fighters) = (seat.table().complete(seat.member, typed), seat.view().fighters);
    endings.sort_by_cached_key(|ending| fighters.iter().all(|fighter| fighter.name != *ending));
    html! {
        @if let Some([usage, about, ..]) = help.as_ref().map(|help| help.answer.as_slice()) { p { code { (usage.text) } " " (about.text) } }
        div {
            @for ending in endings.iter().take(MOST_OFFERED) { button type="button" value={ (typed[..start]) (ending) " " } { (ending) } }
        }
    }
}
