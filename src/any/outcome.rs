//! How a game ended, in either game.

use crate::{morra, morris};

/// A player, counted from 0. In Morris, White is 0.
pub type Seat = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Nobody, in a draw.
    pub winner: Option<Seat>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Morris(morris::Reason),
    Morra(morra::Outcome),
}

impl Reason {
    /// Its word in `query state`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Morris(reason) => reason.name(),
            Self::Morra(outcome) => outcome.reason(),
        }
    }
}

impl From<morris::Outcome> for Outcome {
    fn from(morris::Outcome { winner, reason }: morris::Outcome) -> Self {
        Self {
            winner: winner.map(|color| color as Seat),
            reason: Reason::Morris(reason),
        }
    }
}

impl From<morra::Outcome> for Outcome {
    fn from(outcome: morra::Outcome) -> Self {
        let winner = match outcome {
            morra::Outcome::Win(seat) => Some(seat),
            morra::Outcome::Draw => None,
        };
        let reason = Reason::Morra(outcome);
        Self { winner, reason }
    }
}
