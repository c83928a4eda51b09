//! A headless engine for Morris and Piet Hein's Morra-board.

mod analysis;
mod cli;
mod engine;
mod game;
mod morra;
mod morris;
mod protocol;
mod record;
mod storage;
mod text;
mod tournament;

pub use cli::run;
