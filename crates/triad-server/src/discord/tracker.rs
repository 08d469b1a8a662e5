//! A view of the table as one message.

use std::ops::Range;

use triad_table::View;

use super::buttons;
use super::message::Message;
use super::text::{self, LONGEST_MESSAGE, clip, escape, length};

const LONGEST_ROW: usize = 200;
const LONGEST_REMARK: usize = 150;
/// For the fences, and the two lines that announce cuts.
const RESERVED: usize = 100;
const ROWS_BEFORE_TURN: usize = 2;

pub(super) fn message(table_name: &str, view: &View) -> Message {
    let (grids, remark) = (view.grids(), |text: &str| escape(&clip(text, LONGEST_REMARK)));
    let titles = [Some(table_name), view.scene.as_deref(), grids.first().map(|grid| grid.title.as_str())];
    let titles: Vec<String> = titles.into_iter().flatten().map(|title| clip(title, LONGEST_REMARK / 3)).collect();
    let heading = format!("**{}**", escape(&titles.join(" · ")));
    let waiting: String = view.waiting().iter().map(|line| format!("\n{}", remark(line))).collect();

    let mut rows = Vec::new();
    for (at, grid) in grids.iter().enumerate() {
        for (place, line) in grid.lines().iter().enumerate() {
            let title = if at > 0 && place == 0 { format!("\n{}\n", grid.title) } else { String::new() };
            rows.push(title + &text::code(&clip(line, LONGEST_ROW)));
        }
    }
    let body = if rows.is_empty() {
        "Nobody is at the table yet. `/sheet file:` brings a character, and `/triad new NAME` makes one.".to_owned()
    } else {
        let turn = view.order.iter().position(|entry| entry.is_turn).unwrap_or(0);
        let shown = window(&rows, turn, LONGEST_MESSAGE - RESERVED - length(&heading) - length(&waiting));
        let cut = |hidden: usize, side: &str| (hidden > 0).then(|| format!("… {hidden} more {side}: /triad status"));
        let (above, below) = (cut(shown.start, "above"), cut(rows.len() - shown.end, "below"));
        text::block(&above.into_iter().chain(rows.drain(shown)).chain(below).collect::<Vec<_>>().join("\n"))
    };
    Message { content: format!("{heading}\n{body}{waiting}"), buttons: buttons::of(view) }
}

/// The rows that fit: the one whose turn it is, the last few to act, those to come, and then earlier ones.
fn window(rows: &[String], turn: usize, mut room: usize) -> Range<usize> {
    let mut fits = |at: &usize| room.checked_sub(length(&rows[*at]) + 1).inspect(|left| room = *left).is_some();
    fits(&turn);
    let start = (turn.saturating_sub(ROWS_BEFORE_TURN)..turn).rev().take_while(&mut fits).last().unwrap_or(turn);
    let last = (turn + 1..rows.len()).take_while(&mut fits).last().unwrap_or(turn);
    (0..start).rev().take_while(&mut fits).last().unwrap_or(start)..last + 1
}
