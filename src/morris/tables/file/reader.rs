//! Reading a table file a block at a time. Nothing is mapped, so a file that shrinks while it is
//! open gives an error and not a crash.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use zstd::bulk::Decompressor;

use super::defect::Defect;
use super::header::{self, BlockChecksums, Header, Identity};
use super::page::{PAGE_POSITIONS, PAGE_WORDS, Part};
use crate::morris::tables::index::Shape;

/// Many blocks are only a few bytes long, so a check reads them in runs.
const BLOCKS_IN_A_READ: usize = 256;
/// Three files in four are smaller, and some systems let a process hold only 256 open.
const SMALLEST_KEPT_OPEN: u64 = 512 << 10;
/// Far more than any page packs into. It bounds what a file can make us read.
pub(super) const LONGEST_BLOCK: u64 = 2 * PAGE_POSITIONS as u64;

#[derive(Debug)]
enum Source {
    Memory(Cow<'static, [u8]>),
    /// Opened at the first read of a block, as a folder can hold more files than a process may.
    Disk(PathBuf, Mutex<Option<File>>),
}

impl Source {
    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Defect> {
        match self {
            Self::Memory(bytes) => {
                let range = offset as usize..offset as usize + length;
                Ok(bytes.get(range).ok_or(Defect::Truncated)?.to_vec())
            }
            Self::Disk(path, file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let file = match &mut *file {
                    Some(file) => file,
                    closed => closed.insert(open_plain_file(path)?),
                };
                let mut bytes = vec![0; length];
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes)
            }
        }
    }
}

/// Opening anything else, such as a named pipe, could wait for ever.
fn open_plain_file(path: &Path) -> Result<File, Defect> {
    if path.metadata()?.is_file() {
        Ok(File::open(path)?)
    } else {
        Err(Defect::Foreign)
    }
}

/// A table whose header is sound. Each block is checked as it is read.
#[derive(Debug)]
pub struct TableFile {
    source: Source,
    header: Header,
    checksums: BlockChecksums,
    parts: &'static [Part],
    words: usize,
    offsets: OnceLock<Vec<u64>>,
}

impl TableFile {
    /// `shape` takes a while to work out, so it is asked for only if the file is there.
    pub fn open(
        path: &Path,
        identity: &Identity,
        shape: impl FnOnce() -> Shape,
    ) -> Result<Self, Defect> {
        let file = open_plain_file(path)?;
        let length = file.metadata()?.len();
        let mut start = Vec::new();
        file.take(header::LENGTH as u64).read_to_end(&mut start)?;
        let header = Header::read(&start, identity)?;
        let source = Source::Disk(path.to_owned(), Mutex::default());
        Self::new(source, length, header, identity, shape())
    }

    pub fn from_bytes(
        bytes: Cow<'static, [u8]>,
        identity: &Identity,
        shape: Shape,
    ) -> Result<Self, Defect> {
        let (length, header) = (bytes.len() as u64, Header::read(&bytes, identity)?);
        Self::new(Source::Memory(bytes), length, header, identity, shape)
    }

    fn new(
        source: Source,
        length: u64,
        header: Header,
        identity: &Identity,
        shape: Shape,
    ) -> Result<Self, Defect> {
        match length.cmp(&header.file_length) {
            std::cmp::Ordering::Less => Err(Defect::Truncated),
            std::cmp::Ordering::Greater => Err(Defect::Overlong),
            std::cmp::Ordering::Equal => Ok(Self {
                source,
                header,
                checksums: identity.checksums(),
                parts: Part::all_of(identity.material),
                words: shape.total_words(),
                offsets: OnceLock::new(),
            }),
        }
    }

    /// The file's length in bytes.
    pub fn size(&self) -> u64 {
        self.header.file_length
    }

    /// The whole file, once it is checked.
    pub fn bytes(&self) -> Result<Vec<u8>, Defect> {
        self.check()?;
        self.source.read(0, self.size() as usize)
    }

    /// The longest distance within the limit.
    pub fn longest(&self) -> u32 {
        self.header.longest.into()
    }

    fn pages(&self) -> usize {
        self.words.div_ceil(PAGE_WORDS)
    }

    /// Checks every block's checksum.
    pub fn check(&self) -> Result<(), Defect> {
        let blocks = self.pages() * self.parts.len();
        let mut runs = (0..blocks).step_by(BLOCKS_IN_A_READ);
        let checked = runs.try_for_each(|first| {
            self.checked_blocks(first..blocks.min(first + BLOCKS_IN_A_READ))
                .map(drop)
        });
        self.close();
        checked
    }

    /// Gives the file's handle back to the system until the next read.
    pub fn close(&self) {
        if let Source::Disk(_, file) = &self.source {
            file.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    }

    /// The number of the block that holds a part of a page.
    fn block_number(&self, page: usize, part: Part) -> usize {
        page * self.parts.len()
            + self
                .parts
                .iter()
                .take_while(|&&stored| stored != part)
                .count()
    }

    /// One part of a page, unpacked. Bits come in whole little-endian words.
    pub fn read(&self, page: usize, part: Part) -> Result<Vec<u8>, Defect> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let number = self.block_number(page, part);
        let block = self.checked_blocks(number..number + 1)?;
        if self.size() < SMALLEST_KEPT_OPEN {
            self.close();
        }
        let frame = &block[..block.len() - size_of::<u32>()];
        let bit_bytes = PAGE_WORDS.min(self.words - page * PAGE_WORDS) * size_of::<u64>();
        let most = if part == Part::Distances {
            PAGE_POSITIONS
        } else {
            bit_bytes
        };
        let plain: io::Result<_> =
            DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(frame, most));
        plain
            .ok()
            .filter(|plain| part == Part::Distances || plain.len() == bit_bytes)
            .ok_or(Defect::Block(number))
    }

    /// The bytes of a run of blocks whose checksums hold.
    fn checked_blocks(&self, numbers: Range<usize>) -> Result<Vec<u8>, Defect> {
        let offsets = &self.offsets()?[numbers.start..=numbers.end];
        let within = |offset: u64| (offset - offsets[0]) as usize;
        let bytes = self
            .source
            .read(offsets[0], within(offsets[numbers.len()]))?;
        for (number, ends) in numbers.zip(offsets.windows(2)) {
            match bytes[within(ends[0])..within(ends[1])].split_last_chunk() {
                Some((frame, checksum)) if *checksum == self.checksums.of(number, frame) => {}
                _ => return Err(Defect::Block(number)),
            }
        }
        Ok(bytes)
    }

    fn offsets(&self) -> Result<&[u64], Defect> {
        if let Some(offsets) = self.offsets.get() {
            return Ok(offsets);
        }
        let length = (self.pages() * self.parts.len() + 1) * size_of::<u64>();
        let bytes = self.source.read(header::LENGTH as u64, length)?;
        let offsets: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u64::from_le_bytes)
            .collect();
        let is_block = |ends: &[u64]| ends[0] <= ends[1] && ends[1] - ends[0] <= LONGEST_BLOCK;
        let is_sound = crc32fast::hash(&bytes) == self.header.offsets_checksum
            && offsets.first() == Some(&((header::LENGTH + length) as u64))
            && offsets.windows(2).all(is_block)
            && offsets.last() == Some(&self.header.file_length);
        if is_sound {
            Ok(self.offsets.get_or_init(|| offsets))
        } else {
            Err(Defect::Offsets)
        }
    }
}
