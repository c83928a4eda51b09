//! The transpose: moving results from a table sliced by the waiting side to one sliced by the side
//! to move.
//!
//! This is the solver's only random access. The lowest bits of a set are one ring of the board, and
//! no symmetry moves a man off that ring. So neighbouring slices write to the same cache lines.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::context::{Class, Context, Sets};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Bitboard, set_bits};
use crate::morris::tablebase::Material;
use crate::morris::tablebase::index::Shape;

/// A cache line is prefetched this many writes before it is needed.
const PREFETCH_DISTANCE: usize = 32;
/// A scatter buffer is flushed when it holds this many positions, or this many batches.
const MAX_POSITIONS: usize = 1 << 18;
const MAX_BATCHES: usize = 256;
/// One pass of a flush writes about this many positions of each batch.
const POSITIONS_PER_PASS: usize = 96;
/// A slice is divided into this many chunks, each of which has a dirty bit.
pub const CHUNKS: usize = 64;

/// The planes that all the threads write to, sliced by the side to move.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub words: &'a [AtomicU64],
    pub planes: usize,
    /// If dirty chunks are tracked, this has a word of dirty bits for each slice.
    pub dirty: Option<&'a [AtomicU64]>,
}

/// The number of words in a chunk. It is a power of two, and at least a cache line.
pub fn chunk_words(slice_words: usize) -> usize {
    slice_words.div_ceil(CHUNKS).next_power_of_two().max(8)
}

/// The lookup tables for transposing into one table.
pub struct Transpose<'a, C> {
    context: &'a Context<'a, C>,
    mover_sets: &'a Sets,
    mover_classes: &'a [Class],
    /// For each slice of the destination, the points that its mover leaves free.
    free_points: Vec<Bitboard>,
    /// For each slice, the symmetries other than the identity that leave the mover's men as they
    /// are.
    stabilisers: Vec<u16>,
    other_sets: &'a Sets,
    shape: Shape,
}

impl<'a, C: Cpu> Transpose<'a, C> {
    pub fn new(context: &'a Context<'a, C>, material: Material) -> Self {
        let canonical_sets = context.index.classes(material.mover);
        Self {
            context,
            mover_sets: context.sets(material.mover),
            mover_classes: context.classes(material.mover),
            free_points: canonical_sets.iter().map(|&men| !men).collect(),
            stabilisers: canonical_sets
                .iter()
                .map(|&men| context.board.stabiliser(men) & !1)
                .collect(),
            other_sets: context.sets(material.other),
            shape: context.index.shape_of(material),
        }
    }

    pub fn scatter_buffer(&'a self, to: Destination<'a>) -> ScatterBuffer<'a, C> {
        ScatterBuffer {
            transpose: self,
            to,
            batches: Vec::new(),
            ranks: Vec::new(),
            set_ranks: Vec::new(),
            bits: Vec::new(),
        }
    }

    /// Appends the destination's bit index for each of a batch's positions. A position is given by
    /// the rank of the mover's set on the whole board.
    #[inline(always)]
    fn address(&self, batch: &Batch, set_ranks: &[u32], planes: usize, bits: &mut Vec<usize>) {
        let (cpu, classes, free_points, sets) = (
            self.context.cpu,
            self.mover_classes,
            &self.free_points[..],
            self.other_sets,
        );
        let (first, stride) = (
            batch.plane * self.shape.words * 64,
            planes * self.shape.words * 64,
        );
        let bit = |slice: usize, other: Bitboard| {
            first + slice * stride + sets.rank(cpu.extract(other.into(), free_points[slice].into()))
        };
        for chunk in set_ranks.chunks(64) {
            let (start, mut symmetric) = (bits.len(), 0);
            bits.resize(start + chunk.len(), 0);
            for (index, (place, &rank)) in bits[start..].iter_mut().zip(chunk).enumerate() {
                let class = classes[rank as usize];
                *place = bit(class.slice(), batch.images[class.symmetry()]);
                symmetric |= u64::from(class.is_symmetric()) << index;
            }
            // The slice of a symmetric set holds a copy of a position for each symmetry that fixes
            // the set.
            for class in set_bits(symmetric).map(|index| classes[chunk[index] as usize]) {
                for symmetry in set_bits(self.stabilisers[class.slice()].into()) {
                    bits.push(bit(
                        class.slice(),
                        self.context
                            .board
                            .image(symmetry, batch.images[class.symmetry()]),
                    ));
                }
            }
        }
    }

    #[inline(always)]
    fn write(&self, bits: &[usize], to: Destination<'_>) {
        for (index, &bit) in bits.iter().enumerate() {
            let soon = bits[(index + PREFETCH_DISTANCE).min(bits.len() - 1)];
            self.context.cpu.prefetch(&to.words[soon / 64]);
            to.words[bit / 64].fetch_or(1 << (bit % 64), Relaxed);
        }
        if let Some(dirty) = to.dirty {
            let (words, shift) = (self.shape.words, chunk_words(self.shape.words).ilog2());
            for word in bits.iter().map(|bit| bit / 64) {
                dirty[word / (words * to.planes)].fetch_or(1 << ((word % words) >> shift), Relaxed);
            }
        }
    }
}

/// Some positions of one source slice, all bound for the same plane.
struct Batch {
    /// The waiting side's men under each symmetry.
    images: [Bitboard; 16],
    plane: usize,
    /// Its range within the scatter buffer's ranks.
    ranks: Range<usize>,
}

impl Batch {
    /// The part of its ranks that is written in one of several passes.
    #[inline(always)]
    fn portion(&self, pass: usize, passes: usize) -> Range<usize> {
        let boundary = |pass| self.ranks.start + self.ranks.len() * pass / passes;
        boundary(pass)..boundary(pass + 1)
    }
}

/// Collects the results of neighbouring slices, so that their scattered writes are made together.
/// It flushes itself when it is full and when it is dropped.
pub struct ScatterBuffer<'a, C: Cpu> {
    transpose: &'a Transpose<'a, C>,
    to: Destination<'a>,
    batches: Vec<Batch>,
    ranks: Vec<u32>,
    set_ranks: Vec<u32>,
    bits: Vec<usize>,
}

impl<C: Cpu> ScatterBuffer<'_, C> {
    /// Adds the positions in which the mover has the sets `ranks`, and the other side has the men
    /// `fixed`.
    pub fn push(&mut self, fixed: Bitboard, ranks: &[u32], plane: usize) {
        if ranks.is_empty() {
            return;
        }
        let images =
            std::array::from_fn(|symmetry| self.transpose.context.board.image(symmetry, fixed));
        let first = self.ranks.len();
        self.ranks.extend_from_slice(ranks);
        self.batches.push(Batch {
            images,
            plane,
            ranks: first..self.ranks.len(),
        });
        if self.ranks.len() >= MAX_POSITIONS || self.batches.len() >= MAX_BATCHES {
            self.flush();
        }
    }

    /// Makes one pass over all the batches for each narrow range of ranks. Such a range lands on so
    /// few memory pages that they stay in the cache and the TLB.
    fn flush(&mut self) {
        let transpose = self.transpose;
        let passes = (self.ranks.len() / self.batches.len().max(1) / POSITIONS_PER_PASS).max(1);
        tuned!(transpose.context.cpu, {
            for pass in 0..passes {
                self.rank_on_whole_board(pass, passes);
                self.bits.clear();
                let mut set_ranks = &self.set_ranks[..];
                for batch in &self.batches {
                    let own;
                    (own, set_ranks) = set_ranks.split_at(batch.portion(pass, passes).len());
                    transpose.address(batch, own, self.to.planes, &mut self.bits);
                }
                transpose.write(&self.bits, self.to);
            }
        });
        self.batches.clear();
        self.ranks.clear();
    }

    #[inline(always)]
    fn rank_on_whole_board(&mut self, pass: usize, passes: usize) {
        let (cpu, sets, classes) = (
            self.transpose.context.cpu,
            self.transpose.mover_sets,
            self.transpose.mover_classes,
        );
        self.set_ranks.clear();
        for batch in &self.batches {
            let (ranks, start) = (
                &self.ranks[batch.portion(pass, passes)],
                self.set_ranks.len(),
            );
            let (in_order, free) = (&sets.in_order[..], u64::from(!batch.images[0]));
            self.set_ranks.resize(start + ranks.len(), 0);
            for (set_rank, &rank) in self.set_ranks[start..].iter_mut().zip(ranks) {
                let rank = sets.rank(cpu.deposit(in_order[rank as usize].into(), free));
                cpu.prefetch(&classes[rank]);
                *set_rank = rank as u32;
            }
        }
    }
}

impl<C: Cpu> Drop for ScatterBuffer<'_, C> {
    fn drop(&mut self) {
        self.flush();
    }
}
