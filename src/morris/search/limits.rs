//! What a search is asked for, and what it reports.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::score::Score;
use crate::morris::rules::PackedMove;
use crate::morris::tables::Value;

/// A search ends at the first of these that it meets. It always finishes depth 1.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Look for a forced win within this many plies.
    pub mate_plies: Option<u32>,
    /// The legal moves to choose among; all of them if it is empty.
    pub moves: Vec<PackedMove>,
}

impl Limits {
    pub fn is_bounded(&self) -> bool {
        self.is_timed() || self.depth.is_some() || self.nodes.is_some()
    }

    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }
}

/// The mover's clock. With no time remaining it moves at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// Flags that another thread sets while a search runs.
#[derive(Debug, Default)]
pub struct Signals {
    pub stop: AtomicBool,
    /// No time is counted while this is set.
    pub pondering: AtomicBool,
}

/// One line of play, as a search reports it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    pub depth: u32,
    /// The deepest ply reached.
    pub selective_depth: u32,
    /// 1 for the best line.
    pub rank: usize,
    pub score: Score,
    /// What the line's first move is worth to the side that plays it, if the tables know.
    pub value: Option<Value>,
    pub nodes: u64,
    pub time: Duration,
    pub pv: Vec<PackedMove>,
}
