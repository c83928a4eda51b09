//! The fast path's boards: concentric squares, whose mills and slides are found by shifting bitboards.
//!
//! A point's bit is `ring * 8 + step`, with steps clockwise from the ring's top left corner.
//! Ring 0 is the base ring, which every spoke touches: the middle one of three, or the inner one of
//! two. On the 3x3 board, the centre is the first point of ring 1.

use super::layout::Layout;
use crate::morris::rules::bitboard::{Bitboard, Point, set_bits};
use crate::morris::rules::board::Coordinates;

const CORNERS: u32 = 0x55_5555;
const MIDPOINTS: u32 = 0xAA_AAAA;
const CENTRE: u32 = 0x100;
/// In a set of edges, the spokes follow the edges along the rings.
const FIRST_SPOKE: usize = 32;

/// The geometry of one of the five boards of rings.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct RingBoard {
    /// Each ring's distance from the centre of the grid.
    radii: &'static [u8],
    points: u32,
    /// The steps of a ring at which spokes leave it.
    spoke_steps: u32,
    /// One end of each spoke, which stands for it: the end that is not on the base ring or the centre.
    spoke_ends: u32,
    centre: u32,
    neighbours: [u32; Self::MAX_POINTS],
    edge_ends: [u32; 64],
}

impl RingBoard {
    pub const MAX_POINTS: usize = 24;

    pub const GRID: &Self = &Self::new(&[1, 0], false);
    pub const GRID_WITH_DIAGONALS: &Self = &Self::new(&[1, 0], true);
    pub const TWO_SQUARES: &Self = &Self::new(&[1, 2], false);
    pub const THREE_SQUARES: &Self = &Self::new(&[2, 3, 1], false);
    pub const THREE_SQUARES_WITH_DIAGONALS: &Self = &Self::new(&[2, 3, 1], true);
    pub const ALL: [&Self; 5] = [
        Self::GRID,
        Self::GRID_WITH_DIAGONALS,
        Self::TWO_SQUARES,
        Self::THREE_SQUARES,
        Self::THREE_SQUARES_WITH_DIAGONALS,
    ];

    const fn new(radii: &'static [u8], diagonals: bool) -> Self {
        let has_centre = radii[1] == 0;
        let points = (1 << if has_centre { 9 } else { 8 * radii.len() }) - 1;
        let spoke_steps = if diagonals { 0xFF } else { MIDPOINTS & 0xFF };
        let mut board = Self {
            radii,
            points,
            spoke_steps,
            spoke_ends: (spoke_steps * if has_centre { 1 } else { 0x01_0100 }) & points,
            centre: if has_centre { CENTRE } else { 0 },
            neighbours: [0; Self::MAX_POINTS],
            edge_ends: [0; 64],
        };
        let mut index = 0;
        while points >> index != 0 {
            let point = 1 << index;
            if point != board.centre {
                board.join(index, point | clockwise(point));
            }
            if point & board.spoke_ends != 0 {
                let base = if has_centre { CENTRE } else { 1 << (index % 8) };
                board.join(FIRST_SPOKE + index, point | base);
            }
            index += 1;
        }
        board
    }

    const fn join(&mut self, edge: usize, ends: u32) {
        let (low, high) = (ends.trailing_zeros(), ends.ilog2());
        self.edge_ends[edge] = ends;
        self.neighbours[low as usize] |= 1 << high;
        self.neighbours[high as usize] |= 1 << low;
    }

    #[inline(always)]
    pub const fn points(&self) -> Bitboard {
        Bitboard(self.points)
    }

    /// How many points there are.
    pub const fn size(&self) -> usize {
        self.points.count_ones() as usize
    }

    /// How many squares there are.
    pub const fn rings(&self) -> usize {
        self.size() / 8
    }

    /// Whether spokes leave the corners too.
    pub const fn has_diagonals(&self) -> bool {
        self.spoke_steps == 0xFF
    }

    /// The points of a ring at which a spoke leaves it.
    #[cfg(feature = "solve")]
    pub const fn spoke_steps(&self) -> u8 {
        self.spoke_steps as u8
    }

    /// Whether it has fewer than three squares.
    pub const fn is_small(&self) -> bool {
        self.rings() < 3
    }

    #[inline(always)]
    pub const fn neighbours(&self, point: Point) -> Bitboard {
        Bitboard(self.neighbours[point.index()])
    }

    /// The edges that join a point of `these` to a point of `those`, one bit each.
    #[inline(always)]
    pub const fn edges_between(&self, Bitboard(these): Bitboard, Bitboard(those): Bitboard) -> u64 {
        let on_rings = these & anticlockwise(those) | those & anticlockwise(these);
        let on_spokes = these & self.along_spokes(those) | those & self.along_spokes(these);
        on_rings as u64 | ((on_spokes & self.spoke_ends) as u64) << FIRST_SPOKE
    }

    /// The two points of an edge.
    #[inline(always)]
    pub const fn ends(&self, edge: usize) -> Bitboard {
        Bitboard(self.edge_ends[edge % 64])
    }

    /// Each pair of neighbours.
    pub fn edges(&self) -> Vec<Bitboard> {
        let edges = set_bits(self.edges_between(self.points(), self.points()));
        edges.map(|edge| self.ends(edge)).collect()
    }

    /// Moves `set` along the spokes. The result holds each of the `spoke_ends` whose spoke has its
    /// other end in `set`, and also stray bits that the caller must mask off.
    #[inline(always)]
    const fn along_spokes(&self, set: u32) -> u32 {
        if set & self.centre == 0 {
            (set & 0xFF) * 0x01_0100
        } else {
            0xFF
        }
    }

    /// Those of `men` that stand in a mill.
    #[inline(always)]
    pub const fn in_mills(&self, Bitboard(men): Bitboard) -> Bitboard {
        let middles = men & clockwise(men) & anticlockwise(men) & MIDPOINTS;
        let full_spokes = men & men >> 8 & men >> 16 & self.spoke_steps;
        let mut mills = middles | clockwise(middles) | anticlockwise(middles);
        mills |= full_spokes * 0x01_0101;
        if men & self.centre != 0 {
            let pairs = men & opposite(men) & self.spoke_steps;
            mills |= if pairs == 0 { 0 } else { pairs | CENTRE };
        }
        Bitboard(mills)
    }

    /// The points, free or not, that make a mill with two of `men`.
    #[inline(always)]
    pub const fn closing_points(&self, Bitboard(men): Bitboard) -> Bitboard {
        let (after, before) = (clockwise(men), anticlockwise(men));
        let corners = (after & clockwise(after) | before & anticlockwise(before)) & CORNERS;
        let (base, second, third) = (men & self.spoke_steps, men >> 8, men >> 16);
        let spokes =
            second & third & self.spoke_steps | (base & third) << 8 | (base & second) << 16;
        let mut closing = corners | after & before & MIDPOINTS | spokes;
        if self.centre != 0 {
            let across = opposite(men) & self.spoke_steps;
            closing |= if men & CENTRE == 0 { 0 } else { across };
            closing |= if men & across == 0 { 0 } else { CENTRE };
        }
        Bitboard(closing & self.points)
    }

    /// Every line of three points that makes a mill.
    pub fn mills(&self) -> Vec<Bitboard> {
        let mut mills = Vec::new();
        for middle in self.points() {
            let neighbours = self.neighbours(middle);
            for end in neighbours {
                let pair = middle.bitboard() | end.bitboard();
                let other_end = self.closing_points(pair) & neighbours;
                if other_end > end.bitboard() {
                    mills.push(pair | other_end);
                }
            }
        }
        mills
    }

    pub fn coordinates(&self, point: Point) -> Coordinates {
        const STEPS: [(u8, u8); 8] = [
            (0, 2),
            (1, 2),
            (2, 2),
            (2, 1),
            (2, 0),
            (1, 0),
            (0, 0),
            (0, 1),
        ];
        let radius = self.radii[point.index() / 8];
        let margin = self.rings() as u8 - radius;
        let (across, up) = STEPS[point.index() % 8];
        Coordinates {
            file: margin + across * radius,
            rank: margin + up * radius,
        }
    }
}

#[inline(always)]
const fn clockwise(set: u32) -> u32 {
    set << 1 & 0xFE_FEFE | set >> 7 & 0x01_0101
}

#[inline(always)]
const fn anticlockwise(set: u32) -> u32 {
    set >> 1 & 0x7F_7F7F | set << 7 & 0x80_8080
}

/// The points of the base ring that face `set` across the centre.
#[inline(always)]
const fn opposite(set: u32) -> u32 {
    (set as u8).rotate_left(4) as u32
}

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

/// The image of a set of one ring's points under one of the eight symmetries of the square.
#[inline(always)]
pub const fn ring_image(symmetry: usize, set: u8) -> u8 {
    RING_IMAGES[symmetry % 8][set as usize]
}

/// The symmetries: the eight of the square, each with and without swapping the innermost and outermost ring.
impl RingBoard {
    /// How many symmetries there are. Number 0 is the identity.
    pub const fn symmetries(&self) -> usize {
        if self.rings() == 1 { 8 } else { 16 }
    }

    #[inline]
    pub fn image(&self, symmetry: usize, set: Bitboard) -> Bitboard {
        let [base, second, third, _] = set.0.to_le_bytes();
        let turn = |ring: u8| ring_image(symmetry, ring);
        Bitboard(u32::from_le_bytes(match (self.rings(), symmetry >= 8) {
            (1, _) => [turn(base), second, 0, 0],
            (2, true) => [turn(second), turn(base), 0, 0],
            (_, true) => [turn(base), turn(third), turn(second), 0],
            (_, false) => [turn(base), turn(second), turn(third), 0],
        }))
    }

    pub fn layout_image(&self, symmetry: usize, layout: Layout) -> Layout {
        Layout {
            mover: self.image(symmetry, layout.mover),
            other: self.image(symmetry, layout.other),
            ..layout
        }
    }

    /// The canonical form of a set, the smallest of its images, and the first symmetry that gives it.
    pub fn canonical(&self, set: Bitboard) -> (Bitboard, usize) {
        // With the symmetry in the lowest bits, one comparison with no branch orders both.
        let tagged = (0..self.symmetries())
            .map(|symmetry| self.image(symmetry, set).0 << 4 | symmetry as u32);
        let least = tagged.fold(u32::MAX, u32::min);
        (Bitboard(least >> 4), least as usize % 16)
    }

    /// A key that two layouts share exactly when a symmetry maps one to the other.
    pub fn canonical_key(&self, layout: Layout) -> u64 {
        let keys = (0..self.symmetries()).map(|symmetry| self.layout_image(symmetry, layout).key());
        keys.min().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::morris::rules::Variant;

    /// The lines come from `variants.toml`, which lists them point by point.
    #[test]
    fn bitboard_shifts_agree_with_the_listed_lines() {
        for (name, rings, mills, edges) in [
            ("three-plain", RingBoard::GRID, 6, 12),
            ("three", RingBoard::GRID_WITH_DIAGONALS, 8, 16),
            ("six", RingBoard::TWO_SQUARES, 8, 20),
            ("nine", RingBoard::THREE_SQUARES, 16, 32),
            ("twelve", RingBoard::THREE_SQUARES_WITH_DIAGONALS, 20, 40),
        ] {
            let variant: Variant = name.parse().unwrap();
            let listed = variant.board();
            assert_eq!(listed.rings(), Some(rings));
            assert_eq!((listed.mills().len(), rings.edges().len()), (mills, edges));
            for sample in 0..4000_u32 {
                let men = Bitboard(sample.wrapping_mul(0x9E37_79B9) >> 8) & listed.points();
                let full = listed.mills().iter().filter(|mill| mill.is_subset_of(men));
                assert_eq!(rings.in_mills(men), full.copied().flatten().collect());
                let closes = |&point: &Point| {
                    listed
                        .mills_at(point, men | point.bitboard())
                        .next()
                        .is_some()
                };
                assert_eq!(
                    rings.closing_points(men),
                    listed.points().into_iter().filter(closes).collect()
                );
                let free = listed.points() & !men;
                let slides = men
                    .into_iter()
                    .map(|man| (listed.neighbours(man) & free).len());
                assert_eq!(
                    rings.edges_between(men, free).count_ones(),
                    slides.sum::<u32>()
                );
            }
        }
    }
}
