//! Why a probe has no answer, why a file cannot be used, and why some rules have no tables.

use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;

use super::material::Material;
use crate::morris::rules::Variant;

/// Why a probe of a [`Tablebase`](super::Tablebase) has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProbeError {
    /// The probe needs this table, which has not been added.
    #[error("table {0} is missing")]
    Missing(Material),
    /// The probe needs this table, which is damaged or cannot be read.
    /// [`Tablebase::errors`](super::Tablebase::errors) gives the cause.
    #[error("table {0} is corrupt")]
    Corrupt(Material),
    /// The position's rules are not those of the tablebase.
    #[error("the tablebase was solved for other rules")]
    OtherRules,
    /// The tables were solved for another ply limit, and the value may depend on the difference.
    #[error("the value is not certain under the ply limit in force")]
    Uncertain,
}

/// A table file that cannot be used. The message names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TableError {
    /// This is `None` for bytes that come from no folder and do not say which table they are.
    pub(crate) path: Option<PathBuf>,
    pub(crate) cause: String,
    /// A later Moriarty wrote the file, so a solve must not replace it.
    pub(crate) is_later_version: bool,
}

impl TableError {
    pub(super) fn new(path: PathBuf, cause: impl Display) -> Self {
        Self {
            path: Some(path),
            ..Self::unnamed(cause)
        }
    }

    pub(super) fn unnamed(cause: impl Display) -> Self {
        Self {
            path: None,
            cause: cause.to_string(),
            is_later_version: false,
        }
    }
}

impl Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "table file {}: {}", path.display(), self.cause),
            None => write!(f, "table file: {}", self.cause),
        }
    }
}

/// What is wrong with a table file. A [`TableError`] adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it is missing")]
    Missing,
    #[error("it is not a Moriarty table")]
    NotATable,
    #[error(
        "it has format version {found} from a later Moriarty, and this one reads up to version {known}"
    )]
    LaterVersion { found: u16, known: u16 },
    #[error("its header is damaged, and gives format version {0}")]
    Version(u16),
    #[error("its header is damaged")]
    Header,
    #[error("it holds another table, or was solved for other rules")]
    OtherTable,
    #[error("it is cut short")]
    Truncated,
    #[error("it has bytes past its end")]
    Overlong,
    #[error("its list of blocks is damaged")]
    Offsets,
    #[error("block {0} is damaged")]
    Block(usize),
    #[error("page {0} does not have a distance for each loss")]
    Distances(usize),
    #[error("it contradicts itself, or a table that it leads to")]
    Contradiction,
    #[error("{0}")]
    Unreadable(io::Error),
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable(error),
        }
    }
}

/// Why a [`Tablebase`](super::Tablebase) cannot be made, opened or solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TablebaseError {
    /// The solver does not handle the variant's rules, so there are no tables for them.
    #[error("{variant} cannot be solved: {cause}")]
    #[non_exhaustive]
    Unsupported {
        /// The variant's name.
        variant: String,
        /// The keys or the board that the solver does not handle, in words.
        cause: String,
    },
    /// The folder cannot be read.
    #[error("cannot read {}: {source}", folder.display())]
    #[non_exhaustive]
    Folder {
        /// The folder.
        folder: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// The solve did not finish, usually for lack of memory.
    #[error(transparent)]
    Solve(Box<dyn std::error::Error + Send + Sync>),
}

impl TablebaseError {
    pub(super) fn unsupported(variant: &Variant, cause: String) -> Self {
        let variant = variant.name().to_owned();
        Self::Unsupported { variant, cause }
    }
}
