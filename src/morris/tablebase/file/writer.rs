//! Compressing a table into the bytes of its file.

use std::io::{self, Write};
use std::ops::Range;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{HEADER_LENGTH, Header, Identity, PAGE_WORDS, Part};
use crate::morris::hardware::compress;
use crate::morris::tablebase::index::Shape;

/// A whole table file, in memory.
#[derive(Debug)]
pub struct FileImage {
    /// The header and the offsets.
    head: Vec<u8>,
    blocks: Vec<Vec<u8>>,
}

impl FileImage {
    /// `content` supplies each block: given a part and a range of words, it appends their bytes.
    pub fn compress(
        identity: &Identity,
        shape: Shape,
        max_dtz: u8,
        content: impl Fn(Part, Range<usize>, &mut Vec<u8>) + Sync,
    ) -> io::Result<Self> {
        let (parts, checksums) = (Part::all_of(identity.material), identity.checksums());
        let words = shape.total_words();
        let blocks = (0..words.div_ceil(PAGE_WORDS) * parts.len())
            .into_par_iter()
            .map_init(Vec::new, |plain, number| {
                let first = number / parts.len() * PAGE_WORDS;
                let part = parts[number % parts.len()];
                plain.clear();
                content(part, first..words.min(first + PAGE_WORDS), plain);
                let frame = compress(plain)?;
                Ok([&frame[..], &checksums.of(number, &frame)].concat())
            });
        Ok(Self::assemble(
            identity,
            max_dtz,
            blocks.collect::<io::Result<_>>()?,
        ))
    }

    pub(super) fn assemble(identity: &Identity, max_dtz: u8, blocks: Vec<Vec<u8>>) -> Self {
        let mut end = (HEADER_LENGTH + (blocks.len() + 1) * size_of::<u64>()) as u64;
        let mut offsets = end.to_le_bytes().to_vec();
        for block in &blocks {
            end += block.len() as u64;
            offsets.extend(end.to_le_bytes());
        }
        let header = Header {
            max_dtz,
            file_length: end,
            offsets_checksum: crc32fast::hash(&offsets),
        };
        Self {
            head: [&header.write(identity)[..], &offsets].concat(),
            blocks,
        }
    }

    fn pieces(&self) -> impl Iterator<Item = &Vec<u8>> {
        std::iter::once(&self.head).chain(&self.blocks)
    }

    pub fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        self.pieces().try_for_each(|piece| file.write_all(piece))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.pieces().flatten().copied().collect()
    }
}
