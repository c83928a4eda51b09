//! The PGN of a match: `write` makes the record of a game, `file` stores it, and `result` reads it back.

mod file;
mod result;
mod tags;
mod torn;
mod write;

pub use file::PgnFile;
pub use result::GameResult;
#[cfg(any(test, fuzzing))]
pub use torn::start_of_torn_game;
pub use write::{Heading, record};
