//! Changes to a sheet's text that keep its comments, order, line endings and unknown fields.
//!
//! ```
//! use triad_rules::sheet::edit;
//!
//! let text = "[attributes]\nKensei = 1 # from her grandmother\n";
//! let edited = edit::set(text, &["attributes", "kensei", "cost"], "2")?;
//! assert_eq!(edited, "[attributes]\nKensei = { level = 1, cost = 2 } # from her grandmother\n");
//! # Ok::<(), triad_rules::diagnostic::Diagnostic>(())
//! ```

mod assign;
mod locate;
mod place;

use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value};

pub use self::assign::{assign, unassign};
pub use self::locate::locate;
use self::place::Place;
use crate::diagnostic::{Diagnostic, Source};
use crate::document::Node;
use crate::name::{Name, suggest};

const LONGEST_PATH: usize = 24;

/// Sets the value at `path`, making the tables on the way. A `value` that is not TOML is taken as text.
///
/// The result is TOML, but may not be a sheet: parse it before saving it.
pub fn set(text: &str, path: &[&str], value: &str) -> Result<String, Diagnostic> {
    rewrite(text, path, |root| set_in(root, Place::Sheet, path, value))
}

/// Removes the value or table at `path`. Comments on the lines above a value stay.
pub fn remove(text: &str, path: &[&str]) -> Result<String, Diagnostic> {
    rewrite(text, path, |root| remove_in(root, Place::Sheet, path))
}

/// Gives the entry at `path` another name, and keeps its place among the others.
pub fn rename(text: &str, path: &[&str], to: &str) -> Result<String, Diagnostic> {
    rewrite(text, path, |root| rename_in(root, Place::Sheet, path, to.trim()))
}

fn rename_in(item: &mut Item, place: Place, path: &[&str], to: &str) -> Result<(), Diagnostic> {
    let missing = || Diagnostic::new(format!("the sheet has no `{}` to rename", path[0]));
    let table = item.as_table_like_mut().ok_or_else(missing)?;
    let key = spelling(table, place, path[0]).ok_or_else(missing)?;
    if path.len() > 1 {
        let inner = table.get_mut(&key).ok_or_else(missing)?;
        return rename_in(inner, place.inside(&Name::new(&key)), &path[1..], to);
    }
    if to.is_empty() || spelling(table, place, to).is_some_and(|other| other != key) {
        return Err(Diagnostic::new(format!("`{key}` needs a name that no other entry has")));
    }
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    for old in keys {
        let value = table.remove(old.get()).unwrap_or_default();
        let new = if old.get() == key { Key::new(to).with_leaf_decor(old.leaf_decor().clone()) } else { old };
        table.entry_format(&new).or_insert(value);
    }
    Ok(())
}

fn rewrite(
    text: &str,
    path: &[&str],
    change: impl FnOnce(&mut Item) -> Result<(), Diagnostic>,
) -> Result<String, Diagnostic> {
    if path.is_empty() || path.len() > LONGEST_PATH || path.iter().any(|key| key.trim().is_empty()) {
        return Err(Diagnostic::new(format!("a path is 1 to {LONGEST_PATH} names, such as stats.body")));
    }
    let body = text.trim_start_matches('\u{feff}');
    Node::parse(&Source::new("the sheet", body)).map_err(|mut mistakes| mistakes.0.swap_remove(0))?;
    let mut document =
        body.replace("\r\n", "\n").parse::<DocumentMut>().map_err(|error| Diagnostic::new(error.message()))?;
    change(document.as_item_mut())?;
    let line_ending = if body.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(text[..text.len() - body.len()].to_owned() + &document.to_string().replace('\n', line_ending))
}

/// How `table` spells `wanted`.
fn spelling(table: &dyn TableLike, place: Place, wanted: &str) -> Option<String> {
    let wanted = place.field(&Name::new(wanted));
    table.iter().map(|(key, _)| key).find(|key| place.field(&Name::new(key)) == wanted).map(str::to_owned)
}

fn set_in(item: &mut Item, place: Place, path: &[&str], value: &str) -> Result<(), Diagnostic> {
    let Some((&wanted, rest)) = path.split_first() else { return replace(item, place, value) };
    if let (Some(field), Some(bare)) = (place.first_field(), item.as_value().filter(|it| !it.is_inline_table())) {
        let mut expanded = Value::from(InlineTable::from_iter([(field, bare.clone())]));
        *expanded.decor_mut() = bare.decor().clone();
        expanded.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
        *item = expanded.into();
    }
    let has_header = item.as_table().is_some_and(|table| !table.is_dotted());
    let inner = place.inside(&Name::new(wanted));
    let Some(table) = item.as_table_like_mut() else {
        return Err(Diagnostic::new(format!("`{wanted}` cannot go inside a value that is not a table")));
    };
    if let Some(existing) = spelling(table, place, wanted).and_then(|key| table.get_mut(&key)) {
        return set_in(existing, inner, rest, value);
    }
    let mut new = match inner {
        _ if rest.is_empty() => Item::None,
        Place::Sheet | Place::Section(_) if has_header => {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        }
        Place::Feature | Place::Skill => Value::from(1).into(),
        _ => InlineTable::new().into(),
    };
    set_in(&mut new, inner, rest, value)?;
    table.insert(wanted.trim(), new);
    respace(item);
    Ok(())
}

fn replace(item: &mut Item, place: Place, text: &str) -> Result<(), Diagnostic> {
    let mut value = value_for(place, text);
    if item.is_table_like() && !value.is_inline_table() {
        let Some(field) = place.first_field() else {
            return Err(Diagnostic::new(format!("a whole table cannot be set to `{text}`"))
                .fix("name one of its entries, as in stats.body or armour.Vest".to_owned()));
        };
        return set_in(item, place, &[field], text);
    }
    match (&mut *item, value) {
        (Item::Table(table), Value::InlineTable(entries)) => {
            table.clear();
            table.extend(entries);
            table.fmt();
            table.set_implicit(false);
            return Ok(());
        }
        (old, new) => {
            value = new;
            *value.decor_mut() = old.as_value().map(Value::decor).cloned().unwrap_or_default();
        }
    }
    *item = value.into();
    Ok(())
}

fn value_for(place: Place, text: &str) -> Value {
    let text = text.trim();
    let as_text = |text: &str| Value::from(text.trim().replace("\r\n", "\n"));
    match (place, text.parse::<Value>()) {
        (Place::Text, Ok(value)) if !value.is_str() => as_text(text),
        (_, Ok(value)) => value,
        (Place::List, Err(_)) => {
            let items = text.trim_start_matches('[').trim_end_matches(']').split(',');
            Array::from_iter(items.filter(|item| !item.trim().is_empty()).map(as_text)).into()
        }
        (_, Err(_)) => as_text(text),
    }
}

/// Mends the spaces in a `{ table }` that has gained or lost an entry, unless it was laid out over several lines.
fn respace(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut().filter(|table| !table.to_string().contains('\n')) {
        table.fmt();
        table.set_trailing("");
    }
}

fn remove_in(item: &mut Item, place: Place, path: &[&str]) -> Result<(), Diagnostic> {
    let (wanted, rest) = (path[0], &path[1..]);
    let Some(key) = item.as_table_like().and_then(|table| spelling(table, place, wanted)) else {
        let keys = item.as_table_like().into_iter().flat_map(|table| table.iter().map(|(key, _)| key));
        return Err(Diagnostic::new(format!("the sheet has no `{wanted}` to remove")).fix(suggest(wanted, keys)));
    };
    match item {
        _ if !rest.is_empty() => return remove_in(&mut item[&key], place.inside(&Name::new(wanted)), rest),
        Item::Table(table) => remove_keeping_comments(table, &key),
        _ => {
            item.as_table_like_mut().and_then(|table| table.remove(&key));
            respace(item);
        }
    }
    Ok(())
}

/// The lines above an entry belong to it, so they are handed to whatever line comes before them.
fn remove_keeping_comments(table: &mut Table, key: &str) {
    let raw = |text: Option<&RawString>| text.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let earlier = table.iter().take_while(|(other, _)| *other != key).filter(|(_, item)| item.is_value());
    let previous = earlier.last().map(|(other, _)| other.to_owned());
    let above = table.remove_entry(key).map(|(key, _)| raw(key.leaf_decor().prefix())).unwrap_or_default();
    if !above.contains('#') {
        return;
    }
    let above = above.trim_end();
    let append = |decor: &mut Decor| decor.set_suffix(format!("{}\n{above}", raw(decor.suffix())));
    if let Some(previous) = previous.and_then(|previous| table.get_mut(&previous)?.as_value_mut()) {
        append(previous.decor_mut());
    } else if table.position().is_some_and(|position| position > 0) {
        append(table.decor_mut());
    } else {
        let start = raw(table.decor().prefix());
        table.decor_mut().set_prefix(format!("{start}{above}\n"));
    }
}
