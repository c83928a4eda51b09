//! Counting the lines of play in either game.

use std::sync::atomic::{AtomicBool, Ordering};

use super::go::Perft;
use crate::game::Game;
use crate::{morra, morris};

/// Ignores every draw by counting. There is no answer if `stop` cuts the count short.
pub fn perft(game: Game, depth: u32, stop: &AtomicBool) -> Option<Perft> {
    let mut branches: Vec<(String, u64)> = match game {
        _ if depth == 0 => {
            return Some(Perft {
                branches: Vec::new(),
                total: 1,
            });
        }
        Game::Morris(game) => {
            let counts = morris::perft(game.position(), depth, stop)?.into_iter();
            counts
                .map(|(first, lines)| (game.text_of(first), lines))
                .collect()
        }
        Game::Morra(mut game) => {
            game.set_max_rounds(0);
            morra_branches(&mut game, depth, stop)?
        }
    };
    branches.sort_unstable();
    Some(Perft {
        total: branches.iter().map(|(_, lines)| lines).sum(),
        branches,
    })
}

/// Counts the tokens that can be listed, so a line ends at a seal's opening.
fn morra_branches(
    game: &mut morra::Game,
    depth: u32,
    stop: &AtomicBool,
) -> Option<Vec<(String, u64)>> {
    let tokens = game.legal_moves().into_iter();
    if depth == 1 {
        return Some(tokens.map(|token| (token, 1)).collect());
    }
    if stop.load(Ordering::Relaxed) {
        return None;
    }
    let branch = |token: String| {
        game.play(&token).expect("a listed token is legal");
        let below = morra_branches(game, depth - 1, stop)?;
        game.undo();
        Some((token, below.iter().map(|(_, lines)| lines).sum()))
    };
    tokens.map(branch).collect()
}
