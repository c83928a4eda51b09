//! The symmetries of a board: those of the square, times the swap of the innermost and outermost ring.

use super::board::Board;
use super::layout::Layout;
use super::points::{Points, each};

/// Where each set of one ring's points goes under each symmetry of the square.
static RING_IMAGES: [[u8; 256]; 8] = {
    let mut images = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (symmetry, ring) = (index / 256, index as u8);
        let mirrored = if symmetry < 4 {
            ring
        } else {
            ring.reverse_bits().rotate_left(1)
        };
        images[symmetry][ring as usize] = mirrored.rotate_left(2 * (symmetry as u32 % 4));
        index += 1;
    }
    images
};

impl Board {
    /// How many symmetries there are. Number 0 leaves every point where it is.
    pub(in crate::morris) const fn symmetries(&self) -> usize {
        if self.rings() == 1 { 8 } else { 16 }
    }

    #[inline]
    pub(in crate::morris) fn image(&self, symmetry: usize, set: Points) -> Points {
        let [base, second, third, _] = set.to_le_bytes();
        let turn = |ring: u8| RING_IMAGES[symmetry % 8][usize::from(ring)];
        Points::from_le_bytes(match (self.rings(), symmetry >= 8) {
            (1, _) => [turn(base), second, 0, 0],
            (2, true) => [turn(second), turn(base), 0, 0],
            (_, true) => [turn(base), turn(third), turn(second), 0],
            (_, false) => [turn(base), turn(second), turn(third), 0],
        })
    }

    pub(in crate::morris) fn layout_image(&self, symmetry: usize, layout: Layout) -> Layout {
        Layout {
            mover: self.image(symmetry, layout.mover),
            other: self.image(symmetry, layout.other),
            ..layout
        }
    }

    /// The symmetry that undoes one.
    pub(in crate::morris) fn inverse(&self, symmetry: usize) -> usize {
        let undoes = |other| {
            each(self.all())
                .all(|point| self.image(other, self.image(symmetry, point.bit())) == point.bit())
        };
        (0..self.symmetries())
            .find(|&other| undoes(other))
            .unwrap_or(0)
    }

    /// The symmetries that map a set to itself, one bit each.
    pub(in crate::morris) fn symmetries_fixing(&self, set: Points) -> u16 {
        let fixing = (0..self.symmetries()).filter(|&symmetry| self.image(symmetry, set) == set);
        fixing.map(|symmetry| 1 << symmetry).sum()
    }

    /// The least image of a set, which stands for all of them, and the first symmetry that gives it.
    pub(in crate::morris) fn least_image(&self, set: Points) -> (Points, usize) {
        // With the symmetry in the lowest bits, one comparison with no branch orders both.
        let tagged = (0..self.symmetries())
            .map(|symmetry| self.image(symmetry, set) << 4 | symmetry as Points);
        let least = tagged.fold(Points::MAX, Points::min);
        (least >> 4, least as usize % 16)
    }
}
