//! Two players: Shapley's value iteration, on a game that is discounted ever less.
//!
//! Without a discount, a winning side sees no difference between progress and waiting, and may
//! wait for ever. The discount only guides the search: the certificate is for the real game.

use super::graph::{Graph, Scores};
use super::linear::greatest;
use super::matrix::{Kernel, MatrixGame, Mix, without_below};
use super::strategies::Strategies;
use super::{anderson, ceilings};

/// The part of an advantage that is lost each round. These only find a good start.
const WARM_UP_DISCOUNTS: [f64; 3] = [1e-4, 1e-6, 1e-8];
/// Tried until one is certified. The last is for boards whose best play is too slow to check.
const DISCOUNTS: [f64; 4] = [1e-10, 1e-12, 1e-14, 1e-6];
/// Bounds the time spent on one discount.
const MAX_UPDATES: usize = 100_000_000;
const MAX_SWEEPS: usize = 5_000;
/// The side that is behind plays no hand rarer than this.
const VERY_RARE: f64 = 1e-7;
/// The first margin that the certificate tries.
const MARGIN: f64 = 1e-8;

pub fn solve(graph: &Graph) -> Strategies {
    let mut search = Search::new(graph);
    for discount in WARM_UP_DISCOUNTS {
        search.settle(discount);
    }
    let attempts = DISCOUNTS.into_iter().map(|discount| {
        search.settle(discount);
        search.proved()
    });
    Strategies::first_certified(graph.players, attempts)
}

struct Search<'a> {
    graph: &'a Graph,
    /// The owner's expected score less a half, in every state.
    edges: Vec<f64>,
    kernels: Vec<Kernel>,
    mixes: Vec<[Mix; 2]>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            edges: graph
                .table(0.5)
                .iter()
                .map(|scores| scores[0] - 0.5)
                .collect(),
            kernels: vec![Kernel::default(); graph.live_states()],
            mixes: vec![Default::default(); graph.live_states()],
        }
    }

    fn settle(&mut self, discount: f64) {
        let tolerance = (discount / 100.0).max(f64::EPSILON);
        let limit = self.graph.sweeps_within(MAX_UPDATES).min(MAX_SWEEPS);
        let graph = self.graph;
        let mut sweep = |edges: &mut [f64], states: &[usize]| {
            for &state in states {
                // The rival owns the next round. Extrapolation may have left the possible range.
                let rival = graph.next[state].map(|next| edges[next as usize].clamp(-0.5, 0.5));
                let game = MatrixGame::of_sums([rival.map(|edge| -edge), rival]);
                self.mixes[state] = game.solve(&mut self.kernels[state]);
                edges[state] = (1.0 - discount) * game.value(0, &self.mixes[state]);
            }
        };
        anderson::settle(&mut self.edges, tolerance, limit, |edges| {
            sweep(edges, &graph.core);
        });
        sweep(&mut self.edges, &graph.fringe);
    }

    fn proved(&self) -> Strategies {
        let mixes: Vec<[Mix; 2]> = (0..self.mixes.len())
            .map(|state| self.patient_mixes(state))
            .collect();
        let values: Vec<Scores> = self
            .edges
            .iter()
            .map(|edge| [0.5 + edge, 0.5 - edge, 0.0, 0.0].map(|score| score.clamp(0.0, 1.0)))
            .collect();
        let ceilings = ceilings::find(self.graph, &mixes, values.clone(), MARGIN);
        // One side's ceiling is the other's floor, so the true value lies between the two.
        let width = |(ceiling, value): (&Scores, &Scores)| {
            ceiling[0].max(value[0]) + ceiling[1].max(value[1]) - 1.0
        };
        let gap = greatest(ceilings.iter().zip(&values).map(width));
        Strategies { mixes, values, gap }
    }

    /// Under a discount, the side that is behind can afford a very rare risk, as the other cannot
    /// wait for it. In the real game the other can, so such hands are dropped.
    fn patient_mixes(&self, state: usize) -> [Mix; 2] {
        let mut mixes = self.mixes[state];
        let behind = usize::from(self.edges[state] > 0.0);
        mixes[behind] = without_below(mixes[behind], VERY_RARE);
        mixes
    }
}
