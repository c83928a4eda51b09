//! Whole solutions, against the vectors and against the rules themselves.

use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::graph::Graph;
use super::{Solution, audit, ceilings, greatest, hand_values, linear, matrix};
use crate::morra::error::Error;
use crate::morra::rules::{Board, Direction, Game, Place, Position};
use crate::morra::testing::{board, vectors};

fn position(board: &Arc<Board>, fen: &str) -> Position {
    let game = Game::from_fen(Arc::clone(board), fen).unwrap();
    game.position().clone()
}

fn assert_values_match(board_name: &str, file: &str) {
    let board = board(board_name);
    let solutions = Direction::BOTH.map(|way| Solution::new(&board, 2, way, None).unwrap());
    assert!(solutions.iter().all(Solution::is_certified));
    for [fen, expected] in vectors(file) {
        let position = position(&board, &fen);
        let values = solutions[position.direction as usize].values(&position);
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
fn wild_board(seed: u64) -> Arc<Board> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let rings = (0..rng.random_range(1..=3))
        .map(|_| rng.random_range(2..=8))
        .collect();
    let mut board = Board::blank("wild".to_owned(), rings);
    let places: Vec<Place> = board.places().collect();
    let density = rng.random_range(0.1..0.9);
    for &place in &places {
        let targets = places.iter().filter(|target| target.ring != place.ring);
        let target = targets.chain(&[Place::CENTRE; 3]).choose(&mut rng).copied();
        board.set_spot(place, target.filter(|_| rng.random_bool(density)));
    }
    Arc::new(board)
}

/// The most that `seat` gains by its best reply from any position, by plain value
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
        let by_sum = std::array::from_fn(|sum| {
            let after = Position {
                rounds: 0,
                ..position.after_round(board, sum as u8).0
            };
            table
                .get(&after)
                .copied()
                .unwrap_or_else(|| solution.values(&after)[seat])
        });
        let mixes = [position.owner, position.rival()].map(|seat| solution.mix(position, seat));
        let worth = match position.role(seat) {
            role @ (0 | 1) => greatest(hand_values(&by_sum, &mixes[1 - role])),
            _ => linear::dot(&by_sum, &matrix::sum_odds(&mixes)),
        };
        table.insert(position.clone(), worth);
    }
    greatest(
        table
            .iter()
            .map(|(position, best)| best - solution.values(position)[seat]),
    )
}

#[test]
fn wild_boards_are_certified_for_two() {
    for seed in 0..100 {
        let solution = Solution::new(&wild_board(seed), 2, Direction::Clockwise, None).unwrap();
        assert!(solution.is_certified(), "seed {seed}: {}", solution.gap());
        assert!(passes_the_audit(&solution), "seed {seed}");
    }
}

/// A solution that did not would be solved again at every start.
fn passes_the_audit(solution: &Solution) -> bool {
    audit::passes(&solution.graph, &solution.strategies)
}

fn assert_wild_boards_pass_the_audit(players: usize, most_places: usize, count: usize) {
    let boards = (0..).map(wild_board);
    for board in boards.filter(|b| b.size() <= most_places).take(count) {
        let solution = Solution::new(&board, players, Direction::Clockwise, None).unwrap();
        assert!(passes_the_audit(&solution), "{}", board.to_toml());
    }
}

#[test]
fn wild_boards_pass_the_audit_for_three() {
    assert_wild_boards_pass_the_audit(3, 6, 10);
}

#[test]
#[ignore = "solves 1,180 boards"]
fn many_wild_boards_pass_the_audit() {
    assert_wild_boards_pass_the_audit(2, 24, 1000);
    assert_wild_boards_pass_the_audit(3, 9, 150);
    assert_wild_boards_pass_the_audit(4, 5, 30);
}

#[test]
fn the_gap_for_three_is_small_and_is_what_a_best_reply_gains() {
    let solution = Solution::new(&board("small"), 3, Direction::Anticlockwise, None).unwrap();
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
    let solution = Solution::new(&trap, 4, Direction::Clockwise, None).unwrap();
    assert!(solution.is_certified(), "{}", solution.gap());
    assert!(gain_by_the_rules(&solution, 3, 10) <= solution.gap());
    let stuck = position(&trap, "b1,b2,b1,b1 3 cw 0");
    assert_eq!(solution.values(&stuck).as_slice(), [0.25; 4]);
    assert!(solution.measures().endless > 0.0);
}

#[test]
fn the_certificate_sees_through_a_strategy_that_waits_for_ever() {
    // Whoever shows 0 on this board never arrives, and whoever shows 1 against 0 wins at once.
    let board = Arc::new(Board::parse("rings = [9]\nspots.a2 = 'centre'").unwrap());
    let graph = Graph::new(&board, 2, Direction::Clockwise);
    let waiting = vec![[[1.0, 0.0, 0.0, 0.0]; 2]; graph.live_states()];
    let ceilings = ceilings::find(&graph, &waiting, graph.table(0.5), 1e-8);
    let position = position(&board, "a1,a5 1 cw 0");
    assert!(ceilings[graph.state_of(&position)][0] > 1.0 - 1e-9);
}

#[test]
fn a_board_that_defeats_the_solver_gets_its_true_gap() {
    // The owner nears a sure win only by taking ever rarer risks, beyond the reach of a double.
    let board = Board::parse("rings = [7, 2]\nspots = { a3 = 'b1', a7 = 'centre' }").unwrap();
    let solution = Solution::new(&Arc::new(board), 2, Direction::Clockwise, None).unwrap();
    assert!(
        !solution.is_certified() && solution.gap() < 0.01,
        "{}",
        solution.gap()
    );
    assert!(solution.report().to_string().contains("NOT certified"));
    assert!(passes_the_audit(&solution));
}

#[test]
fn measures_match_a_game_that_can_be_worked_out_by_hand() {
    // In a ring of two the sum's parity is a coin toss, and a push always wins for the other side.
    let board = Board::parse("rings = [2]\nspots.a2 = 'centre'").unwrap();
    let solution = Solution::new(&Arc::new(board), 2, Direction::Clockwise, None).unwrap();
    let measures = solution.measures();
    assert!((measures.scores[0] - 0.5).abs() < 1e-7, "{measures:?}");
    assert_eq!((measures.median_rounds, measures.endless), (Some(1), 0.0));
    assert!((measures.mixed_rounds - 1.0).abs() < 1e-9);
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
        let solution = Solution::new(&board, players, Direction::Clockwise, None);
        assert_eq!(solution.err(), Some(refusal));
    }
}

#[test]
fn a_hand_that_best_play_shows_costs_exactly_nothing() {
    let solution = Solution::new(&board("small"), 2, Direction::Clockwise, None).unwrap();
    for [fen, _] in vectors("morra-values.tsv") {
        let position = position(solution.board(), &fen);
        for (balls, odds) in (0..).zip(solution.mix(&position, 0)) {
            let cost = solution.cost(&position, 0, balls);
            assert!(odds < 1e-6 || cost == 0.0, "{fen}: {cost}");
            assert!(
                cost.to_string().len() <= "0.123456789".len(),
                "{fen}: {cost}"
            );
        }
    }
}
