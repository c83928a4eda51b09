//! A position's value as the tables know it, with no plies used.

use std::cmp::Ordering;

use crate::morris::rules::{PackedMove, Wdl};

/// A result and its distance. A distance beyond the [`Limit`] marks a cursed win or a blessed loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Loss(u32),
    Draw,
    Win(u32),
}

impl Entry {
    pub fn distance(self) -> Option<u32> {
        match self {
            Self::Loss(distance) | Self::Win(distance) => Some(distance),
            Self::Draw => None,
        }
    }
}

/// Better entries are greater: quick wins, and slow losses.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| match *entry {
            Self::Loss(distance) => (-1, i64::from(distance)),
            Self::Draw => (0, 0),
            Self::Win(distance) => (1, -i64::from(distance)),
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The ply limit that tables are solved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limit(pub u8);

impl Limit {
    /// The limit of every table file.
    pub const USUAL: Self = Self(100);
    /// Longer than any win on a small board, so there it is as good as no limit.
    pub const AMPLE: Self = Self(140);

    pub fn plies(self) -> u32 {
        self.0.into()
    }

    /// A distance as one byte. Beyond the limit it is rounded up to a whole number of turns, which
    /// still shows the way to the win.
    pub fn encode(self, distance: u32) -> Option<u8> {
        let beyond = distance.saturating_sub(self.plies());
        (distance - beyond / 2).try_into().ok()
    }

    pub fn decode(self, code: u8) -> u32 {
        u32::from(code) + u32::from(code.saturating_sub(self.0))
    }

    pub fn grade(self, entry: Entry) -> Wdl {
        match entry {
            Entry::Loss(distance) if distance <= self.plies() => Wdl::Loss,
            Entry::Loss(_) => Wdl::BlessedLoss,
            Entry::Draw => Wdl::Draw,
            Entry::Win(distance) if distance <= self.plies() => Wdl::Win,
            Entry::Win(_) => Wdl::CursedWin,
        }
    }

    /// The entry of a position whose result rests on a placement or a capture.
    pub fn at_once(self, grade: Wdl) -> Entry {
        match grade {
            Wdl::Loss => Entry::Loss(1),
            Wdl::BlessedLoss => Entry::Loss(self.plies() + 1),
            Wdl::Draw => Entry::Draw,
            Wdl::CursedWin => Entry::Win(self.plies() + 1),
            Wdl::Win => Entry::Win(1),
        }
    }

    /// What a move is worth to the side that plays it, given the entry that it leads to.
    pub fn before(self, played: PackedMove, after: Entry) -> Entry {
        match after {
            _ if played.is_zeroing() => self.at_once((-self.grade(after))),
            Entry::Loss(distance) => Entry::Win(distance + 1),
            Entry::Draw => Entry::Draw,
            Entry::Win(distance) => Entry::Loss(distance + 1),
        }
    }
}
