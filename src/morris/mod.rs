//! Morris: its rules and notation, a search, and the tablebases that solve it.
//!
//! A [`Game`] takes moves and knows only the rules. A [`Tablebase`] knows true values, and a
//! [`Searcher`] chooses moves. Each folder imports only from those above it here:
//!
//! | folder | job |
//! |---|---|
//! | `hardware` | instruction sets, large blocks of memory, and decompression |
//! | `embedded` | the bytes of the built-in networks and books |
//! | `rules` | boards, variants, moves, positions and games |
//! | `notation` | those as text, as drawings and as JSON |
//! | `tablebase` | WDL and DTZ: their files, probes and verifier |
//! | `solver` | making the tablebase by retrograde analysis |
//! | `evaluation` | static evaluation, by a network or handcrafted |
//! | `training` | making the evaluation's networks |
//! | `search` | alpha-beta search |
//! | `player` | the choice of a move, by tablebase, book or search |
#![allow(
    clippy::inline_always,
    reason = "hot code is compiled for the processor that its caller chose"
)]

pub(crate) mod embedded;
mod evaluation;
mod hardware;
pub(crate) mod notation;
mod player;
mod rules;
mod search;
#[cfg(feature = "solve")]
pub(crate) mod solver;
pub(crate) mod tablebase;
#[cfg(feature = "lab")]
pub(crate) mod training;

pub use notation::PositionError;
pub(crate) use notation::{SanmillError, SanmillSettings};
#[cfg(feature = "solve")]
pub(crate) use player::TablebaseCache;
pub(crate) use player::{MoveValues, position_value, win_rates};
pub use player::{SearchOptions, SearchResult, Searcher, Skill};
#[cfg(feature = "lab")]
pub(crate) use player::{WinRateFeatures, WinRateModel, WinRateModels, make_book};
pub use rules::{
    Bitboard, BitboardIter, Blocked, Board, Color, DrawRules, FullBoard, Game, Move, MoveError,
    Outcome, PlacingMill, Point, Position, Protection, Reason, Rules, Variant, VariantError,
    VariantFileError, Variants, Wdl,
};
pub(crate) use rules::{
    Coordinates, FEWEST_MEN, FastRules, Layout, MAX_PERFT_DEPTH, MoveErrorKind, keys, perft,
};
pub use search::{Info, Limits, Score, Signals, TimeSource};
pub(crate) use search::{InstantTime, MAX_THREADS, STACK_BYTES};
pub use tablebase::{Dtz, Material, ProbeError, ReadAt, TableError, Tablebase, TablebaseError};
