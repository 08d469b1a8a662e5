//! Sets a field as a person names it, and keeps the entries that depend on it in step.

use toml_edit::Array;

use super::{locate, remove, set};
use crate::diagnostic::{Diagnostic, Source};
use crate::document::{self, Node};
use crate::name::{Name, suggest};
use crate::rules::Rules;
use crate::sheet::Sheet;

/// Sets the field that `typed` means in `text`, which `sheet` was read from.
pub fn assign(text: &str, sheet: &Sheet, rules: &Rules, typed: &str, value: &str) -> Result<String, Diagnostic> {
    let is_weapon = ["weapon", "weapons"].iter().any(|word| Name::new(typed).is(word));
    if let Some((weapon, _)) = rules.armoury.get_key_value(&Name::new(value)).filter(|_| is_weapon) {
        return set(text, &["weapons", weapon.as_str()], "{}");
    }
    let path = locate(sheet, rules, typed)?;
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
    let (number, subject) = Name::new(value).split_subject();
    match (path.as_slice(), number.as_str().parse::<i32>(), subject) {
        _ if typed.trim_start().starts_with('.') => set(text, &path, value),
        (["skills" | "attributes" | "defects", _], Ok(_), Some(subject)) => {
            assign(text, sheet, rules, &format!("{typed} ({subject})"), number.as_str())
        }
        (["stats", stat], Ok(level), None) => set_stat(text, sheet, rules, &Name::new(stat), level.into()),
        (["skills", skill], Ok(_), None) => set_skill(text, sheet, &Name::new(skill), value),
        ([_, _, .., field], ..) => require_read(set(text, &path, value)?, &Name::new(field)),
        _ => set(text, &path, value),
    }
}

/// Removes the field that `typed` means.
pub fn unassign(text: &str, sheet: &Sheet, rules: &Rules, typed: &str) -> Result<String, Diagnostic> {
    remove(text, &locate(sheet, rules, typed)?.iter().map(String::as_str).collect::<Vec<_>>())
}

/// A stat is the average of its Sub-Stats (S1), so a sheet must not give both. Setting it moves them all alike.
fn set_stat(text: &str, sheet: &Sheet, rules: &Rules, stat: &Name, level: i64) -> Result<String, Diagnostic> {
    let whole = rules.whole_of(stat).unwrap_or(stat);
    let parts = rules.stats.get(whole).map_or(&[][..], |whole| &whole.parts);
    let is_divided = whole != stat || parts.iter().any(|part| sheet.stats.contains_key(part));
    let value_of = |part| sheet.stats.get(part).or(sheet.stats.get(whole)).map(|value| i128::from(*value));
    let Some(values) = parts.iter().map(value_of).collect::<Option<Vec<_>>>().filter(|_| is_divided) else {
        return set(text, &["stats", stat.as_str()], &level.to_string());
    };
    let average = values.iter().sum::<i128>().div_euclid(values.len() as i128);
    let mut text = text.to_owned();
    for (part, old) in parts.iter().zip(values) {
        let new = if whole == stat {
            old + i128::from(level) - average
        } else if part == stat {
            level.into()
        } else {
            old
        };
        text = set(&text, &["stats", part.as_str()], &new.to_string())?;
    }
    if sheet.stats.contains_key(whole) { remove(&text, &["stats", whole.as_str()]) } else { Ok(text) }
}

/// A new specialisation joins the skill's entry. A second entry would be paid for all over again.
fn set_skill(text: &str, sheet: &Sheet, written: &Name, level: &str) -> Result<String, Diagnostic> {
    let (skill, spec) = written.split_subject();
    let earlier = sheet.skills.iter().find(|(name, _)| name.split_subject().0 == skill);
    let Some(((name, entry), spec)) = earlier.zip(spec).filter(|_| !sheet.skills.contains_key(written)) else {
        return set(text, &["skills", written.as_str()], level);
    };
    let new = spec.as_str().split(',').map(str::trim).filter(|new| !entry.specs.iter().any(|old| old.is(new)));
    let specs = Array::from_iter(entry.specs.iter().map(Name::as_str).chain(new));
    set(&set(text, &["skills", name.as_str()], level)?, &["skills", name.as_str(), "specs"], &specs.to_string())
}

/// Refuses a field that would be kept and never read, since whoever set it expects it to count.
fn require_read(text: String, field: &Name) -> Result<String, Diagnostic> {
    let unknown = Node::parse(&Source::new("the sheet", text.as_str()))
        .map(|root| document::read::<Sheet>(&[&root]).unknown_fields)
        .unwrap_or_default();
    match unknown.iter().find(|(key, _)| key == field) {
        Some((_, fields)) => {
            Err(Diagnostic::new(format!("that entry has no field `{field}`")).fix(suggest(field.as_str(), *fields)))
        }
        None => Ok(text),
    }
}
