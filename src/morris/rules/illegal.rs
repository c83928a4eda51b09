//! Why a move cannot be played.

use super::color::Color;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("expected a move such as d2, d2-d3 or d2-d3xg7")]
    Unreadable,
    #[error("this board has no point {0}")]
    NoSuchPoint(String),
    #[error("the game is over")]
    GameOver,
    #[error("a capture is owed first")]
    CaptureOwed,
    #[error("no capture is owed")]
    NoCaptureOwed,
    #[error("it closes a mill, so a whole turn also names the man to take")]
    HalfTurn,
    #[error("{0} has no men in hand")]
    EmptyHand(Color),
    #[error("{0} must place a man")]
    MustPlace(Color),
    #[error("{0} has no man on {1}")]
    NoMan(Color, String),
    #[error("{0} is occupied")]
    Occupied(String),
    #[error("{0} is not next to {1}")]
    NotAdjacent(String, String),
    #[error("it closes no mill, so it takes nothing")]
    NoMill,
    #[error("the first mill wins, so no man is ever taken")]
    NoCaptures,
    #[error("{0} is in a mill, and other men are not")]
    Protected(String),
}
