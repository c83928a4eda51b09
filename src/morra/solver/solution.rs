//! Best play on one board, and what it says of any position.

use std::path::Path;
use std::sync::Arc;

use super::graph::Graph;
use super::linear::greatest;
use super::matrix::{Mix, hand_values};
use super::strategies::{Strategies, TIE, certified_gap};
use super::{general_sum, store, zero_sum};
use crate::morra::error::Error;
use crate::morra::rules::{Board, BySeat, Direction, Place, Position, SUMS};

/// For two players, a board with fewer places is solved too quickly to be worth a file.
const STORED_FROM_PLACES: usize = 50;
/// A cost below this is within the solver's error.
const NEGLIGIBLE_COST: f64 = 1e-6;

/// The most places that a board may have to be solved. `spec/morra-solver.md` gives the times.
fn max_places(players: usize) -> Result<usize, Error> {
    match players {
        2 => Ok(400),
        3 => Ok(50),
        4 => Ok(30),
        _ => Err(Error::Players(players)),
    }
}

/// Best play on one board, for one number of players and one direction.
#[derive(Debug)]
pub struct Solution {
    pub(super) graph: Graph,
    pub(super) strategies: Strategies,
}

impl Solution {
    /// Solves a game. One that takes long is kept in the folder `tables`, or read from there.
    pub fn new(
        board: &Arc<Board>,
        players: usize,
        direction: Direction,
        tables: Option<&Path>,
    ) -> Result<Self, Error> {
        let (places, limit) = (board.size(), max_places(players)?);
        if places > limit {
            return Err(Error::TooLarge {
                places,
                players,
                limit,
            });
        }
        let graph = Graph::new(board, players, direction);
        let solve = || match players {
            2 => zero_sum::solve(&graph),
            _ => general_sum::solve(&graph),
        };
        let strategies = match tables.filter(|_| players > 2 || places >= STORED_FROM_PLACES) {
            Some(tables) => store::load_or(tables, &graph, solve),
            None => solve(),
        };
        Ok(Self { graph, strategies })
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.graph.board
    }

    /// The position before anyone has chosen a place.
    pub fn start(&self) -> Position {
        Position::start(self.graph.players, self.graph.direction)
    }

    pub fn is_for(&self, board: &Arc<Board>, players: usize, direction: Direction) -> bool {
        (self.board(), self.graph.players, self.graph.direction) == (board, players, direction)
    }

    /// The most that any seat can gain by its best reply, from any position.
    pub fn gap(&self) -> f64 {
        self.strategies.whole_gap()
    }

    pub fn is_certified(&self) -> bool {
        self.gap() <= certified_gap(self.graph.players)
    }

    /// Each seat's expected score.
    pub fn values(&self, position: &Position) -> BySeat<f64> {
        if position.is_placing() {
            let best = self.best_placings(position);
            let mean = |seat: usize| {
                let total: f64 = best.iter().map(|(_, values)| values[seat]).sum();
                total / best.len() as f64
            };
            return (0..position.players).map(mean).collect();
        }
        let by_role = &self.strategies.values[self.graph.state_of(position)];
        (0..position.players)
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
        self.strategies.mixes[self.graph.state_of(position)][position.role(seat)]
    }

    /// What `seat` expects after each sum.
    pub fn by_sum(&self, position: &Position, seat: usize) -> [f64; SUMS] {
        std::array::from_fn(|sum| {
            self.values(&position.after_round(self.board(), sum as u8).0)[seat]
        })
    }

    /// How much less a hand expects than the best one, against the other seat's best play.
    pub fn cost(&self, position: &Position, seat: usize, balls: u8) -> f64 {
        let other = self.mix(position, position.facing(seat));
        let worth = hand_values(&self.by_sum(position, seat), &other);
        shortfall(worth[usize::from(balls)], greatest(worth))
    }

    /// How much less the seat that chose a starting place expects than with the best one.
    pub fn placing_cost(&self, before: &Position, after: &Position) -> f64 {
        let seat = before.owner;
        shortfall(self.values(after)[seat], self.values(before)[seat])
    }

    fn best_placings(&self, position: &Position) -> Vec<(Place, BySeat<f64>)> {
        let outcome = |place| (place, self.values(&position.after_placing(place)));
        let mut outcomes: Vec<_> = self.board().starts().map(outcome).collect();
        let best = greatest(outcomes.iter().map(|(_, values)| values[position.owner]));
        outcomes.retain(|(_, values)| values[position.owner] >= best - TIE);
        outcomes
    }
}

/// How far `worth` is below `best`, without the digits that are only noise.
fn shortfall(worth: f64, best: f64) -> f64 {
    let cost = best - worth;
    if cost > NEGLIGIBLE_COST {
        (cost * 1e9).round() / 1e9
    } else {
        0.0
    }
}
