//! Matches between engines and reports on them, and tests of a single engine.
//!
//! The `runner` takes each game's slot from the `schedule` and its start from the `openings`, and
//! the `referee` asks each `engine` for its moves. `pgn` makes a record of the game, which the
//! `ledger` saves and then counts in the `stats`. `check` tests one engine's protocol and rules, and
//! `exam` its moves.

mod check;
mod engine;
mod exam;
mod forfeit;
mod ledger;
mod match_id;
mod openings;
mod pgn;
mod referee;
mod runner;
mod schedule;
mod stats;
mod time_control;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub use check::check;
pub use engine::{Conditions, EngineLog, Entrant, sanmill};
pub use exam::{ExamError, Examinee};
pub use openings::{OpeningBook, OpeningSuite, RandomPlies};
pub use pgn::GameResult;
pub use runner::{MatchEvent, Tournament};
pub use schedule::{MatchSchedule, Shard, TournamentFormat};
pub use stats::{MatchReport, Sprt, Standings};
pub use time_control::{ClockSetting, GameClock, MAX_SECONDS, TimeLimit, in_seconds, seconds};

use crate::text::echo;

#[cfg(any(test, fuzzing))]
pub mod for_fuzzing {
    pub use super::engine::for_fuzzing::{DeclaredOptions, EngineMessage, Protocol, output_lines};
    pub use crate::record::start_of_torn_game;
}

/// Splits a `key=value` word of the command line.
fn key_and_value(word: &str) -> Result<(&str, &str), String> {
    word.split_once('=')
        .ok_or_else(|| format!("'{}' is not KEY=VALUE", echo(word)))
}

/// Reads the value of `key` as a number in `range`.
fn number<T>(key: &str, value: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let (low, high) = (range.start(), range.end());
    let parsed = value.parse().ok().filter(|number| range.contains(number));
    parsed.ok_or_else(|| {
        format!(
            "{key} takes a number from {low} to {high}, not '{}'",
            echo(value)
        )
    })
}
