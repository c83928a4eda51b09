//! How a game ends: its outcome, and the rules that draw it by counting.

use super::general::State;
use super::keys::{Color, FEWEST_MEN, Rules};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// The winner, or `None` in a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

impl Outcome {
    /// The result for one side.
    #[inline(always)]
    pub(crate) fn wdl_for(self, color: Color) -> Wdl {
        match self.winner {
            None => Wdl::Draw,
            Some(winner) if winner == color => Wdl::Win,
            Some(_) => Wdl::Loss,
        }
    }
}

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A side has fewer than three men.
    TooFewMen,
    /// The side to move is blocked.
    NoMoves,
    /// A side has closed a mill, in a variant where that wins.
    FirstMill,
    /// Placing has ended with no free point.
    FullBoard,
    /// A position has occurred too often.
    Repetition,
    /// Too many plies have passed with no placement and no removal.
    PlyLimit,
}

/// Win, draw or loss for the side to move, with best play. They are ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// The side to move loses.
    Loss,
    /// It would lose, but the limit on plies saves a draw.
    BlessedLoss,
    /// Neither side can force a win.
    Draw,
    /// It would win, but the limit on plies makes it a draw.
    CursedWin,
    /// The side to move wins.
    Win,
}

impl Wdl {
    /// Win, draw or loss: a cursed win and a blessed loss count as draws.
    pub(crate) fn game_result(self) -> Self {
        match self {
            Self::CursedWin | Self::BlessedLoss => Self::Draw,
            result => result,
        }
    }

    /// The word for [`Self::game_result`].
    pub(crate) fn game_result_name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw | Self::CursedWin | Self::BlessedLoss => "draw",
        }
    }

    /// The result just above this one.
    pub(crate) fn next(self) -> Option<Self> {
        let better = [Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];
        better.get(self as usize).copied()
    }
}

/// The same result, for the other side.
impl std::ops::Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::BlessedLoss => Self::CursedWin,
            Self::Draw => Self::Draw,
            Self::CursedWin => Self::BlessedLoss,
            Self::Win => Self::Loss,
        }
    }
}

/// The two rules that draw a game by counting. The default is 100 plies and 3 repetitions.
///
/// For other rules, start from the default and set its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DrawRules {
    /// How many plies with no placement and no removal draw the game, or 0 for no limit.
    pub plies: u32,
    /// How many occurrences of one position draw the game, or 0 for no limit.
    pub repetitions: u32,
}

impl DrawRules {
    pub(crate) const USUAL: Self = Self {
        plies: 100,
        repetitions: 3,
    };

    #[inline]
    pub(crate) fn clock_has_run_out(self, clock: u32) -> bool {
        self.plies != 0 && clock >= self.plies
    }

    /// The draw rules in force in a state, where the variant may have a lower limit for endgames.
    #[inline(always)]
    pub(crate) fn in_force(self, rules: &Rules, state: &State) -> Self {
        let is_endgame = rules.endgame_draw_plies != 0
            && state.is_placing_over()
            && state.men.iter().any(|men| men.len() == FEWEST_MEN);
        let plies = if is_endgame {
            self.plies.min(rules.endgame_draw_plies)
        } else {
            self.plies
        };
        Self { plies, ..self }
    }
}

impl Default for DrawRules {
    fn default() -> Self {
        Self::USUAL
    }
}
