//! What can be set.

use std::path::PathBuf;
use std::time::Duration;

use crate::any::Variant;
use crate::{morra, morris};

/// An option with its new value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Variant(Variant),
    /// Switches `twelve` on, or from `twelve` back to `nine`.
    TwelveMen(bool),
    /// `None` is the built-in board.
    BoardFile(Option<PathBuf>),
    Players(usize),
    Direction(morra::Direction),
    /// In megabytes.
    Hash(usize),
    MultiPv(usize),
    Ponder(bool),
    MoveOverhead(Duration),
    /// 0 is the system's randomness.
    Seed(u64),
    DrawPlies(u32),
    DrawRepetitions(u32),
    MaxRounds(u32),
    SplitCaptures(bool),
    Style(morra::Style),
    /// In hundredths of a point.
    Risk(u32),
    Opponent(String),
    /// `None` is no table files.
    TablePath(Option<PathBuf>),
    Threads(usize),
    Skill(morris::Skill),
    OwnBook(bool),
    Traps(bool),
}

/// How the engine thinks and answers, as against the rules that it plays by.
#[derive(Clone, Debug)]
pub struct Settings {
    pub morris: morris::SearchOptions,
    pub hash_megabytes: usize,
    pub ponder: bool,
    pub split_captures: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            morris: morris::SearchOptions::default(),
            hash_megabytes: 16,
            ponder: false,
            split_captures: false,
        }
    }
}
