//! How many can play.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

pub const MAX_PLAYERS: usize = 4;
pub const PLAYERS: RangeInclusive<usize> = 2..=MAX_PLAYERS;

/// One item for each seat.
pub type BySeat<T> = ArrayVec<T, MAX_PLAYERS>;
