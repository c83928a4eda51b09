//! Choosing a move: by the tables where they know, and otherwise by search.

pub mod book;
mod decision;
mod oracle;
mod ranking;
mod request;
mod skill;
#[cfg(test)]
mod tests;
mod traps;

use std::io;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use oracle::Oracle;
pub use request::{Request, Settings};
pub use skill::Skill;

use self::decision::Decision;
use super::rules::PackedMove;
use super::search::{Info, Timer, Transpositions};

/// A move, and the reply that is expected to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub best: PackedMove,
    pub ponder: Option<PackedMove>,
}

/// Plays Morris, and keeps what its searches learn from one move to the next.
#[derive(Debug)]
pub struct Player {
    transpositions: Transpositions,
    seed: u64,
    dice: ChaCha8Rng,
}

impl Player {
    /// A player whose search table takes `megabytes`. The memory is touched only as it is used.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            transpositions: Transpositions::new(megabytes)?,
            seed: 0,
            dice: rand::make_rng(),
        })
    }

    /// Replaces the search table with an empty one, or leaves it as it is on failure.
    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        self.transpositions.resize(megabytes)
    }

    /// Makes its random choices repeat, unless `seed` is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.dice = if seed == 0 {
            rand::make_rng()
        } else {
            ChaCha8Rng::seed_from_u64(seed)
        };
    }

    /// Does now what would slow down the first search.
    pub fn prepare(&mut self) {
        self.transpositions.touch();
    }

    /// Forgets all that came before, so that with a seed a game does not depend on earlier ones.
    pub fn new_game(&mut self) {
        self.set_seed(self.seed);
        self.transpositions.clear();
    }

    /// Picks a move, unless the game is over. It returns as soon as it has nothing more to learn:
    /// holding the answer back for an infinite or pondering search is the caller's job.
    pub fn go(&mut self, request: Request<'_>, report: &mut dyn FnMut(Info)) -> Option<Choice> {
        if request.game.outcome().is_some() {
            return None;
        }
        let timer = Timer::new(
            request.limits,
            request.settings.move_overhead,
            request.signals,
        );
        let decision = Decision {
            request,
            timer: &timer,
            transpositions: &mut self.transpositions,
            dice: &mut self.dice,
        };
        let line = decision.make(report)?;
        Some(Choice {
            best: *line.first()?,
            ponder: line.get(1).copied(),
        })
    }
}
