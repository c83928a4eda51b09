//! Taking one man off every set of a slice at once, or putting one on.
//!
//! The sets that have a man on a point correspond, in the same order, to the sets of one man fewer
//! that have none there. So `pext` and `pdep` can map a plane of the one kind to the other.

use super::context::{Context, Sets};
use super::plane;
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::set_bits;
use crate::morris::tablebase::index::choose;

/// For each of a slice's free points, the plane of the sets that have a man on it.
pub struct Holders {
    pub planes: Vec<Vec<u64>>,
    /// The plane of all the sets.
    pub all: Vec<u64>,
}

impl Holders {
    pub fn new(sets: &Sets, points: usize, men: u8) -> Self {
        let count = choose(points, men.into());
        let mut all = vec![0; count.div_ceil(64)];
        let mut planes = vec![all.clone(); points];
        for (rank, &set) in sets.in_order[..count].iter().enumerate() {
            plane::set(&mut all, rank);
            set_bits(set.into()).for_each(|point| plane::set(&mut planes[point], rank));
        }
        Self { planes, all }
    }

    /// The plane of the sets that have no man on `point`, a word at a time.
    #[inline(always)]
    pub fn lacking(&self, point: usize) -> impl Iterator<Item = u64> {
        self.planes[point]
            .iter()
            .zip(&self.all)
            .map(|(holders, all)| all & !holders)
    }
}

/// Some bits of a source word, and the bits of a destination word that they move to.
#[derive(Clone, Copy, Default)]
struct Segment {
    from_bits: u64,
    to_bits: u64,
    from_word: u32,
    to_word: u32,
}

/// A group of segments does all its reads before its writes. Many processors have speculative store
/// bypass turned off, so taking one segment at a time would make each read wait for the last write.
type SegmentGroup = [Segment; 4];

/// For each point, the mapping between the sets of one size and the sets of one man fewer.
pub struct Membership {
    // The unchecked loop relies on these two lengths, so the fields must stay private.
    holders: Holders,
    smaller_words: usize,
    downwards: Vec<Vec<SegmentGroup>>,
    upwards: Vec<Vec<SegmentGroup>>,
}

impl Membership {
    pub fn new<C: Cpu>(context: &Context<C>, points: usize, men: u8) -> Self {
        let holders = Holders::new(context.sets(men), points, men);
        let smaller = Holders::new(context.sets(men - 1), points, men - 1);
        let (downwards, upwards) = (0..points)
            .map(|point| {
                let (holding, lacking) = (
                    &holders.planes[point],
                    smaller.lacking(point).collect::<Vec<_>>(),
                );
                (
                    pair_up(context.cpu, holding, &lacking),
                    pair_up(context.cpu, &lacking, holding),
                )
            })
            .unzip();
        Self {
            smaller_words: smaller.all.len(),
            holders,
            downwards,
            upwards,
        }
    }

    #[inline(always)]
    pub fn holders(&self) -> &Holders {
        &self.holders
    }

    /// How many words a plane of the smaller sets has.
    pub fn smaller_words(&self) -> usize {
        self.smaller_words
    }

    /// Adds to `smaller` each set of `larger` that has a man on `point`, without that man.
    #[inline(always)]
    pub fn take_off(&self, cpu: impl Cpu, point: usize, larger: &[u64], smaller: &mut [u64]) {
        assert!(larger.len() == self.holders.all.len() && smaller.len() == self.smaller_words);
        // SAFETY: the segments were made from planes of just these lengths.
        unsafe { transfer(cpu, &self.downwards[point], larger, smaller) };
    }

    /// Adds to `larger` each set of `smaller` that has no man on `point`, with one there.
    #[inline(always)]
    pub fn put_on(&self, cpu: impl Cpu, point: usize, smaller: &[u64], larger: &mut [u64]) {
        assert!(larger.len() == self.holders.all.len() && smaller.len() == self.smaller_words);
        // SAFETY: the segments were made from planes of just these lengths.
        unsafe { transfer(cpu, &self.upwards[point], smaller, larger) };
    }
}

/// The solver's innermost loop. Bounds checks would cost a third of its time.
///
/// # Safety
///
/// Every segment's two words must lie within `from` and `to`.
#[inline(always)]
unsafe fn transfer(cpu: impl Cpu, groups: &[SegmentGroup], from: &[u64], to: &mut [u64]) {
    for group in groups {
        let mut moved = [(0, 0); 4];
        for (moved, segment) in moved.iter_mut().zip(group) {
            // SAFETY: the caller guarantees that the index is in bounds.
            let word = unsafe { *from.get_unchecked(segment.from_word as usize) };
            *moved = (
                segment.to_word,
                cpu.deposit(cpu.extract(word, segment.from_bits), segment.to_bits),
            );
        }
        for (word, bits) in moved {
            // SAFETY: the caller guarantees that the index is in bounds.
            unsafe { *to.get_unchecked_mut(word as usize) |= bits };
        }
    }
}

/// Pairs the set bits of one plane with those of another, in order.
fn pair_up(cpu: impl Cpu, from: &[u64], to: &[u64]) -> Vec<SegmentGroup> {
    let mut targets = to.iter().copied().zip(0..).filter(|&(bits, _)| bits != 0);
    let (mut spare, mut to_word) = (0_u64, 0);
    let mut segments = Vec::new();
    for (mut unpaired, from_word) in from.iter().copied().zip(0..) {
        while unpaired != 0 {
            if spare == 0 {
                (spare, to_word) = targets
                    .next()
                    .expect("the two planes have equally many bits");
            }
            let lowest = u64::MAX >> (64 - unpaired.count_ones().min(spare.count_ones()));
            let (from_bits, to_bits) = (cpu.deposit(lowest, unpaired), cpu.deposit(lowest, spare));
            segments.push(Segment {
                from_bits,
                to_bits,
                from_word,
                to_word,
            });
            (unpaired, spare) = (unpaired ^ from_bits, spare ^ to_bits);
        }
    }
    // Neighbouring segments often write the same word, so each group takes ones that lie far apart.
    let groups = segments.len().div_ceil(4);
    let segment = |index: usize| segments.get(index).copied().unwrap_or_default();
    (0..groups)
        .map(|first| std::array::from_fn(|lane| segment(first + lane * groups)))
        .collect()
}
