//! The slow work of a command: a Morris search, a perft count or a Morra solve.
//!
//! A task owns all that it needs, so the engine can answer queries while it runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::any::{Game, Move};
use crate::morra::{self, Solution, SolutionCache, SolveStatus};
use crate::morris::{self, DrawRules, Info, Limits, Searcher, Signals, TablebaseCache};
use crate::yielding::yield_point;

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

pub struct PerftCounts {
    /// Each first move, with the number of lines that start with it.
    pub by_move: Vec<(Move, u64)>,
    pub total: u64,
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

/// Some managers take a level score with a one-move line for a drawn game, so such a line gets a
/// second move unless the game is then over.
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

/// Counts the lines of play, ignoring every draw by counting.
fn perft(game: Game, depth: u32, stop: &AtomicBool) -> Option<PerftCounts> {
    let by_move = match game {
        _ if depth == 0 => Vec::new(),
        Game::Morris(game) => morris_perft(game.position(), depth, stop)?,
        Game::Morra(mut game) => {
            game.set_max_rounds(0);
            morra_perft(&mut game, depth, stop)?
        }
    };
    let total = if depth == 0 { 1 } else { sum(&by_move) };
    Some(PerftCounts { by_move, total })
}

fn sum(counts: &[(Move, u64)]) -> u64 {
    counts.iter().map(|(_, lines)| lines).sum()
}

/// Where a turn has too many orders of removals to list, the counts are by its first action.
fn morris_perft(
    position: &morris::Position,
    depth: u32,
    stop: &AtomicBool,
) -> Option<Vec<(Move, u64)>> {
    let count = |first| {
        Some((
            Move::Morris(first),
            lines_from(position, first, depth, stop)?,
        ))
    };
    let moves = without_draws(position).listed_moves();
    moves.into_iter().map(count).collect()
}

/// The number of lines that start with a turn, or with the start of one.
fn lines_from(
    position: &morris::Position,
    first: morris::Move,
    depth: u32,
    stop: &AtomicBool,
) -> Option<u64> {
    let mut game = without_draws(position);
    game.play_unchecked(first);
    if !game.is_mid_turn() {
        return morris::perft(position, first, depth, stop);
    }
    yield_point();
    if stop.load(Ordering::Relaxed) {
        return None;
    }
    let removals = game.position().legal_actions().into_iter();
    removals
        .map(|removal| lines_from(game.position(), removal, depth, stop))
        .sum()
}

fn without_draws(position: &morris::Position) -> morris::Game {
    let no_draws = DrawRules {
        plies: 0,
        repetitions: 0,
    };
    morris::Game::from_position(position.clone(), no_draws)
}

/// Only moves that can be listed are counted, so a line ends where a commitment must be revealed.
fn morra_perft(game: &mut morra::Game, depth: u32, stop: &AtomicBool) -> Option<Vec<(Move, u64)>> {
    let moves = game.legal_moves().into_iter();
    if depth == 1 {
        return Some(moves.map(|played| (Move::Morra(played), 1)).collect());
    }
    yield_point();
    if stop.load(Ordering::Relaxed) {
        return None;
    }
    let count = |played: morra::Move| {
        game.play(played.clone()).expect("a listed move is legal");
        let lines = sum(&morra_perft(game, depth - 1, stop)?);
        _ = game.undo();
        Some((Move::Morra(played), lines))
    };
    moves.map(count).collect()
}
