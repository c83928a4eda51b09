//! The exact values of a position and of its moves, from tablebases and the book.
//!
//! They count the plies already used, and take no account of earlier positions.

use std::collections::HashMap;

use super::book::Book;
use crate::morris::rules::{Game, Move, Position};
use crate::morris::tablebase::{Dtz, PlyLimit};

/// The value of a game's position for the side to move: what `probe` says, or else the book.
pub fn position_value(game: &Game, probe: impl Fn(&Game) -> Option<Dtz>) -> Option<Dtz> {
    probe(game).or_else(|| Book::of(game.position().variant())?.value(game))
}

/// The value of each legal move for the side that plays it. A distance includes the move itself, so
/// the best of them is the position's own value.
#[derive(Clone, Debug)]
pub struct MoveValues {
    position: Position,
    /// The moves that [`Game::listed_moves`] gives, each with its value if that is known.
    pub values: Vec<(Move, Option<Dtz>)>,
}

impl MoveValues {
    /// Finds them by the [`position_value`] after each move.
    pub fn new(game: &Game, probe: impl Fn(&Game) -> Option<Dtz>) -> Self {
        let position = game.position();
        // Every move of a lost position loses, so one that zeroes needs no table of its own.
        let is_lost = matches!(position_value(game, &probe), Some(Dtz::Loss(_)));
        // A turn's removals may come in very many orders, which lead to far fewer states.
        let mut by_state = HashMap::new();
        let value_of = |played: Move| {
            let after = position.after(played);
            let keeps_mover = after.turn() == position.turn();
            let state = after.state;
            let look_up = || position_value(&Game::from_position(after, game.draw_rules()), &probe);
            let after = match played.removals() {
                [] | [_] => look_up(),
                _ => *by_state.entry(state).or_insert_with(look_up),
            };
            let value = after.map(|after| value_before(played, after, keeps_mover));
            let by_default = (is_lost && played.is_zeroing()).then_some(Dtz::Loss(1));
            (played, value.or(by_default))
        };
        Self {
            position: position.clone(),
            values: game.listed_moves().into_iter().map(value_of).collect(),
        }
    }

    /// The answer to `query values`: each move in byte order, with its value in words.
    pub fn view(&self) -> serde_json::Value {
        let word = |&(played, value): &(Move, Option<Dtz>)| {
            let value = value.map_or_else(|| "unknown".to_owned(), |value| value.to_string());
            (self.position.format_move(played), value)
        };
        let mut words: Vec<_> = self.values.iter().map(word).collect();
        words.sort_unstable();
        words.into_iter().collect()
    }
}

/// The value of a move, given the value `after` it, which already counts it against the ply limit.
fn value_before(played: Move, after: Dtz, keeps_mover: bool) -> Dtz {
    let wdl = if keeps_mover {
        after.wdl()
    } else {
        -after.wdl()
    };
    if played.is_zeroing() {
        return PlyLimit::USUAL.zeroing(wdl);
    }
    Dtz::new(wdl, after.plies().unwrap_or_default() + 1)
}
