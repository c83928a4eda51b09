//! A line of Morris play, and what it is worth to the side that starts it.

use std::fmt::{self, Display, Formatter};

use crate::engine::Info;
use crate::morris::{Score, Value};

/// A lead that the search takes for a win, in hundredths of a man.
const DECISIVE: i32 = 150;
/// The search's scores wobble, so a smaller drop is no mistake even if it crosses that mark.
const LEAST_DROP: i32 = 120;
/// No guess is greater than this, and no proven result is less.
const GREATEST_GUESS: i32 = 10_000;
const MATE: i32 = 3 * GREATEST_GUESS;

pub struct Line {
    /// Never empty.
    pub moves: Vec<String>,
    pub worth: Worth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    Exact(Value),
    Searched(Score),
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
        info.value.map_or(Self::Searched(info.score), Self::Exact)
    }

    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Exact(_))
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
            Self::Exact(value) => value.centipawns(),
            Self::Searched(Score::Centipawns(score)) => score,
            Self::Searched(Score::Mate { plies }) => plies.signum() * MATE - plies,
        }
    }
}

/// In words that follow a move: it "wins", or it "scores +0.4".
impl Display for Worth {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exact(Value::Win(_)) => f.write_str("wins"),
            Self::Exact(Value::Draw) => f.write_str("draws"),
            Self::Exact(Value::Loss(_)) => f.write_str("loses"),
            Self::Exact(Value::CursedWin | Value::BlessedLoss) => {
                f.write_str("draws by the 100-ply rule")
            }
            Self::Searched(_) => match self.centipawns() {
                score if score > GREATEST_GUESS => f.write_str("wins"),
                score if score < -GREATEST_GUESS => f.write_str("loses"),
                score => write!(f, "scores {:+.1}", f64::from(score) / 100.0),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_worse_result_is_a_mistake() {
        let falls = |played, best| Worth::Exact(played).falls_short_of(Worth::Exact(best));
        assert!(falls(Value::CursedWin, Value::Win(99)));
        assert!(falls(Value::Loss(100), Value::BlessedLoss));
        assert!(!falls(Value::Win(99), Value::Win(1)));
        assert!(!falls(Value::BlessedLoss, Value::CursedWin));
    }

    #[test]
    fn a_wobble_across_the_mark_is_no_mistake() {
        let guess = |score| Worth::Searched(Score::Centipawns(score));
        assert!(!guess(DECISIVE - 10).falls_short_of(guess(DECISIVE + 10)));
        assert!(guess(0).falls_short_of(guess(DECISIVE + 10)));
    }
}
