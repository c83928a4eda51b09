//! The best response, over the whole game, to opponents whose hands can be partly predicted.

use std::sync::Arc;

use super::predictor::{Forecast, RecentForecasts};
use crate::morra::rules::{HANDS, Position};
use crate::morra::solver::{
    MixedStrategy, Scores, Solution, dot, hand_values, max_of, sum_probabilities,
};

/// The assumed chance, each round, that the opponent switches to equilibrium play. Without it, a
/// response that is sure to win would be in no hurry to.
const SWITCH_PROBABILITY: f64 = 0.005;
/// The work before each hand is this many sweeps, but no more than this many updates. In a large
/// game that is only part of one sweep.
const SWEEPS: usize = 4;
const MAX_UPDATES: usize = 10_000;

/// The value of each state in each role, if the opponents stay as predictable as they have been.
#[derive(Debug)]
pub struct Exploitation {
    solution: Arc<Solution>,
    values: Vec<Scores>,
    /// Where the last refinement stopped.
    next_state: usize,
}

impl Exploitation {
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

    /// Continues the value iteration. `forecasts` are for the hand that we face as owner and as rival.
    pub fn refine(&mut self, forecasts: &[RecentForecasts; 2]) {
        let (solution, graph) = (&self.solution, &self.solution.graph);
        let updates = MAX_UPDATES.min(SWEEPS * graph.recurrent.len());
        let turns = graph.recurrent.iter().cycle().skip(self.next_state);
        for &state in turns.take(updates) {
            let profile = &solution.strategies.profiles[state];
            for role in 0..graph.players {
                let payoffs = graph.payoffs(&self.values, state, role);
                let response = |group: Forecast| {
                    max_of(hand_values(
                        &payoffs,
                        &group.probabilities(&profile[1 - role]),
                    ))
                };
                let value = match forecasts.get(role) {
                    Some(recent) => recent.by_hand.map(response).iter().sum(),
                    None => dot(&payoffs, &sum_probabilities(profile)),
                };
                self.values[state][role] =
                    value + SWITCH_PROBABILITY * (solution.strategies.values[state][role] - value);
            }
        }
        self.next_state = (self.next_state + updates) % graph.recurrent.len().max(1);
    }

    /// The value of each of `seat`'s hands against a hand that is drawn from `other`.
    pub fn hand_values(
        &self,
        position: &Position,
        seat: usize,
        other: &MixedStrategy,
    ) -> [f64; HANDS] {
        let graph = &self.solution.graph;
        let payoffs = graph.payoffs(&self.values, graph.state_of(position), position.role(seat));
        hand_values(&payoffs, other)
    }
}
