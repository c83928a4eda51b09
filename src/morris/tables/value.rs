//! The true value of a position.

use std::fmt;

/// A value for the side to move. A distance counts the plies up to and including the next
/// placement or capture, or to the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u32),
    /// A win without the ply limit, and a draw with it.
    CursedWin,
    Draw,
    /// The other side of a cursed win.
    BlessedLoss,
    Loss(u32),
}

impl Value {
    /// The score of a win with no distance left.
    const WON: i32 = 20_000;

    /// The score that stands for it, for the side to move.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Win(distance) => Self::WON - distance as i32,
            Self::CursedWin => 1,
            Self::Draw => 0,
            Self::BlessedLoss => -1,
            Self::Loss(distance) => distance as i32 - Self::WON,
        }
    }

    /// The five kinds of value in order, from -2 for a loss to 2 for a win.
    pub fn outlook(self) -> i32 {
        self.centipawns().clamp(-2, 2)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(distance) => write!(out, "win {distance}"),
            Self::CursedWin => out.write_str("cursed-win"),
            Self::Draw => out.write_str("draw"),
            Self::BlessedLoss => out.write_str("blessed-loss"),
            Self::Loss(distance) => write!(out, "loss {distance}"),
        }
    }
}
