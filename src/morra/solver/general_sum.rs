//! Three and four players: each round is a general-sum game between its two seats.
//!
//! Such a round can have several equilibria, and a switch between them jolts the values of the
//! seats that wait, so value iteration cycles. It only finds a start here, for a descent on regret.

use super::descent::Descent;
use super::graph::{Graph, Scores};
use super::linear::greatest;
use super::matrix::{Kernel, Mix, without_below};
use super::play::Play;
use super::strategies::Strategies;
use super::{ceilings, floors};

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
        proved(graph, play.mixes)
    });
    Strategies::first_certified(graph.players, attempts)
}

/// Completes mixes for the core into strategies for the real game, and proves their gap.
fn proved(graph: &Graph, mut mixes: Vec<[Mix; 2]>) -> Strategies {
    for &state in &graph.core {
        mixes[state] = mixes[state].map(|mix| without_below(mix, NEGLIGIBLE));
    }
    let mut scores = floors::of_core(graph, &mixes);
    let mut kernel = Kernel::default();
    for &state in &graph.fringe {
        mixes[state] = graph.round(&scores, state).solve(&mut kernel);
        scores[state] = graph.expected(&scores, state, &mixes[state]);
    }
    let completed = |floor| floors::completed(graph, floor);
    let values: Vec<Scores> = scores.iter().map(completed).collect();
    let ceilings = ceilings::find(graph, &mixes, values.clone(), MARGIN);
    let bounds = ceilings.as_flattened().iter().zip(scores.as_flattened());
    let gap = greatest(bounds.map(|(ceiling, floor)| ceiling - floor));
    Strategies { mixes, values, gap }
}
