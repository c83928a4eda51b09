//! What came of reading a game, and where in its file.

use std::fmt::{self, Display, Formatter};

use crate::record::Record;

/// A game and where it begins, or why it was refused.
pub type Reading = Result<(Place, Record), BadRecord>;

/// Where in a file something was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: u64,
    pub game: u64,
    pub move_number: Option<u32>,
}

/// A game that could not be read. The caller names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct BadRecord {
    pub place: Place,
    pub cause: String,
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, game {}", self.line, self.game)?;
        self.move_number
            .map_or(Ok(()), |number| write!(f, ", move {number}"))
    }
}
