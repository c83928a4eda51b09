//! Input: a Morris position in any of its three notations, and moves on the lines after it.

use super::common::{accepted, play_through};
use crate::any::{Game, Rules};
use crate::morris::{Position, Variants};

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (start, moves) = text.split_once('\n').unwrap_or((&text, ""));
    let Some(position) = position(start) else {
        return false;
    };
    let rules = Rules::default();
    play_through(Game::morris(position, &rules), &rules, moves);
    true
}

/// Piece lists name no variant, so here they may follow one.
fn position(text: &str) -> Option<Position> {
    let (name, lists) = text.split_once(' ').unwrap_or(("", text));
    let variant = name.parse().unwrap_or_default();
    let Some(listed) = accepted(Position::from_piece_lists(lists, &variant)) else {
        return accepted(Position::parse(text, &variant, &Variants::default()));
    };
    let written = listed.to_piece_lists();
    let again = Position::from_piece_lists(&written, &variant).unwrap();
    assert_eq!(again.to_piece_lists(), written);
    Some(listed)
}
