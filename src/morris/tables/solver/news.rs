//! The positions of one table that were decided at one distance.

use std::io;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};
use rayon::slice::ParallelSliceMut;

use super::crossing::{Destination, stretch_words};
use super::plane;
use crate::morris::hardware::memory::Words;
use crate::morris::rules::set_bits;
use crate::morris::tables::index::Shape;

/// The wins and the losses, in the order of a grade's planes.
pub const PLANES: usize = 2;

/// Sliced by the side to move.
pub struct News {
    shape: Shape,
    words: Words,
    /// For each slice, the stretches that may hold something.
    marks: Words,
}

impl News {
    pub fn new(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            shape,
            words: Words::zeroed(shape.total_words() * PLANES)?,
            marks: Words::zeroed(shape.slices)?,
        })
    }

    /// Opens it for writing. Marking each write pays only while most stretches get none.
    pub fn expect(&mut self, positions: usize) -> Destination<'_> {
        let is_dense = positions > self.shape.total_words() / 8;
        if is_dense {
            self.marks.get_mut().fill(u64::MAX);
        }
        Destination {
            words: self.words.share(),
            planes: PLANES,
            marks: (!is_dense).then(|| self.marks.share()),
        }
    }

    pub fn slices(&mut self) -> impl IndexedParallelIterator<Item = SliceNews<'_>> {
        let slices = self
            .words
            .get_mut()
            .par_chunks_exact_mut(self.shape.words * PLANES);
        slices
            .zip(self.marks.get_mut().par_iter_mut())
            .map(|(words, marks)| SliceNews { words, marks })
    }
}

pub struct SliceNews<'a> {
    words: &'a mut [u64],
    marks: &'a mut u64,
}

/// The words of a plane that are not zero, each with its index.
pub type Sparse = Vec<(usize, u64)>;

impl SliceNews<'_> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        *self.marks == 0
    }

    /// Moves the wins and the losses into two lists, and leaves the slice empty.
    #[inline(always)]
    pub fn drain(self, lists: &mut [Sparse; PLANES]) {
        let marks = std::mem::take(self.marks);
        for (plane, list) in plane::split_mut::<PLANES>(self.words)
            .into_iter()
            .zip(lists)
        {
            list.clear();
            if marks == u64::MAX {
                drain_words(plane, 0, list);
                continue;
            }
            let (length, stretch) = (plane.len(), stretch_words(plane.len()));
            for first in set_bits(marks).map(|mark| mark * stretch) {
                drain_words(&mut plane[first..length.min(first + stretch)], first, list);
            }
        }
    }
}

#[inline(always)]
fn drain_words(words: &mut [u64], first: usize, list: &mut Sparse) {
    for (words, first) in words.chunks_mut(64).zip((first..).step_by(64)) {
        let occupied = words.iter().zip(0..).fold(0, |bits, (&word, index)| {
            bits | u64::from(word != 0) << index
        });
        for index in set_bits(occupied) {
            list.push((first + index, std::mem::take(&mut words[index])));
        }
    }
}
