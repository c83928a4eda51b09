//! Points, and bitboards: sets of points with one bit for each.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// A point of a board. Each [`Board`](super::Board) numbers its own points, and knows their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(crate) u8);

impl Point {
    /// The most points that a board can have.
    pub(crate) const MAX_COUNT: usize = 32;

    /// The point's number on its board, from 0 up to the board's number of points.
    #[inline(always)]
    #[must_use]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) const fn bitboard(self) -> Bitboard {
        Bitboard(1 << self.0)
    }
}

/// A set of points. Iterating over it gives them in the order of their indices.
///
/// ```
/// use moriarty::morris::{Color, Position};
///
/// let position: Position = "nine B../.../.../....../.../.../WW. b 7 8".parse()?;
/// let board = position.variant().board();
/// let men = position.men(Color::White) | position.men(Color::Black);
/// assert_eq!((board.points() & !men).len(), 21);
/// assert!(men.contains(board.point("a7").unwrap()));
/// # Ok::<(), moriarty::morris::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(pub(crate) u32);

impl Bitboard {
    /// The set with no points.
    pub const EMPTY: Self = Self(0);

    /// How many points it holds.
    #[inline(always)]
    #[must_use]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it holds no point.
    #[inline(always)]
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds this point.
    #[inline(always)]
    #[must_use]
    pub const fn contains(self, point: Point) -> bool {
        self.intersects(point.bitboard())
    }

    #[inline(always)]
    pub(crate) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn is_subset_of(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// The lowest point of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn lowest(self) -> Point {
        Point(self.0.trailing_zeros() as u8)
    }
}

macro_rules! bitwise_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assigning_method:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assigning_method(&mut self, other: Self) {
                self.0.$assigning_method(other.0);
            }
        }
    };
}

bitwise_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
bitwise_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
bitwise_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);

/// The complement also holds bits that are no point of a board, so use it only as a mask.
impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl From<Point> for Bitboard {
    #[inline(always)]
    fn from(point: Point) -> Self {
        point.bitboard()
    }
}

/// The bits, with a point's index as its place.
impl From<Bitboard> for u64 {
    #[inline(always)]
    fn from(set: Bitboard) -> Self {
        set.0.into()
    }
}

impl FromIterator<Point> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let points = points.into_iter();
        points.fold(Self::EMPTY, |set, point| set | point.bitboard())
    }
}

impl IntoIterator for Bitboard {
    type Item = Point;
    type IntoIter = BitboardIter;

    #[inline(always)]
    fn into_iter(self) -> BitboardIter {
        BitboardIter(self)
    }
}

/// An iterator over the points of a [`Bitboard`].
#[derive(Clone, Debug)]
pub struct BitboardIter(Bitboard);

impl Iterator for BitboardIter {
    type Item = Point;

    #[inline(always)]
    fn next(&mut self) -> Option<Point> {
        if self.0.is_empty() {
            return None;
        }
        let point = self.0.lowest();
        self.0.0 &= self.0.0 - 1;
        Some(point)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.len() as usize;
        (len, Some(len))
    }
}

/// The indices of a word's set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let index = word.trailing_zeros() as usize;
            word &= word - 1;
            index
        })
    })
}
