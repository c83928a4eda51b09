//! Where the pieces are, and whose is next.

use super::board::Board;
use super::place::{Direction, Place};
use super::round::{Journeys, play_round};
use super::seats::BySeat;

/// A position between rounds. It prints in the notation of `query fen`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub players: usize,
    /// The pieces that have been placed, in seat order.
    pub pieces: BySeat<Place>,
    /// The seat whose piece is next to be placed or played on.
    pub owner: usize,
    pub direction: Direction,
    pub rounds: u32,
}

impl Position {
    pub fn start(players: usize, direction: Direction) -> Self {
        Self {
            players,
            pieces: BySeat::new(),
            owner: 0,
            direction,
            rounds: 0,
        }
    }

    pub fn is_placing(&self) -> bool {
        self.pieces.len() < self.players
    }

    /// The seat that shows a hand against the owner, and owns the next round.
    pub fn rival(&self) -> usize {
        (self.owner + 1) % self.players
    }

    /// How many turns after the owner a seat comes.
    pub fn role(&self, seat: usize) -> usize {
        self.turns_between(self.owner, seat)
    }

    pub fn turns_between(&self, first: usize, later: usize) -> usize {
        (later + self.players - first) % self.players
    }

    /// The other of this round's two seats.
    pub fn facing(&self, seat: usize) -> usize {
        if seat == self.owner {
            self.rival()
        } else {
            self.owner
        }
    }

    pub fn winner(&self) -> Option<usize> {
        self.pieces.iter().position(|&p| p == Place::CENTRE)
    }

    /// The position after the owner chooses a starting place.
    pub fn after_placing(&self, place: Place) -> Self {
        let mut next = self.clone();
        next.pieces.push(place);
        next.owner = self.rival();
        next
    }

    /// The position after a round whose hands add up to `sum`, and how the pieces got there.
    pub fn after_round(&self, board: &Board, sum: u8) -> (Self, Journeys) {
        let mut next = self.clone();
        let journeys = play_round(board, self.direction, &mut next.pieces, self.owner, sum);
        next.owner = self.rival();
        next.rounds = self.rounds.saturating_add(1);
        (next, journeys)
    }
}
