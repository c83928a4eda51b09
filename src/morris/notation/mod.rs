//! Moves, positions, games and rules as people and other programs see them.

mod drawing;
mod fen;
mod malom;
mod mfen;
mod moves;
mod piece_lists;
mod rules_text;
mod sanmill;
mod sanmill_options;
mod setup;
#[cfg(test)]
pub mod tests;
mod view;

pub use sanmill_options::{SanmillError, SanmillSettings};
pub use setup::PositionError;
