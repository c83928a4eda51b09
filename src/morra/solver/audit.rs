//! Checks that strategies from a file fit the game. A checksum only shows that they are undamaged.
//!
//! Every state is checked against the rules, one round deep. The gap itself is not proved again,
//! as that would take much of the time that the file saves.

use super::bounds;
use super::graph::{Graph, Scores};
use super::monitor::Monitor;
use super::strategies::{Strategies, TIE};

/// The tables must have the graph's sizes, but may hold any numbers.
pub fn passes(graph: &Graph, strategies: &Strategies) -> bool {
    let Strategies {
        profiles,
        values,
        gap,
    } = strategies;
    // A value may be out by the gap, and so may those one round later.
    let slack = 2.0 * strategies.total_gap();
    let wins = &values[graph.live_states()..];
    is_probability(*gap)
        && (profiles.as_flattened().iter().chain(values)).all(|row| is_distribution(row))
        && wins.iter().copied().eq(graph.wins())
        && values_match_profiles(graph, strategies, slack)
        && bounds::is_nearly_upper(graph, profiles, values, slack)
}

fn values_match_profiles(graph: &Graph, strategies: &Strategies, slack: f64) -> bool {
    if graph.players == 2 {
        return values_follow_play(graph, strategies, slack);
    }
    // With more players, the values are far more precise than the gap. The exception is games so
    // long that the solver hit its limit on work, and then repeating that work gives the same values.
    values_follow_play(graph, strategies, bounds::PRECISION) || {
        let again = bounds::evaluate(graph, &strategies.profiles);
        let mut rows = again.iter().zip(&strategies.values);
        rows.all(|(again, stored)| are_close(again, stored, TIE))
    }
}

/// Whether each value is what the next round is expected to bring, and endless play is a draw.
fn values_follow_play(graph: &Graph, strategies: &Strategies, slack: f64) -> bool {
    let Strategies {
        profiles, values, ..
    } = strategies;
    let can_end =
        Monitor::run_to_end(|monitor| graph.can_end(|state| profiles[state], monitor.stop_flag()));
    let draws = graph.same_for_all(graph.draw());
    (0..graph.live_states()).all(|state| {
        let expected = graph.expectation(values, state, &profiles[state]);
        are_close(&values[state], &expected, slack)
            && (can_end[state] || are_close(&values[state], &draws, slack))
    })
}

fn are_close(a: &Scores, b: &Scores, slack: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= slack)
}

fn is_distribution(numbers: &[f64]) -> bool {
    numbers.iter().copied().all(is_probability) && (numbers.iter().sum::<f64>() - 1.0).abs() <= TIE
}

/// This is false for NaN, and for -0, which would be printed with its sign.
fn is_probability(number: f64) -> bool {
    number.is_sign_positive() && number <= 1.0 + TIE
}

#[cfg(test)]
mod tests {
    use super::{Graph, Strategies, bounds, passes, values_follow_play};
    use crate::morra::rules::{Board, Direction, Game};
    use crate::morra::solver::Solution;
    use crate::morra::solver::tests::{graph, solve};
    use crate::morra::testing::{board, stored_solution};

    struct Fixture {
        graph: Graph,
        sound: Strategies,
    }

    impl Fixture {
        fn new(players: usize) -> Self {
            let (game, bytes) = stored_solution();
            let Solution {
                graph,
                strategies: sound,
                ..
            } = match players {
                2 => solve(&board("trap"), 2, Direction::Clockwise),
                _ => Solution::from_bytes(&game, &bytes).unwrap(),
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
        graph(&board.into(), players, Direction::Clockwise)
    }

    #[test]
    fn numbers_that_are_not_probabilities_are_refused() {
        for fixture in [2, 3].map(Fixture::new) {
            for x in [f64::NAN, f64::INFINITY, f64::MAX, -0.5, 2.0] {
                fixture.refuses(|s| s.profiles[7][1][2] = x);
                fixture.refuses(|s| s.values[7][1] = x);
                fixture.refuses(|s| s.gap = x);
            }
            fixture.refuses(|s| s.profiles[7][0] = [0.0; 4]);
            fixture.refuses(|s| s.profiles[7][0] = [1.5, -0.5, 0.0, 0.0]);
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
                s.profiles.fill([[0.7, 0.1, 0.1, 0.1]; 2]);
                s.values = bounds::evaluate(graph, &s.profiles);
                assert!(values_follow_play(graph, s, bounds::PRECISION));
            });
        }
    }

    #[test]
    fn endless_play_cannot_be_passed_off_as_anything_but_a_draw() {
        let graph = one_ring(2);
        let profiles = vec![[[1.0, 0.0, 0.0, 0.0]; 2]; graph.live_states()];
        let mut idle = Strategies {
            values: bounds::evaluate(&graph, &profiles),
            profiles,
            gap: 0.0,
        };
        assert!(values_follow_play(&graph, &idle, bounds::PRECISION));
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
        let other = solve(&other, 3, Direction::Clockwise).strategies;
        Fixture::new(3).refuses(|s| *s = other);
    }

    #[test]
    fn values_that_the_solver_had_to_leave_imprecise_pass() {
        // Pieces that stand apart move only on the rival's 1, which is all but never shown.
        let graph = one_ring(3);
        let profiles =
            vec![[[1.0, 0.0, 0.0, 0.0], [0.9999, 0.0001, 0.0, 0.0]]; graph.live_states()];
        let slow = Strategies {
            values: bounds::evaluate(&graph, &profiles),
            profiles,
            gap: 1.0,
        };
        assert!(!values_follow_play(&graph, &slow, bounds::PRECISION));
        assert!(passes(&graph, &slow));
    }
}
