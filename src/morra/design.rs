//! The search that designs the built-in board: hill climbing, with the solver to score each board.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::rules::{Board, Direction, Game, Place};
use super::solver::Solution;

const NAME: &str = "Reichenbach";
/// These are few enough places to solve for four. In a ring of four or fewer, uniform play is optimal.
const RINGS: [u8; 3] = [9, 7, 5];
const MEDIAN_ROUNDS: f64 = 24.0;
/// How many boards are solved.
const TRIALS: usize = 200;

impl Board {
    /// Designs a board. The same seed always gives the same one.
    pub(crate) fn design(seed: u64) -> Self {
        climb(seed, TRIALS)
    }
}

fn climb(seed: u64, trials: usize) -> Board {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut best = (f64::INFINITY, Board::blank(NAME.to_owned(), RINGS.to_vec()));
    for _ in 0..trials {
        let board = Arc::new(neighbour(&best.1, &mut rng));
        let penalties = Direction::BOTH.map(|direction| penalty(&board, direction));
        let worst = penalties[0].max(penalties[1]);
        if worst < best.0 {
            log::info!("a better board, with a penalty of {worst:.3}");
            best = (worst, Arc::unwrap_or_clone(board));
        }
    }
    best.1
}

/// A well-formed board a few spots away from this one.
fn neighbour(board: &Board, rng: &mut ChaCha8Rng) -> Board {
    let places: Vec<Place> = board.places().collect();
    loop {
        let mut changed = board.clone();
        // The change is usually small, but a blank board needs many spots at once.
        let most = if rng.random_bool(0.9) {
            3
        } else {
            2 * places.len()
        };
        for _ in 0..rng.random_range(1..=most) {
            let &place = places.choose(rng).expect("a board has places");
            let spots = [None, inwards(board, place), outwards(board, place)];
            changed.set_spot(place, spots[rng.random_range(0..spots.len())]);
        }
        if changed != *board && is_well_formed(&changed) {
            return changed;
        }
    }
}

fn inwards(board: &Board, place: Place) -> Option<Place> {
    nearest(board, place, place.ring + 1).or(Some(Place::CENTRE))
}

fn outwards(board: &Board, place: Place) -> Option<Place> {
    nearest(board, place, place.ring.checked_sub(1)?)
}

/// The place of `ring` at the nearest angle. Spots between such places never cross in a drawing.
fn nearest(board: &Board, place: Place, ring: u8) -> Option<Place> {
    let from = u32::from(board.rings()[usize::from(place.ring)]);
    let to = u32::from(*board.rings().get(usize::from(ring))?);
    let step = ((2 * u32::from(place.step) * to + from) / (2 * from) % to) as u8;
    Some(Place { ring, step })
}

/// Whether the board is easy to follow by eye, and has every place in play.
fn is_well_formed(board: &Board) -> bool {
    let has_a_way_back =
        |(from, to): (Place, Place)| to != Place::CENTRE && board.spot(to) == Some(from);
    let is_varied = |ring: u8| {
        let targets: Vec<Place> = board
            .ring(ring)
            .filter_map(|place| board.spot(place))
            .collect();
        let leads_out = ring == 0 || targets.iter().any(|target| target.ring < ring);
        let plain = board.ring(ring).count() - targets.len();
        leads_out && plain >= 2 && targets.len() >= 3
    };
    let is_connected = |way| board.unreachable(way).is_empty() && board.dead_ends(way).is_empty();
    !board.spots().any(has_a_way_back)
        && (0..RINGS.len() as u8).all(is_varied)
        && Direction::BOTH.into_iter().all(is_connected)
}

fn solve(board: &Arc<Board>, direction: Direction) -> Solution {
    let game = Game::new(Arc::clone(board), 2, direction);
    let solution = game.and_then(|game| Solution::solve(&game));
    solution.expect("a small board can be solved for two")
}

/// How far two-player games are from being fair, of the right length and mixed in every round.
/// Each term reaches 1 where a board stops being acceptable.
fn penalty(board: &Arc<Board>, direction: Direction) -> f64 {
    let solution = solve(board, direction);
    let statistics = solution.statistics();
    match statistics.median_rounds {
        Some(median) if solution.is_certified() && statistics.endless == 0.0 => {
            (statistics.scores[0] - 0.5).abs() / 0.02
                + (median as f64 - MEDIAN_ROUNDS).abs() / 10.0
                + (1.0 - statistics.mixed_states.min(statistics.mixed_rounds)) / 0.1
        }
        _ => f64::MAX,
    }
}

#[cfg(test)]
mod tests {
    use super::{Board, Direction, climb, is_well_formed, solve};

    #[test]
    fn the_built_in_board_is_worth_playing_both_ways() {
        let board = Board::built_in();
        assert!(is_well_formed(&board));
        for direction in Direction::BOTH {
            let solution = solve(&board, direction);
            let statistics = solution.statistics();
            assert!(solution.is_certified());
            assert!(statistics.scores.iter().all(|&score| score <= 0.52));
            assert!((15..=40).contains(&statistics.median_rounds.unwrap()));
            assert!(statistics.endless == 0.0);
            assert!(statistics.mixed_states >= 0.9 && statistics.mixed_rounds >= 0.9);
        }
    }

    #[test]
    fn a_seed_always_gives_the_same_valid_board() {
        let board = climb(1, 3);
        assert_eq!(Board::parse(&board.to_toml()).unwrap(), climb(1, 3));
    }
}
