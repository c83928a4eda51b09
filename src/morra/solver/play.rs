//! The mixes and values that a search for three or four players works on.

use super::graph::{Graph, Scores};
use super::matrix::{EVEN_MIX, Kernel, Mix, blend, without_below};

/// Play that only hands rarer than this can end is a truce.
const RARE: f64 = 0.02;

/// Mixes for the core, and values that follow them a sweep behind.
pub struct Play<'a> {
    pub graph: &'a Graph,
    pub mixes: Vec<[Mix; 2]>,
    pub values: Vec<Scores>,
    /// The core, without the states from which no play at all can end: those stay draws.
    pub states: Vec<usize>,
}

impl<'a> Play<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mixes = vec![[EVEN_MIX; 2]; graph.live_states()];
        let can_end = graph.can_end(&mixes);
        Self {
            graph,
            mixes,
            values: graph.table(graph.draw()),
            states: graph
                .core
                .iter()
                .copied()
                .filter(|&state| can_end[state])
                .collect(),
        }
    }

    #[inline]
    pub fn revalue(&mut self, state: usize, impatience: f64) {
        let expected = self.graph.expected(&self.values, state, &self.mixes[state]);
        self.values[state] = expected.map(|score| (1.0 - impatience) * score);
    }

    /// Gives the states of a truce a fresh start, in the hope of another equilibrium.
    pub fn break_truces(&mut self) {
        for (state, _) in self.truces() {
            self.mixes[state] = [EVEN_MIX; 2];
        }
    }

    /// Makes truces exact draws. One that ends very rarely could be neither valued nor certified.
    pub fn seal_truces(&mut self) {
        for (state, mixes) in self.truces() {
            self.mixes[state] = mixes;
            self.values[state][..self.graph.players].fill(self.graph.draw());
        }
    }

    /// The states from which only rare hands ever end the game, with their mixes less those hands.
    fn truces(&self) -> Vec<(usize, [Mix; 2])> {
        let usual = |mixes: &[Mix; 2]| mixes.map(|mix| without_below(mix, RARE));
        let usual: Vec<[Mix; 2]> = self.mixes.iter().map(usual).collect();
        let can_end = self.graph.can_end(&usual);
        let endless = self.states.iter().filter(|&&state| !can_end[state]);
        endless.map(|&state| (state, usual[state])).collect()
    }

    /// Value iteration, in which mixes move only `share` of the way to their round's equilibrium.
    pub fn approach_equilibria(&mut self, sweeps: usize, share: f64, impatience: f64) {
        let mut kernels = vec![Kernel::default(); self.states.len()];
        for _ in 0..sweeps {
            for (index, kernel) in kernels.iter_mut().enumerate() {
                let state = self.states[index];
                let target = self.graph.round(&self.values, state).solve(kernel);
                self.mixes[state] =
                    [0, 1].map(|role| blend(&self.mixes[state][role], &target[role], share));
                self.revalue(state, impatience);
            }
        }
    }
}
