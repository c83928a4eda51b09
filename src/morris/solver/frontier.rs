//! The frontier of the retrograde analysis: the positions of a table that were decided at one
//! distance.

use std::io;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};
use rayon::slice::ParallelSliceMut;

use super::plane;
use super::transpose::{Destination, chunk_words};
use crate::morris::hardware::memory::Words;
use crate::morris::rules::set_bits;
use crate::morris::tablebase::index::Shape;

/// A frontier has a plane of wins and a plane of losses, in the same order as a WDL table.
pub const PLANES: usize = 2;

/// The frontier is sliced by the side to move.
pub struct Frontier {
    shape: Shape,
    words: Words,
    /// For each slice, a bit for each chunk that may have been written to.
    dirty: Words,
}

impl Frontier {
    pub fn new(shape: Shape) -> io::Result<Self> {
        Ok(Self {
            shape,
            words: Words::zeroed(shape.total_words() * PLANES)?,
            dirty: Words::zeroed(shape.slices)?,
        })
    }

    /// Prepares to receive about this many positions. Tracking the dirty chunks pays only while
    /// most chunks stay empty, so a dense frontier marks them all at once.
    pub fn destination(&mut self, positions: usize) -> Destination<'_> {
        let is_dense = positions > self.shape.total_words() / 8;
        if is_dense {
            self.dirty.get_mut().fill(u64::MAX);
        }
        Destination {
            words: self.words.share(),
            planes: PLANES,
            dirty: (!is_dense).then(|| self.dirty.share()),
        }
    }

    pub fn slices(&mut self) -> impl IndexedParallelIterator<Item = FrontierSlice<'_>> {
        let slices = self
            .words
            .get_mut()
            .par_chunks_exact_mut(self.shape.words * PLANES);
        slices
            .zip(self.dirty.get_mut().par_iter_mut())
            .map(|(words, dirty)| FrontierSlice { words, dirty })
    }
}

pub struct FrontierSlice<'a> {
    words: &'a mut [u64],
    dirty: &'a mut u64,
}

/// The words of a plane that are not zero, each with its index.
pub type Sparse = Vec<(usize, u64)>;

impl FrontierSlice<'_> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        *self.dirty == 0
    }

    /// Moves the wins and the losses into two lists, and leaves the slice empty.
    #[inline(always)]
    pub fn drain(self, lists: &mut [Sparse; PLANES]) {
        let dirty = std::mem::take(self.dirty);
        for (plane, list) in plane::split_mut::<PLANES>(self.words)
            .into_iter()
            .zip(lists)
        {
            list.clear();
            if dirty == u64::MAX {
                drain_words(plane, 0, list);
                continue;
            }
            let (length, chunk) = (plane.len(), chunk_words(plane.len()));
            for first in set_bits(dirty).map(|number| number * chunk) {
                drain_words(&mut plane[first..length.min(first + chunk)], first, list);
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
