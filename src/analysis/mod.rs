//! What the engine makes of a recorded game, as a summary, as notes in the record or as JSON.

mod annotation;
mod json;
mod line;
mod summary;
mod turns;

pub use line::Worth;

use self::turns::Turn;
use crate::engine::{BlockingEngine, Error};
use crate::game::Game;
use crate::morra::Review;
use crate::record::Record;

/// A game with its findings. It displays as a summary.
pub struct Analysis {
    /// Which game of its file this is, from 1.
    number: u64,
    record: Record,
    findings: Findings,
}

enum Findings {
    Morris(Vec<Turn>),
    Morra(Review),
}

impl Analysis {
    /// Where no table reaches, a move is searched for `nodes`.
    pub fn new(
        engine: &mut BlockingEngine,
        number: u64,
        record: Record,
        nodes: u64,
    ) -> Result<Self, Error> {
        let findings = match &record.game {
            Game::Morris(game) => Findings::Morris(turns::judge(engine, game, nodes)?),
            Game::Morra(_) => {
                engine.set_game(record.game.clone());
                Findings::Morra(engine.review()?)
            }
        };
        Ok(Self {
            number,
            record,
            findings,
        })
    }
}

/// A share of a point, for people.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
