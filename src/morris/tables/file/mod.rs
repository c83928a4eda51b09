//! The table file: a header, the offsets of its blocks, and the blocks. `spec/tables.md` has the
//! layout byte by byte.

mod defect;
mod header;
mod page;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use defect::Defect;
pub use header::{EXTENSION, Identity};
pub use page::{PAGE_POSITIONS, PAGE_WORDS, Part};
pub use reader::TableFile;
pub use writer::Image;
