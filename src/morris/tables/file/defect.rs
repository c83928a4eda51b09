//! Why a file cannot be used.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Defect {
    #[error("it is missing")]
    Missing,
    #[error("it is not a Moriarty table")]
    Foreign,
    #[error(
        "it has format version {found} from a later Moriarty, and this one reads version {known}"
    )]
    Later { found: u16, known: u16 },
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

impl From<io::Error> for Defect {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable(error),
        }
    }
}
