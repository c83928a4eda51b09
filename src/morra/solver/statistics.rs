//! Statistics of equilibrium play, computed from the probability of every state in every round.

use super::graph::Graph;
use super::monitor::Monitor;
use super::solution::Solution;
use super::strategies::TIE;
use crate::morra::rules::Position;

/// Play is followed until no more than this share of games is still undecided.
const UNDECIDED: f64 = 1e-7;
/// The limits on the work of following it.
const MAX_UPDATES: usize = 1_000_000_000;
const MAX_ROUNDS: usize = 100_000;

/// Figures for games played from the best starting places.
#[derive(Clone, Debug)]
pub struct Statistics {
    /// Each seat's expected score.
    pub scores: Vec<f64>,
    /// Half of all games are over after this many rounds, unless fewer than half end at all.
    pub median_rounds: Option<usize>,
    /// The probability that the game never ends.
    pub endless: f64,
    /// How many states occur.
    pub states_visited: usize,
    /// The share of those in which there is no equilibrium in pure strategies.
    pub mixed_states: f64,
    /// The same, with each state counted as often as it is visited.
    pub mixed_rounds: f64,
}

impl Solution {
    pub(crate) fn statistics(&self) -> Statistics {
        let start = self.start();
        let graph = &self.graph;
        let flow = self.flow(&start);
        let visited = || graph.states().filter(|&state| flow.visits[state] > 0.0);
        let needs_mixing = |&state: &usize| {
            graph
                .round_game(&self.strategies.values, state)
                .pure_regret()
                > TIE
        };
        let mixed: Vec<usize> = visited().filter(needs_mixing).collect();
        let visits = |state: usize| flow.visits[state];
        Statistics {
            scores: self.values_at(&start).to_vec(),
            median_rounds: flow.median_rounds,
            endless: flow.endless,
            states_visited: visited().count(),
            mixed_states: mixed.len() as f64 / visited().count() as f64,
            // `sum` would give -0 for no terms.
            mixed_rounds: mixed.iter().copied().map(visits).fold(0.0, |a, b| a + b)
                / visited().map(visits).sum::<f64>(),
        }
    }

    /// Every way in which equilibrium play completes the placing, with its probability.
    fn openings(&self, position: &Position) -> Vec<(Position, f64)> {
        if !position.is_placing() {
            return vec![(position.clone(), 1.0)];
        }
        let best = self.best_places_at(position);
        let openings = best
            .iter()
            .flat_map(|&place| self.openings(&position.after_placing(place)));
        openings
            .map(|(opening, share)| (opening, share / best.len() as f64))
            .collect()
    }

    fn flow(&self, start: &Position) -> Flow {
        let (graph, profiles) = (&self.graph, &self.strategies.profiles);
        let can_end = Monitor::run_to_end(|monitor| {
            graph.can_end(|state| profiles[state], monitor.stop_flag())
        });
        let mut flow = Flow::new(graph);
        let mut probabilities = vec![0.0; can_end.len()];
        for (opening, share) in self.openings(start) {
            probabilities[graph.state_of(&opening)] += share;
        }
        for round in 1..=(MAX_UPDATES / graph.live_states()).min(MAX_ROUNDS) {
            let mut later = vec![0.0; probabilities.len()];
            for state in graph.states().filter(|&state| probabilities[state] > 0.0) {
                flow.visits[state] += probabilities[state];
                if can_end[state] {
                    for (next, probability) in graph.transitions(state, &profiles[state]) {
                        later[next] += probabilities[state] * probability;
                    }
                } else {
                    flow.endless += probabilities[state];
                }
            }
            flow.finish(round, later[graph.live_states()..].iter().sum());
            if flow.ended + flow.endless > 1.0 - UNDECIDED {
                break;
            }
            probabilities = later;
        }
        flow
    }
}

/// Where the probability of all games has gone so far.
struct Flow {
    /// How often a game visits each state, on average.
    visits: Vec<f64>,
    ended: f64,
    endless: f64,
    median_rounds: Option<usize>,
}

impl Flow {
    fn new(graph: &Graph) -> Self {
        Self {
            visits: vec![0.0; graph.live_states()],
            ended: 0.0,
            endless: 0.0,
            median_rounds: None,
        }
    }

    fn finish(&mut self, round: usize, share: f64) {
        self.ended += share;
        if self.ended >= 0.5 {
            self.median_rounds.get_or_insert(round);
        }
    }
}
