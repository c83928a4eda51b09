//! Moves, positions, games and rules as people and other programs see them.

mod drawing;
mod fen;
mod moves;
mod piece_lists;
mod rules_text;
mod sanmill;
mod setup;
#[cfg(test)]
pub mod tests;
mod view;

pub use setup::PositionError;
