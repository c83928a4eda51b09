//! Morris: its rules and notation, a search, and the tables that solve it.
//!
//! A [`Game`] takes moves and knows only the rules. An [`Oracle`] knows true values, and a
//! [`Player`] chooses moves. Each folder imports only from those above it here:
//!
//! | folder | job |
//! |---|---|
//! | `hardware` | instruction sets, large blocks of memory, and decompression |
//! | `rules` | boards, variants, moves, positions and games |
//! | `notation` | those as text, as drawings and as JSON |
//! | `tablebase` | true values: their files, probes and verifier |
//! | `solver` | making the tablebase by retrograde analysis |
//! | `evaluation` | a guess at a position's worth |
//! | `training` | making the evaluation's networks |
//! | `search` | alpha-beta search |
//! | `player` | the choice of a move, by tables, book or search |
#![allow(
    clippy::inline_always,
    reason = "hot code is compiled for the processor that its caller chose"
)]

mod evaluation;
mod hardware;
mod notation;
mod player;
mod rules;
mod search;
#[cfg(feature = "solve")]
pub(crate) mod solver;
pub(crate) mod tablebase;
pub(crate) mod tables; // SHIM
pub(crate) mod training;

pub use notation::PositionError;
pub(crate) use notation::{SanmillError, SanmillSettings};
pub(crate) use player::{Choice, Oracle, Player, Request, Settings, Skill, book};
pub use rules::{
    Bitboard, BitboardIter, Blocked, Board, Color, DrawRules, FullBoard, Game, Move, MoveError,
    Outcome, PlacingMill, Point, Position, Protection, Reason, Rules, Variant, VariantError,
    VariantFileError, Variants, Wdl,
};
pub(crate) use rules::{FastRules, MAX_PERFT_DEPTH, MoveErrorKind, PackedMove, keys, perft};
pub(crate) use search::{
    Clock, GREATEST_GUESS, Info, Limits, MATE, MAX_THREADS, STACK_BYTES, Score, Signals,
};
pub use tablebase::{Dtz, Material, ProbeError, ReadAt, TableError, Tablebase, TablebaseError};
pub(crate) use tables::Value; // SHIM
