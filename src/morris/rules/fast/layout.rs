//! The fast path's state: two bitboards and two hands, seen from the side to move.

use super::moves::PackedMove;
use crate::morris::rules::bitboard::Bitboard;

/// Both sides' men, on the board and in hand, with no colours and no clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    pub mover: Bitboard,
    pub other: Bitboard,
    pub mover_hand: u8,
    pub other_hand: u8,
}

impl Layout {
    /// The layout after a legal move, seen from the side that moves next.
    #[inline]
    pub fn after(self, played: PackedMove) -> Self {
        Self {
            mover: self.other ^ played.taken_points(),
            other: self.mover ^ played.changed_points(),
            mover_hand: self.other_hand,
            other_hand: self.mover_hand - u8::from(played.is_placement()),
        }
    }

    /// The same men, with the other side to move.
    #[inline]
    pub const fn swapped(self) -> Self {
        Self {
            mover: self.other,
            other: self.mover,
            mover_hand: self.other_hand,
            other_hand: self.mover_hand,
        }
    }

    /// The mover's men, on the board and in hand together.
    #[inline]
    pub const fn mover_men(self) -> u32 {
        self.mover.len() + self.mover_hand as u32
    }

    #[inline]
    pub const fn other_men(self) -> u32 {
        self.swapped().mover_men()
    }

    /// The whole layout in 56 bits, so equal keys mean equal layouts.
    #[inline]
    pub const fn key(self) -> u64 {
        self.mover.0 as u64
            | (self.other.0 as u64) << 24
            | (self.mover_hand as u64) << 48
            | (self.other_hand as u64) << 52
    }

    /// The key, hashed so that its high bits are evenly spread.
    #[inline]
    pub const fn hash(self) -> u64 {
        let mixed = self.key().wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }
}
