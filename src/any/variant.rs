//! Which game is played, and under which rules.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::error::Error;
use crate::{morra, morris};

const MORRA: &str = "morra";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variant {
    Morris(morris::Variant),
    Morra,
}

impl Variant {
    /// Every distinct variant.
    pub fn all() -> impl Iterator<Item = Self> {
        morris::Variants::default()
            .iter()
            .cloned()
            .collect::<Vec<_>>()
            .into_iter()
            .map(Self::Morris)
            .chain([Self::Morra])
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self::Morris(morris::Variant::default())
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if name.eq_ignore_ascii_case(MORRA) {
            return Ok(Self::Morra);
        }
        name.parse()
            .map(Self::Morris)
            .map_err(|_| Error::Variant(name.into()))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Morris(variant) => variant.fmt(f),
            Self::Morra => f.write_str(MORRA),
        }
    }
}

/// All that a game is set up from. Each game takes the fields that concern it.
#[derive(Clone, Debug)]
pub struct Rules {
    pub variant: Variant,
    pub draws: morris::DrawRules,
    pub board: Arc<morra::Board>,
    pub players: usize,
    pub direction: morra::Direction,
    pub max_rounds: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            variant: Variant::default(),
            draws: morris::DrawRules::default(),
            board: morra::Board::built_in(),
            players: 2,
            direction: morra::Direction::Clockwise,
            max_rounds: morra::Game::DEFAULT_MAX_ROUNDS,
        }
    }
}
