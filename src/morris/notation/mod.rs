//! Moves, positions, games and rules as people and other programs see them.
//!
//! `fen` has our own text for positions, and `sanmill`, `mfen`, `malom` and `piece_lists` have other
//! programs'. Each reader fills in a `setup`, which checks that the position is possible.
//! `moves` reads moves, and `sanmill_options` translates rules. `drawing` and `rules_text` are for
//! people, `view` is the JSON for GUIs, and `encoding` has the arrays for machine learning.

mod drawing;
#[cfg(feature = "bindings")]
mod encoding;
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

#[cfg(feature = "bindings")]
pub use encoding::Encoding;
pub use sanmill_options::{SanmillError, SanmillSettings};
pub use setup::PositionError;
