//! The slow work of a command: a Morris search, a perft count or a Morra solve.
//!
//! A task owns all that it needs, so the engine can answer queries while it runs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::perft::{PerftCounts, perft};
use crate::any::Game;
use crate::morra::{self, Solution, SolutionCache, SolveStatus};
use crate::morris::{self, Info, Limits, Searcher, Signals, TablebaseCache};

pub enum Task {
    Search {
        game: morris::Game,
        limits: Limits,
        searcher: SharedSearcher,
        tablebases: TablebaseCache,
    },
    Perft {
        game: Game,
        depth: u32,
    },
    Solve {
        game: morra::Game,
        solutions: SolutionCache,
    },
}

/// What a task tells the engine while it runs.
pub enum TaskEvent {
    Info(Info),
    /// Another process is solving the same Morra game.
    WaitingForLock,
    /// How far a Morra solve has got. The wait for the lock is over, or there was none.
    Solving(morra::Progress),
}

pub enum TaskResult {
    /// The best move, and the reply that the engine would ponder on.
    Search(Option<morris::Move>, Option<morris::Move>),
    /// There are no counts if it was stopped.
    Perft(Option<PerftCounts>),
    Solve(Result<Arc<Solution>, morra::Error>),
}

/// The engine's searcher, which a task locks while it searches.
#[derive(Clone)]
pub struct SharedSearcher(Arc<Mutex<Searcher>>);

impl SharedSearcher {
    pub fn new(searcher: Searcher) -> Self {
        Self(Arc::new(Mutex::new(searcher)))
    }

    /// The session passes on a task's panic, so a poisoned lock needs no handling.
    pub fn lock(&self) -> MutexGuard<'_, Searcher> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Task {
    /// Does the work on the calling thread.
    pub fn run(self, signals: &Signals, mut report: impl FnMut(TaskEvent) + Send) -> TaskResult {
        match self {
            Self::Search {
                game,
                limits,
                searcher,
                tablebases,
            } => {
                let on_info = |info: &Info| report(TaskEvent::Info(with_padded_pv(&game, info)));
                let result =
                    tablebases.search(&mut searcher.lock(), &game, &limits, signals, on_info);
                let best = result.as_ref().map(|result| result.best_move);
                let ponder = result.and_then(|result| ponder_move(&game, &result));
                TaskResult::Search(best, ponder)
            }
            Self::Perft { game, depth } => {
                TaskResult::Perft(perft(game, depth, signals.stop_flag()))
            }
            Self::Solve { game, solutions } => {
                let on_status = |status| match status {
                    SolveStatus::WaitingForLock => report(TaskEvent::WaitingForLock),
                    SolveStatus::Solving(progress) => report(TaskEvent::Solving(progress)),
                };
                TaskResult::Solve(solutions.get_with(&game, signals.stop_flag(), on_status))
            }
        }
    }
}

/// Some managers take a score of 0 with a one-move `pv` for a drawn game. So a `pv` of one move
/// gets a second, unless the first ends the game.
fn with_padded_pv(game: &morris::Game, info: &Info) -> Info {
    let mut info = info.clone();
    if let [only] = info.pv[..] {
        info.pv.extend(any_move_after(game, only));
    }
    info
}

fn any_move_after(game: &morris::Game, played: morris::Move) -> Option<morris::Move> {
    let mut game = game.clone();
    game.play_unchecked(played);
    let next = game.position().first_legal_moves(1).pop();
    next.filter(|_| game.outcome().is_none())
}

/// The second move of the padded line, unless the engine's own side is to make it.
fn ponder_move(game: &morris::Game, result: &morris::SearchResult) -> Option<morris::Move> {
    let (position, best) = (game.position(), result.best_move);
    let next = result.ponder_move.or_else(|| any_move_after(game, best));
    next.filter(|_| position.after(best).turn() != position.turn())
}
