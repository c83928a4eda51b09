//! Move numbers. In Morris one covers a ply by each side; in Morra-board, a round.

use crate::any::Game;
use crate::morris::{Color, Position};

/// The number of the move that comes next.
pub fn next(game: &Game) -> u32 {
    match game {
        Game::Morris(game) => game.position().move_number(),
        Game::Morra(game) => game.rounds_played().saturating_add(1),
    }
}

/// The number that is written before a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveNumber {
    /// `12.`, always written.
    First(u32),
    /// `12...`, written only if the move does not follow straight on from White's.
    Second(u32),
    None,
}

/// A label for each of the game's moves.
pub fn labels(game: &Game) -> Vec<MoveNumber> {
    match game {
        Game::Morris(game) => {
            let label = |(position, _): &(Position, _)| match position.turn() {
                Color::White => MoveNumber::First(position.move_number()),
                Color::Black => MoveNumber::Second(position.move_number()),
            };
            game.history().iter().map(label).collect()
        }
        Game::Morra(game) => {
            let label = |round: Option<u32>| round.map_or(MoveNumber::None, MoveNumber::First);
            game.round_numbers().map(label).collect()
        }
    }
}

/// Catches a move that was left out of a Morris record, which can leave the rest of it legal.
#[derive(Debug, Default)]
pub struct NumberCheck {
    /// Which ways of counting have fitted every number so far.
    fits: Option<[bool; 4]>,
}

impl NumberCheck {
    pub fn is_unused(&self) -> bool {
        self.fits.is_none()
    }

    pub fn check(&mut self, number: u32, game: &Game) -> Result<(), String> {
        let fits = self.fits.get_or_insert([true; 4]);
        let Game::Morris(morris) = game else {
            return Ok(());
        };
        let (due, plies) = (next(game), game.length() as u32);
        // People count on from the position, or afresh from it in turns, in pairs of plies or in plies.
        let counts = [
            due,
            due - morris.start().move_number() + 1,
            plies / 2 + 1,
            plies + 1,
        ];
        for (fit, count) in fits.iter_mut().zip(counts) {
            *fit &= count == number;
        }
        if fits.contains(&true) {
            Ok(())
        } else {
            Err(format!(
                "it is numbered {number}, so a move is missing or extra"
            ))
        }
    }
}
