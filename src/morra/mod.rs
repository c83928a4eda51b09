//! Piet Hein's Morra-board: its rules, its solution and a player.
//!
//! A [`Game`] takes tokens and knows only the rules. A [`Player`] solves the board and answers
//! for any seat. Seats count from 0 here, and from 1 in all text.

mod adaptive;
mod board;
mod board_file;
mod design;
mod dice;
mod drawing;
mod error;
mod game;
mod notation;
mod note;
mod place;
mod player;
mod position;
mod report;
mod review;
mod round;
mod seal;
mod solver;
mod svg;
#[cfg(test)]
mod tests;
mod view;

pub use adaptive::Style;
pub use board::Board;
pub use board_file::BoardError;
pub use error::Error;
pub use game::{Game, Outcome};
pub use note::{Lesson, Note};
pub use place::Direction;
pub use player::{Choice, Player};
pub use position::PLAYERS;
pub use report::rounded_up;
pub use review::{Decision, Review};
pub use round::{HANDS, Hands, Journey};
pub use seal::Secret;
pub use solver::Solution;
