//! Standard output, as text for people or JSON for programs. Users' text passes through [`printable`] here.

use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use triad_odds::report::{Block, Report};
use triad_rules::fight::narration::{Line, Tone};
use triad_rules::text::{Grid, printable};

use crate::diagnostics;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
const BAR_WIDTH: usize = 30;

pub struct Output {
    is_json: bool,
    stream: BufWriter<AutoStream<io::Stdout>>,
    /// The first write that failed. Nothing is written after it.
    failure: Option<io::Error>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, stream: BufWriter::new(AutoStream::auto(io::stdout())), failure: None }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = write(&mut self.stream).err();
        }
    }

    /// One line of JSON, if JSON was asked for. The methods for text print only if it was not.
    pub fn json(&mut self, value: &impl Serialize) {
        if self.is_json {
            // JSON escapes most control characters, but not DEL or the C1 block, which terminals also obey.
            let text = serde_json::to_string(value).expect("results have only text as keys");
            let escape = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
            let text = if text.contains(char::is_control) { text.chars().map(escape).collect() } else { text };
            self.write(|stream| writeln!(stream, "{text}"));
        }
    }

    pub fn styled(&mut self, style: Style, text: &str) {
        if !self.is_json {
            self.write(|stream| writeln!(stream, "{style}{}{style:#}", printable(text)));
        }
    }

    pub fn text(&mut self, text: &str) {
        self.styled(Style::new(), text);
    }

    /// A file's whole text, keeping its lines and tabs.
    pub fn document(&mut self, text: &str) {
        for line in text.lines().filter(|_| !self.is_json).collect::<Vec<_>>() {
            let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
            self.write(|stream| writeln!(stream, "{line}"));
        }
    }

    pub fn grid(&mut self, grid: &Grid) {
        if !grid.title.is_empty() {
            self.styled(BOLD, &grid.title);
        }
        grid.lines().iter().for_each(|line| self.text(&format!("  {line}")));
    }

    pub fn report(&mut self, report: &Report) {
        report.shortfall.iter().for_each(|shortfall| diagnostics::warn(shortfall));
        self.styled(BOLD, &report.title);
        for block in &report.blocks {
            match block {
                Block::Gap => self.text(""),
                Block::Verdict(text) | Block::Text(text) => self.text(text),
                Block::Aside(text) => self.styled(DIM, text),
                Block::List { title, lines } => self.grid(&Grid::new(title, lines.iter().map(|line| [line.clone()]))),
                Block::Bars(bars) => self.grid(&bars.grid(BAR_WIDTH)),
                Block::Figures { grid, chosen } => {
                    let mark = |at: usize| if chosen.is_some_and(|chosen| chosen + 1 == at) { ">" } else { "" };
                    let rows =
                        grid.rows.iter().enumerate().map(|(at, row)| [vec![mark(at).into()], row.clone()].concat());
                    self.grid(&Grid::new(&grid.title, rows));
                }
                Block::Chart { .. } => {}
            }
        }
    }

    /// A story, with the results of each action set in under it.
    pub fn lines(&mut self, lines: &[Line]) {
        let mut indent = "";
        for line in lines.iter().filter(|_| !self.is_json).collect::<Vec<_>>() {
            let style = match line.tone {
                Tone::Heading => BOLD.underline(),
                Tone::Action => BOLD,
                Tone::Success => AnsiColor::Green.on_default(),
                Tone::Failure => AnsiColor::Yellow.on_default(),
                Tone::Harm => AnsiColor::Red.on_default(),
                Tone::Aside => DIM,
                Tone::Plain | Tone::Speech => Style::new(),
            };
            if matches!(line.tone, Tone::Heading | Tone::Action | Tone::Speech) {
                indent = "";
            }
            let (text, detail) = (printable(&line.text), printable(&line.detail));
            let detail = if detail.is_empty() { String::new() } else { format!("  {DIM}[{detail}]{DIM:#}") };
            self.write(|stream| writeln!(stream, "{indent}{style}{text}{style:#}{detail}"));
            if line.tone == Tone::Action {
                indent = "  ";
            }
        }
    }

    pub fn flush(&mut self) {
        self.write(|stream| stream.flush());
    }

    /// A reader that has closed the pipe has all that it wanted, so that is no failure.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }
}
