//! Solving a board: stationary strategies for every seat, with a certificate of how good they are.
//!
//! Imports point down this list:
//!
//! - `statistics` describes the games that a `solution` leads to, and `file` turns one into bytes
//! - `audit` checks strategies that were read from a file
//! - `zero_sum` (with `anderson`) solves for two players, and `general_sum` (with `descent`) for more
//! - `strategies` holds the result with its gap, which `bounds` proves
//! - `sweep` runs Gauss-Seidel sweeps over the states of a `graph`, on every core
//! - `monitor` reports progress and polls the stop flag, and `parallel` holds all use of threads
//! - `bimatrix` (with `linear`) solves one round

mod anderson;
mod audit;
mod bimatrix;
mod bounds;
mod descent;
pub(crate) mod file;
mod general_sum;
mod graph;
mod linear;
mod monitor;
mod parallel;
mod solution;
mod statistics;
mod strategies;
mod sweep;
#[cfg(test)]
mod tests;
mod zero_sum;

pub(crate) use bimatrix::{MixedStrategy, blend, hand_values, sum_probabilities};
pub use file::DecodeError;
pub(crate) use graph::Scores;
pub(crate) use linear::{argmax, dot, max_of};
pub use monitor::Progress;
pub use solution::Solution;
pub(crate) use statistics::Statistics;
