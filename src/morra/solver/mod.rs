//! Solving a board: stationary strategies for every seat, with a proof of how good they are.

mod anderson;
mod cache;
mod certificate;
mod descent;
mod evaluation;
mod general_sum;
mod graph;
mod linear;
mod matrix;
mod measures;
mod plan;
#[cfg(test)]
mod tests;
mod zero_sum;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::cache::Slot;
use self::graph::{Graph, Scores};
pub use self::linear::greatest;
pub use self::matrix::{Mix, blend, favourite, hand_values};
pub use self::measures::Measures;
pub use self::plan::{Forecast, Outlook, Plan};
use super::error::Error;
use super::rules::{Board, BySeat, Direction, Place, Position, SUMS};

/// Strategies count as certified if no seat can gain more than this by its best reply.
const TWO_PLAYER_GAP: f64 = 1e-6;
const MANY_PLAYER_GAP: f64 = 0.01;
/// The most places that a board may have to be solved for two, three and four players.
const MAX_PLACES: [usize; 3] = [400, 50, 30];
/// For two players, a board with fewer places is solved too quickly to be worth a file.
const STORED_FROM_PLACES: usize = 50;
/// Starting places whose values differ by less than this are equally good.
const TIE: f64 = 1e-9;

/// What a solver finds, by state.
#[derive(Debug, PartialEq)]
struct Strategies {
    /// The owner's mix and the rival's.
    mixes: Vec<[Mix; 2]>,
    values: Vec<Scores>,
    /// No seat gains more than this by its best reply, from any state.
    gap: f64,
}

impl Strategies {
    /// The first attempt whose gap is within `target`, or else the best of them all.
    fn first_within(target: f64, attempts: impl Iterator<Item = Self>) -> Self {
        let mut best: Option<Self> = None;
        for attempt in attempts {
            log::debug!("found strategies with a gap of {:e}", attempt.gap);
            if attempt.gap + TIE <= target {
                return attempt;
            }
            best = best.filter(|best| best.gap < attempt.gap).or(Some(attempt));
        }
        best.expect("a solver makes an attempt")
    }
}

/// Best play on one board, for one number of players and one direction.
#[derive(Debug)]
pub struct Solution {
    board: Arc<Board>,
    players: usize,
    direction: Direction,
    strategies: Strategies,
    /// Only measuring and adapting need it, so a stored solution is ready without it.
    graph: OnceLock<Graph>,
}

impl Solution {
    /// Solves a game. One that takes long is kept in the folder `tables`, or read from there.
    pub fn new(
        board: &Arc<Board>,
        players: usize,
        direction: Direction,
        tables: Option<&Path>,
    ) -> Result<Self, Error> {
        let places = board.size();
        let limit = MAX_PLACES.get(players.wrapping_sub(2));
        let &limit = limit.ok_or(Error::Players(players))?;
        if places > limit {
            return Err(Error::TooLarge {
                places,
                players,
                limit,
            });
        }
        let graph = OnceLock::new();
        let solve = || {
            let graph = graph.get_or_init(|| Graph::new(board, players, direction));
            match players {
                2 => zero_sum::solve(graph),
                _ => general_sum::solve(graph),
            }
        };
        let strategies = match tables.filter(|_| players > 2 || places >= STORED_FROM_PLACES) {
            Some(tables) => Slot::new(tables, board, players, direction).load_or(solve),
            None => solve(),
        };
        Ok(Self {
            board: Arc::clone(board),
            players,
            direction,
            strategies,
            graph,
        })
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// The position before anyone has chosen a place.
    pub fn start(&self) -> Position {
        Position::start(self.players, self.direction)
    }

    pub fn is_for(&self, board: &Arc<Board>, players: usize, direction: Direction) -> bool {
        (&self.board, self.players, self.direction) == (board, players, direction)
    }

    /// The most that any seat can gain by its best reply, from any position.
    pub fn gap(&self) -> f64 {
        self.strategies.gap + TIE
    }

    pub fn is_certified(&self) -> bool {
        let target = match self.players {
            2 => TWO_PLAYER_GAP,
            _ => MANY_PLAYER_GAP,
        };
        self.gap() <= target
    }

    /// Each seat's expected score.
    pub fn values(&self, position: &Position) -> BySeat<f64> {
        if position.is_placing() {
            let best = self.best_placings(position);
            let mean = |seat: usize| {
                let total: f64 = best.iter().map(|(_, values)| values[seat]).sum();
                total / best.len() as f64
            };
            return (0..self.players).map(mean).collect();
        }
        let by_role = &self.strategies.values[graph::state_of(&self.board, position)];
        (0..self.players)
            .map(|seat| by_role[position.role(seat)])
            .collect()
    }

    /// The equally good starting places for the seat that is to choose.
    pub fn best_starts(&self, position: &Position) -> Vec<Place> {
        let best = self.best_placings(position);
        best.into_iter().map(|(place, _)| place).collect()
    }

    /// The mix of the owner or the rival, in a round of a game that is not over.
    pub fn mix(&self, position: &Position, seat: usize) -> Mix {
        self.strategies.mixes[graph::state_of(&self.board, position)][position.role(seat)]
    }

    /// What `seat` expects after each sum.
    pub fn by_sum(&self, position: &Position, seat: usize) -> [f64; SUMS] {
        std::array::from_fn(|sum| {
            self.values(&position.after_round(&self.board, sum as u8).0)[seat]
        })
    }

    /// How much less a hand expects than the best one, against the other seat's best play.
    pub fn cost(&self, position: &Position, seat: usize, balls: u8) -> f64 {
        let other = self.mix(position, position.facing(seat));
        let worth = hand_values(&self.by_sum(position, seat), &other);
        greatest(worth) - worth[usize::from(balls)]
    }

    fn graph(&self) -> &Graph {
        self.graph
            .get_or_init(|| Graph::new(&self.board, self.players, self.direction))
    }

    fn best_placings(&self, position: &Position) -> Vec<(Place, BySeat<f64>)> {
        let outcome = |place| (place, self.values(&position.after_placing(place)));
        let mut outcomes: Vec<_> = self.board.starts().map(outcome).collect();
        let best = greatest(outcomes.iter().map(|(_, values)| values[position.owner]));
        outcomes.retain(|(_, values)| values[position.owner] >= best - TIE);
        outcomes
    }
}
