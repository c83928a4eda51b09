//! Points, and sets of them as bits.

/// A set of points: bit `ring * 8 + step`, with steps clockwise from a ring's top left corner.
pub type Points = u32;

/// One point of a board, by its bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(in crate::morris) u8);

impl Point {
    /// How many points the largest board has.
    pub const COUNT: usize = 24;

    /// The lowest point of a set that is not empty.
    #[inline]
    pub const fn first_of(set: Points) -> Self {
        Self(set.trailing_zeros() as u8)
    }

    #[inline]
    pub const fn bit(self) -> Points {
        1 << self.0
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The points of a set, lowest first.
#[inline]
pub fn each(set: Points) -> impl Iterator<Item = Point> + Clone {
    ones(set.into()).map(|index| Point(index as u8))
}

/// The indices of a word's set bits, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let index = word.trailing_zeros() as usize;
            word &= word - 1;
            index
        })
    })
}
