//! Move numbers. In Morris the number rises after each of Black's turns, and in Morra-board after
//! each round.

use crate::any::Game;
use crate::morris::{self, Color, Move};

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
    /// `12...`, written unless the move follows straight on from White's.
    Second(u32),
    None,
}

/// The number of each of the game's moves.
pub fn move_numbers(game: &Game) -> Vec<MoveNumber> {
    match game {
        Game::Morris(game) => {
            let positions = game.history().iter().map(|(position, _)| position);
            let numbers = positions.map(|position| match position.turn() {
                Color::White => MoveNumber::First(position.move_number()),
                Color::Black => MoveNumber::Second(position.move_number()),
            });
            numbers.collect()
        }
        Game::Morra(game) => {
            let number = |round: Option<u32>| round.map_or(MoveNumber::None, MoveNumber::First);
            game.round_numbers().map(number).collect()
        }
    }
}

/// How many ways of counting a record may use.
const COUNTS: usize = 5;

/// Catches a move that was left out of a Morris record, which can leave the rest of it legal.
#[derive(Debug, Default)]
pub struct NumberCheck {
    /// Which ways of counting have fitted every number so far.
    fits: Option<[bool; COUNTS]>,
    sanmill: SanmillCount,
}

/// How a move number compares with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFit {
    Right,
    /// It is the next number, but the current move is unfinished. Some programs end a list so.
    Early,
    Wrong,
}

impl NumberCheck {
    pub fn is_unused(&self) -> bool {
        self.fits.is_none()
    }

    /// Compares a number with the game. Only a right one narrows the ways of counting.
    pub fn check(&mut self, number: u32, game: &Game) -> NumberFit {
        let fits = self.fits.get_or_insert([true; COUNTS]);
        let Game::Morris(game) = game else {
            return NumberFit::Right;
        };
        let (position, plies) = (game.position(), game.history().len() as u32);
        // A record may continue the start position's move number. Or it may start again from 1, and
        // count full moves, pairs of plies, single plies or Sanmill's entries.
        let counts = [
            position.move_number(),
            position.move_number() - game.start_position().move_number() + 1,
            plies / 2 + 1,
            plies + 1,
            self.sanmill.move_number(game),
        ];
        let fits_of = |number| std::array::from_fn(|way| fits[way] && counts[way] == number);
        let (right, early): ([bool; COUNTS], _) =
            (fits_of(number), fits_of(number.wrapping_sub(1)));
        let is_unfinished = position.turn() == Color::Black || position.owes_capture();
        if right.contains(&true) {
            *fits = right;
            NumberFit::Right
        } else if is_unfinished && early.contains(&true) {
            NumberFit::Early
        } else {
            NumberFit::Wrong
        }
    }
}

/// Sanmill numbers pairs of entries, whoever plays them. An entry is one action and up to three
/// removals after it, by either side. It writes no passes.
#[derive(Debug, Default)]
struct SanmillCount {
    turns_counted: usize,
    entries: u32,
    /// How many more removals the last entry can hold.
    room: usize,
}

impl SanmillCount {
    const REMOVALS_PER_ENTRY: usize = 3;

    fn move_number(&mut self, game: &morris::Game) -> u32 {
        for (_, played) in game.history().iter().skip(self.turns_counted) {
            self.count(played);
        }
        self.turns_counted = game.history().len();
        let starts_with_black =
            game.start_position().turn() == Color::Black && !game.start_position().owes_capture();
        let slots = self.entries + u32::from(starts_with_black);
        slots / 2 + 1
    }

    fn count(&mut self, played: &Move) {
        if played.to().is_some() {
            (self.entries, self.room) = (self.entries + 1, Self::REMOVALS_PER_ENTRY);
        }
        for _ in played.removals() {
            if self.room == 0 {
                (self.entries, self.room) = (self.entries + 1, Self::REMOVALS_PER_ENTRY);
            } else {
                self.room -= 1;
            }
        }
    }
}
