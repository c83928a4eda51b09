//! Solving a board: stationary strategies for every seat, with a proof of how good they are.
//!
//! Imports point down this list:
//!
//! - `measures` and `plan` work from a `solution`, which answers for positions
//! - `store` keeps strategies in a folder, in the format of `file`, and `audit` checks what is read
//! - `zero_sum` (with `anderson`) and `general_sum` (with `descent` and `play`) search for them
//! - `strategies` holds them with their gap, which is proved by `ceilings` and `floors`
//! - `graph` numbers the states, and `matrix` (with `linear`) solves one round

mod anderson;
mod audit;
mod ceilings;
mod descent;
mod file;
mod floors;
mod general_sum;
mod graph;
mod linear;
mod matrix;
mod measures;
mod plan;
mod play;
mod solution;
mod store;
mod strategies;
#[cfg(test)]
mod tests;
mod zero_sum;

pub use linear::greatest;
pub use matrix::{Mix, blend, favourite, hand_values};
pub use measures::Measures;
pub use plan::{Forecast, Outlook, Plan};
pub use solution::Solution;

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::file::{name, parse};
    pub use super::graph::Graph;
    pub use super::strategies::Strategies;
}
