//! The text protocol. A line travels one way: `input` → `grammar` → `session` → `interpreter` →
//! engine → `reply`.

mod command;
mod dialect;
mod grammar;
mod input;
mod interpreter;
mod options;
mod reply;
mod session;
mod words;

pub use interpreter::Verdict;
pub use session::{OnError, run};
