//! Solving a board: stationary strategies for every seat, with a proof of how good they are.

mod anderson;
mod certificate;
mod descent;
mod evaluation;
mod general_sum;
mod graph;
mod linear;
mod matrix;
mod measures;
#[cfg(test)]
mod tests;
mod zero_sum;

use std::sync::{Arc, OnceLock};

pub use self::measures::Measures;

use self::graph::{Graph, Scores};
use self::linear::greatest;
use self::matrix::{Mix, hand_values};
use super::board::Board;
use super::error::Error;
use super::place::{Direction, Place};
use super::position::{BySeat, Position};
use super::round::SUMS;

/// Strategies count as certified if no seat can gain more than this by its best reply.
const TWO_PLAYER_GAP: f64 = 1e-6;
const MANY_PLAYER_GAP: f64 = 0.01;
/// The most places that a board may have to be solved for two, three and four players.
const MAX_PLACES: [usize; 3] = [400, 64, 30];
/// Starting places whose values differ by less than this are equally good.
const TIE: f64 = 1e-9;

/// What a solver finds, by state.
#[derive(Debug)]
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
    pub fn solve(board: &Arc<Board>, players: usize, direction: Direction) -> Result<Self, Error> {
        let (places, limit) = (board.size(), MAX_PLACES[players - 2]);
        if places > limit {
            return Err(Error::TooLarge {
                places,
                players,
                limit,
            });
        }
        let graph = Graph::new(board, players, direction);
        let strategies = match players {
            2 => zero_sum::solve(&graph),
            _ => general_sum::solve(&graph),
        };
        Ok(Self {
            board: Arc::clone(board),
            players,
            direction,
            strategies,
            graph: graph.into(),
        })
    }

    pub fn is_for(&self, board: &Arc<Board>, players: usize, direction: Direction) -> bool {
        (&self.board, self.players, self.direction) == (board, players, direction)
    }

    /// The most that any seat can gain by its best reply, from any position.
    pub fn gap(&self) -> f64 {
        self.strategies.gap + TIE
    }

    pub fn is_certified(&self) -> bool {
        self.gap()
            <= if self.players == 2 {
                TWO_PLAYER_GAP
            } else {
                MANY_PLAYER_GAP
            }
    }

    /// Each seat's expected score.
    pub fn values(&self, position: &Position) -> BySeat<f64> {
        if position.is_placing() {
            let best = self.best_placings(position);
            let mean = |seat| {
                best.iter()
                    .map(|(_, values): &(_, BySeat<f64>)| values[seat])
                    .sum::<f64>()
                    / best.len() as f64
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
