//! What a command gives back to the one who typed it.

use serde::Serialize;
use serde_json::{Map, Value};
use triad_rules::diagnostic::{Diagnostic, Mistakes};
use triad_rules::dice::{DiceError, Expression, RollError, SyntaxError};
use triad_rules::fight::narration::Line;
use triad_rules::fight::odds::TooManyBranches;
use triad_rules::fight::tactics::Targeting;
use triad_rules::fight::{Fight, FighterId, Refusal, Scene};
use triad_rules::quantity::Energy;
use triad_rules::text::Grid;

use crate::view::View;
use crate::wager::Wager;

#[derive(Debug, Default, Serialize)]
pub struct Reply {
    /// What others did in the meantime, where a front end has no other way to tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<Line>,
    /// What the log's new entry tells this reader.
    #[serde(rename = "lines")]
    pub told: Vec<Line>,
    /// Everyone is told just that.
    #[serde(skip)]
    pub is_told_to_all: bool,
    /// For this reader alone, and not logged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answer: Vec<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grids: Vec<Grid>,
    /// Why the rules forbid the action whose odds these are, although the GM could force it.
    #[serde(skip)]
    pub forbidden: Option<Refusal>,
    /// The result's numbers, for programs.
    #[serde(flatten)]
    pub data: Map<String, Value>,
    /// What `status` shows. It is too large to copy into `data` quickly.
    #[serde(flatten)]
    pub view: Option<Box<View>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<Document>,
    #[serde(skip)]
    pub job: Option<Box<Job>>,
}

impl Reply {
    /// Adds the fields of `data`, for programs.
    pub fn attach(&mut self, data: impl Serialize) {
        if let Ok(Value::Object(fields)) = serde_json::to_value(data) {
            self.data.extend(fields);
        }
    }
}

/// A file for the front end to save or send.
#[derive(Clone, Debug, Serialize)]
pub struct Document {
    pub extension: &'static str,
    /// Where the user asked for it to go. Only a terminal may take this as a path.
    pub name: Option<String>,
    pub text: String,
}

/// Work that is too slow to do while the table waits. It holds only what the asker may know.
#[derive(Clone, Debug)]
pub enum Job {
    /// The odds of each total.
    Dice(Expression),
    /// The odds of an attack that can go many ways.
    Action(Wager),
    Advise {
        scene: Scene,
        fight: Fight,
        who: FighterId,
        foe: FighterId,
        most_energy: Energy,
    },
    Duel(Scene),
    Simulate {
        scene: Scene,
        fight: Fight,
        sides: Vec<String>,
        fights: Option<u64>,
        targeting: Targeting,
    },
}

/// Why a command was not carried out. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub String);

macro_rules! refusals {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Refused {
            fn from(cause: $cause) -> Self {
                Self(cause.to_string())
            }
        }
    )*};
}

refusals!(String, &str, Diagnostic, Mistakes, Refusal, DiceError, RollError, SyntaxError, TooManyBranches);

macro_rules! refuse {
    ($($reason:tt)+) => { return Err($crate::Refused(format!($($reason)+))) };
}

macro_rules! require {
    ($holds:expr, $($reason:tt)+) => { ($holds).then_some(()).ok_or_else(|| $crate::Refused(format!($($reason)+)))? };
}

pub(crate) use {refuse, require};

pub(crate) type Done<T = ()> = Result<T, Refused>;
