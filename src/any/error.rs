//! Why a variant, a position or a move of either game was refused.

use crate::text::echo;
use crate::{morra, morris};

/// Each message names the token and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown variant '{}'", echo(.0))]
    Variant(String),
    #[error("that is a move of the other game")]
    OtherGame,
    #[error(transparent)]
    MorrisPosition(#[from] morris::PositionError),
    #[error(transparent)]
    MorrisMove(#[from] morris::MoveError),
    #[error(transparent)]
    Morra(#[from] morra::Error),
}
