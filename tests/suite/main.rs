//! Tests that drive the real binary.

mod dialects;
mod errors;
mod harness;
mod input;
mod morra_games;
mod morris_games;
mod order;
mod searching;
