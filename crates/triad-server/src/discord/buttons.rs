//! Buttons for whatever the table is waiting for.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};
use triad_table::View;
use twilight_model::channel::message::component::{ButtonStyle, ComponentType};

use super::text::clip;

const LONGEST_LABEL: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Button {
    /// It names the moment too, so that a second click on "Next turn" does not end a second turn.
    pub id: String,
    pub command: &'static str,
    label: String,
}

/// They hold nothing that is not in the view.
pub(super) fn of(view: &View) -> Vec<Button> {
    let turn = view.order.iter().find(|entry| entry.is_turn).map(|entry| &entry.name);
    let button = |command, label: String| {
        let mut moment = DefaultHasher::new();
        (view.round, turn, &label).hash(&mut moment);
        Button { id: format!("{command}:{:x}", moment.finish()), command, label: clip(&label, LONGEST_LABEL) }
    };
    let mut buttons = match &view.question {
        Some(question) => question.answers.map(|it| button(it, format!("{}: {it}", question.fighter))).into(),
        None => Vec::from_iter(view.round.filter(|_| !view.waits_for_gm).map(|_| button("next", "Next turn".into()))),
    };
    buttons.extend(view.call.iter().map(|(check, _)| button("check", format!("Roll {check}"))));
    buttons
}

pub(super) fn rows(buttons: &[Button]) -> Value {
    let component = |(at, button): (usize, &Button)| {
        let style = if at == 0 { ButtonStyle::Primary } else { ButtonStyle::Secondary };
        json!({ "type": ComponentType::Button, "style": style, "label": button.label, "custom_id": button.id })
    };
    let row: Vec<Value> = buttons.iter().enumerate().map(component).collect();
    if row.is_empty() { json!([]) } else { json!([{ "type": ComponentType::ActionRow, "components": row }]) }
}
