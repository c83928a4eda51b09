//! The engine's Morra side: its player, and the commands that wait for a board to be solved.

use std::sync::Arc;

use serde_json::json;

use super::command::{CommandKind, Query};
use super::error::CommandError;
use super::reply::Reply;
use super::response::Response;
use super::task::Task;
use crate::any::{Move, Seat};
use crate::morra::player::Player;
use crate::morra::{Error, Game, MatrixView, Solution, SolutionCache, StateView, ValuesView};

// A small solve is finished in spite of `stop`. Its size is the number of ways to place the pieces.

/// A solve of this size takes only a moment, so even a `go` can wait for it.
const SMALL_FOR_GO: usize = 1000;
/// One of this size takes about a second, which is acceptable when no clock is running.
const SMALL_OFF_THE_CLOCK: usize = 10_000;

/// The command that needs a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SolvePurpose {
    IsReady,
    Go(Option<Seat>),
    State,
    Value,
    Values,
    Matrix,
    Strategy(Seat),
}

impl SolvePurpose {
    /// The purpose of a query, unless it is answered without a solution.
    pub fn of_query(query: Query, game: &Game) -> Option<Self> {
        match query {
            Query::Value => Some(Self::Value),
            Query::Values => game.outcome().is_none().then_some(Self::Values),
            Query::Matrix => Some(Self::Matrix),
            Query::Strategy(seat) => Some(Self::Strategy(seat)),
            Query::State => {
                let has_costs =
                    StateView::needs_solution(game) && Solution::check_size(game).is_ok();
                has_costs.then_some(Self::State)
            }
            _ => None,
        }
    }

    /// Whether `stop` cuts the solve short.
    fn is_stoppable(self, game: &Game) -> bool {
        let placements = game.board().size().pow(game.players() as u32);
        match self {
            Self::Go(_) => placements > SMALL_FOR_GO,
            Self::IsReady | Self::State => placements > SMALL_OFF_THE_CLOCK,
            Self::Value | Self::Values | Self::Matrix | Self::Strategy(_) => false,
        }
    }

    pub fn kind(self) -> CommandKind {
        match self {
            Self::IsReady => CommandKind::IsReady,
            Self::Go(_) => CommandKind::Go,
            Self::State | Self::Value | Self::Values | Self::Matrix | Self::Strategy(_) => {
                CommandKind::Query
            }
        }
    }
}

/// A solve that is running as a task.
pub struct PendingSolve {
    pub purpose: SolvePurpose,
    /// Whether it counts as the search of a `go`, so that other commands can be answered meanwhile.
    pub is_search: bool,
    is_stoppable: bool,
    pub is_waiting_for_lock: bool,
}

impl PendingSolve {
    /// A wait for another process could last for ever, so `stop` always ends that.
    pub fn obeys_stop(&self) -> bool {
        self.is_stoppable || self.is_waiting_for_lock
    }
}

/// How a command that needs a solution goes on.
pub enum SolveStep {
    Answer(Vec<Reply>),
    Wait(PendingSolve, Box<Task>),
}

pub struct MorraEngine {
    pub player: Player,
    pub solutions: SolutionCache,
}

impl MorraEngine {
    /// Answers at once if the solution is at hand, and otherwise gives the task that finds it.
    pub fn begin(&mut self, game: &Game, purpose: SolvePurpose) -> Result<SolveStep, CommandError> {
        match purpose {
            SolvePurpose::Go(seat) => Player::check_turn(game, seat)?,
            SolvePurpose::Strategy(seat) => game.check_has_hand(seat)?,
            SolvePurpose::Matrix => game.check_has_hand(game.position().owner())?,
            _ => {}
        }
        Solution::check_size(game)?;
        // A stored solution is read on this thread. If a task read it, the allocator could keep that
        // much memory for every task thread.
        if Solution::is_quick(game) || self.solutions.find(game).is_some() {
            return self.answer(game, purpose, &self.solutions.get(game)?);
        }
        Ok(wait_for_solve(game, purpose, self.solutions.clone()))
    }

    /// Continues the command once the task from [`Self::begin`] has ended.
    pub fn resume(
        &mut self,
        game: &Game,
        solve: &PendingSolve,
        solution: Result<Arc<Solution>, Error>,
    ) -> Result<SolveStep, CommandError> {
        let solution = solution?;
        if solution.was_stopped() && !solve.is_stoppable && solve.purpose != SolvePurpose::IsReady {
            // `stop` ended the wait for a lock, and the full answer is still owed. So the game is
            // solved here, without the folder that the lock guards.
            let mut solutions = self.solutions.clone();
            solutions.set_folder(None);
            return Ok(wait_for_solve(game, solve.purpose, solutions));
        }
        self.answer(game, solve.purpose, &solution)
    }

    fn answer(
        &mut self,
        game: &Game,
        purpose: SolvePurpose,
        solution: &Arc<Solution>,
    ) -> Result<SolveStep, CommandError> {
        let warning = (!solution.is_certified()).then(|| Reply::Uncertified(solution.gap()));
        let response = match purpose {
            SolvePurpose::IsReady => return Ok(SolveStep::Answer(vec![Reply::ReadyOk])),
            SolvePurpose::Go(seat) => {
                let choice = self.player.choose(game, solution, seat)?;
                let replies = [
                    choice.round.map(|round| Reply::Round(Box::new(round))),
                    warning,
                    Some(Reply::morra_score(choice.centipoints, &choice.played)),
                    Some(Reply::BestMove(Some(Move::Morra(choice.played)), None)),
                ];
                return Ok(SolveStep::Answer(replies.into_iter().flatten().collect()));
            }
            SolvePurpose::State => Response::Json(json!(StateView::new(game, Some(solution)))),
            SolvePurpose::Value => Response::Numbers(solution.values(game)?),
            SolvePurpose::Values => Response::Json(json!(ValuesView::new(game, solution)?)),
            SolvePurpose::Matrix => Response::Json(json!(MatrixView::new(game, solution)?)),
            SolvePurpose::Strategy(seat) => {
                Response::Numbers(solution.mixed_strategy(game, seat)?.into())
            }
        };
        let replies = warning.into_iter().chain([Reply::Response(response)]);
        Ok(SolveStep::Answer(replies.collect()))
    }
}

fn wait_for_solve(game: &Game, purpose: SolvePurpose, solutions: SolutionCache) -> SolveStep {
    let is_stoppable = purpose.is_stoppable(game);
    // A `go` that must reveal a commitment may yet be refused, and no reply may overtake an error.
    let must_reveal = game.legal_moves().is_empty();
    let solve = PendingSolve {
        purpose,
        is_search: matches!(purpose, SolvePurpose::Go(_)) && is_stoppable && !must_reveal,
        is_stoppable,
        is_waiting_for_lock: false,
    };
    let game = game.clone();
    SolveStep::Wait(solve, Box::new(Task::Solve { game, solutions }))
}
