//! What is known for certain about positions.

use super::game::Game;
use super::value::Value;

/// Answers with exact values or not at all. Clones share what is known, and any thread may ask.
#[derive(Clone, Debug, Default)]
pub struct Oracle {}

impl Oracle {
    /// Does the slow work that `game`'s variant needs, so that it is not done on the clock.
    pub fn prepare(&self, _game: &Game) {}

    /// The value for the side to move. It waits for [`Self::prepare`] if need be.
    pub fn value(&self, game: &Game) -> Option<Value> {
        game.position().ending().map(|(verdict, _)| match verdict {
            super::rules::Verdict::Win => Value::Win(0),
            super::rules::Verdict::Draw => Value::Draw,
            super::rules::Verdict::Loss => Value::Loss(0),
        })
    }

    /// The faults met in table files since the last call, each to be reported once.
    pub fn take_faults(&self) -> Vec<String> {
        Vec::new()
    }
}
