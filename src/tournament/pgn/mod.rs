//! The PGN of a match: `write` makes the record of a game, `file` stores it, and `result` reads it back.

mod file;
mod result;
mod tags;
mod write;

pub use file::PgnFile;
pub use result::GameResult;
pub use write::{Heading, record};
