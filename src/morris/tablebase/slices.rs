//! The index of format version 1, which is read but no longer written.
//!
//! A table has one *slice* for each canonical form of the mover's men, which is the smallest of a
//! set's images under the board's symmetries. Within a slice, the other side's men are ranked by
//! the combinatorial number system, over the points that are left free.

use std::sync::OnceLock;

use super::index::COUNTS;
use super::material::Material;
use crate::morris::rules::{Bitboard, Layout, RingBoard};

static BINOMIALS: [[u32; COUNTS]; RingBoard::MAX_POINTS + 1] = {
    let mut table = [[0; COUNTS]; RingBoard::MAX_POINTS + 1];
    let mut cell = 0;
    while cell < COUNTS * table.len() {
        let (n, k) = (cell / COUNTS, cell % COUNTS);
        table[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        cell += 1;
    }
    table
};

/// How many ways there are to put `men` men on `points` points.
pub fn choose(points: usize, men: usize) -> usize {
    BINOMIALS[points][men] as usize
}

/// The order of the positions in one table. Every slice starts on a word boundary.
#[derive(Clone, Copy, Debug)]
pub struct Slices {
    board: &'static RingBoard,
    material: Material,
    canonical_sets: &'static [Bitboard],
    /// How many positions each slice has.
    positions: usize,
}

impl Slices {
    pub fn new(board: &'static RingBoard, material: Material) -> Self {
        static SETS: [[OnceLock<Vec<Bitboard>>; COUNTS]; 3] =
            [const { [const { OnceLock::new() }; COUNTS] }; 3];
        let (mover, other) = (usize::from(material.mover), usize::from(material.other));
        let sets = &SETS[board.rings() - 1][mover];
        Self {
            board,
            material,
            canonical_sets: sets.get_or_init(|| canonical_sets(board, material.mover.into())),
            positions: choose(board.size() - mover, other),
        }
    }

    fn slice_bits(self) -> usize {
        self.positions.next_multiple_of(64)
    }

    pub fn words(self) -> usize {
        self.canonical_sets.len() * self.slice_bits() / 64
    }

    /// The number of a layout's bit.
    pub fn locate(self, layout: Layout) -> usize {
        let (mover, symmetry) = self.board.canonical(layout.mover);
        let slice = self.canonical_sets.partition_point(|&set| set < mover);
        let others = self.board.image(symmetry, layout.other).into_iter();
        let ranks = others.zip(1..).map(|(point, nth)| {
            let free_before = !mover.0 & (point.bitboard().0 - 1);
            choose(free_before.count_ones() as usize, nth)
        });
        slice * self.slice_bits() + ranks.sum::<usize>()
    }

    /// The layout that a bit stands for, unless the bit is padding.
    pub fn layout_at(self, bit: usize) -> Option<Layout> {
        let (mover, mut rank) = (
            self.canonical_sets[bit / self.slice_bits()],
            bit % self.slice_bits(),
        );
        if rank >= self.positions {
            return None;
        }
        let (mut free, mut other) = ((self.board.points() & !mover).0, 0);
        let mut left = usize::from(self.material.other);
        for number in (0..free.count_ones() as usize).rev() {
            let (point, skipped) = (1 << free.ilog2(), choose(number, left));
            let holds_man = left > 0 && skipped <= rank;
            rank -= skipped * usize::from(holds_man);
            left -= usize::from(holds_man);
            other |= point * u32::from(holds_man);
            free ^= point;
        }
        Some(self.material.layout([mover, Bitboard(other)]))
    }
}

/// Lists the canonical forms. On most boards every symmetry maps the ring in the low byte onto
/// itself, so the higher bits decide most comparisons alone. Each pattern of those is therefore
/// tried once, and the low byte is compared only under the symmetries that tie.
fn canonical_sets(board: &RingBoard, men: u32) -> Vec<Bitboard> {
    let base = if board.rings() == 2 {
        board.points().0
    } else {
        0xFF
    };
    let mut sets = Vec::new();
    for rest in (0..=board.points().0).step_by(base as usize + 1) {
        let symmetries = 1..board.symmetries();
        if rest.count_ones() > men
            || symmetries
                .clone()
                .any(|s| board.image(s, Bitboard(rest)).0 < rest)
        {
            continue;
        }
        let ties: Vec<_> = symmetries
            .filter(|&s| board.image(s, Bitboard(rest)).0 == rest)
            .collect();
        let is_canonical = |set| ties.iter().all(|&s| board.image(s, Bitboard(set)).0 >= set);
        sets.extend(
            (rest..=rest | base)
                .filter(|&set| set.count_ones() == men && is_canonical(set))
                .map(Bitboard),
        );
    }
    sets
}

#[cfg(test)]
mod tests {
    use super::{Bitboard, Material, RingBoard, Slices};

    #[test]
    fn the_slices_are_the_canonical_forms_and_hold_each_position() {
        for board in [
            RingBoard::GRID,
            RingBoard::TWO_SQUARES,
            RingBoard::THREE_SQUARES,
        ] {
            let slices = Slices::new(board, Material::moving(4, 2));
            let sets = (0..=board.points().0).map(Bitboard);
            let canonical = sets.filter(|&set| set.len() == 4 && board.canonical(set).0 == set);
            assert!(canonical.eq(slices.canonical_sets.iter().copied()));
            let layouts =
                (0..slices.words() * 64).filter_map(|bit| Some((bit, slices.layout_at(bit)?)));
            let found = layouts.filter(|&(bit, layout)| slices.locate(layout) == bit);
            assert_eq!(
                found.count(),
                slices.canonical_sets.len() * slices.positions
            );
        }
    }
}
