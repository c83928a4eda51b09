//! Tests that drive the real binary.

mod commands;
mod dialects;
mod errors;
mod forfeits;
mod harness;
mod input;
mod matches;
mod morra_games;
mod morris_games;
mod order;
mod records;
mod searching;
mod tables;
