//! What the engine can tell about the current position beyond its rules. None of it waits for a search.

use super::error::Error;
use super::state::Engine;
use crate::any::{Game, Seat};
use crate::{morra, morris};

/// What is known of the current position.
pub enum Value {
    /// For the side to move.
    Morris(Option<morris::Value>),
    /// Each seat's expected score.
    Morra(Vec<f64>),
}

impl Engine {
    pub fn value(&mut self) -> Result<Value, Error> {
        Ok(match self.current.game()? {
            Game::Morris(game) => Value::Morris(self.oracle.value(game).map(Into::into)),
            Game::Morra(game) => Value::Morra(self.morra.values(game)?),
        })
    }

    /// The probability of each hand under best play.
    pub fn strategy(&mut self, seat: Seat) -> Result<Vec<f64>, Error> {
        let game = self.current.morra("strategy")?;
        Ok(self.morra.strategy(game, seat)?.into())
    }

    /// Best play in this round, and what each sum would lead to.
    pub fn lesson(&mut self, seat: Seat) -> Result<morra::Lesson, Error> {
        Ok(self.morra.lesson(self.current.morra("lesson")?, seat)?)
    }

    /// What each choice so far has cost.
    pub fn review(&mut self) -> Result<morra::Review, Error> {
        Ok(self.morra.review(self.current.morra("review")?)?)
    }

    /// All that a GUI shows.
    pub fn state(&mut self) -> Result<serde_json::Value, Error> {
        Ok(match self.current.game()? {
            Game::Morris(game) => serde_json::json!(game.view()),
            Game::Morra(game) => serde_json::json!(self.morra.state(game)),
        })
    }

    /// What a GUI draws.
    pub fn board(&self) -> Result<serde_json::Value, Error> {
        Ok(match self.game()? {
            Game::Morris(game) => serde_json::json!(game.position().variant().view()),
            Game::Morra(game) => serde_json::json!(game.board().view()),
        })
    }
}
