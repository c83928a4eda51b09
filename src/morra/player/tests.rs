//! The player's commitments and hands.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{MAX_SECRETS, Player, PlayerError, Style};
use crate::morra::rules::{Board, Direction, Game, Move};
use crate::morra::solver::Solution;
use crate::morra::testing::{game, solved};

#[test]
fn only_the_latest_commitments_can_be_revealed() {
    let (mut player, start) = (Player::new([1; 32]), game("morra a1,a4 1 cw 0"));
    let solution = solved(&start);
    let commitments: Vec<Move> = (0..=MAX_SECRETS)
        .map(|_| player.choose(&start, &solution, None).unwrap().played)
        .collect();
    let mut reveal = |commitment: &Move| {
        let mut game = start.clone();
        game.play(commitment.clone())?;
        game.play(Move::Answer(0))?;
        Ok(game.play(player.choose(&game, &solution, None)?.played)?)
    };
    assert_eq!(reveal(&commitments[0]), Err(PlayerError::ForeignCommitment));
    assert_eq!(reveal(&commitments[1]), Ok(()));
}

#[test]
fn hands_are_drawn_from_the_equilibrium_strategy() {
    const DRAWS: u32 = 4000;
    let (mut player, game) = (Player::new([1; 32]), game("morra b1,a4 1 cw 0"));
    let solution = solved(&game);
    for seat in 0..2 {
        let mut counts = [0; 4];
        for _ in 0..DRAWS {
            player.choose(&game, &solution, Some(seat)).unwrap();
            counts[usize::from(player.reveal(None).unwrap().balls)] += 1;
        }
        let strategy = solution.mixed_strategy(&game, seat).unwrap();
        for (count, probability) in counts.into_iter().zip(strategy) {
            let share = f64::from(count) / f64::from(DRAWS);
            assert!((share - probability).abs() < 0.03, "{counts:?}");
        }
    }
}

#[test]
fn a_seed_replaces_the_entropy_until_it_is_set_to_zero() {
    let game = game("morra a1,a4 1 cw 0");
    let solution = solved(&game);
    let mut players = [1, 2].map(|byte| Player::new([byte; 32]));
    for (seed, are_alike) in [(0, false), (7, true), (0, false)] {
        let [first, second] = players.each_mut().map(|player| {
            player.set_seed(seed);
            player.choose(&game, &solution, None).unwrap().played
        });
        assert_eq!(first == second, are_alike, "{seed}");
    }
}

#[test]
fn a_whole_game_can_be_played_from_a_solve_that_was_stopped_at_once() {
    for style in Style::ALL {
        let mut game = Game::new(Board::built_in(), 4, Direction::Clockwise).unwrap();
        let stopped = Solution::solve_with(&game, &AtomicBool::new(true), |_| {});
        let (solution, mut player) = (Arc::new(stopped.unwrap()), Player::new([1; 32]));
        player.set_style(style);
        while game.outcome().is_none() {
            let choice = player.choose(&game, &solution, None).unwrap();
            assert_eq!(choice.centipoints, 0);
            game.play(choice.played).unwrap();
        }
        assert!(solution.values(&game).unwrap().contains(&1.0));
    }
}
