//! The text protocol. A line travels one way: `lines` → `input` and `grammar` → a `Command` →
//! `session` → `interpreter` → the engine → a `Reply` → its text in a `dialect`.

mod backlog;
mod command;
pub mod dialect;
mod error;
mod grammar;
mod input;
mod interpreter;
mod options;
mod reply;
mod session;
mod words;

pub use interpreter::Verdict;
pub use session::{OnError, run};

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::command::{Command, Kind};
    pub use super::input::read_requests;
}
