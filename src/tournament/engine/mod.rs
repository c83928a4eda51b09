//! The engines of a match.
//!
//! An `entrant` is an engine as the command line describes it, and the `conditions` are what all of
//! them share. A `client` drives one running copy: it writes `commands` to the engine's `process`,
//! and reads each line that comes back as a `message`. Each thread of the match has a `pool` of clients.

mod client;
mod commands;
mod conditions;
mod entrant;
mod log;
mod message;
mod options;
mod pool;
mod process;
pub mod sanmill;

pub use client::{BestMoveAnswer, EngineClient, TurnError, move_list, owes_removal};
pub use conditions::Conditions;
pub use entrant::Entrant;
pub use log::EngineLog;
pub use message::{EngineMessage, quotable};
pub use pool::EnginePool;

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::commands::Protocol;
    pub use super::message::EngineMessage;
    pub use super::options::DeclaredOptions;
    pub use super::process::output_lines;
}
