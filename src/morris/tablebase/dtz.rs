//! DTZ, the distance to zeroing, and the ply limit that it is measured against.

use std::cmp::Ordering;
use std::fmt;

use crate::morris::rules::{DrawRules, PackedMove, Position, Wdl};

/// A result for the side to move, with its distance to zeroing (DTZ).
///
/// A placement or a capture zeroes the clock of the ply limit. The distance counts the plies up
/// to and including the next such move, or to the end of the game. It is 0 if the game is over.
///
/// The distance of a cursed win or a blessed loss only serves to rank moves: it falls as the
/// winner makes progress, and need not be exact.
///
/// Better values are greater, so a quick win beats a slow one, and a slow loss beats a quick one.
///
/// ```
/// use moriarty::morris::{Dtz, Wdl};
///
/// assert!(Dtz::Win(3) > Dtz::Win(5) && Dtz::Loss(6) > Dtz::Loss(4));
/// assert_eq!(Dtz::Win(3).to_string(), "win 3");
/// assert_eq!(Dtz::CursedWin(101).to_string(), "cursed-win");
/// assert_eq!(Dtz::Loss(4).wdl(), Wdl::Loss);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dtz {
    /// The side to move loses.
    Loss(u32),
    /// It would lose, but the ply limit saves a draw.
    BlessedLoss(u32),
    /// Neither side can force a win.
    Draw,
    /// It would win, but the ply limit makes it a draw.
    CursedWin(u32),
    /// The side to move wins.
    Win(u32),
}

impl Dtz {
    /// The score in centipawns of a win at distance 0.
    const WON: i32 = 20_000;

    /// A result with its distance, which a draw ignores.
    #[inline]
    pub(crate) const fn new(wdl: Wdl, plies: u32) -> Self {
        match wdl {
            Wdl::Loss => Self::Loss(plies),
            Wdl::BlessedLoss => Self::BlessedLoss(plies),
            Wdl::Draw => Self::Draw,
            Wdl::CursedWin => Self::CursedWin(plies),
            Wdl::Win => Self::Win(plies),
        }
    }

    /// The result without its distance.
    #[inline]
    #[must_use]
    pub const fn wdl(self) -> Wdl {
        match self {
            Self::Loss(_) => Wdl::Loss,
            Self::BlessedLoss(_) => Wdl::BlessedLoss,
            Self::Draw => Wdl::Draw,
            Self::CursedWin(_) => Wdl::CursedWin,
            Self::Win(_) => Wdl::Win,
        }
    }

    /// The distance in plies, which a draw does not have.
    #[inline]
    #[must_use]
    pub const fn plies(self) -> Option<u32> {
        match self {
            Self::Loss(plies)
            | Self::BlessedLoss(plies)
            | Self::CursedWin(plies)
            | Self::Win(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    /// The score that the engine reports for it.
    pub(crate) fn centipawns(self) -> i32 {
        match self {
            Self::Loss(plies) => plies as i32 - Self::WON,
            Self::BlessedLoss(_) => -1,
            Self::Draw => 0,
            Self::CursedWin(_) => 1,
            Self::Win(plies) => Self::WON - plies as i32,
        }
    }

    /// Takes the tables' value for `position` or for one of its moves, and applies the position's
    /// clock and the ply limit in force. The distance stays the same, and so does the order of values.
    ///
    /// If that limit is not the one that the tables were solved for, the result is a good guide but
    /// may not be true. [`Tablebase::is_certain`](super::Tablebase::is_certain) tells whether it
    /// is.
    pub(crate) fn adjusted(self, position: &Position, draw_rules: DrawRules) -> Self {
        let draw_rules = draw_rules.in_force(position.rules(), &position.state);
        let clock = if position.owes_capture() {
            0
        } else {
            position.clock()
        };
        // A win on the last ply stands, so only the clock before that ply counts.
        let is_late =
            |plies: u32| plies > 0 && draw_rules.clock_has_run_out(clock.saturating_add(plies - 1));
        match self {
            Self::Win(plies) if is_late(plies) => Self::CursedWin(plies),
            Self::Loss(plies) if is_late(plies) => Self::BlessedLoss(plies),
            Self::CursedWin(plies) if draw_rules.plies == 0 => Self::Win(plies),
            Self::BlessedLoss(plies) if draw_rules.plies == 0 => Self::Loss(plies),
            unchanged => unchanged,
        }
    }
}

impl Ord for Dtz {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.wdl().cmp(&other.wdl()).then_with(|| {
            let longer_is_better = self.plies().cmp(&other.plies());
            if self.wdl() > Wdl::Draw {
                longer_is_better.reverse()
            } else {
                longer_is_better
            }
        })
    }
}

impl PartialOrd for Dtz {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The protocol's words: `win 3`, `cursed-win`, `draw`, `blessed-loss` or `loss 4`.
impl fmt::Display for Dtz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loss(plies) => write!(f, "loss {plies}"),
            Self::BlessedLoss(_) => f.write_str("blessed-loss"),
            Self::Draw => f.write_str("draw"),
            Self::CursedWin(_) => f.write_str("cursed-win"),
            Self::Win(plies) => write!(f, "win {plies}"),
        }
    }
}

/// The ply limit that tables are solved for, or 0 for none. A win at a greater distance is cursed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlyLimit(pub u16);

impl PlyLimit {
    pub const USUAL: Self = Self(100);
    pub const NONE: Self = Self(0);
    /// No win takes nearly this long, so a greater limit is the same as none.
    pub const GREATEST: u32 = 10_000;

    /// The limit that stands for a game's `DrawPlies`.
    pub fn of(draw_plies: u32) -> Self {
        if draw_plies > Self::GREATEST {
            Self::NONE
        } else {
            Self(draw_plies as u16)
        }
    }

    /// The greatest distance of a win that is not cursed.
    #[inline]
    pub fn plies(self) -> u32 {
        if self == Self::NONE {
            Self::GREATEST
        } else {
            self.0.into()
        }
    }

    /// A distance as a file stores it. Beyond the limit it is rounded up to an even number of extra
    /// plies, which is still enough to make progress by.
    pub fn encode(self, distance: u32) -> u32 {
        distance - distance.saturating_sub(self.plies()) / 2
    }

    #[inline]
    pub fn decode(self, code: u32) -> u32 {
        code + code.saturating_sub(self.plies())
    }

    fn win(self, distance: u32) -> Dtz {
        if distance <= self.plies() {
            Dtz::Win(distance)
        } else {
            Dtz::CursedWin(distance)
        }
    }

    pub fn loss(self, distance: u32) -> Dtz {
        if distance <= self.plies() {
            Dtz::Loss(distance)
        } else {
            Dtz::BlessedLoss(distance)
        }
    }

    /// The value of a position whose best move is a placement or a capture with this result.
    pub fn zeroing(self, wdl: Wdl) -> Dtz {
        match wdl {
            Wdl::Loss => Dtz::Loss(1),
            Wdl::BlessedLoss => Dtz::BlessedLoss(self.plies() + 1),
            Wdl::Draw => Dtz::Draw,
            Wdl::CursedWin => Dtz::CursedWin(self.plies() + 1),
            Wdl::Win => Dtz::Win(1),
        }
    }

    /// The value of a move for the side that plays it, given the opponent's value `after` it.
    pub fn before(self, played: PackedMove, after: Dtz) -> Dtz {
        match after {
            _ if played.is_zeroing() => self.zeroing(-after.wdl()),
            Dtz::Loss(distance) | Dtz::BlessedLoss(distance) => self.win(distance + 1),
            Dtz::Draw => Dtz::Draw,
            Dtz::Win(distance) | Dtz::CursedWin(distance) => self.loss(distance + 1),
        }
    }
}
