//! The rules and the notation. Nothing here knows about strategy.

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
