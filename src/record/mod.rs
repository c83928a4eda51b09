//! Game records: read in the forms that people exchange, and written as PGN.
//!
//! | file | job |
//! |---|---|
//! | `contents`, `result` | a record, and its PGN result |
//! | `read/` | from text in any common form to records |
//! | `writer`, `sanmill` | from a record to PGN, or to Sanmill's form of it |
//! | `view` | from a record to the JSON of `query records` |
//! | `rule_tags`, `numbering`, `spelling` | tags, move numbers and characters, for both directions |
//! | `variant_names` | the names that people give to the variants |
//! | `file`, `torn` | the PGN file that `play` and `match` append to, and its repair after a kill |

mod contents;
#[cfg(feature = "cli")]
mod file;
mod numbering;
mod read;
mod result;
mod rule_tags;
mod sanmill;
mod spelling;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod torn;
mod variant_names;
mod view;
mod writer;

pub use contents::{Annotation, DATE, EVENT, ROUND, Record, SEAT_TAGS};
#[cfg(feature = "cli")]
pub use file::PgnFile;
#[cfg(feature = "bindings")]
pub use read::is_tag_name;
pub use read::{InputFormat, LineDecoder, Location, ReadResult, RecordError, read};
pub use result::{GamePoints, PgnResult};
pub use spelling::plain;
#[cfg(feature = "cli")]
pub use torn::MATCH_EVENT;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub use torn::start_of_torn_game;
pub use view::RecordView;
