//! The engines of a match.
//!
//! An `entrant` is an engine as the command line describes it, and the `conditions` are what all of
//! them share. A `player` is a running copy, which speaks a `dialect` to its `process`. Each thread
//! of the match keeps its players in a `pool`.

mod conditions;
mod dialect;
mod entrant;
mod log;
mod options;
mod player;
mod pool;
mod process;
mod reply;

pub use conditions::Conditions;
pub use entrant::Entrant;
pub use log::Log;
pub use player::Answer;
pub use pool::{Audition, Pool};
