//! Choosing a move.

use std::io;
use std::time::Duration;

use super::game::Game;
use super::moves::Move;
use super::oracle::Oracle;
use super::search::{Info, Limits, Search, Signals, Timer, Transpositions};

/// What the options say about how to play.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many of the best moves to report.
    pub multi_pv: usize,
    /// Time that is lost on each move outside the engine. It applies to clocks.
    pub move_overhead: Duration,
    pub threads: usize,
    /// Makes random choices repeat, unless it is 0.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { multi_pv: 1, move_overhead: Duration::from_millis(10), threads: 1, seed: 0 }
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

/// A move, and the reply that is expected to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub best: Move,
    pub ponder: Option<Move>,
}

/// Plays Morris, and keeps what its searches learn from one move to the next.
#[derive(Debug)]
pub struct Player {
    transpositions: Transpositions,
}

impl Player {
    /// A player whose search table takes `megabytes`. The memory is touched only as it is used.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self { transpositions: Transpositions::new(megabytes)? })
    }

    /// Replaces the search table with an empty one, or leaves it as it is on failure.
    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        self.transpositions = Transpositions::new(megabytes)?;
        self.transpositions.touch();
        Ok(())
    }

    /// Forgets all that earlier searches learned.
    pub fn new_game(&mut self) {
        self.transpositions.clear();
    }

    /// Picks a move, unless the game is over. It returns as soon as it has nothing more to learn:
    /// holding the answer back for an infinite or pondering search is the caller's job.
    pub fn go(&mut self, request: Request<'_>, report: &mut dyn FnMut(Info)) -> Option<Choice> {
        let Request { game, limits, settings, signals, .. } = request;
        if game.outcome().is_some() {
            return None;
        }
        let mut moves = game.position().legal_moves();
        moves.retain(|legal| limits.moves.is_empty() || limits.moves.contains(legal));
        let timer = Timer::new(limits, settings.move_overhead, signals);
        let search = Search { game, moves: &moves, limits, settings, timer: &timer };
        let lines = search.run(&mut self.transpositions, report);
        let pv = &lines.first()?.pv;
        Some(Choice { best: pv[0], ponder: pv.get(1).copied() })
    }
}
