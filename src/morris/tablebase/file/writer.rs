//! Compressing a table into the bytes of its file.

use std::io::{self, Write};
use std::ops::Range;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{BlockChecksums, HEADER_LENGTH, Header, Identity, PAGE_WORDS, Part};
use crate::morris::hardware::compress;

/// A thread compresses this many consecutive pages at a time.
const PAGES_PER_RUN: usize = 32;

/// A whole table file, in memory.
#[derive(Debug)]
pub struct FileImage {
    /// The header and the offsets, and then the blocks of each run of pages.
    pieces: Vec<Vec<u8>>,
}

/// Consecutive blocks, and the length of each.
#[derive(Default)]
pub(super) struct Run {
    bytes: Vec<u8>,
    lengths: Vec<usize>,
}

impl Run {
    pub(super) fn push(&mut self, identity: &Identity, number: usize, frame: &[u8]) {
        let checksum = BlockChecksums::new(&identity.bytes()).of(number, frame);
        self.bytes.extend_from_slice(frame);
        self.bytes.extend(checksum);
        self.lengths.push(frame.len() + checksum.len());
    }
}

impl FileImage {
    /// Compresses a table, one run of pages at a time. For each run, `start` is called with the
    /// index of its first word, and returns a closure. That closure is called for each block in
    /// order, with the part and the page's range of words, and appends the block's uncompressed
    /// bytes.
    pub fn compress<C: FnMut(Part, Range<usize>, &mut Vec<u8>)>(
        identity: &Identity,
        max_dtz: u16,
        start: impl Fn(usize) -> C + Sync,
    ) -> io::Result<Self> {
        let (parts, words) = (identity.parts(), identity.shapes()[0].tiles);
        let pages = words.div_ceil(PAGE_WORDS);
        let runs = (0..pages.div_ceil(PAGES_PER_RUN))
            .into_par_iter()
            .map(|run| {
                let first = run * PAGES_PER_RUN;
                let (mut content, mut plain, mut run) =
                    (start(first * PAGE_WORDS), Vec::new(), Run::default());
                for page in first..pages.min(first + PAGES_PER_RUN) {
                    for (&part, number) in parts.iter().zip(page * parts.len()..) {
                        plain.clear();
                        content(
                            part,
                            page * PAGE_WORDS..words.min((page + 1) * PAGE_WORDS),
                            &mut plain,
                        );
                        // A block with no content, or with no bit set, needs no frame.
                        let is_empty = plain.iter().fold(0, |any, byte| any | byte) == 0
                            && (part != Part::Distances || plain.is_empty());
                        let frame = if is_empty {
                            Vec::new()
                        } else {
                            compress(&plain)?
                        };
                        run.push(identity, number, &frame);
                    }
                }
                Ok(run)
            });
        Ok(Self::assemble(
            identity,
            max_dtz,
            runs.collect::<io::Result<_>>()?,
        ))
    }

    pub(super) fn assemble(identity: &Identity, max_dtz: u16, runs: Vec<Run>) -> Self {
        let lengths = runs.iter().flat_map(|run| &run.lengths);
        let mut end = (HEADER_LENGTH + (lengths.clone().count() + 1) * size_of::<u64>()) as u64;
        let mut offsets = end.to_le_bytes().to_vec();
        for &length in lengths {
            end += length as u64;
            offsets.extend(end.to_le_bytes());
        }
        let header = Header::new(identity, max_dtz, end, crc32fast::hash(&offsets));
        let head = [&header.bytes[..], &offsets].concat();
        let blocks = runs.into_iter().map(|run| run.bytes);
        Self {
            pieces: std::iter::once(head).chain(blocks).collect(),
        }
    }

    pub fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        self.pieces
            .iter()
            .try_for_each(|piece| file.write_all(piece))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.pieces.concat()
    }
}
