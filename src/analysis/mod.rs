//! Analysis of recorded games: the mistakes in Morris, and the cost of each choice in Morra-board.
//!
//! `judge` compares each Morris turn with the best one, `variation` holds the lines that it
//! compares, and `report` writes the findings as a summary, as annotated PGN or as JSON.
//! `position` values the moves of a bare position, and `totals` adds up each player's errors.

mod judge;
mod position;
mod report;
mod totals;
mod variation;

pub use report::percent;
pub use totals::Totals;
pub use variation::Variation;

use self::judge::{Judge, Verdict};
use self::position::PositionValues;
use crate::any::Game;
use crate::morra::{self, Review, SolutionCache, SolveStatus};
use crate::morris::TablebaseCache;
use crate::record::Record;

/// Each search looks back over the whole game, so the time is quadratic in its length. The usual
/// draw rules end a game long before this.
const MAX_PLIES: usize = 5000;

/// Why a game was not analysed.
#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    #[error("a game of over {MAX_PLIES} plies is not analysed")]
    TooLong,
    #[error("it has a move after the game is over")]
    MoveAfterEnd,
    #[error(transparent)]
    Morra(#[from] morra::Error),
}

/// A game with its findings. It displays as a summary.
pub struct Analysis {
    /// Which game of its file this is, counted from 1.
    number: u64,
    record: Record,
    findings: Findings,
    /// Only a bare position has these: a record with no moves and no result.
    values: Option<PositionValues>,
}

enum Findings {
    Morris(Vec<Verdict>),
    Morra(Review),
}

/// Analyses one game after another, and keeps the tablebases and solutions that they share.
pub struct Analyser {
    judge: Judge,
    solutions: SolutionCache,
}

impl Analyser {
    /// A Morris move that no tablebase covers is searched for `nodes` nodes.
    pub fn new(tablebases: TablebaseCache, solutions: SolutionCache, nodes: u64) -> Self {
        let judge = Judge::new(tablebases, nodes);
        Self { judge, solutions }
    }

    /// Analyses game `number` of a file. `on_status` is called while a Morra board is being solved.
    pub fn analyse(
        &mut self,
        number: u64,
        record: Record,
        on_status: impl FnMut(SolveStatus) + Send,
    ) -> Result<Analysis, AnalysisError> {
        let is_bare = record.game.length() == 0
            && record.game.outcome().is_none()
            && matches!(record.result(), Ok(None));
        let (findings, values) = match &record.game {
            Game::Morris(game) if game.moves().len() > MAX_PLIES => {
                return Err(AnalysisError::TooLong);
            }
            Game::Morris(game) => (
                Findings::Morris(self.judge.judge_game(game)?),
                is_bare.then(|| PositionValues::of_morris(game, &mut self.judge)),
            ),
            Game::Morra(game) => {
                let never_stop = false.into();
                let solution = self.solutions.get_with(game, &never_stop, on_status)?;
                (
                    Findings::Morra(Review::new(game, &solution)),
                    is_bare.then(|| PositionValues::of_morra(game, &solution)),
                )
            }
        };
        Ok(Analysis {
            number,
            record,
            findings,
            values: values.transpose()?,
        })
    }
}
