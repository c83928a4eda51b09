//! The adaptive style against scripted opponents, through the same steps as a referee's.

use super::{MAX_SEEN_ROUNDS, Opponents, Style};
use crate::morra::player::simulation::{Bot, Simulation};
use crate::morra::rules::{Game, Hands, Position};
use crate::morra::solver::MixedStrategy;
use crate::morra::testing::{board, game, play, solved};

const PLAIN_HABITS: [Bot; 6] = [
    Bot::Cycle(&[0]),
    Bot::Cycle(&[2]),
    Bot::Cycle(&[0, 1, 2, 3]),
    Bot::Cycle(&[1, 1, 3, 0, 1]),
    Bot::Copy,
    Bot::WinStayLoseShift,
];

fn on_small_board(risk: u32, seed: u64) -> Simulation {
    Simulation::new(&solved(&game(START)), risk, seed)
}

/// Seat 1's strategy after `moves`.
fn strategy_after(simulation: &mut Simulation, moves: &str) -> MixedStrategy {
    let mut game = game(START);
    play(&mut game, moves).unwrap();
    simulation.opponents.take_seat(&game, 0);
    simulation
        .opponents
        .strategy(&simulation.solution, game.position(), 0)
}

#[test]
fn plain_habits_are_beaten_after_fifty_games() {
    for bot in PLAIN_HABITS {
        let mut simulation = on_small_board(100, 1);
        simulation.play(bot, 50);
        let score = simulation.play(bot, 40);
        assert!(score >= 0.9, "{bot:?}: {score}");
    }
}

#[test]
fn no_opponent_gets_more_than_the_risk() {
    for risk in [0, 10, 100] {
        let mut simulation = on_small_board(risk, 1);
        simulation.play(Bot::Equilibrium, 10);
        simulation.play(Bot::Nemesis, 10);
        for bait in [&[0], &[1], &[2]] {
            simulation.play(Bot::Cycle(bait), 2);
            simulation.play(Bot::Nemesis, 20);
        }
        assert!(
            simulation.deepest_loss <= f64::from(risk) / 100.0 + 1e-6,
            "{risk}: {}",
            simulation.deepest_loss
        );
    }
}

const START: &str = "a1,a4 1 cw 0";
const ZEROS: &str = "0+0 0+0 0+0 0+0";

fn differ(first: MixedStrategy, second: MixedStrategy) -> bool {
    first.iter().zip(second).any(|(p, q)| (p - q).abs() > 1e-9)
}

#[test]
fn a_resent_round_counts_once() {
    let [mut once, mut resent] = [1, 2].map(|seed| on_small_board(10, seed));
    let mut game = game(START);
    for token in ZEROS.split(' ') {
        play(&mut game, token).unwrap();
        resent.opponents.observe(&game);
        game.undo();
        resent.opponents.observe(&game);
        play(&mut game, token).unwrap();
    }
    let learned = strategy_after(&mut once, ZEROS);
    assert!(differ(
        learned,
        once.solution.strategy_at(game.position(), 0)
    ));
    assert!(!differ(learned, strategy_after(&mut resent, ZEROS)));
}

#[test]
fn rounds_that_are_taken_back_are_unlearned() {
    // A round is only learned once a strategy is asked for.
    for is_playing in [false, true] {
        let [mut straight, mut undone] = [1, 1].map(|seed| on_small_board(100, seed));
        let mut game = game(START);
        play(&mut game, ZEROS).unwrap();
        undone.opponents.take_seat(&game, 0);
        for _ in 0..8 {
            if is_playing {
                (undone.opponents).strategy(&undone.solution, game.position(), 0);
            }
            play(&mut game, "0+0").unwrap();
            undone.opponents.observe(&game);
        }
        let rounds_begun = game.rounds_begun();
        (0..8).for_each(|_| _ = game.undo());
        undone.opponents.take_back(&game, rounds_begun);

        let [expected, found] = [&mut straight, &mut undone].map(|simulation| {
            strategy_after(simulation, ZEROS);
            strategy_after(simulation, &format!("{ZEROS} 0+0"))
        });
        assert!(!differ(expected, found), "{expected:?}, {found:?}");
    }
}

#[test]
fn rounds_that_are_taken_back_and_redone_are_learned_again() {
    let [mut straight, mut redone] = [1, 1].map(|seed| on_small_board(100, seed));
    let mut game = game(START);
    play(&mut game, ZEROS).unwrap();
    redone.opponents.observe(&game);
    let rounds_begun = game.rounds_begun();
    (0..3).for_each(|_| _ = game.undo());
    redone.opponents.take_back(&game, rounds_begun);

    let expected = strategy_after(&mut straight, ZEROS);
    let found = strategy_after(&mut redone, ZEROS);
    assert!(!differ(expected, found), "{expected:?}, {found:?}");
}

#[test]
fn rounds_of_ever_new_numbers_are_not_all_remembered() {
    let mut opponents = Opponents::default();
    opponents.set_style(Style::Adaptive);
    let game = game(START);
    for rounds in 0..=MAX_SEEN_ROUNDS as u32 {
        let position = Position {
            rounds,
            ..game.position().clone()
        };
        opponents.record_round(&position, Hands { owner: 0, rival: 0 });
    }
    assert!(opponents.seen.len() <= MAX_SEEN_ROUNDS);
}

#[test]
fn a_model_is_kept_for_its_opponent_until_the_style_or_the_board_changes() {
    let is_exploiting = |simulation: &mut Simulation| {
        simulation.opponents.new_game();
        let strategy = strategy_after(simulation, "");
        let game = game(START);
        differ(
            strategy,
            simulation.solution.strategy_at(game.position(), 0),
        )
    };
    let forgetters: [fn(&mut Opponents); 2] = [
        |opponents| opponents.set_style(Style::Equilibrium),
        |opponents| opponents.observe(&Game::from_fen(board("trap"), START).unwrap()),
    ];
    for forget in forgetters {
        let mut simulation = on_small_board(100, 1);
        simulation.play(Bot::Cycle(&[3]), 4);
        simulation.opponents.select("Holmes");
        assert!(!is_exploiting(&mut simulation));
        simulation.opponents.select("");
        simulation.opponents.set_style(Style::Adaptive);
        assert!(is_exploiting(&mut simulation));
        forget(&mut simulation.opponents);
        simulation.opponents.set_style(Style::Adaptive);
        assert!(!is_exploiting(&mut simulation));
    }
}
