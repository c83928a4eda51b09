//! The rules, from a board's points up to a whole game.
//!
//! A [`Variant`] is a name and its [`Rules`], which are data. There are two move generators:
//!
//! - The general path, in `general`, plays any rules. Its [`State`] moves by atomic [`Action`]s.
//! - The fast path, in `fast`, plays the rule sets that need only two bitboards and two hands. Its
//!   [`Layout`] moves by whole turns. Search, perft and the tablebases use it wherever it applies.
//!
//! A [`Position`] is a variant, a state and the clocks, and a [`Game`] adds the history.

mod bitboard;
mod board;
mod fast;
mod game;
mod general;
mod keys;
mod moves;
mod outcome;
mod perft;
mod position;
#[cfg(test)]
pub mod tests;
mod variant;
mod variant_file;

pub use bitboard::{Bitboard, BitboardIter, Point, set_bits};
pub use board::{Board, Coordinates};
pub use fast::{FastRules, Layout, MAX_MOVES, MoveList, PackedMove, RingBoard, ring_image};
pub use game::Game;
pub use general::State;
pub use keys::{Blocked, Color, FEWEST_MEN, FullBoard, PlacingMill, Protection, Rules};
pub use moves::{Action, ActionKind, Move, MoveError, MoveErrorKind};
pub use outcome::{DrawRules, Outcome, Reason, Wdl};
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use position::Position;
pub use variant::{Variant, VariantError, Variants};
pub use variant_file::{VariantFileError, keys};
