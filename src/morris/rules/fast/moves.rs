//! The fast path's move: a whole turn, packed into 16 bits.

use arrayvec::ArrayVec;

use crate::morris::rules::bitboard::{Bitboard, Point};
use crate::morris::rules::moves::Move;

/// Room for every move of a position. At most 324 close a mill and take: nine free points, each
/// reached from four sides, with nine men to choose from. At most 60 take nothing.
pub const MAX_MOVES: usize = 384;

pub type MoveList = ArrayVec<PackedMove, MAX_MOVES>;

/// A placement or a slide, with its capture if it has one; or a capture alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedMove(u16);

/// Fills a field that holds no point. Its bit lies outside every board.
const NOWHERE: u16 = 31;
const FROM: u16 = 0;
const TO: u16 = 5;
const TAKEN: u16 = 10;

impl PackedMove {
    #[inline]
    pub const fn place(to: Point) -> Self {
        Self(NOWHERE << FROM | (to.0 as u16) << TO | NOWHERE << TAKEN)
    }

    /// A slide, or a flight.
    #[inline]
    pub const fn slide(from: Point, to: Point) -> Self {
        Self((from.0 as u16) << FROM | (to.0 as u16) << TO | NOWHERE << TAKEN)
    }

    /// The second half of a turn whose mill is already closed.
    pub const fn capture(man: Point) -> Self {
        Self(NOWHERE << FROM | NOWHERE << TO).taking(man)
    }

    #[inline]
    pub const fn taking(self, man: Point) -> Self {
        Self(self.0 & !(NOWHERE << TAKEN) | (man.0 as u16) << TAKEN)
    }

    /// This move without its capture.
    #[inline]
    pub const fn step(self) -> Self {
        Self(self.0 | NOWHERE << TAKEN)
    }

    #[inline]
    pub const fn from(self) -> Option<Point> {
        self.point(FROM)
    }

    #[inline]
    pub const fn to(self) -> Option<Point> {
        self.point(TO)
    }

    #[inline]
    pub const fn taken(self) -> Option<Point> {
        self.point(TAKEN)
    }

    #[inline]
    pub const fn is_placement(self) -> bool {
        self.from().is_none() && self.to().is_some()
    }

    /// Whether it places or takes a man, which restarts the count of plies towards a draw.
    #[inline]
    pub const fn is_zeroing(self) -> bool {
        self.from().is_none() || self.taken().is_some()
    }

    /// The points that the mover leaves and enters.
    #[inline]
    pub const fn changed_points(self) -> Bitboard {
        Bitboard((1 << self.field(FROM) | 1 << self.field(TO)) & !(1 << NOWHERE))
    }

    #[inline]
    pub const fn taken_points(self) -> Bitboard {
        Bitboard(1 << self.field(TAKEN) & !(1 << NOWHERE))
    }

    /// A number under 1,024 for the move without its capture.
    #[inline]
    pub const fn step_index(self) -> usize {
        self.0 as usize % (1 << TAKEN)
    }

    /// The move as a number that is never 0.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        if bits == 0 { None } else { Some(Self(bits)) }
    }

    #[inline]
    const fn field(self, shift: u16) -> u16 {
        self.0 >> shift & NOWHERE
    }

    #[inline]
    const fn point(self, shift: u16) -> Option<Point> {
        match self.field(shift) {
            NOWHERE => None,
            index => Some(Point(index as u8)),
        }
    }
}

impl From<PackedMove> for Move {
    fn from(packed: PackedMove) -> Self {
        let step = match (packed.from(), packed.to()) {
            (Some(from), Some(to)) => Self::slide(from, to),
            (None, Some(to)) => Self::place(to),
            (_, None) => Self::PASS,
        };
        packed.taken().map_or(step, |man| step.taking(man))
    }
}

/// Only for a move that is legal under rules that have the fast path.
impl From<Move> for PackedMove {
    fn from(played: Move) -> Self {
        let field = |point: Option<Point>| point.map_or(NOWHERE, |point| point.0.into());
        let taken = played.removals().first().copied();
        Self(field(played.from()) << FROM | field(played.to()) << TO | field(taken) << TAKEN)
    }
}
