//! Moves, positions and games as people and other programs see them.

mod drawing;
mod error;
mod fen;
mod moves;
mod parts;
mod piece_lists;
mod sanmill;
mod setup;
#[cfg(test)]
pub mod tests;
mod view;

pub use error::{MoveError, PositionError};
