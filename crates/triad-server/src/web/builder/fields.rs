//! Fields that each edit one place in a sheet.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use maud::{Markup, html};
use triad_rules::name::Name;

/// A place in a sheet, such as `attributes`, `Kensei`, `level`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Path(pub Vec<String>);

impl Path {
    pub fn and(&self, step: impl Display) -> Self {
        Self(self.0.iter().cloned().chain([step.to_string()]).collect())
    }

    pub fn json(&self) -> String {
        serde_json::Value::from(self.0.clone()).to_string()
    }

    /// An id that stays the same from one drawing to the next, which keeps the focus where it is.
    pub fn id(&self, role: &str) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        format!("{role}-{:x}", hasher.finish())
    }

    pub fn number(&self, label: impl Display, value: Option<i64>, fallback: impl Display) -> Markup {
        html! { label.short { span { (label) } input id=(self.id("field")) type="number" inputmode="numeric" data-path=(self.json()) value=[value] placeholder=(fallback); } }
    }

    /// Buttons on either side of a number's field, so that a phone needs no keyboard for it.
    fn steppers(&self, of: impl Display, field: Markup) -> Markup {
        let button = |by: i8, sign: &str, verb: &str| {
            html! { button.step type="button" tabindex="-1" data-steps=(self.id("field")) data-by=(by) aria-label={ (verb) " " (of) } { (sign) } }
        };
        html! { div.stepper { (button(-1, "−", "Lower")) (field) (button(1, "+", "Raise")) } }
    }

    pub fn stat(&self, label: &str, value: Option<i64>, fallback: impl Display) -> Markup {
        self.steppers(label, self.number(label, value, fallback))
    }

    /// A number that an entry cannot do without, so an empty field changes nothing.
    pub fn level(&self, of: impl Display, what: &str, value: i64) -> Markup {
        let field = html! { input.level id=(self.id("field")) type="number" inputmode="numeric" required aria-label={ (of) " " (what) } title=(what) data-path=(self.json()) value=(value); };
        self.steppers(of, field)
    }

    pub fn text(&self, label: &str, value: impl Display) -> Markup {
        html! { label.wide { span { (label) } input id=(self.id("field")) data-path=(self.json()) value=(value) autocomplete="off"; } }
    }

    pub fn long_text(&self, label: &str, value: &str) -> Markup {
        html! { label.full { span { (label) } textarea id=(self.id("field")) data-path=(self.json()) rows="3" { "\n" (value) } } }
    }

    /// Names with commas between them. With `choices`, a menu adds to them.
    pub fn list<'a>(&self, label: &str, values: &[Name], choices: impl IntoIterator<Item = &'a Name>) -> Markup {
        let (id, choices) = (self.id("field"), choices.into_iter().collect::<Vec<_>>());
        html! {
            label.wide { span { (label) } input id=(id) data-path=(self.json()) data-list value=(values.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")) autocomplete="off"; }
            @if !choices.is_empty() { label { span { "Add one" } select data-adds-to=(id) { option value="" { "Choose…" } @for choice in choices { option { (choice) } } } } }
        }
    }

    pub fn choice<V: Display>(
        &self,
        label: &str,
        chosen: Option<impl Display>,
        fallback: &str,
        values: impl IntoIterator<Item = V>,
    ) -> Markup {
        let chosen = chosen.map(|chosen| Name::new(&chosen.to_string()));
        let is_chosen = |value: &V| chosen.as_ref().is_some_and(|chosen| chosen.is(&value.to_string()));
        html! {
            label { span { (label) } select id=(self.id("field")) data-path=(self.json()) {
                option value="" { (fallback) } @for value in values { option selected[is_chosen(&value)] { (value) } }
            } }
        }
    }

    pub fn name(&self, name: &Name) -> Markup {
        html! { label.wide { span { "Name, with any subject in brackets" } input id=(self.id("name")) data-renames=(self.json()) value=(name) autocomplete="off"; } }
    }

    pub fn remover(&self, name: impl Display) -> Markup {
        html! { button.remove type="button" data-path=(self.json()) data-value="null" aria-label={ "Remove " (name) } title="Remove" { "×" } }
    }
}
