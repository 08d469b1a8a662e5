//! The table, used through its commands as its people use it.

mod campaign;
mod commands;
mod game;
mod language;
mod limits;
mod properties;
mod secrets;
mod transcripts;
mod turns;
mod undo;
