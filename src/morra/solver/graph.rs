//! Every state of a game between rounds, and where each sum leads.
//!
//! The rules treat all seats alike, so a state lists the pieces in turn order from the owner's.
//! A seat's place in that order is its *role*: 0 owns the round, 1 is the rival, and others wait.

use std::sync::Arc;

use super::matrix::{MatrixGame, Mix, sum_odds};
use crate::morra::rules::{
    Board, BySeat, Direction, MAX_PLAYERS, Place, Position, SUMS, play_round,
};

/// A number for each role.
pub type Scores = [f64; MAX_PLAYERS];

/// The last role is the lowest digit, so that a state's successors lie close together in memory.
/// Stored solutions depend on this numbering.
#[inline]
fn encode(board: &Board, pieces: &[Place], owner: usize) -> usize {
    let mut state = 0;
    for (role, &piece) in pieces[owner..].iter().chain(&pieces[..owner]).enumerate() {
        if piece == Place::CENTRE {
            return board.size().pow(pieces.len() as u32) + role;
        }
        state = state * board.size() + board.index(piece);
    }
    state
}

/// The pieces of a live state, by role.
fn decode(places: &[Place], players: usize, state: usize) -> BySeat<Place> {
    let digit = |power| places[state / places.len().pow(power) % places.len()];
    (0..players as u32).rev().map(digit).collect()
}

#[derive(Debug)]
pub struct Graph {
    pub board: Arc<Board>,
    pub players: usize,
    pub direction: Direction,
    /// The state after each sum, for every live state.
    pub next: Vec<[u32; SUMS]>,
    /// The live states that can recur, inner rings first: values spread outwards from the centre.
    pub core: Vec<usize>,
    /// The others, each after its successors. They have a piece on a spot that nothing leads to,
    /// where it can only stand until its first round, so one pass solves them.
    pub fringe: Vec<usize>,
}

impl Graph {
    pub fn new(board: &Arc<Board>, players: usize, direction: Direction) -> Self {
        let places: Vec<Place> = board.places().collect();
        let is_rest = |&place: &Place| places.iter().any(|&landing| board.rest(landing) == place);
        let is_rest: Vec<bool> = places.iter().map(is_rest).collect();
        let mut next = vec![[0; SUMS]; places.len().pow(players as u32)];
        // By how many rounds it takes until every piece is where a round can leave it.
        let mut layers = vec![Vec::new(); players + 1];
        for (state, successors) in next.iter_mut().enumerate().rev() {
            let pieces = decode(&places, players, state);
            let last_unmoved = pieces
                .iter()
                .rposition(|&piece| !is_rest[board.index(piece)]);
            layers[last_unmoved.map_or(0, |role| role + 1)].push(state);
            *successors = std::array::from_fn(|sum| {
                let mut after = pieces.clone();
                play_round(board, direction, &mut after, 0, sum as u8);
                encode(board, &after, 1) as u32
            });
        }
        Self {
            board: Arc::clone(board),
            players,
            direction,
            next,
            core: layers.remove(0),
            fringe: layers.concat(),
        }
    }

    /// The number of states in which the game goes on. One for each winning role follows them.
    pub fn live_states(&self) -> usize {
        self.next.len()
    }

    pub fn all_states(&self) -> usize {
        self.live_states() + self.players
    }

    /// The state of a position in which every piece is placed.
    pub fn state_of(&self, position: &Position) -> usize {
        encode(&self.board, &position.pieces, position.owner)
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
        let live = std::iter::repeat_n(self.same_for_all(fill), self.live_states());
        live.chain(self.wins()).collect()
    }

    pub fn same_for_all(&self, score: f64) -> Scores {
        std::array::from_fn(|role| if role < self.players { score } else { 0.0 })
    }

    /// The scores in the states of finished games.
    pub fn wins(&self) -> impl Iterator<Item = Scores> {
        (0..self.players).map(|winner| std::array::from_fn(|role| f64::from(role == winner)))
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
        let mut can_end = vec![false; self.live_states()];
        can_end.resize(self.all_states(), true);
        let mut finds_more = |states: &[usize]| {
            let mut found = false;
            for &state in states {
                let leads_on = |(next, _): (usize, f64)| can_end[next];
                if !can_end[state] && self.outcomes(state, &mixes[state]).any(leads_on) {
                    (can_end[state], found) = (true, true);
                }
            }
            found
        };
        while finds_more(&self.core) {}
        finds_more(&self.fringe);
        can_end
    }

    /// How many sweeps over the core come to about `updates` in all.
    pub fn sweeps_within(&self, updates: usize) -> usize {
        updates / self.core.len().max(1)
    }
}
