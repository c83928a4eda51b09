//! The value of closing a mill, which is the best result of taking any one removable man.

use arrayvec::ArrayVec;

use super::context::{Class, Context, Sets};
use super::membership::Holders;
use super::plane;
use super::wdl_table::{PLANES, TARGETS, WIN, WdlTable, targets_met};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Bitboard, Point, RingBoard, set_bits};

/// The table that captures lead into, with what is needed to read it in the current table's order.
pub struct CaptureTable<'a> {
    wdl: &'a WdlTable,
    mover_sets: &'a Sets,
    mover_classes: &'a [Class],
    capturer_sets: &'a Sets,
    holders: Holders,
}

impl<'a> CaptureTable<'a> {
    pub fn new<C>(context: &'a Context<C>, wdl: &'a WdlTable) -> Self {
        let (movers, capturers) = (wdl.material.mover, wdl.material.other);
        let capturer_sets = context.sets(capturers);
        Self {
            wdl,
            mover_sets: context.sets(movers),
            mover_classes: context.classes(movers),
            capturer_sets,
            holders: Holders::new(
                capturer_sets,
                context.board.size() - usize::from(movers),
                capturers,
            ),
        }
    }
}

/// Evaluates the captures of one slice at a time. The slice's fixed men are the ones that can be
/// taken.
pub struct Captures<'a, C> {
    context: &'a Context<'a, C>,
    /// This is `None` if closing a mill wins the game.
    capture_table: Option<&'a CaptureTable<'a>>,
    /// For each target, the sets that have a mill and a capture that meets the target.
    pub met: [Vec<u64>; TARGETS],
    /// The results after one man is removed, rearranged into this slice's order.
    fetched: Vec<[u64; PLANES]>,
}

impl<'a, C: Cpu> Captures<'a, C> {
    pub fn new(
        context: &'a Context<'a, C>,
        capture_table: Option<&'a CaptureTable<'a>>,
        words: usize,
    ) -> Self {
        Self {
            context,
            capture_table,
            met: std::array::from_fn(|_| vec![0; words]),
            fetched: vec![[0; PLANES]; words + 1],
        }
    }

    /// Fills [`Self::met`] for the sets `with_mill`, which may take one of the men `fixed`.
    pub fn evaluate(&mut self, fixed: Bitboard, with_mill: &[u64]) {
        let Some(capture_table) = self.capture_table else {
            return self
                .met
                .iter_mut()
                .for_each(|met| met.copy_from_slice(with_mill));
        };
        self.met.iter_mut().for_each(|met| met.fill(0));
        let class = |removed: Point| {
            capture_table.mover_classes[capture_table
                .mover_sets
                .rank((fixed ^ removed.bitboard()).into())]
        };
        let mut removable: ArrayVec<_, { RingBoard::MAX_POINTS }> = self
            .context
            .rules
            .removable(fixed)
            .into_iter()
            .map(|removed| (removed, class(removed)))
            .collect();
        // A slice that needs no symmetry can be read a word at a time, so those go first. They
        // leave fewer sets for the others to look up one by one.
        removable.sort_unstable_by_key(|(_, class)| class.symmetry());
        for (removed, class) in removable {
            if self.met[WIN] == with_mill {
                break;
            }
            let slice = capture_table.wdl.slice(class.slice());
            if class.symmetry() == 0 {
                let number = (!fixed.0 & (removed.bitboard().0 - 1)).count_ones() as usize;
                self.fetch_in_order(slice, capture_table.holders.lacking(number));
            } else {
                let mapping = SetMapping::new(self.context, fixed, removed, class.symmetry());
                self.fetch_mapped(slice, capture_table.capturer_sets, &mapping, with_mill);
            }
            self.merge(with_mill);
        }
    }

    /// Copies whole words. With no symmetry to apply, this slice's sets are those of `slice` that
    /// leave the removed man's point free, and they come in the same order.
    fn fetch_in_order(&mut self, slice: [&[u64]; PLANES], wanted: impl Iterator<Item = u64>) {
        let cpu = self.context.cpu;
        let [wins, losses, cursed] = slice;
        tuned!(cpu, {
            let (mut filled, mut partial) = (0, [0; PLANES]);
            for (((mask, &wins), &losses), &cursed) in wanted.zip(wins).zip(losses).zip(cursed) {
                let bits = [
                    cpu.extract(wins, mask),
                    cpu.extract(losses, mask),
                    cpu.extract(cursed, mask),
                ];
                let (word, shift) = (filled / 64, filled % 64);
                filled += mask.count_ones() as usize;
                let stays = u64::from(filled / 64 == word).wrapping_neg();
                for plane in 0..PLANES {
                    let low = partial[plane] | bits[plane] << shift;
                    self.fetched[word][plane] = low;
                    partial[plane] = low & stays | bits[plane] >> 1 >> (63 - shift);
                }
            }
            self.fetched[filled / 64] = partial;
        });
    }

    /// Looks up sets one by one, skipping those that another capture already wins for.
    fn fetch_mapped(
        &mut self,
        slice: [&[u64]; PLANES],
        sets: &Sets,
        mapping: &SetMapping,
        with_mill: &[u64],
    ) {
        let pending = with_mill
            .iter()
            .zip(&self.met[WIN])
            .zip(sets.in_order.chunks(64));
        tuned!(self.context.cpu, {
            for (fetched, ((with_mill, won), word_sets)) in self.fetched.iter_mut().zip(pending) {
                let mut word = [0; PLANES];
                for bit in set_bits(with_mill & !won) {
                    let rank = sets.rank(mapping.image(word_sets[bit]));
                    for plane in 0..PLANES {
                        word[plane] |= u64::from(plane::is_set(slice[plane], rank)) << bit;
                    }
                }
                *fetched = word;
            }
        });
    }

    fn merge(&mut self, with_mill: &[u64]) {
        tuned!(self.context.cpu, {
            for (target, met) in self.met.iter_mut().enumerate() {
                for ((met, &fetched), with_mill) in met.iter_mut().zip(&self.fetched).zip(with_mill)
                {
                    *met |= targets_met(fetched)[target] & with_mill;
                }
            }
        });
    }
}

/// Maps a set on this slice's free points to the same men in the slice that a capture leads into.
/// It has one lookup table for each byte of the set.
struct SetMapping([[u32; 256]; 3]);

impl SetMapping {
    fn new<C: Cpu>(context: &Context<C>, fixed: Bitboard, removed: Point, symmetry: usize) -> Self {
        let board = context.board;
        let free_after = !board.image(symmetry, fixed ^ removed.bitboard());
        let mut tables = [[0; 256]; 3];
        tuned!(context.cpu, {
            for (number, point) in (board.points() & !fixed).into_iter().enumerate() {
                let image = context.cpu.extract(
                    board.image(symmetry, point.bitboard()).into(),
                    free_after.into(),
                );
                let (without, with) = tables[number / 8].split_at_mut(1 << (number % 8));
                with.iter_mut()
                    .zip(without)
                    .for_each(|(with, without)| *with = *without | image as u32);
            }
        });
        Self(tables)
    }

    #[inline(always)]
    fn image(&self, set: Bitboard) -> u64 {
        let [low, middle, high, _] = set.0.to_le_bytes().map(usize::from);
        (self.0[0][low] | self.0[1][middle] | self.0[2][high]).into()
    }
}
