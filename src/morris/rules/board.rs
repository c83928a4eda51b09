//! The boards: which points are joined and which make a mill, answered for all points at once.
//!
//! Ring 0 is the *base* ring, which every spoke touches: the middle one of three, the inner one
//! of two. On the 3x3 board, the centre is the first point of ring 1 and is called the *hub*.

use super::points::{Point, Points, each};

const CORNERS: Points = 0x55_5555;
const MIDPOINTS: Points = 0xAA_AAAA;
const HUB: Points = 0x100;
/// In a set of edges, the spokes follow the edges along the rings.
const FIRST_SPOKE: usize = 32;

/// The geometry of one board.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// Each ring's distance from the centre of the grid.
    radii: &'static [u8],
    all: Points,
    /// The steps of a ring at which spokes leave it.
    spoke_steps: Points,
    /// The end of each spoke that names it: the one off the base ring, or off the hub.
    spoke_ends: Points,
    hub: Points,
    neighbours: [Points; Point::COUNT],
    edge_ends: [Points; 64],
}

impl Board {
    pub const GRID: &Self = &Self::new(&[1, 0], false);
    pub const GRID_WITH_DIAGONALS: &Self = &Self::new(&[1, 0], true);
    pub const TWO_SQUARES: &Self = &Self::new(&[1, 2], false);
    pub const THREE_SQUARES: &Self = &Self::new(&[2, 3, 1], false);
    pub const THREE_SQUARES_WITH_DIAGONALS: &Self = &Self::new(&[2, 3, 1], true);

    const fn new(radii: &'static [u8], diagonals: bool) -> Self {
        let has_hub = radii[1] == 0;
        let all = (1 << if has_hub { 9 } else { 8 * radii.len() }) - 1;
        let spoke_steps = if diagonals { 0xFF } else { MIDPOINTS & 0xFF };
        let mut board = Self {
            radii,
            all,
            spoke_steps,
            spoke_ends: (spoke_steps * if has_hub { 1 } else { 0x01_0100 }) & all,
            hub: if has_hub { HUB } else { 0 },
            neighbours: [0; Point::COUNT],
            edge_ends: [0; 64],
        };
        let mut index = 0;
        while all >> index != 0 {
            let point = 1 << index;
            if point != board.hub {
                board.join(index, point | clockwise(point));
            }
            if point & board.spoke_ends != 0 {
                let base = if has_hub { HUB } else { 1 << (index % 8) };
                board.join(FIRST_SPOKE + index, point | base);
            }
            index += 1;
        }
        board
    }

    const fn join(&mut self, edge: usize, ends: Points) {
        let (low, high) = (ends.trailing_zeros(), ends.ilog2());
        self.edge_ends[edge] = ends;
        self.neighbours[low as usize] |= 1 << high;
        self.neighbours[high as usize] |= 1 << low;
    }

    #[inline(always)]
    pub const fn all(&self) -> Points {
        self.all
    }

    /// How many points there are.
    pub const fn size(&self) -> usize {
        self.all.count_ones() as usize
    }

    /// How many squares there are.
    pub const fn rings(&self) -> usize {
        self.size() / 8
    }

    /// Whether its games are solved in a moment, and so need no files.
    pub const fn is_small(&self) -> bool {
        self.rings() < 3
    }

    /// How many files, and how many ranks, the grid has.
    pub const fn width(&self) -> u8 {
        2 * self.rings() as u8 + 1
    }

    pub const fn has_diagonals(&self) -> bool {
        self.spoke_steps & CORNERS != 0
    }

    #[inline(always)]
    pub const fn neighbours(&self, point: Point) -> Points {
        self.neighbours[point.index()]
    }

    /// The edges that join a point of `these` to a point of `those`, one bit each.
    #[inline(always)]
    pub const fn edges_between(&self, these: Points, those: Points) -> u64 {
        let on_rings = these & anticlockwise(those) | those & anticlockwise(these);
        let on_spokes = these & self.along_spokes(those) | those & self.along_spokes(these);
        on_rings as u64 | ((on_spokes & self.spoke_ends) as u64) << FIRST_SPOKE
    }

    /// The two points of an edge.
    #[inline(always)]
    pub const fn ends(&self, edge: usize) -> Points {
        self.edge_ends[edge % 64]
    }

    /// The naming ends of the spokes whose other end is in `set`, and perhaps more.
    #[inline(always)]
    const fn along_spokes(&self, set: Points) -> Points {
        if set & self.hub == 0 {
            (set & 0xFF) * 0x01_0100
        } else {
            0xFF
        }
    }

    /// Those of `men` that stand in a mill.
    #[inline(always)]
    pub const fn in_mills(&self, men: Points) -> Points {
        let middles = men & clockwise(men) & anticlockwise(men) & MIDPOINTS;
        let full_spokes = men & men >> 8 & men >> 16 & self.spoke_steps;
        let mut mills = middles | clockwise(middles) | anticlockwise(middles);
        mills |= full_spokes * 0x01_0101;
        if men & self.hub != 0 {
            let pairs = men & opposite(men) & self.spoke_steps;
            mills |= if pairs == 0 { 0 } else { pairs | HUB };
        }
        mills
    }

    /// The points, free or not, that make a mill with two of `men`.
    #[inline(always)]
    pub const fn closers(&self, men: Points) -> Points {
        let (after, before) = (clockwise(men), anticlockwise(men));
        let corners = (after & clockwise(after) | before & anticlockwise(before)) & CORNERS;
        let (base, second, third) = (men & self.spoke_steps, men >> 8, men >> 16);
        let spokes =
            second & third & self.spoke_steps | (base & third) << 8 | (base & second) << 16;
        let mut closers = corners | after & before & MIDPOINTS | spokes;
        if self.hub != 0 {
            let across = opposite(men) & self.spoke_steps;
            closers |= if men & HUB == 0 { 0 } else { across };
            closers |= if men & across == 0 { 0 } else { HUB };
        }
        closers & self.all
    }

    /// Every line of three points that makes a mill.
    pub fn mills(&self) -> Vec<Points> {
        let mut mills = Vec::new();
        for middle in each(self.all) {
            let neighbours = self.neighbours(middle);
            for end in each(neighbours) {
                let pair = middle.bit() | end.bit();
                let other_end = self.closers(pair) & neighbours;
                if other_end > end.bit() {
                    mills.push(pair | other_end);
                }
            }
        }
        mills
    }

    /// A point's file and rank, from 0 at the bottom left.
    pub fn coordinates(&self, point: Point) -> (u8, u8) {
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
        let margin = self.width() / 2 - radius;
        let (across, up) = STEPS[point.index() % 8];
        (margin + across * radius, margin + up * radius)
    }

    pub fn point_at(&self, file: u8, rank: u8) -> Option<Point> {
        const STEP_TOWARDS: [[usize; 3]; 3] = [[6, 7, 0], [5, 0, 1], [4, 3, 2]];
        let middle = self.width() / 2;
        let radius = file.abs_diff(middle).max(rank.abs_diff(middle));
        let ring = self.radii.iter().position(|&known| known == radius)?;
        let side = |at: u8| usize::from(at >= middle) + usize::from(at > middle);
        let point = Point((8 * ring + STEP_TOWARDS[side(file)][side(rank)]) as u8);
        (self.coordinates(point) == (file, rank)).then_some(point)
    }

    /// A point's name, such as `d2`.
    pub fn name(&self, point: Point) -> String {
        self.letters(point).iter().collect()
    }

    pub(in crate::morris) fn letters(&self, point: Point) -> [char; 2] {
        let (file, rank) = self.coordinates(point);
        [char::from(b'a' + file), char::from(b'1' + rank)]
    }

    /// The points in reading order: rank by rank from the top, each from the left.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Point>> {
        let row = move |rank| {
            (0..self.width())
                .filter_map(|file| self.point_at(file, rank))
                .collect()
        };
        (0..self.width()).rev().map(row)
    }
}

#[inline(always)]
const fn clockwise(set: Points) -> Points {
    set << 1 & 0xFE_FEFE | set >> 7 & 0x01_0101
}

#[inline(always)]
const fn anticlockwise(set: Points) -> Points {
    set >> 1 & 0x7F_7F7F | set << 7 & 0x80_8080
}

/// The points of the base ring that face `set` across the centre.
#[inline(always)]
const fn opposite(set: Points) -> Points {
    (set as u8).rotate_left(4) as Points
}

#[cfg(test)]
mod tests {
    use super::{Board, each};

    const BOARDS: [(&Board, usize, u32); 5] = [
        (Board::GRID, 6, 12),
        (Board::GRID_WITH_DIAGONALS, 8, 16),
        (Board::TWO_SQUARES, 8, 20),
        (Board::THREE_SQUARES, 16, 32),
        (Board::THREE_SQUARES_WITH_DIAGONALS, 20, 40),
    ];

    #[test]
    fn boards_have_their_mills_and_edges() {
        for (board, mills, edges) in BOARDS {
            assert_eq!(board.mills().len(), mills);
            assert_eq!(
                board.edges_between(board.all, board.all).count_ones(),
                edges
            );
        }
    }

    #[test]
    fn bit_tricks_agree_with_the_lists() {
        for (board, ..) in BOARDS {
            let mills = board.mills();
            for men in (0..4000_u32).map(|n| n.wrapping_mul(0x9E37_79B9) >> 8 & board.all) {
                let full = mills.iter().filter(|&&mill| mill & !men == 0);
                assert_eq!(board.in_mills(men), full.fold(0, |all, mill| all | mill));
                for point in each(board.all) {
                    let closes = board.in_mills(men | point.bit()) & point.bit();
                    assert_eq!(board.closers(men) & point.bit(), closes);
                }
                let free = board.all & !men;
                let slides: u32 = each(men)
                    .map(|man| (board.neighbours(man) & free).count_ones())
                    .sum();
                assert_eq!(board.edges_between(men, free).count_ones(), slides);
            }
        }
    }
}
