//! Reading a table file one block at a time, from any source of bytes.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;
use std::{fmt, io};

use super::{
    BlockChecksums, HEADER_LENGTH, Header, Identity, Order, PAGE_POSITIONS, PAGE_WORDS, Part,
};
use crate::morris::hardware::decompress;
use crate::morris::tablebase::slices::Slices;
use crate::morris::tablebase::{FileError, Material};

/// Many blocks are only a few bytes long, so a check reads this many at once.
const BLOCKS_IN_A_READ: usize = 256;
/// A smaller file is closed after each read. Three files in four are smaller, and some systems let
/// a process keep only 256 open.
const SMALLEST_KEPT_OPEN: u64 = 512 << 10;
/// No page compresses to nearly this size. It bounds what a damaged file can make us read.
pub(super) const MAX_BLOCK_BYTES: u64 = 3 * PAGE_POSITIONS as u64;

/// The bytes of one table file, for a [`Tablebase`](crate::morris::Tablebase) to read from.
///
/// Bytes in memory implement it, as a slice, a `Vec`, a `Box` or an `Arc`.
/// Implement it yourself to read tables from an archive or over a network.
pub trait ReadAt: Send + Sync {
    /// The length in bytes.
    ///
    /// # Errors
    ///
    /// If the source cannot be reached.
    fn size(&self) -> io::Result<u64>;

    /// Fills `buffer` with the bytes that start at `offset`.
    ///
    /// # Errors
    ///
    /// If they cannot all be read. The tablebase then treats the table as corrupt.
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;

    /// A hint that no read is expected soon, so a handle may be closed until the next one.
    fn release(&self) {}
}

// The types are listed one by one. A blanket implementation for `AsRef<[u8]>` would let a file's
// name be mistaken for its contents.
macro_rules! read_at_for_bytes {
    ($($bytes:ty),*) => {$(
        impl ReadAt for $bytes {
            fn size(&self) -> io::Result<u64> {
                Ok(self.len() as u64)
            }

            fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
                let start = usize::try_from(offset).ok();
                let bytes = start.and_then(|start| self.get(start..)?.get(..buffer.len()));
                buffer.copy_from_slice(bytes.ok_or(io::ErrorKind::UnexpectedEof)?);
                Ok(())
            }
        }
    )*};
}

read_at_for_bytes!(&[u8], Vec<u8>, Box<[u8]>, std::sync::Arc<[u8]>);

fn read_bytes(source: &dyn ReadAt, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    source.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}

fn read_header(source: &dyn ReadAt) -> Result<Header, FileError> {
    let length = source.size()?.min(HEADER_LENGTH as u64);
    Header::parse(&read_bytes(source, 0, length as usize)?)
}

/// The table that a file's header says it holds.
pub fn material_of(source: &dyn ReadAt) -> Result<Material, FileError> {
    Ok(read_header(source)?.material())
}

/// A table file whose header is valid. Each block is checked as it is read.
pub struct TableFile {
    source: Box<dyn ReadAt>,
    header: Header,
    checksums: BlockChecksums,
    identity: Identity,
    parts: &'static [Part],
    /// This takes a while to work out, and most files are never probed.
    order: OnceLock<Order>,
    offsets: OnceLock<Vec<u64>>,
}

impl fmt::Debug for TableFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TableFile").field(&self.header).finish()
    }
}

impl TableFile {
    /// Reads the header.
    pub fn new(source: impl ReadAt + 'static, identity: Identity) -> Result<Self, FileError> {
        let (header, length) = (read_header(&source), source.size());
        source.release();
        let header = header?;
        match length?.cmp(&header.file_length()) {
            _ if !identity.matches(&header) => Err(FileError::OtherTable),
            _ if header.max_dtz() > identity.rules.limit_in(identity.material).plies() => {
                Err(FileError::Header)
            }
            Ordering::Less => Err(FileError::Truncated),
            Ordering::Greater => Err(FileError::Overlong),
            Ordering::Equal => Ok(Self {
                source: Box::new(source),
                header,
                checksums: BlockChecksums::new(header.identity()),
                identity,
                parts: if header.version == 1 && identity.material.is_placing() {
                    &[Part::Losses, Part::Wins, Part::CursedWins]
                } else {
                    identity.parts()
                },
                order: OnceLock::new(),
                offsets: OnceLock::new(),
            }),
        }
    }

    #[inline]
    pub fn order(&self) -> Order {
        *self.order.get_or_init(|| match self.header.version {
            1 => Order::Slices(Slices::new(
                self.identity.rules.fast.board,
                self.identity.material,
            )),
            _ => Order::Tiles(self.identity.shapes()),
        })
    }

    /// The file's length in bytes.
    pub fn size(&self) -> u64 {
        self.header.file_length()
    }

    /// The whole file, once it is checked.
    pub fn bytes(&self) -> Result<Vec<u8>, FileError> {
        self.check()?;
        Ok(read_bytes(&*self.source, 0, self.size() as usize)?)
    }

    /// The greatest DTZ within the ply limit.
    pub fn max_dtz(&self) -> u32 {
        self.header.max_dtz()
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.order().words().div_ceil(PAGE_WORDS) * self.parts.len()
    }

    /// Checks every block's checksum.
    pub fn check(&self) -> Result<(), FileError> {
        let blocks = self.blocks();
        let mut runs = (0..blocks).step_by(BLOCKS_IN_A_READ);
        let checked = runs.try_for_each(|first| {
            self.checked_blocks(first..blocks.min(first + BLOCKS_IN_A_READ))
                .map(drop)
        });
        self.release();
        checked
    }

    /// Lets the source close its handle until the next read.
    pub fn release(&self) {
        self.source.release();
    }

    /// The number of the block that holds a part of a page.
    #[inline]
    pub fn block_number(&self, page: usize, part: Part) -> usize {
        // Version 1 has the blessed losses with the cursed wins, in its last part.
        let within = self.parts.iter().position(|&stored| stored == part);
        page * self.parts.len() + within.unwrap_or(self.parts.len() - 1)
    }

    /// Decompresses one part of a page. Bits come in whole little-endian words.
    pub fn read(&self, page: usize, part: Part) -> Result<Vec<u8>, FileError> {
        let number = self.block_number(page, part);
        let block = self.checked_blocks(number..number + 1)?;
        if self.size() < SMALLEST_KEPT_OPEN {
            self.release();
        }
        let frame = &block[..block.len() - size_of::<u32>()];
        let bit_bytes = PAGE_WORDS.min(self.order().words() - page * PAGE_WORDS) * size_of::<u64>();
        let (max_len, empty_len) = if part == Part::Distances {
            (PAGE_POSITIONS * self.identity.distance_bytes(), 0)
        } else {
            (bit_bytes, bit_bytes)
        };
        if frame.is_empty() && self.header.version > 1 {
            return Ok(vec![0; empty_len]);
        }
        decompress(frame, max_len)
            .filter(|plain| part == Part::Distances || plain.len() == bit_bytes)
            .ok_or(FileError::Block(number))
    }

    /// Reads consecutive blocks, and tests their checksums.
    fn checked_blocks(&self, numbers: Range<usize>) -> Result<Vec<u8>, FileError> {
        let offsets = &self.offsets()?[numbers.start..=numbers.end];
        let within = |offset: u64| (offset - offsets[0]) as usize;
        let bytes = read_bytes(&*self.source, offsets[0], within(offsets[numbers.len()]))?;
        for (number, ends) in numbers.zip(offsets.windows(2)) {
            match bytes[within(ends[0])..within(ends[1])].split_last_chunk() {
                Some((frame, checksum)) if *checksum == self.checksums.of(number, frame) => {}
                _ => return Err(FileError::Block(number)),
            }
        }
        Ok(bytes)
    }

    fn offsets(&self) -> Result<&[u64], FileError> {
        if let Some(offsets) = self.offsets.get() {
            return Ok(offsets);
        }
        let length = (self.blocks() + 1) * size_of::<u64>();
        let bytes = read_bytes(&*self.source, HEADER_LENGTH as u64, length)?;
        let offsets: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u64::from_le_bytes)
            .collect();
        let is_block = |ends: &[u64]| ends[0] <= ends[1] && ends[1] - ends[0] <= MAX_BLOCK_BYTES;
        let is_valid = crc32fast::hash(&bytes) == self.header.offsets_checksum()
            && offsets.first() == Some(&((HEADER_LENGTH + length) as u64))
            && offsets.windows(2).all(is_block)
            && offsets.last() == Some(&self.size());
        if is_valid {
            Ok(self.offsets.get_or_init(|| offsets))
        } else {
            Err(FileError::Offsets)
        }
    }
}
