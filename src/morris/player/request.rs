//! What a player is asked, and how it is set to play.

use std::time::Duration;

use super::oracle::Oracle;
use super::skill::Skill;
use crate::morris::rules::Game;
use crate::morris::search::{Limits, Signals};

/// What the options say about how to play.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many of the best moves to report.
    pub multi_pv: usize,
    /// Time that is lost on each move outside the engine. It applies to clocks.
    pub move_overhead: Duration,
    pub threads: usize,
    pub skill: Skill,
    /// Vary the opening, among the moves that keep the result.
    pub own_book: bool,
    /// Among the moves that the tables call equal, take the hardest to answer and not a random one.
    pub traps: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            threads: 1,
            skill: Skill::FULL,
            own_book: true,
            traps: true,
        }
    }
}

/// One request for a move.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub settings: Settings,
    pub signals: &'a Signals,
    pub oracle: &'a Oracle,
}
