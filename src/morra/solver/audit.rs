//! Whether strategies from a file fit the game. A checksum only shows that nothing changed them.
//!
//! Every state is checked against the rules, one round deep. The gap itself is not proved again,
//! which would take a good part of the time that the file is there to save.

use super::graph::{Graph, Scores};
use super::strategies::{Strategies, TIE};
use super::{ceilings, floors};

/// The tables must have the graph's sizes, but may hold any numbers.
pub fn passes(graph: &Graph, strategies: &Strategies) -> bool {
    let Strategies { mixes, values, gap } = strategies;
    // A value may be out by the gap, and so may those one round later.
    let slack = 2.0 * strategies.whole_gap();
    let wins = &values[graph.live_states()..];
    is_share(*gap)
        && (mixes.as_flattened().iter().chain(values)).all(|row| is_distribution(row))
        && wins.iter().copied().eq(graph.wins())
        && values_come_of_mixes(graph, strategies, slack)
        && ceilings::nearly_hold(graph, mixes, values, slack)
}

fn values_come_of_mixes(graph: &Graph, strategies: &Strategies, slack: f64) -> bool {
    if graph.players == 2 {
        return values_follow_play(graph, strategies, slack);
    }
    // With more players the gap is far too coarse a measure of the values. They are precise, unless
    // games are so long that the solver had to stop short, and then the same work gives them again.
    values_follow_play(graph, strategies, floors::PRECISION) || {
        let again = floors::values_of(graph, &strategies.mixes);
        let mut rows = again.iter().zip(&strategies.values);
        rows.all(|(again, stored)| are_close(again, stored, TIE))
    }
}

/// Whether each value is what the next round is expected to bring, and endless play is a draw.
fn values_follow_play(graph: &Graph, strategies: &Strategies, slack: f64) -> bool {
    let Strategies { mixes, values, .. } = strategies;
    let can_end = graph.can_end(mixes);
    let draws = graph.same_for_all(graph.draw());
    (0..graph.live_states()).all(|state| {
        let expected = graph.expected(values, state, &mixes[state]);
        are_close(&values[state], &expected, slack)
            && (can_end[state] || are_close(&values[state], &draws, slack))
    })
}

fn are_close(a: &Scores, b: &Scores, slack: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= slack)
}

fn is_distribution(shares: &[f64]) -> bool {
    shares.iter().copied().all(is_share) && (shares.iter().sum::<f64>() - 1.0).abs() <= TIE
}

/// Never true of NaN, nor of -0, which would be printed with its sign.
fn is_share(number: f64) -> bool {
    number.is_sign_positive() && number <= 1.0 + TIE
}

#[cfg(test)]
mod tests {
    use super::{Graph, Strategies, floors, passes, values_follow_play};
    use crate::morra::rules::{Board, Direction, Game};
    use crate::morra::solver::{file, general_sum, zero_sum};
    use crate::morra::testing::{board, stored_solution};

    struct Fixture {
        graph: Graph,
        sound: Strategies,
    }

    impl Fixture {
        fn new(players: usize) -> Self {
            let graph = Graph::new(&board("trap"), players, Direction::Clockwise);
            let sound = match players {
                2 => zero_sum::solve(&graph),
                _ => file::parse(&stored_solution(&file::name(&graph)), &graph).unwrap(),
            };
            assert!(passes(&graph, &sound));
            Self { graph, sound }
        }

        #[track_caller]
        fn refuses(&self, change: impl FnOnce(&mut Strategies)) {
            let mut crafted = self.sound.clone();
            change(&mut crafted);
            assert!(!passes(&self.graph, &crafted));
        }
    }

    fn one_ring(players: usize) -> Graph {
        let board = Board::parse("rings = [5]\nspots.a2 = 'centre'").unwrap();
        Graph::new(&board.into(), players, Direction::Clockwise)
    }

    #[test]
    fn numbers_that_are_no_shares_are_refused() {
        for fixture in [2, 3].map(Fixture::new) {
            for x in [f64::NAN, f64::INFINITY, f64::MAX, -0.5, 2.0] {
                fixture.refuses(|s| s.mixes[7][1][2] = x);
                fixture.refuses(|s| s.values[7][1] = x);
                fixture.refuses(|s| s.gap = x);
            }
            fixture.refuses(|s| s.mixes[7][0] = [0.0; 4]);
            fixture.refuses(|s| s.mixes[7][0] = [1.5, -0.5, 0.0, 0.0]);
            fixture.refuses(|s| s.values[7][3] = -0.0);
        }
    }

    #[test]
    fn a_value_that_is_out_in_the_fifth_decimal_is_refused_in_any_state() {
        for fixture in [2, 3].map(Fixture::new) {
            for state in 0..fixture.graph.all_states() {
                fixture.refuses(|s| {
                    s.values[state][0] += 1e-5;
                    s.values[state][1] -= 1e-5;
                });
            }
        }
    }

    #[test]
    fn weak_play_with_its_true_values_cannot_claim_a_small_gap() {
        for fixture in [2, 3].map(Fixture::new) {
            let graph = &fixture.graph;
            fixture.refuses(|s| {
                s.mixes.fill([[0.7, 0.1, 0.1, 0.1]; 2]);
                s.values = floors::values_of(graph, &s.mixes);
                assert!(values_follow_play(graph, s, floors::PRECISION));
            });
        }
    }

    #[test]
    fn endless_play_cannot_be_passed_off_as_anything_but_a_draw() {
        let graph = one_ring(2);
        let mixes = vec![[[1.0, 0.0, 0.0, 0.0]; 2]; graph.live_states()];
        let mut idle = Strategies {
            values: floors::values_of(&graph, &mixes),
            mixes,
            gap: 0.0,
        };
        assert!(values_follow_play(&graph, &idle, floors::PRECISION));
        // Each of these two states leads only to the other, so their values still agree.
        for (fen, score) in [("a1,a3 1 cw", 0.75), ("a1,a3 2 cw", 0.25)] {
            let game = Game::from_fen(graph.board.clone(), fen).unwrap();
            idle.values[graph.state_of(game.position())] = [score, 1.0 - score, 0.0, 0.0];
        }
        assert!(!values_follow_play(&graph, &idle, 0.1));
    }

    #[test]
    fn the_solution_of_another_board_of_the_same_size_is_refused() {
        let text = board("trap").to_toml().replace("a3", "a4");
        let other = Board::parse(&text).unwrap().into();
        let other = general_sum::solve(&Graph::new(&other, 3, Direction::Clockwise));
        Fixture::new(3).refuses(|s| *s = other);
    }

    #[test]
    fn values_that_the_solver_had_to_leave_imprecise_pass() {
        // Pieces that stand apart move only on the rival's 1, which is all but never shown.
        let graph = one_ring(3);
        let mixes = vec![[[1.0, 0.0, 0.0, 0.0], [0.9999, 0.0001, 0.0, 0.0]]; graph.live_states()];
        let slow = Strategies {
            values: floors::values_of(&graph, &mixes),
            mixes,
            gap: 1.0,
        };
        assert!(!values_follow_play(&graph, &slow, floors::PRECISION));
        assert!(passes(&graph, &slow));
    }
}
