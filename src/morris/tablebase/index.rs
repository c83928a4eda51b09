//! The index: where a position lies in its table.
//!
//! A table has one *slice* for each canonical form of one side's men, which is the smallest of a
//! set's images under the board's symmetries. Within a slice, the other side's men are ranked by
//! the combinatorial number system, over the points that are left free.

use std::sync::OnceLock;

use super::material::Material;
use crate::morris::hardware::cpu::{Cpu, Portable};
use crate::morris::rules::{Bitboard, Layout, RingBoard};

/// One more than the most men that a side has.
pub const COUNTS: usize = 13;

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

/// The rank of a set: how many smaller numbers have as many bits set.
pub fn rank(set: Bitboard) -> usize {
    set.into_iter()
        .zip(1..)
        .map(|(point, nth)| choose(point.index(), nth))
        .sum()
}

/// The set of `men` points that has this rank.
pub fn unrank(mut rank: usize, men: usize) -> Bitboard {
    let (mut set, mut left) = (0, men);
    for point in (0..RingBoard::MAX_POINTS).rev() {
        if left > 0 && choose(point, left) <= rank {
            rank -= choose(point, left);
            set |= 1 << point;
            left -= 1;
        }
    }
    Bitboard(set)
}

/// The size of a table at one bit for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub slices: usize,
    /// The number of positions in each slice.
    pub positions: usize,
    /// The number of words in each slice. Every slice starts on a word boundary.
    pub words: usize,
}

impl Shape {
    pub fn total_words(self) -> usize {
        self.slices * self.words
    }

    /// The bits of a slice's last word that stand for positions.
    pub fn last_word(self) -> u64 {
        u64::MAX >> (self.words * 64 - self.positions)
    }
}

/// Numbers the positions of one board.
#[derive(Debug)]
pub struct Index {
    board: &'static RingBoard,
    classes: [OnceLock<Vec<Bitboard>>; COUNTS],
}

impl Index {
    pub fn new(board: &'static RingBoard) -> Self {
        Self {
            board,
            classes: Default::default(),
        }
    }

    /// The canonical form of each symmetry class of `men` men, in ascending order.
    pub fn classes(&self, men: u8) -> &[Bitboard] {
        self.classes[usize::from(men)].get_or_init(|| canonical_sets(self.board, men.into()))
    }

    /// The shape of a table that is sliced by the side with `fixed` men.
    pub fn shape(&self, fixed: u8, free: u8) -> Shape {
        let positions = choose(self.board.size() - usize::from(fixed), free.into());
        Shape {
            slices: self.classes(fixed).len(),
            positions,
            words: positions.div_ceil(64),
        }
    }

    /// The shape of a finished table, which is sliced by the side to move.
    pub fn shape_of(&self, material: Material) -> Shape {
        self.shape(material.mover, material.other)
    }

    /// The number of a layout's bit in its finished table.
    pub fn locate(&self, layout: Layout) -> usize {
        let material = Material::of(layout);
        let (mover, symmetry) = self.board.canonical(layout.mover);
        let classes = self.classes(material.mover);
        let slice = classes.partition_point(|&class| class < mover);
        let other = self.board.image(symmetry, layout.other);
        let packed = Bitboard(Portable.extract(other.into(), (!mover).into()) as u32);
        slice * self.shape_of(material).words * 64 + rank(packed)
    }

    /// The layout at a place in a finished table.
    pub fn layout_at(&self, material: Material, slice: usize, rank: usize) -> Layout {
        let mover = self.classes(material.mover)[slice];
        let packed = unrank(rank, material.other.into());
        Layout {
            mover,
            other: Bitboard(Portable.deposit(packed.into(), (!mover).into()) as u32),
            mover_hand: material.mover_hand,
            other_hand: material.other_hand,
        }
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
    use super::{Index, RingBoard, choose, rank, unrank};

    #[test]
    fn classes_are_the_canonical_forms() {
        for board in [
            RingBoard::GRID,
            RingBoard::TWO_SQUARES,
            RingBoard::THREE_SQUARES,
        ] {
            let sets = (0..choose(board.size(), 4)).map(|rank| unrank(rank, 4));
            assert!(sets.clone().map(rank).eq(0..sets.len()));
            let canonical: Vec<_> = sets.filter(|&set| board.canonical(set).0 == set).collect();
            assert_eq!(Index::new(board).classes(4), canonical);
        }
    }
}
