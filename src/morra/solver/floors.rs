//! The expected scores of given strategies, bounded from below.

use super::graph::{Graph, Scores};
use super::linear::greatest;
use super::matrix::Mix;

pub const PRECISION: f64 = 1e-8;
/// Bound the time spent on reaching that precision.
const MAX_UPDATES: usize = 100_000_000;
const MAX_SWEEPS: usize = 10_000;

/// The scores in the core, from below. What a state's scores lack of a total of 1 bounds their error.
pub fn of_core(graph: &Graph, mixes: &[[Mix; 2]]) -> Vec<Scores> {
    let mut table = graph.table(0.0);
    let can_end = graph.can_end(mixes);
    let (ending, endless): (Vec<usize>, Vec<usize>) =
        graph.core.iter().partition(|&&state| can_end[state]);
    for state in endless {
        table[state][..graph.players].fill(graph.draw());
    }
    for _ in 0..graph.sweeps_within(MAX_UPDATES).min(MAX_SWEEPS) {
        let mut error = 0.0;
        for &state in &ending {
            table[state] = graph.expected(&table, state, &mixes[state]);
            error = greatest([error, unassigned(&table[state])]);
        }
        if error < PRECISION {
            break;
        }
    }
    table
}

/// The scores in every state, each [`completed`].
pub fn values_of(graph: &Graph, mixes: &[[Mix; 2]]) -> Vec<Scores> {
    let mut table = of_core(graph, mixes);
    for &state in &graph.fringe {
        table[state] = graph.expected(&table, state, &mixes[state]);
    }
    table.iter().map(|floor| completed(graph, floor)).collect()
}

/// A floor with what it lacks shared out evenly.
pub fn completed(graph: &Graph, floor: &Scores) -> Scores {
    let mut scores = *floor;
    for score in &mut scores[..graph.players] {
        *score += unassigned(floor) * graph.draw();
    }
    scores
}

/// Never negative, even by rounding, or a seat with no chance would get less than 0.
fn unassigned(floor: &Scores) -> f64 {
    (1.0 - floor.iter().sum::<f64>()).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::{Graph, completed};
    use crate::morra::Direction;
    use crate::morra::testing::board;

    #[test]
    fn rounding_never_makes_a_score_negative() {
        let graph = Graph::new(&board("trap"), 3, Direction::Clockwise);
        let scores = completed(&graph, &[0.5, 0.5 + f64::EPSILON, 0.0, 0.0]);
        assert!(scores.iter().all(|&score| score >= 0.0), "{scores:?}");
    }
}
