//! The rules and the notation. Nothing here knows about strategy.
//!
//! A `board` is data, which `board_file` reads and writes. `position` plays one round on it, and
//! `game` adds the history and checks `moves` and their commitments. `notation` parses the text.

mod board;
mod board_file;
mod game;
mod moves;
mod notation;
mod position;
#[cfg(test)]
mod tests;

pub use board::{Board, Direction, Place};
pub use board_file::BoardError;
pub(crate) use game::{Checkpoint, RoundStage};
pub use game::{Game, Outcome};
pub use moves::{Commitment, Hands, Move, Secret};
pub(crate) use moves::{HANDS, SUMS, hex};
pub use position::Position;
pub(crate) use position::{BySeat, Journey, MAX_PLAYERS, PLAYERS, play_round};
