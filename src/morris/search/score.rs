//! Scores: an estimate in hundredths of a man, a tablebase win, or a forced end of the game.

use crate::morris::rules::Position;

/// The deepest ply of a search.
pub const MAX_PLY: usize = 128;
/// The score of a game that is won. A win in n plies scores n less.
pub const MATE: i32 = 30_000;
pub const INFINITE: i32 = MATE + 1;
/// The score of a position that a tablebase calls won. Reaching one in n plies scores n less.
pub const TABLEBASE_WIN: i32 = 19_000;
/// No static evaluation goes beyond this.
pub const MAX_EVALUATION: i32 = 10_000;

/// What a position or a move is worth to the side to move.
///
/// ```
/// use moriarty::morris::{Position, Score, Variant};
///
/// let position = Position::start(Variant::default());
/// assert_eq!(Score::Mate { plies: 3 }.mate_in_moves(&position), Some(2));
/// assert!(Score::Mate { plies: -2 }.centipawns() < Score::Centipawns(-500).centipawns());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// Hundredths of a man. A score beyond 10,000 either way comes from a tablebase.
    Centipawns(i32),
    /// A proven end of the game, under its draw rules and with its history.
    Mate {
        /// The most plies that it takes: positive for a win, and negative for a loss.
        plies: i32,
    },
}

impl Score {
    /// A mate's length in moves, as UCI gives it: positive for a win, and negative for a loss.
    ///
    /// A win counts the winner's own turns from `position`, which is the one that was searched.
    #[must_use]
    pub fn mate_in_moves(self, position: &Position) -> Option<i32> {
        match self {
            Self::Centipawns(_) => None,
            Self::Mate { plies: plies @ 1.. } => {
                Some(position.own_turns_within(plies as u32) as i32)
            }
            Self::Mate { plies } => Some(plies.div_euclid(2)),
        }
    }

    /// The score as one number, greater for a better score. A mate is beyond every other score.
    #[must_use]
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(score) => score,
            Self::Mate { plies: plies @ 1.. } => MATE - plies,
            Self::Mate { plies } => (-MATE).saturating_sub(plies),
        }
    }

    /// Whether it is a win or a loss, by a mate or by a tablebase, and not an estimate.
    #[must_use]
    pub fn is_decisive(self) -> bool {
        !(-MAX_EVALUATION..=MAX_EVALUATION).contains(&self.centipawns())
    }

    /// A tablebase win that is not proven in this game. It scores below every proven one.
    pub(in crate::morris) fn likely_win(plies: u32) -> Self {
        Self::Centipawns(TABLEBASE_WIN - plies as i32)
    }

    pub(in crate::morris) fn likely_loss(plies: u32) -> Self {
        Self::Centipawns(plies as i32 - TABLEBASE_WIN)
    }

    pub(super) fn new(score: i32) -> Self {
        mate_distance(score).map_or(Self::Centipawns(score), |plies| Self::Mate {
            plies: plies * score.signum(),
        })
    }
}

/// The plies to the end of the game, if the score is a mate.
#[inline]
pub fn mate_distance(score: i32) -> Option<i32> {
    (score.abs() > TABLEBASE_WIN).then(|| MATE - score.abs())
}

#[inline]
pub fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

/// Makes a decisive score count its plies from the node at `ply`, and not from the root, so that
/// it holds wherever that node is met again.
#[inline]
pub fn score_to_tt(score: i32, ply: i32) -> i32 {
    if is_decisive(score) {
        score + score.signum() * ply
    } else {
        score
    }
}

/// The inverse of [`score_to_tt`].
#[inline]
pub fn score_from_tt(score: i32, ply: i32) -> i32 {
    score_to_tt(score, -ply)
}
