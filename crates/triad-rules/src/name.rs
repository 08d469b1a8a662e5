//! Names that match whatever their case, punctuation, accents or US/UK spelling.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Span;
use crate::document::At;

/// UK spellings and common variants, of four letters or more, each with the form that it is compared as.
const SPELLINGS: [(&str, &str); 14] = [
    ("armour", "armor"),
    ("avour", "avor"),
    ("colour", "color"),
    ("honour", "honor"),
    ("fence", "fense"),
    ("isation", "ization"),
    ("ised", "ized"),
    ("manoeuvre", "maneuver"),
    ("manoeuvr", "maneuver"),
    ("elling", "eling"),
    ("elled", "eled"),
    ("focussed", "focused"),
    ("theatre", "theater"),
    ("tyre", "tire"),
];

/// The form in which names are compared.
pub fn key_of(text: &str) -> String {
    // Only Latin accents go: other scripts' marks tell words apart.
    let is_kept =
        |c: &char| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace() || is_accent_or_punctuation(*c));
    let mut key: String = if text.is_ascii() {
        text.chars().filter(is_kept).map(|c| c.to_ascii_lowercase()).collect()
    } else {
        text.nfkd().filter(is_kept).flat_map(char::to_lowercase).collect()
    };
    // Loading rules makes thousands of keys, and one pass of four-byte comparisons clears nearly all of them.
    let starts_variant = |four: &[u8; 4]| SPELLINGS.iter().any(|(it, _)| it.as_bytes().first_chunk() == Some(four));
    if key.as_bytes().array_windows().any(starts_variant) {
        for (variant, usual) in SPELLINGS {
            if key.contains(variant) {
                key = key.replace(variant, usual);
            }
        }
    }
    if key.is_empty() { text.trim().to_owned() } else { key }
}

fn is_accent_or_punctuation(c: char) -> bool {
    matches!(c, '\u{2bc}' | '\u{300}'..='\u{36f}' | '\u{2000}'..='\u{206f}' | '\u{2212}' | '\u{feff}')
}

/// A name as it was written, and where. Copies share it, since every character repeats the names in its rules.
#[derive(Clone, Debug, Default)]
pub struct Name(Arc<Written>);

#[derive(Debug, Default)]
struct Written {
    text: String,
    key: String,
    span: Option<Span>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self::at(text, None)
    }

    pub(crate) fn at(text: &str, span: Option<Span>) -> Self {
        Self(Arc::new(Written { text: text.trim().to_owned(), key: key_of(text), span }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    pub fn key(&self) -> &str {
        &self.0.key
    }

    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    pub fn is(&self, text: &str) -> bool {
        self.0.key == key_of(text)
    }

    /// Splits "Phobia (heights)" into "Phobia" and "heights".
    pub fn split_subject(&self) -> (Name, Option<Name>) {
        let part = |text| Name::at(text, self.0.span.clone());
        match self.0.text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some((base, subject)) if !base.trim().is_empty() => (part(base), Some(part(subject))),
            _ => (self.clone(), None),
        }
    }

    /// "force_field" as "Force Field".
    pub fn title_case(&self) -> String {
        let capitalise = |word: &str| {
            let mut letters = word.chars();
            letters.next().map(|first| first.to_uppercase().chain(letters).collect::<String>())
        };
        self.0.text.split(['_', ' ']).filter_map(capitalise).collect::<Vec<_>>().join(" ")
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.key.hash(state);
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.text.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let At::<String> { value, span } = At::deserialize(deserializer)?;
        Ok(Self::at(&value, span))
    }
}

impl JsonSchema for Name {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Name".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

/// Entries in the order written, found by name.
pub type NameMap<T> = IndexMap<Name, T, FxBuildHasher>;

/// The place among `known` of the name `asked` for, or else of the only name that starts with it.
pub fn pick<'a>(asked: &Name, known: impl IntoIterator<Item = &'a Name>) -> Option<usize> {
    let mut started = Vec::new();
    for (at, name) in known.into_iter().enumerate().filter(|(_, name)| name.key().starts_with(asked.key())) {
        if name == asked {
            return Some(at);
        }
        started.push(at);
    }
    started.pop().filter(|_| started.is_empty() && !asked.key().is_empty())
}

/// The known name that `wrong` is most likely a slip for.
pub fn nearest<T: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    // In pairs of letters. A file can hold thousands of wrong names, and its rules thousands of right ones.
    const MOST_COMPARED: usize = 200_000;
    let wrong = key_of(wrong);
    let length = wrong.chars().count();
    let slips_allowed = (length / 3).clamp(1, 3);
    let mut compared = 0;
    let known = known.into_iter().take_while(|name| {
        compared += name.as_ref().len() * wrong.len();
        compared <= MOST_COMPARED
    });
    let letters = |key: &str| key.chars().fold(0_u32, |set, c| set | 1 << (c as u32 % u32::BITS));
    let own_letters = letters(&wrong);
    let distance = |name: &T| {
        let key = key_of(name.as_ref());
        // A slip changes the length by at most one, and the letters used by at most two. Few names pass both tests.
        let comparable = key.chars().count().abs_diff(length) <= slips_allowed
            && (letters(&key) ^ own_letters).count_ones() as usize <= 2 * slips_allowed;
        comparable.then(|| strsim::osa_distance(&key, &wrong)).filter(|slips| *slips <= slips_allowed)
    };
    let candidates = known.filter_map(|name| Some((distance(&name)?, name)));
    candidates.min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// Advice for a name that is not among `known`: the nearest one, or else the choices if they are few.
pub fn suggest<T: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = T>) -> Option<String> {
    const MOST_LISTED: usize = 20;
    let known: Vec<T> = known.into_iter().collect();
    if let Some(name) = nearest(wrong, &known) {
        return Some(format!("did you mean `{}`?", name.as_ref()));
    }
    (1..=MOST_LISTED).contains(&known.len()).then(|| format!("choose from {}", list(&known, "or")))
}

/// "a, b and c", with `last_joint` in place of "and".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, last_joint: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let texts: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match texts.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} {last_joint} {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// "1 round", "3 rounds".
pub fn count(number: impl fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_match() {
        for (one, other) in [
            ("Heavy Armour", "heavy-armor"),
            ("Super-Strength", "Superstrength"),
            ("Melee Defence", "MELEE_DEFENSE"),
            ("Focussed Damage", "Focused Damage"),
            ("Poor Manoeuvrability", "Poor Maneuverability"),
            ("Manoeuvre Bonus", "Maneuver Bonus"),
            ("Organisational Ties", "Organizational Ties"),
            ("Damn Healthy!", "damn healthy"),
            ("O’Brien", "O'Brien"),
            ("Zoë", "zoe"),
        ] {
            assert_eq!(Name::new(one), Name::new(other));
        }
    }

    #[test]
    fn different_names_stay_apart() {
        for (one, other) in [("かき", "かぎ"), ("美咲", "美"), ("🐺", "🦊"), ("!", "?"), ("Thug 1", "Thug 2")]
        {
            assert_ne!(Name::new(one), Name::new(other));
        }
    }

    #[test]
    fn a_slip_gets_the_nearest_name_and_a_stranger_gets_the_choices() {
        assert_eq!(suggest("bdoy", ["body", "mind"]).unwrap(), "did you mean `body`?");
        assert_eq!(suggest("luck", ["body", "mind"]).unwrap(), "choose from body or mind");
    }
}
