//! Every state of a game between rounds, and where each sum leads.
//!
//! The rules treat all seats alike, so a state lists the pieces in turn order from the owner's.
//! A seat's place in that order is its *role*: 0 owns the round, 1 is the rival, and others wait.

use std::collections::BTreeSet;

use super::matrix::{MatrixGame, Mix, sum_odds};
use crate::morra::rules::{
    Board, BySeat, Direction, MAX_PLAYERS, Place, Position, SUMS, play_round,
};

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
    /// The live states that can recur, inner rings first: values spread outwards from the centre.
    pub core: Vec<usize>,
    /// The others, each after its successors. They have a piece on a spot that nothing leads to,
    /// where it can only stand until its first round, so one pass solves them.
    pub fringe: Vec<usize>,
}

impl Graph {
    pub fn new(board: &Board, players: usize, direction: Direction) -> Self {
        let places: Vec<Place> = board.places().collect();
        let decode = |state: usize| -> BySeat<Place> {
            let digit = |power| places[state / places.len().pow(power) % places.len()];
            (0..players as u32).rev().map(digit).collect()
        };
        let successors = |state: usize| {
            let before = decode(state);
            std::array::from_fn(|sum| {
                let mut pieces = before.clone();
                play_round(board, direction, &mut pieces, 0, sum as u8);
                pieces.rotate_left(1);
                encode(board, &pieces) as u32
            })
        };
        let rests: BTreeSet<Place> = places
            .iter()
            .map(|&place| board.spot(place).unwrap_or(place))
            .collect();
        let last_unmoved = |&state: &usize| {
            decode(state)
                .iter()
                .rposition(|piece| !rests.contains(piece))
        };
        let states = 0..live_states(board, players);
        let (core, mut fringe): (Vec<_>, Vec<_>) = states
            .clone()
            .rev()
            .partition(|state| last_unmoved(state).is_none());
        fringe.sort_by_cached_key(last_unmoved);
        Self {
            players,
            next: states.map(successors).collect(),
            core,
            fringe,
        }
    }

    /// Every live state.
    pub fn states(&self) -> impl Iterator<Item = usize> {
        self.core.iter().chain(&self.fringe).copied()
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

    /// The round in `state`, as a game between its two seats.
    #[inline]
    pub fn round(&self, table: &[Scores], state: usize) -> MatrixGame {
        MatrixGame::of_sums([0, 1].map(|role| self.by_sum(table, state, role)))
    }

    /// The states that play by `mixes` can lead to in one round, with their probabilities.
    #[inline]
    pub fn outcomes(
        &self,
        state: usize,
        mixes: &[Mix; 2],
    ) -> impl Iterator<Item = (usize, f64)> + use<> {
        let all = self.next[state]
            .map(|next| next as usize)
            .into_iter()
            .zip(sum_odds(mixes));
        all.filter(|&(_, odds)| odds > 0.0)
    }

    /// Whether play by `mixes` can end, from each state.
    pub fn can_end(&self, mixes: &[[Mix; 2]]) -> Vec<bool> {
        let mut can_end = vec![false; self.next.len()];
        can_end.resize(self.next.len() + self.players, true);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for state in self.states() {
                if !can_end[state]
                    && self
                        .outcomes(state, &mixes[state])
                        .any(|(next, _)| can_end[next])
                {
                    (can_end[state], changed) = (true, true);
                }
            }
        }
        can_end
    }

    /// How many sweeps over the core come to about `updates` in all.
    pub fn sweeps_within(&self, updates: usize) -> usize {
        updates / self.core.len().max(1)
    }
}
