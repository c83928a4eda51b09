//! The rules and the notation, with nothing of strategy.

mod board;
mod board_file;
mod game;
mod hands;
mod notation;
mod place;
mod position;
mod reach;
mod round;
mod seal;
mod seats;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use board_file::BoardError;
pub use game::{Game, Mark, Outcome, Stage};
pub use hands::{HANDS, Hands, SUMS};
pub use notation::Move;
pub use place::{Direction, Place};
pub use position::Position;
pub use round::{Journey, play_round};
pub use seal::{Seal, Secret, hex};
pub use seats::{BySeat, MAX_PLAYERS, PLAYERS};
