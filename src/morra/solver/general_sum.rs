//! Three and four players: each round is a general-sum game between its two seats.

use super::graph::{Graph, Scores};
use super::linear::greatest;
use super::matrix::{Kernel, MatrixGame, Mix, sum_odds};
use super::{Strategies, certificate};

fn env(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

pub fn solve(graph: &Graph) -> Strategies {
    let t = std::time::Instant::now();
    let mut values = graph.table(graph.draw());
    let mut kernels = vec![Kernel::default(); graph.next.len()];
    let mut mixes = vec![[[0.25; 4]; 2]; graph.next.len()];
    let (tol, damp, sweeps) = (
        env("TOL", 1e-4),
        env("DAMP", 1.0),
        env("SWEEPS", 200.0) as usize,
    );
    for sweep in 0..sweeps {
        let (mut changed, mut worst, mut total) = (0, 0.0f64, 0.0);
        for state in graph.states() {
            let game = MatrixGame::of_sums([0, 1].map(|role| graph.by_sum(&values, state, role)));
            let regret = game.regret(&mixes[state]);
            worst = worst.max(regret);
            total += regret;
            if regret > tol {
                mixes[state] = game.solve(&mut kernels[state]);
                changed += 1;
            }
            let new = graph.expected(&values, state, &mixes[state]);
            values[state] =
                std::array::from_fn(|r| values[state][r] + damp * (new[r] - values[state][r]));
        }
        if sweep % (sweeps / 10) == 0 {
            log::debug!(
                "{sweep}: {changed} worst {worst:.2e} mean {:.2e} {:?}",
                total / graph.next.len() as f64,
                t.elapsed()
            );
        }
    }
    certified(graph, mixes)
}

fn certified(graph: &Graph, mixes: Vec<[Mix; 2]>) -> Strategies {
    let floors = floors(graph, &mixes);
    let values: Vec<Scores> = floors
        .iter()
        .map(|floor| share_the_rest(graph, floor))
        .collect();
    let ceilings = certificate::best_reply_ceilings(graph, &mixes, &values, 1e-4);
    let gains = ceilings.as_flattened().iter().zip(floors.as_flattened());
    let gap = greatest(gains.map(|(ceiling, floor)| ceiling - floor));
    Strategies { mixes, values, gap }
}

/// The expected scores under `mixes`, from below: what they lack of a total of 1 bounds the error.
fn floors(graph: &Graph, mixes: &[[Mix; 2]]) -> Vec<Scores> {
    let mut table = graph.table(0.0);
    let can_end = can_end(graph, mixes);
    for state in graph.states().filter(|&state| !can_end[state]) {
        table[state][..graph.players].fill(graph.draw());
    }
    for _ in 0..graph.sweeps_within(1_000_000_000).min(100_000) {
        let mut unknown = 0.0;
        for state in graph.states().filter(|&state| can_end[state]) {
            table[state] = graph.expected(&table, state, &mixes[state]);
            unknown = greatest([unknown, 1.0 - table[state].iter().sum::<f64>()]);
        }
        if unknown < 1e-7 {
            break;
        }
    }
    table
}

fn share_the_rest(graph: &Graph, floor: &Scores) -> Scores {
    let share = (1.0 - floor.iter().sum::<f64>()) * graph.draw();
    std::array::from_fn(|role| {
        if role < graph.players {
            floor[role] + share
        } else {
            0.0
        }
    })
}

/// Whether play by `mixes` can end, from each state.
pub fn can_end(graph: &Graph, mixes: &[[Mix; 2]]) -> Vec<bool> {
    let mut can_end = vec![false; graph.next.len()];
    can_end.resize(graph.next.len() + graph.players, true);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for state in graph.states() {
            let leads_on = |(&next, odds): (&u32, f64)| odds > 0.0 && can_end[next as usize];
            if !can_end[state]
                && graph.next[state]
                    .iter()
                    .zip(sum_odds(&mixes[state]))
                    .any(leads_on)
            {
                (can_end[state], changed) = (true, true);
            }
        }
    }
    can_end
}
