//! A line of Morris play, and what it is worth to the side that starts it.

use std::fmt::{self, Display, Formatter};

use crate::engine::Info;
use crate::morris::{Score, Value};

/// A lead that the search takes for a win, in hundredths of a man.
const DECISIVE: i32 = 150;
/// The search's scores wobble, so a smaller drop is no mistake even if it crosses that mark.
const LEAST_DROP: i32 = 120;

pub struct Line {
    /// Never empty.
    pub moves: Vec<String>,
    pub worth: Worth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    /// By the tables.
    Known(Value),
    /// A proven end of the game: a win if positive, a loss if negative.
    Mate { plies: i32 },
    /// The search's score, in hundredths of a man.
    Guessed(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outlook {
    Loss,
    Draw,
    Win,
}

impl Worth {
    pub fn of(info: &Info) -> Self {
        match (info.value, info.score) {
            (Some(value), _) => Self::Known(value),
            (None, Score::Mate { plies }) => Self::Mate { plies },
            (None, Score::Centipawns(score)) => Self::Guessed(score),
        }
    }

    /// Whether its result is proven.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::Guessed(_))
    }

    /// The result with best play. Cursed wins and blessed losses are draws.
    pub(super) fn outlook(self) -> Outlook {
        match self.centipawns() {
            DECISIVE.. => Outlook::Win,
            score if score <= -DECISIVE => Outlook::Loss,
            _ => Outlook::Draw,
        }
    }

    /// Whether this has a worse result than `best`.
    pub(super) fn falls_short_of(self, best: Self) -> bool {
        self.outlook() < best.outlook() && best.centipawns() - self.centipawns() >= LEAST_DROP
    }

    pub(super) fn centipawns(self) -> i32 {
        match self {
            Self::Known(value) => value.centipawns(),
            Self::Guessed(score) => score,
            Self::Mate { plies } => Score::Mate { plies }.centipawns(),
        }
    }
}

/// In words that follow a move: it "wins", or it "scores +0.4".
impl Display for Worth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self, self.centipawns()) {
            (Self::Known(Value::Draw), _) => f.write_str("draws"),
            (Self::Known(Value::CursedWin | Value::BlessedLoss), _) => {
                f.write_str("draws by the 100-ply rule")
            }
            (_, score) if score > 10_000 => f.write_str("wins"),
            (_, score) if score < -10_000 => f.write_str("loses"),
            (_, score) => write!(f, "scores {:+.1}", f64::from(score) / 100.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_worse_result_is_a_mistake() {
        let falls = |played, best| Worth::Known(played).falls_short_of(Worth::Known(best));
        assert!(falls(Value::CursedWin, Value::Win(99)));
        assert!(falls(Value::Loss(100), Value::BlessedLoss));
        assert!(!falls(Value::Win(99), Value::Win(1)));
        assert!(!falls(Value::BlessedLoss, Value::CursedWin));
    }

    #[test]
    fn a_wobble_across_the_mark_is_no_mistake() {
        let guess = Worth::Guessed;
        assert!(!guess(DECISIVE - 10).falls_short_of(guess(DECISIVE + 10)));
        assert!(guess(0).falls_short_of(guess(DECISIVE + 10)));
    }
}
