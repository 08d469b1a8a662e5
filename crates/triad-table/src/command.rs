//! The shape of a typed line: `command/switch left=right`.

use triad_rules::dice::Face;
use triad_rules::name::key_of;
use triad_rules::words::Words;

use crate::reply::{Done, Refused};

/// In characters.
pub const LONGEST_COMMAND: usize = 8_000;

#[derive(Clone, Debug)]
pub struct Command<'a> {
    pub verb: &'a str,
    /// In the form in which names are compared, and once the verb is known, in full.
    pub switches: Vec<String>,
    pub args: &'a str,
}

impl<'a> Command<'a> {
    /// `None` for a blank line or a comment.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim().trim_start_matches('\u{feff}');
        for (marks, verb) in [(&['"', '“'][..], "say"), (&[':'], "pose"), (&[';'], "semipose")] {
            if let Some(args) = line.strip_prefix(marks) {
                return Some(Self { verb, switches: Vec::new(), args: args.trim() });
            }
        }
        if line.is_empty() || line.starts_with('#') {
            return None;
        }
        let line = line.strip_prefix(['+', '/', '@']).unwrap_or(line);
        let (head, args) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(line.len()));
        let mut parts = head.split('/');
        let verb = parts.next().unwrap_or_default();
        Some(Self { verb, switches: parts.filter(|part| !part.is_empty()).map(key_of).collect(), args: args.trim() })
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.contains(&key_of(switch))
    }

    pub fn words(&self) -> Words<'a> {
        Words::new(self.args)
    }

    /// What is left and right of the first `=`.
    pub fn sides(&self) -> (&'a str, Option<&'a str>) {
        self.args.split_once('=').map_or((self.args, None), |(left, right)| (left.trim(), Some(right.trim())))
    }

    /// Splits "Aiko=off" or "Aiko off". With neither "on" nor "off", it is on.
    pub(crate) fn names_and_switch(&self) -> Done<(&'a str, bool)> {
        if let (names, setting @ Some(_)) = self.sides() {
            return Ok((names, on_or_off(setting)?));
        }
        let (names, last) = self.args.rsplit_once(' ').unwrap_or(("", self.args));
        Ok(on_or_off(Some(last)).map_or((self.args, true), |is_on| (names.trim(), is_on)))
    }

    /// Takes a closing "dice 3,4" off the end.
    pub fn take_dice(&mut self) -> Done<Option<Vec<Face>>> {
        let is_face_text = |c: char| c.is_ascii_digit() || c.is_whitespace() || matches!(c, ',' | '=');
        let before_faces = self.args.trim_end_matches(is_face_text);
        let faces = &self.args[before_faces.len()..];
        let (rest, word) = before_faces.split_at(before_faces.rfind([' ', '=', ',']).map_or(0, |at| at + 1));
        if !word.trim_start_matches('-').eq_ignore_ascii_case("dice") || !faces.contains(|c: char| c.is_ascii_digit()) {
            return Ok(None);
        }
        self.args = rest.trim_end();
        let faces = faces.split(|c: char| !c.is_ascii_digit()).filter(|face| !face.is_empty());
        faces
            .map(|face| face.parse().map_err(|_| Refused(format!("no die shows {face}"))))
            .collect::<Done<_>>()
            .map(Some)
    }
}

/// Reads "on" or "off". Nothing at all is "on".
pub(crate) fn on_or_off(text: Option<&str>) -> Done<bool> {
    match key_of(text.unwrap_or_default()).as_str() {
        "" | "on" | "yes" | "true" => Ok(true),
        "off" | "no" | "false" => Ok(false),
        other => Err(format!("`{other}` is neither on nor off").into()),
    }
}

/// Reads a text that is one whole number, with or without a sign.
pub(crate) fn integer(text: &str) -> Done<i64> {
    let mut words = Words::new(text);
    let number = match words.signed()? {
        None => words.number()?,
        signed => signed,
    };
    number.filter(|_| words.is_empty()).ok_or_else(|| format!("`{text}` is not a whole number").into())
}
