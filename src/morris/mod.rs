//! Morris: its rules and notation, a search, and the tables that solve it.
//!
//! A [`Game`] takes moves and knows only the rules. An [`Oracle`] knows true values, and a
//! [`Player`] chooses moves.
#![allow(
    clippy::inline_always,
    reason = "hot code is compiled for the processor that its caller chose"
)]

mod board;
pub mod book;
mod cpu;
mod decision;
mod drawing;
mod error;
mod evaluation;
mod game;
mod judge;
mod layout;
mod memory;
mod moves;
mod notation;
mod oracle;
mod perfect;
mod perft;
mod piece_lists;
#[cfg(test)]
mod play_tests;
mod player;
mod points;
mod position;
mod rules;
mod sanmill;
mod search;
mod setup;
mod skill;
mod symmetry;
pub mod tables;
#[cfg(test)]
pub mod tests;
pub mod training;
mod traps;
mod value;
mod variant;
mod view;

pub use error::{MoveError, PositionError};
pub use game::{DrawRules, Game, Outcome};
pub use moves::Move;
pub use oracle::Oracle;
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use player::{Choice, Player, Request, Settings};
pub use position::{Color, Position};
pub use rules::Reason;
pub use search::{Clock, Info, Limits, Score, Signals};
pub use skill::Skill;
pub use value::Value;
pub use variant::Variant;
