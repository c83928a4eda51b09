//! The engines of a match.
//!
//! An `entrant` is an engine as the command line describes it, and the `conditions` are what all of
//! them share. A `player` is a running copy: it writes in a `dialect` to its `process`, and reads
//! the `lines` that come back as a `reply` each. Each thread of the match has a `pool` of players.

mod child;
mod conditions;
mod dialect;
mod entrant;
mod lines;
mod log;
mod options;
mod player;
mod pool;
mod process;
mod reply;
mod sanmill;

pub use conditions::Conditions;
pub use entrant::Entrant;
pub use log::Log;
pub use player::Answer;
pub use pool::{Audition, Pool};

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::dialect::Dialect;
    pub use super::lines::lines;
    pub use super::options::Options;
    pub use super::reply::Reply;
}
