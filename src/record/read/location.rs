//! What came of reading a game, and where in its file.

use std::fmt::{self, Display, Formatter};

use crate::record::Record;

/// A game and where it begins, or why it was refused.
pub type ReadResult = Result<(Location, Record), RecordError>;

/// Where in a file something was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u64,
    pub game: u64,
    pub move_number: Option<u32>,
}

/// A game that could not be read. The caller names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct RecordError {
    pub place: Location,
    pub cause: String,
}

impl RecordError {
    pub fn new(place: Location, cause: String) -> Self {
        Self { place, cause }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, game {}", self.line, self.game)?;
        self.move_number
            .map_or(Ok(()), |number| write!(f, ", move {number}"))
    }
}
