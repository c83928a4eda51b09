//! The network's input features: overlapping patterns of points, and a few counts.
//!
//! Patterns that are images of each other share a row of weights, so symmetric layouts evaluate alike.

use crate::morris::rules::{Bitboard, FastRules, Layout, RingBoard};

/// Three rings, four sides, four corners, and the counts of men, of hands and of slides.
const ACTIVE_ROWS: usize = 14;
/// Placing, sliding and flying differ so much that each has its own weights.
const PHASES: usize = 3;
/// The later layers are output buckets, chosen by the phase, by the lead in men, and by whether few
/// men are left.
pub const HEADS: usize = PHASES * LEADS * 2;
const LEADS: usize = 7;

/// Two counts, each up to 15, share a row.
const COUNT_ROWS: usize = 256;
const PATTERNS: usize = 3_usize.pow(9);

/// The rows to add up for one layout, and the head that evaluates their sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features<const ROWS: usize> {
    pub rows: [u16; ROWS],
    pub head: usize,
}

/// Finds the features of layouts on three rings.
pub struct Patterns {
    /// For each nine bits, their value as digits in base three.
    ternary: [u16; 512],
    /// For each kind of pattern, the row of each ternary code.
    base_ring: Box<[u16]>,
    other_rings: Box<[u16]>,
    sides: Box<[u16]>,
    corners: Box<[u16]>,
    rows_per_phase: u16,
}

impl Patterns {
    pub fn new() -> Self {
        let ternary = std::array::from_fn(|bits| {
            Bitboard(bits as u32)
                .into_iter()
                .map(|point| 3_u16.pow(point.0.into()))
                .sum()
        });
        let mut next_row = 3 * COUNT_ROWS as u16;
        let mut number =
            |area, read: fn(u32) -> usize| number_patterns(area, read, &ternary, &mut next_row);
        Self {
            base_ring: number(0xFF, |men| ring(men, 0)),
            other_rings: number(0xFF, |men| ring(men, 0)),
            sides: number(0x07_0707, |men| window(men, 0)),
            corners: number(0x0E_0E0E, |men| window(men, 1)),
            ternary,
            rows_per_phase: next_row,
        }
    }

    /// How many rows a network has. One that sees blocked points has a second set for placing.
    pub fn rows(&self, sees_blocked_points: bool) -> usize {
        (PHASES + usize::from(sees_blocked_points)) * usize::from(self.rows_per_phase)
    }

    /// The features of a layout in which men are still placed, and some points may be blocked.
    ///
    /// A blocked point hinders a side as an enemy man does. So the layout is read twice, with the
    /// blocked points given first to the mover's opponent, and then to the mover.
    #[inline(always)]
    pub fn features_with_blocked(
        &self,
        rules: FastRules,
        layout: Layout,
        blocked: Bitboard,
    ) -> Features<{ 2 * ACTIVE_ROWS }> {
        let (mut for_mover, mut for_other) = (layout, layout);
        for_mover.other |= blocked;
        for_other.mover |= blocked;
        let first = self.features(rules, for_mover).rows;
        let mut second = self.features(rules, for_other).rows;
        // A blocked point is sure to be free when sliding begins, so slides to it are counted
        // separately.
        let slides = |men| rules.board.edges_between(men, blocked).count_ones();
        second[ACTIVE_ROWS - 1] = count_row(2, slides(layout.mover), slides(layout.other));
        let second = second.map(|row| row + PHASES as u16 * self.rows_per_phase);
        Features {
            rows: std::array::from_fn(|index| {
                [first, second][index / ACTIVE_ROWS][index % ACTIVE_ROWS]
            }),
            head: head(0, layout),
        }
    }

    #[inline(always)]
    pub fn features(&self, rules: FastRules, layout: Layout) -> Features<ACTIVE_ROWS> {
        let Layout {
            mover,
            other,
            mover_hand,
            other_hand,
        } = layout;
        let at_ring = |index| self.code(ring(mover.0, index), ring(other.0, index));
        let slides = |men| {
            rules
                .board
                .edges_between(men, rules.free_points(layout))
                .count_ones()
        };
        let mut rows = [
            self.base_ring[at_ring(0)],
            self.other_rings[at_ring(1)],
            self.other_rings[at_ring(2)],
            self.sides[self.window_code(layout, 0)],
            self.corners[self.window_code(layout, 1)],
            self.sides[self.window_code(layout, 2)],
            self.corners[self.window_code(layout, 3)],
            self.sides[self.window_code(layout, 4)],
            self.corners[self.window_code(layout, 5)],
            self.sides[self.window_code(layout, 6)],
            self.corners[self.window_code(layout, 7)],
            count_row(0, mover.len(), other.len()),
            count_row(1, mover_hand.into(), other_hand.into()),
            count_row(2, slides(mover), slides(other)),
        ];
        let phase = if mover_hand + other_hand > 0 {
            0
        } else {
            1 + usize::from(rules.may_fly(layout) | rules.may_fly(layout.swapped()))
        };
        for row in &mut rows {
            *row += phase as u16 * self.rows_per_phase;
        }
        Features {
            rows,
            head: head(phase, layout),
        }
    }

    #[inline(always)]
    fn code(&self, mover: usize, other: usize) -> usize {
        usize::from(self.ternary[mover] + 2 * self.ternary[other])
    }

    #[inline(always)]
    fn window_code(&self, layout: Layout, first_step: u32) -> usize {
        self.code(
            window(layout.mover.0, first_step),
            window(layout.other.0, first_step),
        )
    }
}

/// Points stay blocked only while men are placed.
#[inline(always)]
pub fn may_have_blocked_points(layout: Layout) -> bool {
    layout.mover_hand + layout.other_hand > 0
}

#[inline(always)]
fn count_row(kind: usize, first: u32, second: u32) -> u16 {
    (kind * COUNT_ROWS) as u16 + (first.min(15) * 16 + second.min(15)) as u16
}

#[inline(always)]
fn head(phase: usize, layout: Layout) -> usize {
    let (men, others) = (layout.mover_men() as usize, layout.other_men() as usize);
    let lead = (men + LEADS / 2).saturating_sub(others).min(LEADS - 1);
    let are_few = men + others < [17, 13, 8][phase];
    (phase * LEADS + lead) * 2 + usize::from(are_few)
}

#[inline(always)]
fn ring(men: u32, index: usize) -> usize {
    men.to_le_bytes()[index].into()
}

/// Three neighbouring points of every ring, as nine bits. That is a side or a corner of the board.
#[inline(always)]
fn window(men: u32, first_step: u32) -> usize {
    // Each ring is written twice over, so that no window has to wrap round.
    let spread =
        u64::from(men & 0xFF) | u64::from(men & 0xFF00) << 8 | u64::from(men & 0xFF_0000) << 16;
    let steps = (spread * 0x101) >> first_step & 0x7_0007_0007;
    (steps | steps >> 13 | steps >> 26) as usize % 512
}

/// Gives each pattern on `area` a row, the same for all its images on that area.
fn number_patterns(
    area: u32,
    read: fn(u32) -> usize,
    ternary: &[u16; 512],
    next_row: &mut u16,
) -> Box<[u16]> {
    let board = RingBoard::THREE_SQUARES;
    let symmetries: Vec<_> = (0..board.symmetries())
        .filter(|&symmetry| board.image(symmetry, Bitboard(area)).0 == area)
        .collect();
    let subsets = |of: u32| {
        std::iter::successors(Some(of), move |&set| {
            set.checked_sub(1).map(|less| less & of)
        })
    };
    let mut rows = vec![0; PATTERNS];
    for mover in subsets(area) {
        for other in subsets(area & !mover) {
            let digits =
                |symmetry, men| usize::from(ternary[read(board.image(symmetry, Bitboard(men)).0)]);
            let code = |symmetry| digits(symmetry, mover) + 2 * digits(symmetry, other);
            if rows[code(0)] == 0 {
                for &symmetry in &symmetries {
                    rows[code(symmetry)] = *next_row;
                }
                *next_row += 1;
            }
        }
    }
    rows.into()
}
