//! What a search is asked for, how it is steered while it runs, and what it reports.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::score::Score;
use crate::morris::rules::{Move, Position};
use crate::morris::tablebase::Dtz;

/// When a search ends: at the first of these limits that it meets. These are the fields of `go`.
///
/// A search always finds a move, however small a limit is. With no limit it goes on until it is
/// [stopped](Signals::stop) or has nothing more to learn.
///
/// ```
/// use std::time::Duration;
/// use moriarty::morris::Limits;
///
/// let mut limits = Limits::depth(12);
/// limits.move_time = Some(Duration::from_millis(100));
/// assert_eq!((limits.depth, limits.nodes), (Some(12), None));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The greatest depth, in plies. A ply is one turn with all its removals.
    pub depth: Option<u32>,
    /// The most positions to search.
    pub nodes: Option<u64>,
    /// Look for a forced win within this many moves, with no pruning that could hide one.
    pub mate: Option<u32>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The time left on White's clock and on Black's. If only the other side's is given, the mover
    /// is taken to have none left.
    pub time: [Option<Duration>; 2],
    /// What White's clock and Black's gain with each move.
    pub increment: [Duration; 2],
    /// How many moves the time left must last. 0 means the same as `None`: the rest of the game.
    pub moves_to_go: Option<u32>,
    /// The caller means to stop the search itself. The other limits still apply, and the search
    /// still returns once it has nothing more to learn, so holding back its move is up to the caller.
    pub infinite: bool,
    /// No time is counted until [`Signals::ponder_hit`].
    pub ponder: bool,
    /// The moves to choose among. The start of a turn stands for every way to finish it. Illegal
    /// moves are ignored, and if none is left, every legal move is searched.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// A limit on the depth alone.
    #[must_use]
    pub fn depth(plies: u32) -> Self {
        Self {
            depth: Some(plies),
            ..Self::default()
        }
    }

    /// A limit on the nodes alone.
    #[must_use]
    pub fn nodes(nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..Self::default()
        }
    }

    /// A search for a forced win within the given number of `moves`.
    #[must_use]
    pub fn mate(moves: u32) -> Self {
        Self {
            mate: Some(moves),
            ..Self::default()
        }
    }

    /// A limit on the time alone.
    #[must_use]
    pub fn move_time(time: Duration) -> Self {
        Self {
            move_time: Some(time),
            ..Self::default()
        }
    }

    /// Whether any limit is set.
    pub(crate) fn is_bounded(&self) -> bool {
        self.is_timed() || self.depth.is_some() || self.nodes.is_some() || self.mate.is_some()
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.time != [None; 2]
    }

    /// The depth in plies that is enough to find every win within [`Self::mate`] moves from
    /// `position`.
    pub(super) fn mate_plies(&self, position: &Position) -> Option<u32> {
        let moves = self.mate?;
        let usual = moves.saturating_mul(2).saturating_sub(1);
        // Where placing ends, the loser may move last, and may even do so twice.
        let is_enough = |&plies: &u32| {
            position.may_end_placing_within(plies) && position.own_turns_within(plies) <= moves
        };
        let longer = [2, 1].map(|more| usual.saturating_add(more));
        Some(longer.into_iter().find(is_enough).unwrap_or(usual))
    }
}

/// Lets another thread, or the callback that gets each [`Info`], steer a search while it runs.
///
/// A signal stays set, so each search that may be steered needs a new one.
#[derive(Debug, Default)]
pub struct Signals {
    stop: AtomicBool,
    ponder_hit: AtomicBool,
}

impl Signals {
    /// Ends the search, which returns the best move so far.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Starts the clock of a search that is [pondering](Limits::ponder).
    pub fn ponder_hit(&self) {
        self.ponder_hit.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    #[must_use]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The flag behind [`Self::stop`], for other work that can be cancelled.
    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    pub(super) fn is_ponder_hit(&self) -> bool {
        self.ponder_hit.load(Relaxed)
    }
}

/// One line of play with its score, as a search reports it after each iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The depth that the line was searched to, in plies.
    pub depth: u32,
    /// The deepest ply that the search has reached.
    pub selective_depth: u32,
    /// The line's rank, which is 1 for the line that the searcher would play.
    pub multi_pv: usize,
    /// What the line's first move is worth to the side that plays it.
    pub score: Score,
    /// The score is a mate that holds for this move only, and the position has a better move.
    /// Only a [`Skill`](crate::morris::Skill) below the full one chooses such a move.
    pub is_lower_bound: bool,
    /// The first move's value for the side that plays it, if a tablebase proves it in this game,
    /// with its repetitions and its count of plies.
    pub value: Option<Dtz>,
    /// How many positions have been searched.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// The principal variation: the expected moves, as whole turns. It is never empty.
    pub pv: Vec<Move>,
}
