//! The best reply, over the whole game, to opponents whose hands can be partly foretold.

use std::sync::Arc;

use super::graph::Scores;
use super::linear::{dot, greatest};
use super::matrix::{Mix, favourite, hand_values, sum_odds};
use super::solution::Solution;
use crate::morra::rules::{HANDS, Position};

/// The chance, each round, that the opponent sees through us and turns to best play. Without it a
/// plan that is sure to win would be in no hurry to.
const WISING_UP: f64 = 0.005;
/// The work done before each hand: some sweeps of a small game, or part of one of a large.
const SWEEPS: usize = 4;
const MAX_UPDATES: usize = 10_000;
/// The weight that an outlook keeps of its older forecasts.
const MEMORY: f64 = 0.98;

/// What a hand is expected to be, in a form that carries over to other positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// The chance that it is drawn from the equilibrium mix.
    pub best_play: f64,
    /// The rest of the chance, by hand.
    pub habit: Mix,
}

impl Forecast {
    pub const BEST_PLAY: Self = Self {
        best_play: 1.0,
        habit: [0.0; HANDS],
    };

    pub fn odds(&self, equilibrium: &Mix) -> Mix {
        std::array::from_fn(|hand| self.habit[hand] + self.best_play * equilibrium[hand])
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.best_play += weight * other.best_play;
        self.habit = std::array::from_fn(|hand| self.habit[hand] + weight * other.habit[hand]);
    }
}

/// The forecasts to expect in later rounds: recent ones, grouped by the hand that they favour.
/// A cycle shows every hand equally often, yet each of its hands will be known when it comes.
#[derive(Clone, Copy, Debug)]
pub struct Outlook([Forecast; HANDS]);

impl Default for Outlook {
    fn default() -> Self {
        let mut groups = [Forecast::default(); HANDS];
        groups[0] = Forecast::BEST_PLAY;
        Self(groups)
    }
}

impl Outlook {
    pub fn record(&mut self, forecast: &Forecast) {
        for group in &mut self.0 {
            let old = *group;
            group.add(&old, MEMORY - 1.0);
        }
        self.0[favourite(&forecast.habit)].add(forecast, 1.0 - MEMORY);
    }
}

/// What each state is worth in each role, if the outlooks hold.
#[derive(Debug)]
pub struct Plan {
    solution: Arc<Solution>,
    values: Vec<Scores>,
    /// Where the last refinement stopped.
    next_state: usize,
}

impl Plan {
    pub fn new(solution: &Arc<Solution>) -> Self {
        Self {
            solution: Arc::clone(solution),
            values: solution.strategies.values.clone(),
            next_state: 0,
        }
    }

    pub fn is_for(&self, solution: &Arc<Solution>) -> bool {
        Arc::ptr_eq(&self.solution, solution)
    }

    /// Goes on with value iteration. `outlooks` are for the hand that we face as owner and as rival.
    pub fn refine(&mut self, outlooks: &[Outlook; 2]) {
        let (solution, graph) = (&self.solution, &self.solution.graph);
        let updates = MAX_UPDATES.min(SWEEPS * graph.core.len());
        let turns = graph.core.iter().cycle().skip(self.next_state);
        for &state in turns.take(updates) {
            let mixes = &solution.strategies.mixes[state];
            for role in 0..graph.players {
                let by_sum = graph.by_sum(&self.values, state, role);
                let reply =
                    |group: Forecast| greatest(hand_values(&by_sum, &group.odds(&mixes[1 - role])));
                let worth = match outlooks.get(role) {
                    Some(outlook) => outlook.0.map(reply).iter().sum(),
                    None => dot(&by_sum, &sum_odds(mixes)),
                };
                self.values[state][role] =
                    worth + WISING_UP * (solution.strategies.values[state][role] - worth);
            }
        }
        self.next_state = (self.next_state + updates) % graph.core.len().max(1);
    }

    /// What each of `seat`'s hands is worth against a hand with these odds.
    pub fn hand_values(&self, position: &Position, seat: usize, odds: &Mix) -> [f64; HANDS] {
        let graph = &self.solution.graph;
        let by_sum = graph.by_sum(&self.values, graph.state_of(position), position.role(seat));
        hand_values(&by_sum, odds)
    }
}
