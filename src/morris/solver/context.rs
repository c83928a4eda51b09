//! What every step of a solve needs: the rules, the instruction set, and lookup tables for sets of
//! men.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::morris::rules::{Bitboard, FastRules, RingBoard};
use crate::morris::tablebase::PlyLimit;
use crate::morris::tablebase::Tablebase;
use crate::morris::tablebase::index::{COUNTS, Index, choose, rank};

pub struct Context<'a, C> {
    pub cpu: C,
    pub rules: FastRules,
    pub board: &'static RingBoard,
    pub limit: PlyLimit,
    pub index: &'a Index,
    pub mills: Vec<Bitboard>,
    sets: [OnceLock<Box<Sets>>; COUNTS],
    classes: [OnceLock<Vec<Class>>; COUNTS],
}

impl<'a, C> Context<'a, C> {
    pub fn new(cpu: C, tablebase: &'a Tablebase) -> Self {
        let (rules, limit, index) = (tablebase.rules, tablebase.limit, &tablebase.index);
        let board = rules.board;
        let (sets, classes) = Default::default();
        Self {
            cpu,
            rules,
            board,
            limit,
            index,
            mills: board.mills(),
            sets,
            classes,
        }
    }

    pub fn sets(&self, men: u8) -> &Sets {
        self.sets[usize::from(men)]
            .get_or_init(|| Box::new(Sets::new(self.board.size(), men.into())))
    }

    /// The symmetry class of every set of `men` men, indexed by the set's rank.
    pub fn classes(&self, men: u8) -> &[Class] {
        self.classes[usize::from(men)]
            .get_or_init(|| Class::all(self.board, self.sets(men), self.index.classes(men)))
    }
}

const HALF_BITS: usize = RingBoard::MAX_POINTS / 2;
const HALVES: usize = 1 << HALF_BITS;

/// All the sets with a given number of men, in order of rank. For every n, the sets that lie within
/// the first n points come first.
pub struct Sets {
    pub in_order: Vec<Bitboard>,
    /// A rank is the sum of one term for each half of the set. Both tables fit in the L1 cache.
    low_terms: [u16; HALVES],
    high_terms: [u32; HALVES],
}

impl Sets {
    fn new(points: usize, men: usize) -> Self {
        let low_term = |low: usize| rank(Bitboard(low as u32)) as u16;
        let high_term = |high: usize| {
            // Men on the lowest points bring the set up to its size, and add nothing to its rank.
            let filler = men
                .checked_sub(high.count_ones() as usize)
                .map(|count| (1 << count) - 1);
            filler.map_or(0, |filler| {
                rank(Bitboard((high << HALF_BITS) as u32 | filler)) as u32
            })
        };
        Self {
            in_order: std::iter::successors(Some((1 << men) - 1), next_with_as_many_bits)
                .take(choose(points, men))
                .map(Bitboard)
                .collect(),
            low_terms: std::array::from_fn(low_term),
            high_terms: std::array::from_fn(high_term),
        }
    }

    #[inline(always)]
    pub fn rank(&self, set: u64) -> usize {
        usize::from(self.low_terms[set as usize % HALVES])
            + self.high_terms[(set as usize >> HALF_BITS) % HALVES] as usize
    }
}

#[expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "iterators pass a reference"
)]
fn next_with_as_many_bits(&set: &u32) -> Option<u32> {
    let carried = set + (set & set.wrapping_neg());
    Some(carried | (set ^ carried).checked_shr(set.trailing_zeros() + 2)?)
}

/// A set's slice, and the symmetry that maps the set to its canonical form.
#[derive(Clone, Copy, Default)]
pub struct Class(u32);

impl Class {
    fn all(board: &RingBoard, sets: &Sets, canonical_sets: &[Bitboard]) -> Vec<Self> {
        let inverses: Vec<_> = (0..board.symmetries())
            .map(|symmetry| board.inverse(symmetry))
            .collect();
        let mut classes = vec![Self::default(); sets.in_order.len()];
        for (slice, &canonical) in canonical_sets.iter().enumerate() {
            let is_symmetric = board.stabiliser(canonical) != 1;
            // This runs backwards, so that the first symmetry that fits is written last.
            for (symmetry, &inverse) in inverses.iter().enumerate().rev() {
                let set = board.image(inverse, canonical);
                classes[sets.rank(set.into())] =
                    Self((slice << 5 | usize::from(is_symmetric) << 4 | symmetry) as u32);
            }
        }
        classes
    }

    #[inline(always)]
    pub fn slice(self) -> usize {
        self.0 as usize >> 5
    }

    /// The first symmetry that maps the set to its canonical form.
    #[inline(always)]
    pub fn symmetry(self) -> usize {
        self.0 as usize % 16
    }

    /// Whether other symmetries map it there too.
    #[inline(always)]
    pub fn is_symmetric(self) -> bool {
        self.0 & 16 != 0
    }
}

/// One set of working buffers for each thread of the pool.
pub struct PerThread<T>(Vec<Mutex<T>>);

impl<T> PerThread<T> {
    pub fn new(make: impl Fn() -> T) -> Self {
        Self(
            (0..rayon::current_num_threads())
                .map(|_| Mutex::new(make()))
                .collect(),
        )
    }

    pub fn own(&self) -> MutexGuard<'_, T> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.0[thread]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}
