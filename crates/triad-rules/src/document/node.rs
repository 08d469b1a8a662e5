//! A parsed TOML file, in which every key and value knows its place.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FORMAT, LARGEST_FILE};
use crate::diagnostic::{Diagnostic, MOST_MISTAKES, Mistakes, Source, Span};
use crate::name::{Name, NameMap};

const MOST_VALUES: usize = 20_000;
const MOST_ENTRIES: usize = 2_000;
const LONGEST_KEY: usize = 200;
const DEEPEST: usize = 24;

#[derive(Clone, Debug)]
pub struct Node {
    pub(super) value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    /// Kept as written, since a field of the user's own may hold any number.
    Number(String),
    Flag(bool),
    List(Vec<Node>),
    Table(NameMap<Node>),
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Mistakes> {
        if source.text.len() > LARGEST_FILE {
            return Err(Diagnostic::new(format!("{} is over the limit of 1 MiB", source.name)).into());
        }
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        let mut parser = Parser { source, mistakes: Vec::new(), values: 0 };
        for error in errors.iter().take(MOST_MISTAKES) {
            parser.syntax_error(error);
        }
        Mistakes::check(std::mem::take(&mut parser.mistakes))?;
        let root = Node { value: parser.table(table.get_ref(), 0), span: parser.span(0..0) };
        Mistakes::check(parser.mistakes)?;
        root.check_format()?;
        Ok(root)
    }

    /// A newer file is refused before its fields are, since they may mean something else by now.
    fn check_format(&self) -> Result<(), Diagnostic> {
        let Some(node) = self.get(&"format".into()) else { return Ok(()) };
        let mistake = match node.whole() {
            Some(1..=FORMAT) => return Ok(()),
            Some(newer) if newer > FORMAT => {
                Diagnostic::new(format!("this file is in format {newer}, and this Triad reads up to format {FORMAT}"))
                    .fix("install a newer Triad".to_owned())
            }
            _ => Diagnostic::new(format!("`format` must be {FORMAT}")),
        };
        Err(mistake.at(Some(&node.span)))
    }

    pub fn get(&self, key: &Name) -> Option<&Node> {
        self.entries()?.get(key)
    }

    pub fn entries(&self) -> Option<&NameMap<Node>> {
        if let Value::Table(entries) = &self.value { Some(entries) } else { None }
    }

    pub(crate) fn is_removal(&self) -> bool {
        matches!(self.value, Value::Flag(false))
    }

    /// The keys, at any depth, that are set to `false`.
    pub(crate) fn removals(&self) -> Vec<&Name> {
        let entries = self.entries().into_iter().flatten();
        entries.flat_map(|(key, it)| if it.is_removal() { vec![key] } else { it.removals() }).collect()
    }

    /// Moves `keys` out into a table of their own.
    pub(crate) fn split_off(&mut self, keys: &[&str]) -> Node {
        let mut taken = NameMap::default();
        if let Value::Table(entries) = &mut self.value {
            taken.extend(keys.iter().filter_map(|key| entries.shift_remove_entry(&Name::new(key))));
        }
        Node { value: Value::Table(taken), span: self.span.clone() }
    }

    /// A layer that removes whatever the layers under it hold at a dotted `path`.
    pub(crate) fn eraser(path: &str, span: &Span) -> Node {
        let node = |value| Node { value, span: span.clone() };
        let wrap = |inner, key| node(Value::Table(NameMap::from_iter([(Name::at(key, Some(span.clone())), inner)])));
        path.rsplit('.').fold(node(Value::Flag(false)), wrap)
    }

    /// The whole number here, also if it was typed as `7.0` or `"7"`.
    pub(crate) fn whole(&self) -> Option<i64> {
        let (Value::Number(text) | Value::Text(text)) = &self.value else { return None };
        let number: f64 = text.trim().parse().ok()?;
        (number.fract() == 0.0).then_some(number as i64)
    }

    pub(super) fn describe(&self) -> String {
        match &self.value {
            Value::Text(text) => format!("the text \"{}\"", text.chars().take(40).collect::<String>()),
            Value::Number(number) => number.chars().take(40).collect(),
            Value::Flag(flag) => flag.to_string(),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        }
    }
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    mistakes: Vec<Diagnostic>,
    values: usize,
}

impl Parser<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span { source: Arc::clone(self.source), range }
    }

    fn refuse(&mut self, message: String, range: Range<usize>) {
        self.mistakes.push(Diagnostic::new(message).at(Some(&self.span(range))));
    }

    fn refuse_depth(&mut self, range: Range<usize>) {
        self.refuse(format!("tables and lists nest deeper than the limit of {DEEPEST}"), range);
    }

    fn syntax_error(&mut self, error: &toml::de::Error) {
        let span = self.span(error.span().unwrap_or(0..0));
        if self.mistakes.iter().any(|earlier| earlier.span.as_ref().is_some_and(|at| at.line() == span.line())) {
            return;
        }
        // The parser has a limit of its own, which is deeper.
        if error.message().contains("recursion") {
            return self.refuse_depth(span.range);
        }
        let line = self.source.text.lines().nth(span.line() - 1).unwrap_or_default();
        let fix = match line.split_once('=') {
            _ if line.contains(['“', '”', '‘', '’']) => Some("use straight quotes (\") in place of curly ones"),
            _ if line.starts_with("```") => Some("remove this line, which is Markdown"),
            _ if line.contains('\r') => Some("save the file with Unix or Windows line endings"),
            _ if line.contains('\u{a0}') => Some("use ordinary spaces in place of no-break ones"),
            Some((key, _)) if key.trim().contains([' ', '!', '(']) && !key.contains(['"', '\'']) => {
                Some("put a name with spaces or punctuation in quotes, as in \"Combat Mastery\" = 1")
            }
            Some((_, value)) if error.message().contains("must be quoted") && value.contains(['+', '*', '/', '(']) => {
                Some("put a formula in quotes, as in health = \"body * 10\"")
            }
            None if line.trim().starts_with('[') && line.trim().contains(' ') && line.trim().ends_with(']') => {
                Some("put a name with spaces in quotes, as in [attributes.\"Combat Mastery\"]")
            }
            None if !line.trim_start().starts_with('[') => Some("write `name = value`, or start a comment with #"),
            _ => None,
        };
        self.mistakes.push(Diagnostic::new(error.message()).at(Some(&span)).fix(fix.map(str::to_owned)));
    }

    fn node(&mut self, value: &Spanned<DeValue<'_>>, depth: usize) -> Node {
        let span = self.span(value.span());
        self.values += 1;
        if self.values == MOST_VALUES + 1 {
            self.refuse(format!("this file is over the limit of {MOST_VALUES} values"), value.span());
        }
        let value = match value.get_ref() {
            _ if depth > DEEPEST => {
                self.refuse_depth(value.span());
                Value::Flag(false)
            }
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Number(
                i64::from_str_radix(number.as_str(), number.radix()).map_or(number.to_string(), |n| n.to_string()),
            ),
            DeValue::Float(number) => Value::Number(number.to_string()),
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                self.check_length(items.len(), value.span());
                Value::List(items.iter().map(|item| self.node(item, depth + 1)).collect())
            }
            DeValue::Table(table) => {
                self.check_length(table.len(), value.span());
                self.table(table, depth + 1)
            }
        };
        Node { value, span }
    }

    fn check_length(&mut self, length: usize, range: Range<usize>) {
        if length > MOST_ENTRIES {
            self.refuse(format!("{length} entries are over the limit of {MOST_ENTRIES}"), range);
        }
    }

    fn table(&mut self, table: &DeTable<'_>, depth: usize) -> Value {
        let mut entries = NameMap::<Node>::with_capacity_and_hasher(table.len(), Default::default());
        for (key, value) in table {
            let name = Name::at(key.get_ref(), Some(self.span(key.span())));
            if name.as_str().chars().count() > LONGEST_KEY {
                self.refuse(format!("this name is over the limit of {LONGEST_KEY} characters"), key.span());
            } else if let Some((earlier, _)) = entries.get_key_value(&name) {
                self.refuse(format!("`{name}` is the same name as `{earlier}`, given earlier"), key.span());
            }
            entries.insert(name, self.node(value, depth));
        }
        Value::Table(entries)
    }
}
