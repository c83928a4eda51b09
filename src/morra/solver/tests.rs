use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::morra::notation;
use crate::morra::tests::{board, vectors};

fn assert_values_match(board_name: &str, file: &str) {
    let board = board(board_name);
    let solutions = Direction::BOTH.map(|way| Solution::solve(&board, 2, way).unwrap());
    assert!(solutions.iter().all(Solution::is_certified));
    for [fen, expected] in vectors(file) {
        let position = notation::position(&board, &fen).unwrap();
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
