//! Input: a position on the built-in Morra board, and moves on the lines after it.

use super::common::{accepted, play_through};
use crate::any::{Game, Rules, Variant};

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (start, moves) = text.split_once('\n').unwrap_or((&text, ""));
    let rules = Rules {
        variant: Variant::Morra,
        ..Rules::default()
    };
    let Some(game) = accepted(Game::from_fen(&rules, start)) else {
        return false;
    };
    play_through(game, &rules, moves);
    true
}
