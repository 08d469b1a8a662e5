//! Mistakes in a user's file, each with its place and a way to mend it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::name::{Name, suggest};

/// Past this many mistakes in one file, the rest are mostly echoes.
pub(crate) const MOST_MISTAKES: usize = 100;

/// A file's text, and the name by which its user knows it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_breaks: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_breaks: OnceLock::new() })
    }
}

/// A stretch of a source, in bytes.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    /// The line on which it starts, counting from 1.
    pub fn line(&self) -> usize {
        let find_breaks = || self.source.text.match_indices('\n').map(|(at, _)| at).collect();
        self.source.line_breaks.get_or_init(find_breaks).partition_point(|at| *at < self.range.start) + 1
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One thing that is wrong, or worth knowing.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub fix: Option<String>,
    pub span: Option<Span>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fix: None, span: None }
    }

    /// "there is no skill `X`", with the likeliest of the `known` names.
    pub fn unknown<T: AsRef<str>>(what: &str, name: &Name, known: impl IntoIterator<Item = T>) -> Self {
        Self::new(format!("there is no {what} `{name}`")).at(name.span()).fix(suggest(name.as_str(), known))
    }

    pub fn at(self, span: Option<&Span>) -> Self {
        Self { span: span.cloned(), ..self }
    }

    pub fn fix(self, fix: impl Into<Option<String>>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = &self.span {
            write!(f, "{span}: ")?;
        }
        f.write_str(&self.message)?;
        self.fix.iter().try_for_each(|fix| write!(f, "; {fix}"))
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Diagnostic", 4)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("fix", &self.fix)?;
        fields.serialize_field("file", &self.span.as_ref().map(|span| &span.source.name))?;
        fields.serialize_field("line", &self.span.as_ref().map(Span::line))?;
        fields.end()
    }
}

/// Every reason why an input cannot be used.
#[derive(Clone, Debug, Serialize)]
pub struct Mistakes(pub Vec<Diagnostic>);

impl Mistakes {
    /// Fails if there are any, putting them in the order of their lines.
    pub fn check(mut found: Vec<Diagnostic>) -> Result<(), Self> {
        sort_by_place(&mut found);
        found.dedup_by(|one, other| one.to_string() == other.to_string());
        found.truncate(MOST_MISTAKES);
        if found.is_empty() { Ok(()) } else { Err(Self(found)) }
    }
}

pub(crate) fn sort_by_place(found: &mut [Diagnostic]) {
    found.sort_by_cached_key(|each| each.span.as_ref().map(|span| (span.source.name.clone(), span.range.start)));
}

impl From<Diagnostic> for Mistakes {
    fn from(only: Diagnostic) -> Self {
        Self(vec![only])
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Mistakes {}
