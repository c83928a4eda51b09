//! Retracting the moves that stay within the first two rings, for one block of a plane.
//!
//! Such a move leaves the third ring alone. So it takes each row of the block to one row of another
//! block, and only permutes the bits of each tile. The block is therefore *gathered*: each of its
//! rows is the union of the permuted rows that its moves lead to.

use super::Context;
use super::kernels::{PERMUTATIONS, RowMask, Simd, SourceRow};
use super::retraction::{Filter, Source, SourceBlock, Step, Term};
use super::ring_moves::{
    Columns, IMAGES, LOW_BITS, MAX_STRIDE, PREIMAGES, RowMove, RowMoves, Side, changed_pattern,
    free_points,
};
use crate::morris::hardware::cpu::tuned;
use crate::morris::rules::{Bitboard, Point, set_bits};
use crate::morris::tablebase::ring::{Pattern, Ring};

/// The words in a cache line.
const LINE: usize = 8;

/// Names one block of a plane, by the pattern on its base ring and the kinds of its three rings.
#[derive(Clone, Copy)]
pub struct Block {
    pub rings: [&'static Ring; 3],
    pub base: Pattern,
    pub kinds: [u8; 3],
}

impl Block {
    pub fn twin(self) -> Self {
        let [base, second, third] = self.kinds;
        let kinds = [base, third, second];
        Self { kinds, ..self }
    }
}

/// A buffer for the tiles of one block, in which each row is padded to a whole number of vectors.
#[derive(Default)]
pub struct Rows {
    pub tiles: Vec<u64>,
    pub stride: usize,
    /// Its numbers of rows and of columns.
    pub size: [usize; 2],
}

impl Rows {
    fn reset(&mut self, size: [usize; 2], width: usize) {
        (self.size, self.stride) = (size, size[1].next_multiple_of(width));
        self.tiles.clear();
        self.tiles.resize(size[0] * self.stride, 0);
    }
}

/// The moves that make the same change to the base ring, and so lead into the same block. They
/// differ only in what they do to the second ring.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    filter: Filter,
    moves: &'a [RowMove],
    /// The block that they lead into.
    source: SourceBlock<'a>,
    base_symmetry: usize,
    /// The moving side's men in the base ring, before and after.
    men: [u8; 2],
}

/// Gathers one block after another for one side, and reuses its buffers.
pub struct Gatherer<'a, S> {
    simd: S,
    context: &'a Context,
    side: Side,
    /// The masks for [`Filter::AllInMills`], and a bit for each of their rows that is not empty.
    masks: Rows,
    masked_rows: u128,
    sweeps: Vec<Sweep<'a>>,
}

impl<'a, S: Simd> Gatherer<'a, S> {
    pub fn new(simd: S, context: &'a Context, side: Side) -> Self {
        Self {
            simd,
            context,
            side,
            masks: Rows::default(),
            masked_rows: 0,
            sweeps: Vec::new(),
        }
    }

    /// Fills `rows` with the positions of a block that have a move in one of the `terms`. A move
    /// within the base ring is the same in a block and in its twin, so only one of the two needs
    /// `has_base_moves`.
    ///
    /// If it is clear beforehand that there is no such position, it returns false and leaves `rows`
    /// alone.
    pub fn gather(
        &mut self,
        block: Block,
        terms: &[Term<'a>],
        has_base_moves: bool,
        rows: &mut Rows,
    ) -> bool {
        let classes = |ring: usize| block.rings[ring].classes(block.kinds[ring]).len();
        let size = [classes(1), classes(2)];
        self.sweeps.clear();
        let mut has_masks = false;
        for term in terms {
            if let Filter::AllInMills(side) = term.filter {
                if !std::mem::replace(&mut has_masks, true) {
                    tuned!(self.simd, self.mask_all_in_mills(block, side, size));
                }
                if self.masked_rows == 0 {
                    continue;
                }
            }
            self.list_sweeps(block, term, has_base_moves);
        }
        if self.sweeps.is_empty() {
            return false;
        }
        rows.reset(size, S::WIDTH);
        let columns = self.context.ring_moves.columns(self.side, block.kinds[2]);
        for (index, sweep) in self.sweeps.iter().enumerate() {
            let next = self.sweeps.get(index + 1).filter(|_| size[1] > 1);
            let next = next.map_or(&[][..], |next| next.source.worth_prefetching());
            // With no third ring, all the bits of a byte are equal, so they need not be permuted.
            let permutes_bits = sweep.base_symmetry != 0 && block.rings[2].points > 0;
            match sweep.filter {
                Filter::AllInMills(_) | Filter::ClosingWithoutSwing => {
                    self.sweep_rare(sweep, columns, rows);
                }
                _ if permutes_bits => self.sweep::<true>(sweep, columns, next, rows),
                _ => self.sweep::<false>(sweep, columns, next, rows),
            }
        }
        true
    }

    fn list_sweeps(&mut self, block: Block, term: &Term<'a>, has_base_moves: bool) {
        let (context, side) = (self.context, self.side);
        let (men, free) = (
            block.base[side as usize],
            free_points(block.rings[0], block.base),
        );
        let moves = context.ring_moves.of_kind(side, block.kinds[1]);
        let mut add =
            |changed: u8, moves| self.add_sweep(block, term.source, term.filter, changed, moves);
        let points = |set: u8| set_bits(set.into());
        match term.step {
            Step::Place | Step::Land => add(0, &moves.arrivals),
            Step::Remove | Step::TakeOff => add(0, &moves.departures),
            Step::Slide => {
                add(0, &moves.slides);
                points(men).for_each(|from| add(1 << from, &moves.spoke_arrivals[from]));
                points(free).for_each(|to| add(1 << to, &moves.spoke_departures[to]));
            }
            Step::Fly => {
                add(0, &moves.flights);
                points(men).for_each(|from| add(1 << from, &moves.arrivals));
                points(free).for_each(|to| add(1 << to, &moves.departures));
            }
        }
        let starts = match term.step {
            _ if !has_base_moves => 0,
            Step::Land | Step::TakeOff => 0,
            Step::Place => free,
            Step::Remove | Step::Slide | Step::Fly => men,
        };
        for start in points(starts) {
            let ends = match term.step {
                Step::Slide => {
                    free & context.rules.fast.board.neighbours(Point(start as u8)).0 as u8
                }
                Step::Fly => free,
                _ => 1 << start,
            };
            points(ends).for_each(|end| add(1 << start | 1 << end, &moves.unchanged));
        }
    }

    #[inline]
    fn add_sweep(
        &mut self,
        block: Block,
        source: Source<'a>,
        filter: Filter,
        changed: u8,
        moves: &'a RowMoves,
    ) {
        if moves.moves.is_empty() {
            return;
        }
        let next = block.rings[0].place(changed_pattern(block.base, self.side, changed));
        let source = source.block([next.kind, moves.next_kind, block.kinds[2]], next.class);
        if source.occupied_rows == 0 {
            return;
        }
        let men = block.base[self.side as usize];
        let sweep = Sweep {
            filter,
            moves: &moves.moves,
            source,
            base_symmetry: next.symmetry.into(),
            men: [men, men ^ changed],
        };
        if !self.mill_test(&sweep, filter).always_fails {
            self.sweeps.push(sweep);
        }
    }

    /// Marks the positions in which each of a side's men is in a mill along its ring or on a full spoke.
    #[inline(always)]
    fn mask_all_in_mills(
        &mut self,
        Block { rings, base, kinds }: Block,
        side: Side,
        size: [usize; 2],
    ) {
        let (ring_moves, men) = (&self.context.ring_moves, base[side as usize]);
        let (on_spokes, outside) = (men & ring_moves.spoke_mills, ring_moves.outside_mills(men));
        self.masked_rows = 0;
        if outside & !on_spokes != 0 {
            return;
        }
        let columns = &ring_moves.columns(side, kinds[2]).men;
        for (row, class) in rings[1].classes(kinds[1]).iter().enumerate() {
            let men = class.canonical[side as usize];
            // For each symmetry: the spokes that must be full, and those that can be.
            let needed = IMAGES[usize::from(ring_moves.outside_mills(men))]
                | (LOW_BITS * u64::from(outside));
            let possible = IMAGES[usize::from(men)] & (LOW_BITS * u64::from(on_spokes));
            for byte in set_bits(zero_bytes(needed & !possible).into()) {
                let [needed, possible] =
                    [needed, possible].map(|sets| LOW_BITS * (sets >> (8 * byte) & 0xFF));
                for (column, [men, outside]) in columns.iter().enumerate() {
                    let bits = zero_bytes(needed & !men | outside & !possible);
                    if bits != 0 {
                        if self.masked_rows == 0 {
                            self.masks.reset(size, S::WIDTH);
                        }
                        self.masks.tiles[row * self.masks.stride + column] |=
                            u64::from(bits) << (8 * byte);
                        self.masked_rows |= 1 << row;
                    }
                }
            }
        }
    }

    /// Prepares a filter's test of whether the man that moves is in a mill. If the filter does not
    /// ask that, every move passes the test.
    #[inline]
    fn mill_test(&self, sweep: &Sweep<'_>, filter: Filter) -> MillTest {
        let (moment, wants_mill) = match filter {
            Filter::Quiet => (1, false),
            Filter::Closing | Filter::ClosingWithoutSwing => (1, true),
            Filter::Unprotected => (0, false),
            Filter::All | Filter::AllInMills(_) => return MillTest::PASSES,
        };
        let men = sweep.men[moment];
        let in_base = men & !sweep.men[1 - moment];
        // Only on the 3x3 board can a mill lie wholly within the first two rings and have men in
        // both. On that board, all of a sweep's moves leave the same pattern in the second ring.
        let both_rings = u32::from(men) | u32::from(sweep.moves[0].ends[moment].men) << 8;
        let board = self.context.rules.fast.board;
        let in_mills = board.in_mills(Bitboard(both_rings)).0;
        let is_in_mill = in_mills & u32::from(in_base) != 0
            || (in_base == 0 && board.rings() == 1 && in_mills >> 8 != 0);
        let is_off_spokes = in_base & !self.context.ring_moves.spoke_mills != 0;
        MillTest {
            moment,
            base_point: (in_base != 0).then_some(in_base.trailing_zeros() as u8),
            base_images: PREIMAGES[usize::from(men)],
            is_in_mill,
            wants_mill,
            always_fails: if wants_mill {
                is_off_spokes && !is_in_mill
            } else {
                is_in_mill
            },
        }
    }

    /// Adds a sweep's moves, and meanwhile prefetches the `next` sweep's tiles.
    #[inline(never)]
    fn sweep<const PERMUTES_BITS: bool>(
        &self,
        sweep: &Sweep<'_>,
        columns: &Columns,
        next: &[u64],
        rows: &mut Rows,
    ) {
        let (simd, test, sweep) = (self.simd, self.mill_test(sweep, sweep.filter), *sweep);
        let (mut ahead, lines_per_move) = (0, next.len().div_ceil(LINE * sweep.moves.len()));
        let mut rows = RowsView::of(rows);
        tuned!(simd, {
            for row_move in sweep.moves {
                for _ in 0..lines_per_move {
                    next.get(ahead).inspect(|tile| simd.prefetch(*tile));
                    ahead += LINE;
                }
                if !sweep.source.has_row(row_move.next_row) {
                    continue;
                }
                let mask = test.mask(row_move, columns);
                if mask.base | mask.varying != 0 {
                    rows.add::<PERMUTES_BITS>(simd, &sweep, row_move, mask);
                }
            }
        });
    }

    /// As [`Self::sweep`], for the filters that need a mask of their own for each tile.
    #[inline(never)]
    fn sweep_rare(&self, sweep: &Sweep<'_>, columns: &Columns, rows: &mut Rows) {
        let tests =
            [Filter::Closing, Filter::Unprotected].map(|filter| self.mill_test(sweep, filter));
        let (mut rows, mut product) = (RowsView::of(rows), [0; MAX_STRIDE]);
        tuned!(self.simd, {
            for row_move in sweep
                .moves
                .iter()
                .filter(|row_move| sweep.source.has_row(row_move.next_row))
            {
                let columns = if sweep.filter == Filter::ClosingWithoutSwing {
                    let [one, other] = [
                        tests[0].mask(row_move, columns),
                        tests[1].mask(row_move, columns),
                    ];
                    if one.base | one.varying == 0 || other.base | other.varying == 0 {
                        continue;
                    }
                    let pairs = one.columns.iter().zip(other.columns);
                    for (tile, (first, second)) in product[..rows.stride].iter_mut().zip(pairs) {
                        *tile = (one.base ^ one.varying & first)
                            & (other.base ^ other.varying & second);
                    }
                    &product
                } else if self.masked_rows >> row_move.row & 1 != 0 {
                    &self.masks.tiles[usize::from(row_move.row) * rows.stride..]
                } else {
                    continue;
                };
                let mask = RowMask {
                    base: 0,
                    varying: row_move.bytes,
                    columns,
                };
                rows.add::<true>(self.simd, sweep, row_move, mask);
            }
        });
    }
}

impl<'a> SourceBlock<'a> {
    #[inline(always)]
    fn has_row(&self, row: u8) -> bool {
        self.occupied_rows.to_le_bytes()[usize::from(row / 8) % 16] >> (row % 8) & 1 != 0
    }

    /// The tiles to prefetch: the whole block, or none if few of its rows will be read.
    fn worth_prefetching(&self) -> &'a [u64] {
        let is_dense = 3 * self.occupied_rows.count_ones() > self.occupied_rows.ilog2();
        &self.tiles[..if is_dense { self.length } else { 0 }]
    }
}

/// [`Rows`] in a form that the compiler keeps in registers.
struct RowsView<'a> {
    tiles: &'a mut [u64],
    stride: usize,
    columns: usize,
}

impl<'a> RowsView<'a> {
    fn of(rows: &'a mut Rows) -> Self {
        Self {
            stride: rows.stride.min(MAX_STRIDE),
            columns: rows.size[1],
            tiles: &mut rows.tiles,
        }
    }

    #[inline(always)]
    fn add<const PERMUTES_BITS: bool>(
        &mut self,
        simd: impl Simd,
        sweep: &Sweep<'_>,
        row_move: &RowMove,
        mask: RowMask<'_>,
    ) {
        let (to, from) = (
            usize::from(row_move.row) * self.stride,
            usize::from(row_move.next_row) * self.columns,
        );
        let from = SourceRow {
            tiles: &sweep.source.tiles[from..from + self.stride],
            complement: sweep.source.complement,
            permutation: &PERMUTATIONS[sweep.base_symmetry % 8][usize::from(row_move.symmetry) % 8],
        };
        let columns = &mask.columns[..self.stride];
        simd.or_row::<PERMUTES_BITS>(
            &mut self.tiles[to..to + self.stride],
            from,
            RowMask { columns, ..mask },
        );
    }
}

/// Whether the man that a sweep moves is in a mill, before or after the move.
#[derive(Clone, Copy)]
struct MillTest {
    /// When the test applies: 0 for before the move, and 1 for after it.
    moment: usize,
    /// The man's point, if it is in the base ring at that moment.
    base_point: Option<u8>,
    /// The [`PREIMAGES`] of the side's men in the base ring.
    base_images: u64,
    /// The man is known to be in a mill, whichever row it moves in.
    is_in_mill: bool,
    wants_mill: bool,
    always_fails: bool,
}

impl MillTest {
    const PASSES: Self = Self {
        moment: 0,
        base_point: Some(0),
        base_images: 0,
        is_in_mill: true,
        wants_mill: true,
        always_fails: false,
    };

    /// The positions of a row that pass the test.
    #[inline(always)]
    fn mask<'a>(&self, row_move: &RowMove, columns: &'a Columns) -> RowMask<'a> {
        let end = &row_move.ends[self.moment % 2];
        // A mill along a spoke needs a man on it in each of the other two rings.
        let (point, other_ring, is_in_mill) = match self.base_point {
            Some(point) => (point, IMAGES[usize::from(end.men)], self.is_in_mill),
            None => (
                8 + end.point,
                self.base_images,
                self.is_in_mill | end.is_in_mill,
            ),
        };
        let undecided = row_move.bytes & u64::from(is_in_mill).wrapping_sub(1);
        RowMask {
            base: row_move.bytes & u64::from(is_in_mill == self.wants_mill).wrapping_neg(),
            varying: ((other_ring >> (point % 8) & LOW_BITS) * 0xFF) & undecided,
            columns: &columns.on_spoke[usize::from(point) % 16],
        }
    }
}

/// A bit for each byte that is zero.
#[inline(always)]
fn zero_bytes(word: u64) -> u8 {
    let low_parts = LOW_BITS * 0x7F;
    let high_bits = !(((word & low_parts) + low_parts) | word | low_parts);
    ((high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
