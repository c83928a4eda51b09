//! The PGN of a match: `write` makes the record of a game, and `result` reads it back.

mod result;
mod tags;
mod write;

pub use result::GameResult;
pub use write::{Heading, record};
