//! Piet Hein's Morra-board: its rules, its solution and a player.
//!
//! A [`Game`] takes tokens and knows only the rules. A [`Player`] solves the board and answers
//! for any seat. Seats count from 0 here, and from 1 in all text.
//!
//! Imports point down this list:
//!
//! - `player` picks places and hands, and reads its opponents; `design` searches for a board
//! - `show` turns boards, games and solutions into text, SVG and JSON
//! - `solver` finds best play, proves it and stores it
//! - `rules` holds boards, rounds, seals and their notation

mod design;
mod error;
mod player;
mod rules;
mod show;
mod solver;
#[cfg(test)]
mod testing;

pub use error::Error;
pub use player::{Choice, Decision, Lesson, Note, Player, Review, Style};
pub use rules::{
    Board, BoardError, Direction, Game, HANDS, Hands, Journey, Move, Outcome, PLAYERS, Secret,
};
pub use show::rounded_up;
pub use solver::Solution;
#[cfg(any(test, fuzzing))]
pub use solver::for_fuzzing;
