//! Choosing a move: by the tables where they know, and otherwise by search.

use std::io;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::decision::Decision;
use super::game::Game;
use super::moves::Move;
use super::oracle::Oracle;
use super::search::{Info, Limits, Signals, Timer, Transpositions};
use super::skill::Skill;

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
