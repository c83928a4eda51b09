//! Compressing a table into the bytes of its file.

use std::io::{self, Write};
use std::ops::Range;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::header::{self, Header, Identity};
use super::page::{PAGE_WORDS, Part};
use crate::morris::tables::index::Shape;

/// A whole table file, in memory.
#[derive(Debug)]
pub struct Image {
    /// The header and the offsets.
    front: Vec<u8>,
    blocks: Vec<Vec<u8>>,
}

impl Image {
    /// `content` appends one part of a range of the table's words to a buffer.
    pub fn compress(
        identity: &Identity,
        shape: Shape,
        longest: u8,
        content: impl Fn(Part, Range<usize>, &mut Vec<u8>) + Sync,
    ) -> io::Result<Self> {
        let (parts, checksums) = (Part::all_of(identity.material), identity.checksums());
        let words = shape.total_words();
        let blocks = (0..words.div_ceil(PAGE_WORDS) * parts.len())
            .into_par_iter()
            .map_init(
                || (Compressor::default(), Vec::new()),
                |(compressor, plain), number| {
                    let first = number / parts.len() * PAGE_WORDS;
                    let part = parts[number % parts.len()];
                    plain.clear();
                    content(part, first..words.min(first + PAGE_WORDS), plain);
                    tune(compressor)?;
                    let frame = compressor.compress(plain)?;
                    Ok([&frame[..], &checksums.of(number, &frame)].concat())
                },
            );
        Ok(Self::assemble(
            identity,
            longest,
            blocks.collect::<io::Result<_>>()?,
        ))
    }

    pub(super) fn assemble(identity: &Identity, longest: u8, blocks: Vec<Vec<u8>>) -> Self {
        let mut end = (header::LENGTH + (blocks.len() + 1) * size_of::<u64>()) as u64;
        let mut offsets = end.to_le_bytes().to_vec();
        for block in &blocks {
            end += block.len() as u64;
            offsets.extend(end.to_le_bytes());
        }
        let header = Header {
            longest,
            file_length: end,
            offsets_checksum: crc32fast::hash(&offsets),
        };
        Self {
            front: [&header.write(identity)[..], &offsets].concat(),
            blocks,
        }
    }

    fn pieces(&self) -> impl Iterator<Item = &Vec<u8>> {
        std::iter::once(&self.front).chain(&self.blocks)
    }

    pub fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        self.pieces().try_for_each(|piece| file.write_all(piece))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.pieces().flatten().copied().collect()
    }
}

/// The quickest level, with only long matches: short ones cost more than the bytes that they replace.
fn tune(compressor: &mut Compressor<'_>) -> io::Result<()> {
    compressor.set_compression_level(1)?;
    compressor.set_parameter(CParameter::MinMatch(7))
}
