//! Forms that spell a table command. The command is the form's verb, then its switches, and then each field that has a
//! value, as the field's name followed by that value. So a field named `" with "` adds ` with Katana`.

use std::fmt::Display;

use maud::{Markup, html};

/// The name of a field whose value is a switch.
pub(super) const SWITCH: &str = "/";

pub(super) fn button(label: impl Display, command: impl Display) -> Markup {
    html! { button type="button" data-command=(command) { (label) } }
}

pub(super) fn main_button(label: impl Display, command: impl Display) -> Markup {
    html! { button.primary type="button" data-command=(command) { (label) } }
}

/// The id is what keeps a form's entries when its panel is redrawn.
pub(super) fn form(id: impl Display, verb: impl Display, fields: Markup, submit: &str) -> Markup {
    html! { form.command id=(id) data-verb=(verb) { (fields) button { (submit) } } }
}

/// A form that shows the odds of its command before it is sent.
pub(super) fn form_with_odds(id: impl Display, verb: impl Display, fields: Markup, submit: &str) -> Markup {
    html! { form.command id=(id) data-verb=(verb) { (fields) div.go { output.odds {} button.primary { (submit) } } } }
}

pub(super) fn fixed(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// A choice among values, each with its label.
pub(super) fn choice<V: Display, L: Display>(
    label: &str,
    name: &str,
    options: impl IntoIterator<Item = (V, L)>,
) -> Markup {
    html! { label { span { (label) } select name=(name) { @for (value, label) in options { option value=(value) { (label) } } } } }
}

pub(super) fn choice_of<V: Display>(label: &str, name: &str, values: impl IntoIterator<Item = V>) -> Markup {
    choice(label, name, values.into_iter().map(|value| (value.to_string(), value)))
}

/// A choice that may be left at `none`.
pub(super) fn optional<V: Display>(label: &str, name: &str, none: &str, values: impl IntoIterator<Item = V>) -> Markup {
    let values = values.into_iter().map(|value| (value.to_string(), value.to_string()));
    choice(label, name, [(String::new(), none.to_owned())].into_iter().chain(values))
}

pub(super) fn text(label: &str, name: &str, example: &str, is_required: bool) -> Markup {
    html! { label.wide { span { (label) } input name=(name) placeholder=(example) required[is_required] autocomplete="off"; } }
}

pub(super) fn number(label: impl Display, name: &str, least: Option<i64>, is_required: bool) -> Markup {
    html! { label.short { span { (label) } input type="number" name=(name) min=[least] required[is_required]; } }
}

pub(super) fn tick(label: impl Display, name: &str, value: impl Display) -> Markup {
    html! { label.tick { input type="checkbox" name=(name) value=(value); span { (label) } } }
}

/// A tick that says what it does, once it is ticked or pointed at.
pub(super) fn explained_tick(label: impl Display, about: &str, name: &str, value: impl Display) -> Markup {
    html! { div.explained title=(about) { (tick(label, name, value)) small { (about) } } }
}

/// A part that starts closed.
pub(super) fn fold(id: impl Display, title: impl Display, inside: Markup) -> Markup {
    html! { details id=(id) { summary { (title) } div.folded { (inside) } } }
}
