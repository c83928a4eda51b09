//! Whole solutions, against the vectors and against the rules themselves.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::graph::Graph;
use super::monitor::Monitor;
use super::{Solution, audit, bounds, dot, hand_values, max_of, sum_probabilities};
use crate::morra::error::Error;
use crate::morra::rules::{Board, Direction, Game, Place, Position};
use crate::morra::testing::{board, vectors};

pub fn graph(board: &Arc<Board>, players: usize, direction: Direction) -> Graph {
    let mut graph = Graph::empty(board, players, direction);
    Monitor::run_to_end(|monitor| graph.build(monitor));
    graph
}

pub fn solve(board: &Arc<Board>, players: usize, direction: Direction) -> Solution {
    Solution::solve(&Game::new(Arc::clone(board), players, direction).unwrap()).unwrap()
}

fn position(board: &Arc<Board>, fen: &str) -> Position {
    let game = Game::from_fen(Arc::clone(board), fen).unwrap();
    game.position().clone()
}

fn assert_values_match(board_name: &str, file: &str) {
    let board = board(board_name);
    let solutions = Direction::BOTH.map(|way| solve(&board, 2, way));
    assert!(solutions.iter().all(Solution::is_certified));
    for [fen, expected] in vectors(file) {
        let position = position(&board, &fen);
        let values = solutions[position.direction as usize].values_at(&position);
        let expected: f64 = expected.parse().unwrap();
        assert!((values[0] - expected).abs() < 1e-7, "{fen}: {values:?}");
        assert!(
            (values[1] - (1.0 - expected)).abs() < 1e-7,
            "{fen}: {values:?}"
        );
    }
}

#[test]
fn values_match_the_vectors() {
    assert_values_match("small", "morra-values.tsv");
}

#[test]
fn values_match_the_vectors_where_play_can_be_endless() {
    assert_values_match("trap", "morra-values-trap.tsv");
}

/// A small board with spots at random: most have dead ends, forced wins or ways to stall.
fn random_board(seed: u64) -> Arc<Board> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let rings = (0..rng.random_range(1..=3))
        .map(|_| rng.random_range(2..=8))
        .collect();
    let mut board = Board::blank("random".to_owned(), rings);
    let places: Vec<Place> = board.places().collect();
    let density = rng.random_range(0.1..0.9);
    for &place in &places {
        let targets = places.iter().filter(|target| target.ring != place.ring);
        let target = targets.chain(&[Place::CENTRE; 3]).choose(&mut rng).copied();
        board.set_spot(place, target.filter(|_| rng.random_bool(density)));
    }
    Arc::new(board)
}

/// The most that `seat` gains by its best response from any position, by plain value
/// iteration on the rules themselves. Starting from the strategies' own values, each sweep allows
/// one more round of deviation, so the result never overstates the gain.
fn gain_by_the_rules(solution: &Solution, seat: usize, sweeps: usize) -> f64 {
    let board = solution.board();
    let mut positions = vec![solution.start()];
    for _ in 0..solution.graph.players {
        let extended = |position: &Position| {
            board
                .places()
                .map(|place| position.after_placing(place))
                .collect::<Vec<_>>()
        };
        positions = positions.iter().flat_map(extended).collect();
    }
    let with_each_owner = |position: Position| {
        (0..solution.graph.players).map(move |owner| Position {
            owner,
            ..position.clone()
        })
    };
    let positions: Vec<Position> = positions.into_iter().flat_map(with_each_owner).collect();
    let mut table: HashMap<Position, f64> = HashMap::new();
    for position in std::iter::repeat_n(&positions, sweeps).flatten() {
        let payoffs = std::array::from_fn(|sum| {
            let after = Position {
                rounds: 0,
                ..position.after_round(board, sum as u8).0
            };
            table
                .get(&after)
                .copied()
                .unwrap_or_else(|| solution.values_at(&after)[seat])
        });
        let profiles =
            [position.owner, position.rival()].map(|seat| solution.strategy_at(position, seat));
        let value = match position.role(seat) {
            role @ (0 | 1) => max_of(hand_values(&payoffs, &profiles[1 - role])),
            _ => dot(&payoffs, &sum_probabilities(&profiles)),
        };
        table.insert(position.clone(), value);
    }
    max_of(
        table
            .iter()
            .map(|(position, best)| best - solution.values_at(position)[seat]),
    )
}

#[test]
fn random_boards_are_certified_for_two() {
    for seed in 0..100 {
        let solution = solve(&random_board(seed), 2, Direction::Clockwise);
        assert!(solution.is_certified(), "seed {seed}: {}", solution.gap());
        assert!(passes_the_audit(&solution), "seed {seed}");
    }
}

/// A solution that failed the audit would be solved again at every start.
fn passes_the_audit(solution: &Solution) -> bool {
    audit::passes(&solution.graph, &solution.strategies)
}

fn assert_random_boards_pass_the_audit(players: usize, most_places: usize, count: usize) {
    let boards = (0..).map(random_board);
    for board in boards.filter(|b| b.size() <= most_places).take(count) {
        let solution = solve(&board, players, Direction::Clockwise);
        assert!(passes_the_audit(&solution), "{}", board.to_toml());
    }
}

#[test]
fn random_boards_pass_the_audit_for_three() {
    assert_random_boards_pass_the_audit(3, 6, 10);
}

#[test]
#[ignore = "solves 1,180 boards"]
fn many_random_boards_pass_the_audit() {
    assert_random_boards_pass_the_audit(2, 24, 1000);
    assert_random_boards_pass_the_audit(3, 9, 150);
    assert_random_boards_pass_the_audit(4, 5, 30);
}

#[test]
fn the_gap_for_three_is_small_and_is_what_a_best_response_gains() {
    let solution = solve(&board("small"), 3, Direction::Anticlockwise);
    assert!(solution.is_certified(), "{}", solution.gap());
    let gain = gain_by_the_rules(&solution, 1, 30);
    assert!(
        (0.8 * solution.gap()..=solution.gap()).contains(&gain),
        "{gain}, {}",
        solution.gap()
    );
}

#[test]
fn four_players_share_endless_play() {
    let trap = board("trap");
    let solution = solve(&trap, 4, Direction::Clockwise);
    assert!(solution.is_certified(), "{}", solution.gap());
    assert!(gain_by_the_rules(&solution, 3, 10) <= solution.gap());
    let stuck = position(&trap, "b1,b2,b1,b1 3 cw 0");
    assert_eq!(solution.values_at(&stuck).as_slice(), [0.25; 4]);
    assert!(solution.statistics().endless > 0.0);
}

#[test]
fn the_certificate_sees_through_a_strategy_that_waits_for_ever() {
    // Whoever shows 0 on this board never arrives, and whoever shows 1 against 0 wins at once.
    let board = Arc::new(Board::parse("rings = [9]\nspots.a2 = 'centre'").unwrap());
    let graph = graph(&board, 2, Direction::Clockwise);
    let waiting = vec![[[1.0, 0.0, 0.0, 0.0]; 2]; graph.live_states()];
    let upper = Monitor::run_to_end(|m| bounds::upper(&graph, &waiting, graph.table(0.5), 1e-8, m));
    let position = position(&board, "a1,a5 1 cw 0");
    assert!(upper[graph.state_of(&position)][0] > 1.0 - 1e-9);
}

#[test]
fn a_board_that_defeats_the_solver_gets_its_true_gap() {
    // The owner nears a sure win only by taking ever rarer risks, beyond the reach of a double.
    let board = Board::parse("rings = [7, 2]\nspots = { a3 = 'b1', a7 = 'centre' }").unwrap();
    let solution = solve(&Arc::new(board), 2, Direction::Clockwise);
    assert!(
        !solution.is_certified() && solution.gap() < 0.01,
        "{}",
        solution.gap()
    );
    assert!(solution.report().to_string().contains("NOT certified"));
    assert!(passes_the_audit(&solution));
}

#[test]
fn statistics_match_a_game_that_can_be_worked_out_by_hand() {
    // In a ring of two the sum's parity is a coin toss, and a push always wins for the other side.
    let board = Board::parse("rings = [2]\nspots.a2 = 'centre'").unwrap();
    let solution = solve(&Arc::new(board), 2, Direction::Clockwise);
    let statistics = solution.statistics();
    assert!((statistics.scores[0] - 0.5).abs() < 1e-7, "{statistics:?}");
    assert_eq!(
        (statistics.median_rounds, statistics.endless),
        (Some(1), 0.0)
    );
    assert!((statistics.mixed_rounds - 1.0).abs() < 1e-9);
}

#[test]
fn one_place_past_a_limit_is_refused_with_the_size_that_would_work() {
    for (players, rings) in [(2, vec![99, 99, 99, 99, 5]), (3, vec![51]), (4, vec![31])] {
        let board = Arc::new(Board::blank("too large".to_owned(), rings));
        let refusal = Error::TooLarge {
            places: board.size(),
            players,
            limit: board.size() - 1,
        };
        let game = Game::new(board, players, Direction::Clockwise).unwrap();
        assert_eq!(Solution::solve(&game).err(), Some(refusal));
    }
}

#[test]
fn a_hand_that_the_equilibrium_plays_costs_exactly_nothing() {
    let solution = solve(&board("small"), 2, Direction::Clockwise);
    for [fen, _] in vectors("morra-values.tsv") {
        let position = position(solution.board(), &fen);
        for (balls, probability) in (0..).zip(solution.strategy_at(&position, 0)) {
            let cost = solution.hand_cost(&position, 0, balls);
            assert!(probability < 1e-6 || cost == 0.0, "{fen}: {cost}");
            assert!(
                cost.to_string().len() <= "0.123456789".len(),
                "{fen}: {cost}"
            );
        }
    }
}

#[cfg(feature = "parallel")]
#[test]
fn the_number_of_threads_changes_no_bit() {
    let wide = "rings = [60, 30]\nspots = { a2 = 'b1', a31 = 'b9', b3 = 'centre', b20 = 'a7' }";
    for (board, players) in [(board("small"), 3), (Board::parse(wide).unwrap().into(), 2)] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            (pool.unwrap()).install(|| solve(&board, players, Direction::Clockwise).to_bytes())
        });
        assert!(one.is_some() && one == three, "{players} players");
    }
}

#[test]
fn a_solve_that_is_stopped_at_any_stage_gives_usable_strategies_and_a_true_gap() {
    let wide = "rings = [40, 10]\nspots = { a2 = 'b1', a21 = 'b5', b3 = 'centre' }";
    for (board, players) in [(board("trap"), 3), (Board::parse(wide).unwrap().into(), 2)] {
        let game = Game::new(board, players, Direction::Clockwise).unwrap();
        for stop_at in [-1.0, 0.0, 0.05, 0.5, 0.9] {
            let (stop, mut fractions) = (AtomicBool::new(stop_at < 0.0), Vec::new());
            let solution = Solution::solve_with(&game, &stop, |progress| {
                fractions.push(progress.fraction);
                stop.store(progress.fraction >= stop_at, Ordering::Relaxed);
            });
            let solution = solution.unwrap();
            assert!(solution.was_stopped() && !solution.is_certified());
            assert!(solution.to_bytes().is_none());
            assert!(fractions.is_sorted());
            assert!(fractions.iter().filter(|&&done| done >= stop_at).count() <= 1);
            assert!((gain_by_the_rules(&solution, 0, 3)..=1.0).contains(&solution.gap()));
            let strategies = &solution.strategies;
            for row in strategies
                .profiles
                .as_flattened()
                .iter()
                .chain(&strategies.values)
            {
                assert!(row.iter().all(|&x| x >= 0.0), "{row:?}");
                assert!((row.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{row:?}");
            }
            assert!(!solution.best_places(&game).unwrap().is_empty());
        }
    }
}

#[test]
fn a_quick_solve_finishes_whatever_the_stop_flag_says() {
    for board in [Board::built_in(), board("small"), board("trap")] {
        for direction in Direction::BOTH {
            let game = Game::new(Arc::clone(&board), 2, direction).unwrap();
            let solution = Solution::solve_with(&game, &AtomicBool::new(true), |_| {});
            assert!(solution.unwrap().is_certified());
        }
    }
}

#[test]
fn a_solution_refuses_questions_that_it_cannot_answer() {
    let solution = solve(&board("small"), 2, Direction::Clockwise);
    let game = |name, fen| Game::from_fen(board(name), fen).unwrap();
    for other in [
        game("trap", "a1,a2 1 cw"),
        game("small", "a1,a2,a3 1 cw"),
        game("small", "a1,a2 1 ccw"),
    ] {
        assert_eq!(solution.values(&other), Err(Error::OtherGame));
        assert_eq!(solution.mixed_strategy(&other, 0), Err(Error::OtherGame));
        assert_eq!(solution.best_places(&other), Err(Error::OtherGame));
    }
    let strategy = |fen, seat| solution.mixed_strategy(&game("small", fen), seat);
    assert_eq!(strategy("a1,- 2 cw", 1), Err(Error::StillPlacing));
    assert_eq!(strategy("a1,centre 1 cw", 0), Err(Error::GameOver));
    assert_eq!(strategy("a1,a2 1 cw", 2), Err(Error::NoHand(2)));
    let placed = solution.best_places(&game("small", "a1,a2 1 cw"));
    assert_eq!(placed, Err(Error::AlreadyPlaced));
}
