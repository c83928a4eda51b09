//! Three and four players: each round is a general-sum game between its two seats.
//!
//! Such a round can have several equilibria, and a switch between them jolts the values of the
//! seats that wait, so value iteration cycles. It only finds a start here, for a descent on regret.

use super::descent::Descent;
use super::graph::{Graph, Scores};
use super::linear::greatest;
use super::matrix::{EVEN_MIX, Kernel, Mix, blend, without_below};
use super::{MANY_PLAYER_GAP, Strategies, certificate, evaluation};

/// One search from scratch. Impatience is the part of every score that is lost each round. It
/// steers away from truces, in which all seats keep the game going for ever.
struct Attempt {
    impatience: f64,
    descent_steps: usize,
}

/// Tried until one is certified. The patient one is for boards where endless play is best play.
const ATTEMPTS: [Attempt; 4] = [
    Attempt {
        impatience: 2e-2,
        descent_steps: 1500,
    },
    Attempt {
        impatience: 1e-2,
        descent_steps: 2000,
    },
    Attempt {
        impatience: 0.0,
        descent_steps: 2000,
    },
    Attempt {
        impatience: 3e-2,
        descent_steps: 4000,
    },
];
/// No further attempt is started after this much work.
const MAX_UPDATES: usize = 250_000_000;
/// Play that only hands rarer than this can end is a truce.
const RARE: f64 = 0.02;
/// A hand that is rarer than this is left over from the search.
const NEGLIGIBLE: f64 = 1e-4;
/// The first margin that the certificate tries.
const MARGIN: f64 = 2e-5;

pub fn solve(graph: &Graph) -> Strategies {
    let mut work = 0;
    let affordable = ATTEMPTS.iter().take_while(|attempt| {
        let so_far = work;
        work += attempt.descent_steps * graph.core.len();
        so_far < MAX_UPDATES
    });
    let attempts = affordable.map(|attempt| {
        let mut play = Play::new(graph);
        play.approach_equilibria(50, 0.3, attempt.impatience);
        play.approach_equilibria(100, 0.05, attempt.impatience / 2.0);
        Descent::new(&mut play).run(attempt.descent_steps, attempt.impatience / 8.0);
        play.seal_truces();
        certified(graph, play.mixes)
    });
    Strategies::first_within(MANY_PLAYER_GAP, attempts)
}

/// Mixes for the core, and values that follow them a sweep behind.
pub struct Play<'a> {
    pub graph: &'a Graph,
    pub mixes: Vec<[Mix; 2]>,
    pub values: Vec<Scores>,
    /// The core, without the states from which no play at all can end: those stay draws.
    pub states: Vec<usize>,
}

impl<'a> Play<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mixes = vec![[EVEN_MIX; 2]; graph.next.len()];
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
    fn approach_equilibria(&mut self, sweeps: usize, share: f64, impatience: f64) {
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

/// Completes mixes for the core into strategies for the real game, and measures their gap.
fn certified(graph: &Graph, mut mixes: Vec<[Mix; 2]>) -> Strategies {
    for &state in &graph.core {
        mixes[state] = mixes[state].map(|mix| without_below(mix, NEGLIGIBLE));
    }
    let mut floors = evaluation::core_floors(graph, &mixes);
    let mut kernel = Kernel::default();
    for &state in &graph.fringe {
        mixes[state] = graph.round(&floors, state).solve(&mut kernel);
        floors[state] = graph.expected(&floors, state, &mixes[state]);
    }
    let values: Vec<Scores> = floors
        .iter()
        .map(|floor| evaluation::completed(graph, floor))
        .collect();
    let ceilings = certificate::best_reply_ceilings(graph, &mixes, &values, MARGIN);
    let bounds = ceilings.as_flattened().iter().zip(floors.as_flattened());
    let gap = greatest(bounds.map(|(ceiling, floor)| ceiling - floor));
    Strategies { mixes, values, gap }
}
