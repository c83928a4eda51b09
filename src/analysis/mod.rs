//! What the engine makes of a recorded game, as a summary, as notes in the record or as JSON.

mod annotation;
mod json;
mod judging;
mod line;
mod summary;
mod turn;

pub use line::Worth;

use self::turn::Turn;
use crate::any::Game;
use crate::engine::{self, BlockingEngine};
use crate::morra::Review;
use crate::record::Record;

/// Each search looks back over the whole game. The rules end one long before this.
const MAX_PLIES: usize = 5000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a game of over {MAX_PLIES} plies is not analysed")]
    TooLong,
    #[error(transparent)]
    Engine(#[from] engine::Error),
}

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
            Game::Morris(_) if record.game.length() > MAX_PLIES => return Err(Error::TooLong),
            Game::Morris(game) => Findings::Morris(judging::judge(engine, game, nodes)?),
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
