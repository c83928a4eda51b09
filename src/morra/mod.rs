//! Piet Hein's Morra-board: its rules, its solution, and a solver for matrix games.
//!
//! A [`Game`] is played on a [`Board`] and knows only the rules. A [`Solution`] gives the expected
//! scores and the mixed strategies of every position. Nothing here reads a file, the clock or the
//! system's randomness. Seats count from 0 in code, and from 1 in all text.
//!
//! ```
//! use moriarty::morra::{Board, Direction, Game, Move, Solution};
//!
//! let mut game = Game::new(Board::built_in(), 2, Direction::Clockwise)?;
//! let solution = Solution::solve(&game)?;
//! while game.position().is_placing() {
//!     game.play(Move::Start(solution.best_places(&game)?[0]))?;
//! }
//! assert_eq!(game.position().to_string(), "morra a1,a6 1 cw 0");
//! assert!((solution.values(&game)?[0] - 0.502).abs() < 0.001);
//! # Ok::<(), moriarty::morra::Error>(())
//! ```

// Imports point down this list:
//
// - `store` keeps solutions in a folder, and `design` searches for a good board
// - `player` picks places and hands, and `review` says what each choice cost
// - `show` turns boards, games and solutions into text, SVG and JSON
// - `matrix` solves a zero-sum matrix game, and `solver` a whole board
// - `rules` holds boards, positions, moves, games and their notation

#[cfg(feature = "lab")]
mod design;
mod error;
mod matrix;
pub(crate) mod player;
mod review;
mod rules;
mod show;
mod solver;
#[cfg(any(feature = "fs", feature = "cooperative"))]
pub(crate) mod store;
#[cfg(test)]
mod testing;

/// Runs the worked example in the solver's page of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../spec/morra-solver.md")]
struct SolverPage;

pub use error::{Error, MoveError, PositionError};
pub use matrix::{MatrixError, MatrixGame, MatrixSolution};
pub use rules::{
    Board, BoardError, Commitment, Direction, Game, Hands, Move, Outcome, Place, Position, Secret,
};
pub use solver::{DecodeError, Progress, Solution};

pub(crate) use player::{PlayerError, Style};
pub(crate) use review::{Decision, Review, RoundAnalysis};
pub(crate) use rules::{HANDS, Journey, PLAYERS};
pub(crate) use show::{MatrixView, StateView, ValuesView, rounded_up};
#[cfg(any(feature = "fs", feature = "cooperative"))]
pub(crate) use store::{SolutionCache, SolveStatus};
