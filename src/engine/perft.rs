//! Counting the lines of play in either game.

use std::sync::atomic::{AtomicBool, Ordering};

use super::go::{Branch, Perft};
use crate::any::{Game, Rules};
use crate::morris;

/// Ignores every draw by counting. There is no answer if `stop` cuts the count short.
pub fn perft(mut game: Game, depth: u32, stop: &AtomicBool) -> Option<Perft> {
    if depth == 0 {
        return Some(Perft {
            branches: Vec::new(),
            total: 1,
        });
    }
    let mut branches = if let Game::Morris(game) = &game {
        morris_branches(game, depth, stop)?
    } else {
        game.set_draw_rules(&Rules {
            max_rounds: 0,
            ..Rules::default()
        });
        listed_branches(&mut game, depth, stop)?
    };
    branches.sort_unstable();
    Some(Perft {
        total: total(&branches),
        branches,
    })
}

/// Morris has a count of its own, which never spells a move.
fn morris_branches(game: &morris::Game, depth: u32, stop: &AtomicBool) -> Option<Vec<Branch>> {
    let position = game.position();
    let branch = |first| {
        Some(Branch {
            token: position.format_move(first),
            lines: morris::perft(position, first, depth, stop)?,
        })
    };
    position.legal_moves().into_iter().map(branch).collect()
}

/// Counts the tokens that can be listed, so in Morra a line ends at a seal's opening.
fn listed_branches(game: &mut Game, depth: u32, stop: &AtomicBool) -> Option<Vec<Branch>> {
    let tokens = game.legal_tokens().into_iter();
    if depth == 1 {
        return Some(tokens.map(|token| Branch { token, lines: 1 }).collect());
    }
    if stop.load(Ordering::Relaxed) {
        return None;
    }
    let branch = |token: String| {
        game.play_token(&token).expect("a listed token is legal");
        let lines = total(&listed_branches(game, depth - 1, stop)?);
        game.undo();
        Some(Branch { token, lines })
    };
    tokens.map(branch).collect()
}

fn total(branches: &[Branch]) -> u64 {
    branches.iter().map(|branch| branch.lines).sum()
}
