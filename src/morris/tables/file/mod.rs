//! The table file: a header, the offsets of its blocks, and the blocks. `spec/tables.md` has the
//! layout byte by byte.

mod header;
mod reader;
mod writer;

use std::io;

pub use header::{EXTENSION, Identity};
pub use reader::TableFile;
pub use writer::Image;

use super::material::Material;

/// A page is this many words of a table. It is stored as one block for each [`Part`].
pub const PAGE_WORDS: usize = 512;
pub const PAGE_POSITIONS: usize = PAGE_WORDS * 64;

/// What a block holds for its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A bit for each position: a loss, blessed or not.
    Losses,
    /// A byte for each loss.
    Distances,
    /// A bit for each position: a win, cursed or not.
    Wins,
    /// A bit for each position: cursed or blessed.
    Slow,
}

impl Part {
    /// Moving-phase wins are not stored: a win is a position with a move to a loss.
    pub fn all_of(material: Material) -> &'static [Self] {
        if material.is_placing() {
            &[Self::Losses, Self::Wins, Self::Slow]
        } else {
            &[Self::Losses, Self::Distances]
        }
    }
}

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Defect {
    #[error("it is not a Moriarty table")]
    Foreign,
    #[error("it has format version {0}, and this Moriarty reads version {known}", known = header::VERSION)]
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
    #[error("page {0} has fewer distances than losses")]
    Distances(usize),
    #[error("{0}")]
    Unreadable(io::Error),
}

impl From<io::Error> for Defect {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Unreadable(error),
        }
    }
}
