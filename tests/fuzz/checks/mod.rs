//! What must hold for any input to each of our parsers.
//!
//! The library includes this folder for tests and for `cargo fuzz` alone, so that the checks reach
//! its private parts. Each `check` panics at a bug, and tells whether the input was accepted.
#![allow(
    missing_docs,
    clippy::missing_panics_doc,
    clippy::must_use_candidate,
    reason = "this is public only to the fuzzer"
)]

pub mod arguments;
pub mod boards;
pub mod commands;
mod common;
mod edits;
pub mod exams;
pub mod morra_notation;
pub mod morris_notation;
pub mod records;
#[cfg(test)]
mod replay;
pub mod replies;
pub mod session;
pub mod solutions;
pub mod tables;
pub mod variants;
