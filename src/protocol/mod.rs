//! The text protocol, a thin client of the two games' cores.
//!
//! A `go` goes through these files in turn:
//!
//! | file | job |
//! |---|---|
//! | `input` | reads lines, ahead of the engine |
//! | `grammar` | parses a line into a `Command`, which for a `go` holds the search's `Limits` |
//! | `threaded` | owns the threads and the streams. In WebAssembly, `cooperative` does so with one thread |
//! | `session` | queues the commands, and decides when each takes effect |
//! | `engine` | executes a command, and turns slow work into a `Task` |
//! | `task` | calls the searcher, `perft` or the Morra solver |
//! | `reply` | writes each `Reply` in the current `dialect` |
//!
//! The other files serve those:
//!
//! | file | job |
//! |---|---|
//! | `command`, `error` | the types of the commands, and of the reasons for refusing one |
//! | `game` | holds the current game, and the rules for the next one |
//! | `response` | answers a `query` |
//! | `morra_engine` | answers the commands that need a Morra solution |
//! | `options` | lists the options, and reads their values |
//! | `system` | checks for the memory, threads and files that an option asks for |

mod command;
#[cfg(feature = "cooperative")]
pub mod cooperative;
pub mod dialect;
mod engine;
mod error;
mod game;
mod grammar;
mod input;
mod morra_engine;
mod options;
mod perft;
mod reply;
mod response;
mod session;
mod system;
mod task;
#[cfg(feature = "protocol")]
mod threaded;

pub use session::SessionEnd;
#[cfg(feature = "protocol")]
pub use threaded::{SessionOptions, run};

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::command::{Command, CommandKind, StartPosition};
    pub use super::input::read_commands;
    pub use super::options::Setting;
}
