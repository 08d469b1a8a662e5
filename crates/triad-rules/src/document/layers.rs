//! Reads a stack of files as one value.
//!
//! Tables merge key by key, any other value replaces what is under it, and `false` removes it. A bare value stands
//! for a table's first field, so `Kensei = 2` is `Kensei = { level = 2 }`. Merging happens while reading, because only
//! then is it known which values are tables.

use std::cell::RefCell;
use std::fmt;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use smallvec::{SmallVec, smallvec};

use super::node::{Node, Value};
use super::values::SPANNED;
use crate::diagnostic::{Diagnostic, MOST_MISTAKES, Span};
use crate::formula::LARGEST;
use crate::name::{Name, key_of, suggest};

/// What came of reading a stack of files.
pub struct Reading<T> {
    /// The value with its mistaken parts left out, if it can stand without them.
    pub value: Option<T>,
    pub mistakes: Vec<Diagnostic>,
    /// Keys that no field answers to, each with the fields that it could have been.
    pub unknown_fields: Vec<(Name, &'static [&'static str])>,
    /// Keys whose values were left out.
    pub dropped: Vec<Name>,
}

/// Reads `layers`, the lowest first. Serde stops at one mistake, so each is set aside and the reading tried again.
pub fn read<T: DeserializeOwned>(layers: &[&Node]) -> Reading<T> {
    let mut shared = Shared::default();
    let mut mistakes = Vec::new();
    let value = loop {
        let root = Stack { nodes: layers.iter().copied().collect(), key: None, shared: &shared };
        let fault = match T::deserialize(root) {
            Ok(value) => break Some(value),
            Err(Error(fault)) => *fault,
        };
        let is_echo = fault.missing.is_some_and(|field| shared.dropped.last().is_some_and(|key| key.is(field)));
        if !is_echo {
            let whole_file = layers.last().map(|layer| &layer.span);
            mistakes.push(fault.diagnostic.at(fault.blamed.as_ref().map(|blamed| &blamed.span).or(whole_file)));
        }
        match fault.blamed {
            Some(Blamed { node, key: Some(key), .. })
                if mistakes.len() < MOST_MISTAKES && shared.set_aside.insert(node) =>
            {
                shared.dropped.push(key);
            }
            _ => break None,
        }
    };
    let unknown_fields = shared.unknown_fields.into_inner().into_values().collect();
    Reading { value, mistakes, unknown_fields, dropped: shared.dropped }
}

#[derive(Default)]
struct Shared {
    set_aside: FxHashSet<*const Node>,
    dropped: Vec<Name>,
    /// By the key's address, since each new try meets the same keys again.
    unknown_fields: RefCell<IndexMap<*const Name, (Name, &'static [&'static str])>>,
}

impl Shared {
    fn keeps(&self, node: &Node) -> bool {
        !self.set_aside.contains(&std::ptr::from_ref(node))
    }
}

#[derive(Debug)]
struct Fault {
    diagnostic: Diagnostic,
    missing: Option<&'static str>,
    blamed: Option<Blamed>,
}

#[derive(Debug)]
struct Blamed {
    node: *const Node,
    key: Option<Name>,
    span: Span,
}

#[derive(Debug)]
struct Error(Box<Fault>);

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Fault { diagnostic, missing: None, blamed: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Diagnostic::new(message.to_string()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        let mut error = Self::custom(format_args!("`{field}` is missing"));
        error.0.missing = Some(field);
        error
    }
}

type Nodes<'a> = SmallVec<[&'a Node; 2]>;

/// What each layer holds at one place. Never empty.
#[derive(Clone)]
struct Stack<'a> {
    nodes: Nodes<'a>,
    key: Option<&'a Name>,
    shared: &'a Shared,
}

impl<'a> Stack<'a> {
    fn top(&self) -> &'a Node {
        self.nodes[self.nodes.len() - 1]
    }

    fn expected(&self, what: &str) -> Error {
        let subject = self.key.map_or("this".to_owned(), |key| format!("`{key}`"));
        Diagnostic::new(format!("{subject} must be {what}, not {}", self.top().describe())).into()
    }

    /// Reads this value, and takes the blame for a mistake that nothing inside it has claimed.
    fn give<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        let (node, key) = (self.top(), self.key);
        seed.deserialize(self).map_err(|mut error| {
            if let (None, Some(key), Some(field)) = (&error.0.blamed, key, error.0.missing) {
                error.0.diagnostic.message = format!("`{key}` needs a `{field}`");
            }
            error.0.blamed.get_or_insert_with(|| Blamed { node, key: key.cloned(), span: node.span.clone() });
            error
        })
    }

    /// The merged entries of these tables, with bare values filed under `first_field`.
    fn entries(&self, first_field: Option<&'a Name>) -> Result<Entries<'a>, Error> {
        let mut merged = IndexMap::<&Name, (&Name, Nodes<'a>), FxBuildHasher>::default();
        let mut add = |key: &'a Name, node: &'a Node| {
            let (latest_key, nodes) = merged.entry(key).or_insert_with(|| (key, Nodes::new()));
            *latest_key = key;
            let is_flag = |node: &Node| matches!(node.value, Value::Flag(_));
            match (nodes.last(), &node.value) {
                (Some(under), Value::Flag(false)) if !is_flag(under) => nodes.clear(),
                (Some(under), _) if is_flag(under) => *nodes = smallvec![node],
                _ => nodes.push(node),
            }
        };
        for &node in &self.nodes {
            match (&node.value, first_field) {
                (Value::Table(entries), _) => {
                    entries.iter().filter(|(_, node)| self.shared.keeps(node)).for_each(|(key, node)| add(key, node));
                }
                (Value::Flag(false), _) => {
                    let key = self.key.map_or("", Name::as_str);
                    return Err(Diagnostic::new(format!("there is no `{key}` to remove")).into());
                }
                (_, Some(field)) => add(field, node),
                (_, None) => return Err(self.expected("a table")),
            }
        }
        let entries = merged.into_iter().filter(|(_, (_, nodes))| !nodes.is_empty());
        let stack = |(first_key, (key, nodes))| (first_key, Stack { nodes, key: Some(key), shared: self.shared });
        Ok(Entries { left: entries.map(stack).collect::<Vec<_>>().into_iter(), fields: None, value: None })
    }

    fn whole(&self, least: i64) -> Result<i64, Error> {
        match self.top().whole() {
            Some(number) if (least..=LARGEST).contains(&number) => Ok(number),
            Some(_) => Err(self.expected(&format!("from {least} to {LARGEST}"))),
            None => Err(self.expected("a whole number")),
        }
    }
}

impl<'de> de::Deserializer<'de> for Stack<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.top().value {
            Value::Text(text) | Value::Number(text) => visitor.visit_str(text),
            _ => Err(self.expected("text or a number")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.top().value {
            Value::Flag(flag) => visitor.visit_bool(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.whole(-LARGEST)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.whole(0)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if name == SPANNED {
            super::values::lend_span(&self.top().span);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match &self.top().value {
            Value::List(items) => items.as_slice(),
            _ => std::slice::from_ref(self.top()),
        };
        let item = |node| Stack { nodes: smallvec![node], key: self.key, shared: self.shared };
        visitor.visit_seq(Items(items.iter().filter(|node| self.shared.keeps(node)).map(item)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let is_short = self.nodes.iter().any(|node| node.entries().is_none());
        let first_field = fields.first().filter(|_| is_short).map(|field| Name::new(field));
        let stack: Stack<'_> = Stack { nodes: self.nodes.iter().copied().collect(), ..self };
        visitor.visit_map(Entries { fields: Some(fields), ..stack.entries(first_field.as_ref())? })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Value::Text(text) = &self.top().value else { return Err(self.expected("text")) };
        let Some(variant) = find(&Name::new(text), variants) else {
            let key = self.key.map_or("", Name::as_str);
            return Err(Diagnostic::new(format!("`{key}` cannot be `{text}`")).fix(suggest(text, variants)).into());
        };
        visitor.visit_enum(StrDeserializer::new(variant))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u64 f32 f64 char str string bytes byte_buf unit unit_struct tuple tuple_struct identifier
        ignored_any
    }
}

fn find(name: &Name, known: &'static [&'static str]) -> Option<&'static str> {
    let exact = known.iter().find(|each| **each == name.as_str());
    exact.or_else(|| known.iter().find(|each| key_of(each) == name.key())).copied()
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = Stack<'a>>> de::SeqAccess<'de> for Items<I> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.0.next().map(|item| item.give(seed)).transpose()
    }
}

struct Entries<'a> {
    left: std::vec::IntoIter<(&'a Name, Stack<'a>)>,
    fields: Option<&'static [&'static str]>,
    value: Option<Stack<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        for (first_spelling, stack) in self.left.by_ref() {
            let latest = stack.key.unwrap_or(first_spelling);
            let key = match self.fields {
                None => first_spelling.as_str(),
                Some(fields) => {
                    let Some(field) = find(latest, fields) else {
                        stack.shared.unknown_fields.borrow_mut().insert(latest, (latest.clone(), fields));
                        continue;
                    };
                    field
                }
            };
            self.value = Some(stack);
            return seed.deserialize(Key { text: key, span: latest.span() }).map(Some);
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value.take().expect("serde asks for a key before its value").give(seed)
    }
}

struct Key<'a> {
    text: &'a str,
    span: Option<&'a Span>,
}

impl<'de> de::Deserializer<'de> for Key<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Error> {
        self.span.into_iter().for_each(super::values::lend_span);
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}
