//! The engine, typed and textless: its settings, the current game, and searches.
//!
//! `state` holds an [`Engine`], to which `configuring`, `queries` and `searching` each add methods.

mod blocking;
mod configuring;
mod current;
mod error;
mod go;
mod job;
mod morris_search;
mod perft;
mod queries;
mod room;
mod searching;
mod settings;
mod shared_player;
mod state;

pub use blocking::{BlockingEngine, Thought};
pub use current::Start;
pub use error::{Error, UnusedTable};
pub use go::{BestMove, Branch, Ending, Event, Go, Info, Perft};
pub use job::Activity;
pub use queries::Value;
pub use settings::{Setting, Settings};
pub use state::{Engine, Revealed};
