//! Why a move or a position is refused. Tokens are held ready to print.

use crate::morris::rules::{Color, Illegal, UnknownVariant, Variant};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("illegal move '{token}': {cause}")]
pub struct MoveError {
    pub token: String,
    pub cause: Illegal,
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
