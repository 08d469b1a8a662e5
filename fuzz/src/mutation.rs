//! Changes to whole numbers, words and lines. They get past a parser far more often than changes to bytes do.

use std::ops::Range;

use triad_rules::dice::{Dice, SeededDice};

/// At and beside the program's limits and those of machine integers.
const EDGES: &str = "0 0 0 1 1 2 3 -1 -1 -2 7 20 21 64 99 100 101 127 128 255 256 999 1000 1001 -1000 9999 10000 32768 \
                     65535 65536 100000 999999 1000000 1000000 1000000 -1000000 -1000000 1000001 2147483647 \
                     -2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 18446744073709551615";

struct Chooser(SeededDice);

impl Chooser {
    fn below(&mut self, count: usize) -> Option<usize> {
        let sides = u32::try_from(count).ok().filter(|sides| *sides > 0)?;
        Some(self.0.face(sides).ok()? as usize - 1)
    }

    fn among<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.collect();
        Some(items.swap_remove(self.below(items.len())?))
    }

    /// One of the longest runs of bytes that belong.
    fn run(&mut self, text: &[u8], belongs: fn(&u8) -> bool) -> Option<Range<usize>> {
        let runs = text.chunk_by(|one, next| belongs(one) == belongs(next));
        let runs = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end));
        self.among(runs.filter(|run| belongs(&text[run.start])))
    }
}

fn is_in_line(byte: &u8) -> bool {
    *byte != b'\n'
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || b"_-".contains(byte) || !byte.is_ascii()
}

fn spliced(text: &[u8], range: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// `None` leaves it to libFuzzer.
pub fn mutate(text: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut chooser = Chooser(SeededDice::new(seed.into()));
    match chooser.below(10)? {
        0..4 => {
            Some(spliced(text, chooser.run(text, u8::is_ascii_digit)?, chooser.among(EDGES.split(' '))?.as_bytes()))
        }
        4 => Some(spliced(text, chooser.run(text, is_in_line)?, b"")),
        // Products overflow only when several of their factors are large at once.
        5 => {
            let edge = chooser.among(["0", "1000", "999999", "1000000", "-1000000"].into_iter())?.as_bytes();
            (0..=chooser.below(24)?)
                .try_fold(text.to_vec(), |text, _| Some(spliced(&text, chooser.run(&text, u8::is_ascii_digit)?, edge)))
        }
        _ => None,
    }
}

/// `text` with a word or a line from `donor`.
pub fn cross(text: &[u8], donor: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut chooser = Chooser(SeededDice::new(seed.into()));
    if chooser.below(2)? == 0 {
        return Some(spliced(text, chooser.run(text, is_in_word)?, &donor[chooser.run(donor, is_in_word)?]));
    }
    let (end, line) = (chooser.run(text, is_in_line)?.end, &donor[chooser.run(donor, is_in_line)?]);
    Some(spliced(text, end..end, &[b"\n", line].concat()))
}
