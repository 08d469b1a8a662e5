//! The lines of a script that is piped to `triad play`.

use std::io::{self, BufRead};

use triad_table::LONGEST_COMMAND;

/// In bytes. A line that fills this has more characters than any command may.
pub const LONGEST_LINE: usize = 4 * LONGEST_COMMAND + 4;

/// Each ends at LF, CR LF or CR, and comes as soon as it has ended. Anything past [`LONGEST_LINE`] is dropped.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let (mut bytes, mut is_after_return) = (input.bytes().fuse(), false);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for byte in &mut bytes {
            let Ok(byte) = byte else { return byte.err().map(Err) };
            match (std::mem::replace(&mut is_after_return, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\r' | b'\n') => return Some(Ok(line)),
                _ => line.extend((line.len() < LONGEST_LINE).then_some(byte)),
            }
        }
        (!line.is_empty()).then_some(Ok(line))
    })
}
