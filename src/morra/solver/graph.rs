//! Every state of a game between rounds, and where each sum leads.
//!
//! The rules treat all seats alike, so a state lists the pieces in turn order from the owner's.
//! A seat's place in that order is its *role*: 0 is the owner, 1 is the rival, and the others wait.

use std::sync::Arc;

use super::bimatrix::{Bimatrix, Profile, sum_probabilities};
use super::monitor::{Monitor, StopFlag, Stopped};
use super::parallel;
use super::sweep::CHEAP_UPDATES;
use crate::morra::rules::{
    Board, BySeat, Direction, MAX_PLAYERS, Place, Position, SUMS, play_round,
};

/// A number for each role, and 0 for the roles that the game does not have.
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

/// The role that a seat has one round later.
#[inline]
pub fn next_role(players: usize, role: usize) -> usize {
    role.checked_sub(1).unwrap_or(players - 1)
}

/// What each sum is worth to `role`, given the scores of the states that the sums lead to.
#[inline]
pub fn payoffs(players: usize, successors: &[&Scores; SUMS], role: usize) -> [f64; SUMS] {
    let role = next_role(players, role);
    std::array::from_fn(|sum| successors[sum][role])
}

/// What each role expects of a round that is played by `profile`.
#[inline]
pub fn expectation(players: usize, successors: &[&Scores; SUMS], profile: &Profile) -> Scores {
    let mut total = [0.0; MAX_PLAYERS];
    for (scores, probability) in successors.iter().zip(sum_probabilities(profile)) {
        total = std::array::from_fn(|role| total[role] + probability * scores[role]);
    }
    // Everyone's role moves up by one, and the owner's becomes the last.
    match (players, total) {
        (2, [rival, owner, ..]) => [owner, rival, 0.0, 0.0],
        (3, [rival, third, owner, _]) => [owner, rival, third, 0.0],
        (_, [rival, third, fourth, owner]) => [owner, rival, third, fourth],
    }
}

/// A round, as a game between its owner and its rival.
#[inline]
pub fn round_game(players: usize, successors: &[&Scores; SUMS]) -> Bimatrix {
    Bimatrix::of_sums([0, 1].map(|role| payoffs(players, successors, role)))
}

/// The states of one board, for one number of players and one direction.
#[derive(Debug)]
pub struct Graph {
    pub board: Arc<Board>,
    pub players: usize,
    pub direction: Direction,
    /// For every live state, the state after each sum.
    pub next: Vec<[u32; SUMS]>,
    /// The live states that can recur. Inner rings come first, as values spread from the centre.
    pub recurrent: Vec<usize>,
    /// The other live states, each after its successors, so that one pass solves them. They have a
    /// piece on a spot that no spot leads to, where it can stand only until it first moves.
    pub transient: Vec<usize>,
}

impl Graph {
    /// A graph that has no states until [`Self::build`] has succeeded.
    pub fn empty(board: &Arc<Board>, players: usize, direction: Direction) -> Self {
        Self {
            board: Arc::clone(board),
            players,
            direction,
            next: Vec::new(),
            recurrent: Vec::new(),
            transient: Vec::new(),
        }
    }

    pub fn build(&mut self, monitor: &mut Monitor) -> Result<(), Stopped> {
        let (board, players) = (&*self.board, self.players);
        let places: Vec<Place> = board.places().collect();
        let can_rest_on = |&place: &Place| places.iter().any(|&p| board.follow_spot(p) == place);
        let can_rest_on: Vec<bool> = places.iter().map(can_rest_on).collect();
        let count = places.len().pow(players as u32);
        let mut next = vec![[0; SUMS]; count];
        // For each state, the rounds until every piece is on a place where a round can leave it.
        let mut depths = vec![0u8; count];
        let stop = monitor.begin(count);
        let task = |first: usize, next: &mut [[u32; SUMS]], depths: &mut [u8]| {
            if stop.check().is_ok() {
                for (state, (next, depth)) in (first..).zip(next.iter_mut().zip(depths)) {
                    let pieces = decode(&places, players, state);
                    let last_unmoved = pieces.iter().rposition(|&p| !can_rest_on[board.index(p)]);
                    *depth = last_unmoved.map_or(0, |role| role as u8 + 1);
                    *next = std::array::from_fn(|sum| {
                        let mut after = pieces.clone();
                        play_round(board, self.direction, &mut after, 0, sum as u8);
                        encode(board, &after, 1) as u32
                    });
                }
            }
            0.0
        };
        parallel::max_over_chunks(0, &mut next, &mut depths, CHEAP_UPDATES, &task);
        stop.check()?;
        let mut layers = vec![Vec::new(); players + 1];
        for (state, &depth) in depths.iter().enumerate().rev() {
            stop.check()?;
            layers[usize::from(depth)].push(state);
        }
        self.next = next;
        self.recurrent = layers.remove(0);
        self.transient = layers.concat();
        Ok(())
    }

    /// The number of states in which the game goes on. After them comes one for each winning role.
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
        self.recurrent.iter().chain(&self.transient).copied()
    }

    /// Each seat's score for endless play.
    pub fn draw(&self) -> f64 {
        1.0 / self.players as f64
    }

    /// Scores by state: `fill` for every role in the live states, and then the finished games'.
    pub fn table(&self, fill: f64) -> Vec<Scores> {
        self.table_entries(fill).collect()
    }

    pub fn table_entries(&self, fill: f64) -> impl Iterator<Item = Scores> {
        let live = std::iter::repeat_n(self.same_for_all(fill), self.live_states());
        live.chain(self.wins())
    }

    pub fn same_for_all(&self, score: f64) -> Scores {
        std::array::from_fn(|role| if role < self.players { score } else { 0.0 })
    }

    /// The scores in the states of finished games.
    pub fn wins(&self) -> impl Iterator<Item = Scores> {
        (0..self.players).map(|winner| std::array::from_fn(|role| f64::from(role == winner)))
    }

    /// The entries of `table` for the states that each sum leads to.
    #[inline]
    pub fn successors<'a, T>(&self, table: &'a [T], state: usize) -> [&'a T; SUMS] {
        let next = &self.next[state];
        std::array::from_fn(|sum| &table[next[sum] as usize])
    }

    /// The [`payoffs`] of a state, by the scores in `table`.
    #[inline]
    pub fn payoffs(&self, table: &[Scores], state: usize, role: usize) -> [f64; SUMS] {
        payoffs(self.players, &self.successors(table, state), role)
    }

    /// The [`expectation`] of a state, by the scores in `table`.
    #[inline]
    pub fn expectation(&self, table: &[Scores], state: usize, profile: &Profile) -> Scores {
        expectation(self.players, &self.successors(table, state), profile)
    }

    /// The [`round_game`] of a state, by the scores in `table`.
    #[inline]
    pub fn round_game(&self, table: &[Scores], state: usize) -> Bimatrix {
        round_game(self.players, &self.successors(table, state))
    }

    /// The states that `profile` can lead to in one round, with their probabilities.
    #[inline]
    pub fn transitions(
        &self,
        state: usize,
        profile: &Profile,
    ) -> impl Iterator<Item = (usize, f64)> + use<> {
        let next = self.next[state].map(|next| next as usize);
        let all = next.into_iter().zip(sum_probabilities(profile));
        all.filter(|&(_, probability)| probability > 0.0)
    }

    /// For each state, whether the game can end from it when `profile_of` gives each state's play.
    pub fn can_end(
        &self,
        profile_of: impl Fn(usize) -> Profile,
        stop: StopFlag,
    ) -> Result<Vec<bool>, Stopped> {
        let mut can_end = vec![false; self.live_states()];
        can_end.resize(self.all_states(), true);
        let mut finds_more = |states: &[usize]| {
            let mut found = false;
            for &state in states {
                stop.check()?;
                let ends = |(next, _): (usize, f64)| can_end[next];
                if !can_end[state] && self.transitions(state, &profile_of(state)).any(ends) {
                    (can_end[state], found) = (true, true);
                }
            }
            Ok(found)
        };
        while finds_more(&self.recurrent)? {}
        finds_more(&self.transient)?;
        Ok(can_end)
    }

    /// How many sweeps over the recurrent states it takes to make about this number of `updates`.
    pub fn sweeps_within(&self, updates: usize) -> usize {
        updates / self.recurrent.len().max(1)
    }
}
