//! Tests that drive the real binary.

mod commands;
mod dialects;
mod errors;
mod forfeits;
mod harness;
mod input;
mod matches;
mod morra_boards;
mod morra_games;
mod morra_styles;
mod morris_games;
mod order;
mod records;
mod searching;
mod tables;
