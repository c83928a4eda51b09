//! Game records: read in the forms that people exchange, and written as PGN.

mod contents;
mod file;
mod numbering;
mod read;
mod score;
mod setup;
mod spelling;
mod tags;
#[cfg(test)]
mod tests;
mod torn;
mod writer;

pub use contents::{Note, Record};
pub use file::PgnFile;
pub use read::{BadRecord, Layout, Place, Reading, read};
pub use score::{Points, Score};
pub use spelling::plain;
pub use tags::{DATE, EVENT, ROUND, SEAT_TAGS};
pub use torn::MATCH_EVENT;
#[cfg(any(test, fuzzing))]
pub use torn::start_of_torn_game;
