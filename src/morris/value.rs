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
