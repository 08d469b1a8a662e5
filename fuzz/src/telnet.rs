//! A client's bytes, through the server's own decoder, negotiation and screen. The rest of the server is not built.

#![allow(dead_code)]

#[path = "../../crates/triad-server/src/telnet/decoder.rs"]
mod decoder;
#[path = "../../crates/triad-server/src/telnet/negotiation.rs"]
mod negotiation;
#[path = "../../crates/triad-server/src/telnet/preferences.rs"]
mod preferences;
#[path = "../../crates/triad-server/src/telnet/screen.rs"]
mod screen;

use decoder::{Decoder, IAC, Input, SE};
use negotiation::Negotiation;
use preferences::Charset;
use screen::Screen;
use triad_rules::text::Grid;

/// Negotiates, takes `screen` choices, and shows every other line back.
pub fn converse(bytes: &[u8]) {
    let (mut decoder, mut screen) = (Decoder::default(), Screen::default());
    let mut negotiation = Negotiation::open(&mut screen);
    for input in bytes.iter().filter_map(|byte| decoder.push(*byte)) {
        match input {
            Input::Negotiation { verb, option } => negotiation.hear(verb, option, &mut screen),
            Input::Subnegotiation(details) => negotiation.hear_details(&details, &mut screen),
            Input::Line(line) => hear(&Charset::decode(line), &mut screen),
            Input::TooLong | Input::AreYouThere => screen.describe(),
        }
    }
    let fresh_start = [&[0, IAC, SE], &b"\n\nhelp\n"[..]].concat();
    let last = fresh_start.into_iter().filter_map(|byte| decoder.push(byte)).last();
    assert_eq!(last, Some(Input::Line(b"help".into())), "the decoder is stuck");
}

fn hear(line: &str, screen: &mut Screen) {
    let start = screen.unsent.len();
    match line.strip_prefix("screen ").map(|choice| screen.chosen.choose(choice)) {
        Some(Ok(())) => return,
        Some(Err(error)) => return screen.refuse(&error),
        None => screen.say(line),
    }
    screen.grid(&Grid::new("", [line.split('\t').map(str::to_owned).collect::<Vec<_>>()]));
    let shown = &screen.unsent[start..];
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\r\n".contains(byte);
    assert!(!shown.iter().any(is_control), "text steers the terminal");
    assert!(shown.chunk_by(|a, b| a == b).all(|run| run[0] != IAC || run.len() % 2 == 0), "text is a telnet command");
}
