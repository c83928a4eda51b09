//! The ways in which a game ends other than by its rules.

use std::fmt::{self, Display};

use crate::{any, morra, morris};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForfeitCause {
    Crash,
    Hang,
    Flood,
    Time,
    IllegalMove,
    /// In Morra-board, the revealed hand does not match its commitment.
    FalseCommitment,
}

/// The loss of a game by an engine's own misbehaviour.
#[derive(Clone, Debug)]
pub struct Forfeit {
    pub cause: ForfeitCause,
    pub detail: String,
}

/// Why the referee did not get the answer that it asked an engine for.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("{0}")]
    Forfeit(Forfeit),
    /// The engine cannot go on because its rules differ from the referee's, which is no forfeit.
    #[error("{0}")]
    Dispute(String),
    #[error(transparent)]
    Abort(#[from] AbortError),
}

/// Why a game is given up without a result.
#[derive(Debug, thiserror::Error)]
pub enum AbortError {
    #[error("the match was stopped")]
    Stopped,
    /// The system will not start an engine, or the engine refuses its options or the game.
    #[error("{0}")]
    Setup(String),
}

impl ForfeitCause {
    pub const ALL: [Self; 6] = [
        Self::Crash,
        Self::Hang,
        Self::Flood,
        Self::Time,
        Self::IllegalMove,
        Self::FalseCommitment,
    ];

    /// The name in records and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::FalseCommitment => "false seal",
        }
    }

    /// The nearest of PGN's own values for the `Termination` tag.
    pub fn termination(self) -> &'static str {
        match self {
            Self::Crash | Self::Hang => "abandoned",
            Self::Time => "time forfeit",
            Self::Flood | Self::IllegalMove | Self::FalseCommitment => "rules infraction",
        }
    }

    pub fn because(self, detail: impl Into<String>) -> PlayError {
        PlayError::Forfeit(Forfeit {
            cause: self,
            detail: detail.into(),
        })
    }
}

/// The forfeit for a move that the rules refuse.
impl From<any::Error> for Forfeit {
    fn from(error: any::Error) -> Self {
        let (cause, detail) = match error {
            any::Error::MorrisMove(morris::MoveError { token, cause }) => {
                (ForfeitCause::IllegalMove, format!("'{token}': {cause}"))
            }
            any::Error::Morra(morra::Error::Move { token, cause }) => {
                let forfeit_cause = match cause {
                    morra::MoveError::FalseCommitment => ForfeitCause::FalseCommitment,
                    _ => ForfeitCause::IllegalMove,
                };
                (forfeit_cause, format!("'{token}': {cause}"))
            }
            other => (ForfeitCause::IllegalMove, other.to_string()),
        };
        Self { cause, detail }
    }
}

impl Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.cause.name(), self.detail)
    }
}
