//! Why a move or a position is refused. Tokens are held ready to print.

use super::position::Color;
use super::variant::{UnknownVariant, Variant};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("illegal move '{token}': {cause}")]
pub struct MoveError {
    pub token: String,
    pub cause: Illegal,
}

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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    #[error(transparent)]
    Variant(#[from] UnknownVariant),
    #[error("the position ends before {0}")]
    Missing(&'static str),
    #[error("bad position field '{token}': expected {expected}")]
    Field {
        token: String,
        expected: &'static str,
    },
    #[error("unexpected '{0}' after the position")]
    Extra(String),
    #[error("bad board '{token}': {variant} has {expected} ranks, not {found}")]
    Ranks {
        token: String,
        variant: Variant,
        expected: usize,
        found: usize,
    },
    #[error("bad board '{token}': rank {rank} of {variant} has {expected} points, not {found}")]
    RankLength {
        token: String,
        variant: Variant,
        rank: usize,
        expected: usize,
        found: usize,
    },
    #[error("impossible position: {color} has {men} men, and {variant} allows {}", variant.men())]
    TooManyMen {
        color: Color,
        men: u32,
        variant: Variant,
    },
    #[error("impossible position: hands of {white} and {black} do not fit {turn} to move")]
    Hands { white: u32, black: u32, turn: Color },
    #[error("impossible position: {0} owes a capture, but no man can be taken")]
    NothingToTake(Color),
}
