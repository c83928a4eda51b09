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

/// The two rules that draw a game by counting. The default is 100 plies and 3 repetitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
