#![doc = include_str!("../spec/library.md")]

mod analysis;
mod any;
mod api;
mod cli;
#[cfg(any(test, fuzzing))]
#[path = "../tests/fuzz/checks/mod.rs"]
pub mod fuzz;

pub mod morra;
pub mod morris;
mod protocol;
mod record;
mod stdio;
mod storage;
mod text;
mod tournament;

pub use api::{Error, Game, Outcome, serve};
pub use cli::run;
