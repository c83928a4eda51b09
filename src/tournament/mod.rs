//! Matches between engines, and reports on them.
//!
//! A game travels one way. The `runner` takes its slot from the `schedule` and its start from the
//! `openings`, and the `referee` has each `engine` move. `pgn` makes a record of it, which the
//! `ledger` saves and then counts in the `stats`.

mod engine;
mod exam;
mod fault;
mod key_value;
mod ledger;
mod limits;
mod match_id;
mod openings;
mod pgn;
mod referee;
mod resume;
mod runner;
mod schedule;
mod stats;

pub use engine::{Conditions, Entrant, Log};
pub use exam::first_moves;
pub use limits::{MAX_SECONDS, seconds};
pub use openings::{Openings, RandomPlies};
pub use pgn::GameResult;
pub use runner::{Event, Match};
pub use schedule::{Format, Schedule, Shard};
pub use stats::{Report, Sprt, Standings};

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::engine::for_fuzzing::{Dialect, Options, Reply, lines};
    pub use crate::record::start_of_torn_game;
}
