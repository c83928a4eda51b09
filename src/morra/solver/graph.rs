//! Every state of a game between rounds, and where each sum leads.
//!
//! The rules treat all seats alike, so a state lists the pieces in turn order from the owner's.
//! A seat's place in that order is its *role*: 0 owns the round, 1 is the rival, and others wait.

use super::matrix::{Mix, sum_odds};
use crate::morra::board::Board;
use crate::morra::place::{Direction, Place};
use crate::morra::position::{BySeat, MAX_PLAYERS, Position};
use crate::morra::round::{self, SUMS};

/// A number for each role.
pub type Scores = [f64; MAX_PLAYERS];

/// The number of states in which the game goes on. One for each winning role follows them.
pub fn live_states(board: &Board, players: usize) -> usize {
    board.size().pow(players as u32)
}

/// The state of a position in which every piece is placed.
pub fn state_of(board: &Board, position: &Position) -> usize {
    let mut pieces = position.pieces.clone();
    pieces.rotate_left(position.owner);
    encode(board, &pieces)
}

/// The last role is the lowest digit, so that a state's successors lie close together in memory.
fn encode(board: &Board, pieces: &[Place]) -> usize {
    match pieces.iter().position(|&piece| piece == Place::CENTRE) {
        Some(role) => live_states(board, pieces.len()) + role,
        None => pieces
            .iter()
            .fold(0, |state, &piece| state * board.size() + board.index(piece)),
    }
}

#[derive(Debug)]
pub struct Graph {
    pub players: usize,
    /// The state after each sum, for every live state.
    pub next: Vec<[u32; SUMS]>,
}

impl Graph {
    pub fn new(board: &Board, players: usize, direction: Direction) -> Self {
        let places: Vec<Place> = board.places().collect();
        let successors = |state: usize| {
            let digit = |power| places[state / places.len().pow(power) % places.len()];
            let before: BySeat<Place> = (0..players as u32).rev().map(digit).collect();
            std::array::from_fn(|sum| {
                let mut pieces = before.clone();
                round::play(board, direction, &mut pieces, 0, sum as u8);
                pieces.rotate_left(1);
                encode(board, &pieces) as u32
            })
        };
        let next = (0..live_states(board, players)).map(successors).collect();
        Self { players, next }
    }

    /// The live states, inner rings first: values spread outwards, so sweeps settle sooner.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (0..self.next.len()).rev()
    }

    /// What endless play scores.
    pub fn draw(&self) -> f64 {
        1.0 / self.players as f64
    }

    /// The role that a seat has one round later.
    #[inline]
    pub fn next_role(&self, role: usize) -> usize {
        role.checked_sub(1).unwrap_or(self.players - 1)
    }

    /// A table of scores: `fill` for every role in the live states, then those of finished games.
    pub fn table(&self, fill: f64) -> Vec<Scores> {
        let live = std::array::from_fn(|role| if role < self.players { fill } else { 0.0 });
        let won_by = |winner| std::array::from_fn(|role| f64::from(role == winner));
        let mut table = vec![live; self.next.len()];
        table.extend((0..self.players).map(won_by));
        table
    }

    /// What each sum is worth to `role`.
    #[inline]
    pub fn by_sum(&self, table: &[Scores], state: usize, role: usize) -> [f64; SUMS] {
        let role = self.next_role(role);
        self.next[state].map(|next| table[next as usize][role])
    }

    /// What each role expects of a round played with `mixes`.
    #[inline]
    pub fn expected(&self, table: &[Scores], state: usize, mixes: &[Mix; 2]) -> Scores {
        let mut total = [0.0; MAX_PLAYERS];
        for (next, odds) in self.next[state].into_iter().zip(sum_odds(mixes)) {
            let scores = &table[next as usize];
            total = std::array::from_fn(|role| total[role] + odds * scores[role]);
        }
        std::array::from_fn(|role| {
            if role < self.players {
                total[self.next_role(role)]
            } else {
                0.0
            }
        })
    }

    /// How many sweeps over every state come to about `updates` in all.
    pub fn sweeps_within(&self, updates: usize) -> usize {
        updates / self.next.len()
    }
}
