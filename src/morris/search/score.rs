//! Scores: a guess in hundredths of a man, a win by the tables, or a forced end of the game.

/// The deepest ply of a search.
pub const MAX_PLY: usize = 128;
/// Winning in the present position. A win in n plies scores n less.
pub const MATE: i32 = 30_000;
pub const INFINITE: i32 = MATE + 1;
/// Reaching a position that the tables call won. Doing so in n plies scores n less.
pub const TABLE_WIN: i32 = 19_000;
/// No evaluation goes beyond this.
pub const GREATEST_GUESS: i32 = 10_000;

/// A score as it is reported, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// A forced end in this many plies: a win if positive, a loss if negative.
    Mate {
        plies: i32,
    },
}

impl Score {
    /// A win by tables that were solved for another ply limit. It stays below the proven ones.
    pub fn likely_win(distance: u32) -> Self {
        Self::Centipawns(TABLE_WIN - distance as i32)
    }

    pub fn likely_loss(distance: u32) -> Self {
        Self::Centipawns(distance as i32 - TABLE_WIN)
    }

    pub(super) fn new(score: i32) -> Self {
        mate_distance(score).map_or(Self::Centipawns(score), |plies| Self::Mate {
            plies: plies * score.signum(),
        })
    }
}

/// The plies to the end of the game, if the score proves one.
#[inline]
pub fn mate_distance(score: i32) -> Option<i32> {
    (score.abs() > TABLE_WIN).then(|| MATE - score.abs())
}

#[inline]
pub fn is_decisive(score: i32) -> bool {
    score.abs() > GREATEST_GUESS
}

/// A score as it is seen from `plies` further down the line that it comes from.
#[inline]
pub fn seen_from(score: i32, plies: i32) -> i32 {
    if is_decisive(score) {
        score + score.signum() * plies
    } else {
        score
    }
}
