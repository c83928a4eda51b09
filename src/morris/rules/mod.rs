//! The rules, from a board's points up to a whole game.
//!
//! A [`Layout`] is the men alone, seen from the side to move. A [`Position`] adds colours and
//! clocks, and a [`Game`] the history.

mod board;
mod color;
mod game;
mod generator;
mod illegal;
mod layout;
mod moves;
mod perft;
mod points;
mod position;
mod symmetry;
#[cfg(test)]
pub mod tests;
mod variant;

pub use board::Board;
pub use color::Color;
pub use game::{DrawRules, Game, Outcome};
pub use generator::{FEWEST_MEN, Reason, Verdict};
pub use illegal::Illegal;
pub use layout::Layout;
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use points::{Point, Points, each, ones};
pub use position::Position;
pub use variant::{UnknownVariant, Variant};
