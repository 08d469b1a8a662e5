//! A result in words, figures and charts, for any front end to draw.

use maud::Markup;
use triad_rules::text::{Grid, bar};

use crate::budget::Stop;
use crate::encounter::Unused;

#[derive(Clone, Debug)]
pub struct Report {
    pub title: String,
    /// Why the result is less than was asked for, if it is.
    pub shortfall: Option<String>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Block {
    /// Parts one topic from the next.
    Gap,
    /// The answer in a sentence.
    Verdict(String),
    Text(String),
    /// How the result was found, or what it leaves out.
    Aside(String),
    List {
        title: String,
        lines: Vec<String>,
    },
    Bars(Bars),
    /// Its first row is its heading. `chosen` counts the rows after that.
    Figures {
        grid: Grid,
        chosen: Option<usize>,
    },
    /// It repeats figures that stand elsewhere in the report, so a terminal leaves it out.
    Chart {
        title: String,
        drawing: Markup,
    },
}

#[derive(Clone, Debug)]
pub struct Bars {
    pub title: String,
    pub columns: &'static [&'static str],
    /// A cell for each column, and the length of the bar from 0 to 1. The bar shows the second column.
    pub rows: Vec<(Vec<String>, f64)>,
}

/// What a front end calls the settings that a report may point its reader to.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub energy: &'static str,
    pub seed: &'static str,
    pub by_points: &'static str,
    pub count: &'static str,
    pub time_limit: &'static str,
}

impl Terms {
    pub fn why(&self, stop: Stop) -> String {
        match stop {
            Stop::Cancelled => "stopped".into(),
            Stop::OutOfTime => format!("reached the {}", self.time_limit),
        }
    }
}

impl Bars {
    /// As text, with bars of up to `width` cells.
    pub fn grid(&self, width: usize) -> Grid {
        Grid::new(
            &self.title,
            self.rows.iter().map(|(cells, length)| [cells.clone(), vec![bar(*length, width)]].concat()),
        )
    }
}

pub(crate) fn left_unused(unused: &[Unused]) -> impl Iterator<Item = Block> {
    unused.iter().map(|it| Block::Text(it.to_string()))
}

/// "20,000".
pub(crate) fn with_commas(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}
