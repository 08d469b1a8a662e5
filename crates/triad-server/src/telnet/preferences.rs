//! How someone's text is shown: what their client reported, and what they chose with `screen`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use triad_rules::name::key_of;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::error::Result;

pub const NARROWEST: u16 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Charset {
    Utf8,
    Latin1,
    Ascii,
}

impl Charset {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Latin1 => "Latin-1",
            Self::Ascii => "ASCII",
        }
    }

    /// Text that is not UTF-8 is read as Windows-1252, which is what clients that claim Latin-1 send.
    pub fn decode(bytes: Vec<u8>) -> String {
        String::from_utf8(bytes)
            .unwrap_or_else(|it| encoding_rs::WINDOWS_1252.decode_without_bom_handling(it.as_bytes()).0.into_owned())
    }

    /// The nearest text that has only this set's characters.
    pub fn approximate(self, text: Cow<'_, str>) -> Cow<'_, str> {
        let last = match self {
            Self::Latin1 if !text.is_ascii() => '\u{ff}',
            Self::Ascii if !text.is_ascii() => '\u{7f}',
            _ => return text,
        };
        let stand_in = |c: char| match c {
            _ if c <= last => Some(c),
            '‘' | '’' => Some('\''),
            '“' | '”' => Some('"'),
            '–' | '—' | '−' => Some('-'),
            '×' => Some('x'),
            _ if is_part_of_a_bar(c) => Some('#'),
            _ => (c.width() != Some(0)).then_some('?'),
        };
        let mut near = String::new();
        for c in text.nfc() {
            if c <= last { near.push(c) } else { near.extend(c.nfkd().filter_map(stand_in)) }
        }
        near.into()
    }
}

pub fn is_part_of_a_bar(c: char) -> bool {
    ('█'..='▏').contains(&c)
}

/// Each is `None` where nothing has been said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// In columns. With 0, lines are not wrapped.
    pub width: Option<u16>,
    pub colour: Option<bool>,
    /// For screen readers.
    pub plain: Option<bool>,
    pub charset: Option<Charset>,
}

impl Preferences {
    pub fn or(self, other: Self) -> Self {
        Self {
            width: self.width.or(other.width),
            colour: self.colour.or(other.colour),
            plain: self.plain.or(other.plain),
            charset: self.charset.or(other.charset),
        }
    }

    /// Reads a choice such as "width=100", "colour off" or "plain". Any of them may be "auto".
    pub fn choose(&mut self, choice: &str) -> Result {
        let (setting, value) = choice.split_once(['=', ' ']).unwrap_or((choice, "on"));
        let is_negative = value.contains('-');
        let value = key_of(value);
        let switch = || match value.as_str() {
            "on" => Ok(Some(true)),
            "off" => Ok(Some(false)),
            "auto" => Ok(None),
            _ => Err(format!("{setting} is on, off or auto")),
        };
        match (key_of(setting).as_str(), value.as_str()) {
            ("color" | "ansi", _) => self.colour = switch()?,
            ("plain", _) => self.plain = switch()?,
            ("width", "auto") => self.width = None,
            ("width", "off") => self.width = Some(0),
            ("width", columns) => {
                let columns = columns.parse().ok().filter(|columns| *columns >= NARROWEST && !is_negative);
                self.width = Some(columns.ok_or(format!("a width is {NARROWEST} to {}, off or auto", u16::MAX))?);
            }
            ("charset", "auto") => self.charset = None,
            ("charset", _) => {
                let known = [Charset::Utf8, Charset::Latin1, Charset::Ascii];
                let charset = known.into_iter().find(|charset| key_of(charset.name()) == value);
                self.charset = Some(charset.ok_or("a charset is UTF-8, Latin-1, ASCII or auto")?);
            }
            _ => return Err("`screen` sets width, colour, plain or charset, as in `screen width=100`".into()),
        }
        Ok(())
    }
}
