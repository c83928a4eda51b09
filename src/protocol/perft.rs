//! `go perft`: the number of lines of play to a given depth, divided by their first move.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::any::{Game, Move};
use crate::morra;
use crate::morris::{self, DrawRules};
use crate::yielding::yield_point;

pub struct PerftCounts {
    /// Each first move, with the number of lines that start with it.
    pub by_move: Vec<(Move, u64)>,
    pub total: u64,
}

/// Counts the lines of play, ignoring every draw by counting. It returns `None` if it is stopped.
pub fn perft(game: Game, depth: u32, stop: &AtomicBool) -> Option<PerftCounts> {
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
