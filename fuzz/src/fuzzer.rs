//! One libFuzzer program for every target. `TRIAD_FUZZ` names the target, and `run` sets it.

#![no_main]

mod characters;
mod commands;
mod mutation;
mod notation;
mod telnet;

/// Stands in for the server's errors, which its telnet files name.
mod error {
    pub type Error = Box<dyn std::error::Error>;
    pub type Result = std::result::Result<(), Error>;
}

use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TRIAD_FUZZ").expect("TRIAD_FUZZ names a target"));

fuzz_target!(|bytes: &[u8]| -> Corpus {
    match (TARGET.as_str(), str::from_utf8(bytes)) {
        ("telnet", _) => telnet::converse(bytes),
        (_, Err(_)) => return Corpus::Reject,
        ("dice", Ok(text)) => notation::dice(text),
        ("formulas", Ok(text)) => notation::formula(text),
        ("commands", Ok(text)) => commands::script(text),
        ("stat-blocks", Ok(text)) => characters::stat_block(text),
        ("sheets", Ok(text)) => characters::sheet(text),
        ("rules", Ok(text)) => characters::rules(text),
        (unknown, _) => panic!("there is no target `{unknown}`"),
    }
    Corpus::Keep
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    match mutation::mutate(&buffer[..size], seed).filter(|mutant| mutant.len() <= most) {
        Some(mutant) => fill(buffer, &mutant),
        None => libfuzzer_sys::fuzzer_mutate(buffer, size, most),
    }
});

fuzz_crossover!(|one: &[u8], other: &[u8], buffer: &mut [u8], seed: u32| {
    fill(buffer, &mutation::cross(one, other, seed).unwrap_or_default())
});

fn fill(buffer: &mut [u8], bytes: &[u8]) -> usize {
    let size = bytes.len().min(buffer.len());
    buffer[..size].copy_from_slice(&bytes[..size]);
    size
}
