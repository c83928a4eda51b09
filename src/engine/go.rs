//! What is asked of a search, and what it reports.

use std::time::Duration;

use crate::any::Seat;
use crate::morris::{self, Score};

/// A request for a move. Pairs are by seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub mate: Option<u32>,
    pub move_time: Option<Duration>,
    pub clocks: [Option<Duration>; 2],
    pub increments: [Duration; 2],
    pub moves_left: Option<u32>,
    pub infinite: bool,
    pub ponder: bool,
    /// The moves to choose among, as words; all of them if empty.
    pub search_moves: String,
    /// Morra: the seat to seal a hand for, outside the three steps.
    pub seat: Option<Seat>,
}

impl Go {
    pub(super) fn has_limit(&self) -> bool {
        self.depth.or(self.mate).is_some()
            || self.nodes.is_some()
            || self.move_time.is_some()
            || self.clocks != [None, None]
    }
}

/// News from the search thread.
pub enum Event {
    Progress(Info),
    /// The thread is done: time to call the engine's `join_search`.
    Finished,
}

/// One line of play and its score.
pub struct Info {
    pub depth: u32,
    pub selective_depth: Option<u32>,
    /// From 1, if several lines were asked for.
    pub rank: Option<usize>,
    pub score: Score,
    pub value: Option<morris::Value>,
    pub nodes: u64,
    pub time: Duration,
    pub pv: Vec<String>,
}

impl Info {
    /// A score that took no search.
    pub(super) fn at_once(depth: u32, score: Score) -> Self {
        Self {
            depth,
            selective_depth: None,
            rank: None,
            score,
            value: None,
            nodes: 0,
            time: Duration::ZERO,
            pv: Vec::new(),
        }
    }
}

/// The last word of a search.
pub enum Ending {
    /// There is no move in a finished game.
    Move(Option<BestMove>),
    /// There is no count if it was cut short.
    Perft(Option<Perft>),
}

pub struct BestMove {
    pub token: String,
    /// The expected reply, if `Ponder` is on.
    pub ponder: Option<String>,
}

pub struct Perft {
    pub branches: Vec<Branch>,
    pub total: u64,
}

/// A first move, and how many lines start with it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    pub token: String,
    pub lines: u64,
}
