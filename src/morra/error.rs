//! Why a position, a move or a request was refused.

use crate::text::echo;

pub(super) const FALSE_SEAL: &str = "it does not match the seal";

/// Each message names the token and the cause, and is safe to print on one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("bad position at '{}': {cause}", echo(.token))]
    Position { token: String, cause: &'static str },
    #[error("illegal move '{}': {cause}", echo(.token))]
    Move { token: String, cause: &'static str },
    #[error("'{}' is not a direction: use cw or ccw", echo(.0))]
    Direction(String),
    #[error("Morra-board is for 2 to 4 players, not {0}")]
    Players(usize),
    #[error("a hand is 0 to 3 balls, not {0}")]
    Hand(u8),
    #[error("the game is over")]
    GameOver,
    #[error("no round is on until every piece has its starting place")]
    StillPlacing,
    #[error("seat {} has no hand in this round", .0 + 1)]
    NoHand(usize),
    #[error("this round is already being played in three steps")]
    RoundUnderWay,
    #[error("this round's seal is not among the latest 1024 that this engine made")]
    ForeignSeal,
    #[error("there is no seal to open")]
    NoSeal,
    #[error("the seal was made for another round")]
    StaleSeal,
    #[error(
        "a board of {places} places is too large to solve for {players} players: \
         at most {limit} places would work"
    )]
    TooLarge {
        places: usize,
        players: usize,
        limit: usize,
    },
}

impl Error {
    pub fn is_false_seal(&self) -> bool {
        matches!(
            self,
            Self::Move {
                cause: FALSE_SEAL,
                ..
            }
        )
    }
}
