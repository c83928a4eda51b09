//! The tests for a Morris variant.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::mutant::{Mutant, listed_moves};
use super::plan::{Plan, Probe, Test, after_moves};
use super::search::{DistinguishingGame, Pool, random_move};
use super::topic::Topic;
use crate::any;
use crate::morris::{Color, FEWEST_MEN, Game, Move, Position};

/// How many games are played from the start, for each purpose.
const GAMES: usize = 3;
/// A random game is probed at this interval, which is odd so that both sides get to move.
const PLIES_BETWEEN_PROBES: usize = 7;
const MAX_RANDOM_PLIES: usize = 100;
/// How many positions of the pool a test takes, of each sort that it needs.
const PROBES: usize = 8;
/// Rules with no ply limit are tested near this many plies, which is past the usual limit.
const PLIES_WITH_NO_LIMIT: u32 = 150;
/// The most times that a position is made to occur.
const MAX_OCCURRENCES: u32 = 5;

pub fn add_tests(plan: &mut Plan, start: &Game, rng: &mut ChaCha8Rng) {
    let pool = Pool::new(start, rng);
    add_openings(plan, start, rng);
    plan.mutants = Mutant::all(start.position().variant());
    // Only positions that every mutant accepts are used here, so that a wrong rule is not mistaken
    // for a failure to read positions.
    let is_plain = |game: &&Game| {
        let game = any_game(game);
        plan.mutants.iter().all(|mutant| !mutant.is_stuck(&game))
    };
    let set_up = [0, 2].into_iter().flat_map(|plies| {
        let games = pool.live_games(plies).filter(is_plain);
        games.take(PROBES).map(any_game)
    });
    let set_up = Test::new(Topic::SetUpPositions, set_up);
    plan.basics.push(set_up);

    add_mutant_tests(plan, &pool, rng);
    plan.rules
        .push(Test::new(Topic::DrawRules, games_near_a_draw(&pool)));

    let played = (0..GAMES).flat_map(|_| {
        let game = any_game(&random_game(start, rng));
        let turns = (1..=game.length()).rev().step_by(PLIES_BETWEEN_PROBES);
        turns.map(move |plies| after_moves(&game, plies - 1))
    });
    let set_up = pool.live_games(1).take(2 * PROBES).map(any_game);
    let general = Test::new(Topic::LegalMoves, played.chain(set_up));
    plan.counts.push((plan.start.clone(), 3));
    let counted = general.probes.iter().map(|probe| (probe.game.clone(), 2));
    plan.counts.extend(counted);
    plan.rules.push(general);
    plan.finished = pool.finished_games().into_iter().map(any_game).collect();
}

fn any_game(game: &Game) -> any::Game {
    any::Game::Morris(game.clone())
}

/// Adds the tests that need only placements. A board that fills up shows an engine that has not
/// followed them, and the first slides show one that has miscounted its men.
fn add_openings(plan: &mut Plan, start: &Game, rng: &mut ChaCha8Rng) {
    let placements = 2 * usize::from(start.position().rules().men);
    let mut ends_of_placing = Vec::new();
    for _ in 0..GAMES {
        let game = any_game(&game_with_no_mill(start, placements + 1, rng));
        let at = |plies: &[usize]| -> Vec<_> {
            let reached = plies.iter().filter(|&&plies| plies <= game.length());
            reached.map(|&plies| after_moves(&game, plies)).collect()
        };
        let mut turns = vec![1, 2, placements / 2, placements - 4, placements - 3];
        turns.sort_unstable();
        turns.dedup();
        plan.basics
            .push(Test::of_one_game(Topic::Moves, at(&turns)));
        ends_of_placing.extend(at(&[
            placements - 2,
            placements - 1,
            placements,
            placements + 1,
        ]));
        plan.timed = at(&[placements / 3, placements / 3 + 1]);
        plan.timed.retain(|game| game.outcome().is_none());
    }
    plan.basics.push(Test::new(Topic::Men, ends_of_placing));
}

/// A game of up to this many plies, in which every man is placed before any slides.
fn game_with_no_mill(start: &Game, plies: usize, rng: &mut ChaCha8Rng) -> Game {
    let mut game = start.clone();
    while game.moves().len() < plies && game.outcome().is_none() {
        let position = game.position();
        let (mover, board) = (position.turn(), position.variant().board());
        let mut moves = listed_moves(position).unwrap_or_default();
        moves.retain(|&played| {
            let closes_mill = !board.in_mills(position.after(played).men(mover)).is_empty();
            played.is_placement() == (position.hand(mover) > 0)
                && !played.is_capture()
                && !closes_mill
        });
        let Some(&played) = moves.choose(rng) else {
            break;
        };
        game.play_unchecked(played);
    }
    game
}

fn random_game(start: &Game, rng: &mut ChaCha8Rng) -> Game {
    let mut game = start.clone();
    while game.moves().len() < MAX_RANDOM_PLIES
        && let Some(played) = random_move(&game, rng)
    {
        game.play_unchecked(played);
    }
    game
}

/// Adds a test for each topic that has a mutant which differs somewhere.
fn add_mutant_tests(plan: &mut Plan, pool: &Pool, rng: &mut ChaCha8Rng) {
    for (index, mutant) in plan.mutants.iter().enumerate() {
        let probe = |found: DistinguishingGame| Probe {
            game: any::Game::Morris(found.game),
            mutant: Some(index),
            shows_in_play: found.shows_in_play,
        };
        let found = pool.distinguishing_games(index, &plan.mutants, rng);
        if plan
            .rules
            .last()
            .is_none_or(|test| test.topic != mutant.topic)
        {
            plan.rules.push(Test::new(mutant.topic, []));
        }
        if let Some(test) = plan.rules.last_mut() {
            test.probes.extend(found.into_iter().map(probe));
        }
    }
}

/// Games that go on, though the next ply or the next repetition would draw them.
fn games_near_a_draw(pool: &Pool) -> Vec<any::Game> {
    let is_sliding = |game: &&Game| Color::BOTH.map(|side| game.position().hand(side)) == [0, 0];
    let sliding = || pool.live_games(0).filter(is_sliding);
    let is_endgame = |game: &&Game| {
        Color::BOTH
            .into_iter()
            .any(|side| game.position().men(side).len() == FEWEST_MEN)
    };
    let some = sliding()
        .take(2)
        .chain(sliding().filter(is_endgame).take(2));
    let near = some.flat_map(|game| [near_the_ply_limit(game), near_a_repetition(game)]);
    near.flatten().map(any::Game::Morris).collect()
}

fn near_the_ply_limit(game: &Game) -> Option<Game> {
    let (position, draws) = (game.position(), game.draw_rules());
    let limit = match draws.plies {
        0 => PLIES_WITH_NO_LIMIT,
        plies => plies,
    };
    let with_limit = |limit: u32| {
        let (variant, men) = (
            position.variant().clone(),
            Color::BOTH.map(|side| position.men(side)),
        );
        let late = Position::from_men(variant, men, [0, 0], position.turn(), limit.checked_sub(1)?);
        Some(Game::from_position(late.ok()?, draws)).filter(|game| game.outcome().is_none())
    };
    with_limit(limit).or_else(|| with_limit(position.rules().endgame_draw_plies))
}

/// Each side slides a man to and fro, until once more would draw.
fn near_a_repetition(game: &Game) -> Option<Game> {
    let occurrences = match game.draw_rules().repetitions {
        0 => MAX_OCCURRENCES,
        limit => MAX_OCCURRENCES.min(limit - 1),
    };
    let (mut game, mut cycle) = (game.clone(), Vec::new());
    for _ in Color::BOTH {
        let slide = game
            .legal_moves()
            .into_iter()
            .find(|played| !played.is_zeroing())?;
        game.play_unchecked(slide);
        cycle.push(slide);
    }
    for index in 0..2 {
        cycle.push(Move::slide(cycle[index].to()?, cycle[index].from()?));
    }
    let plies = cycle.len() * occurrences.checked_sub(1)? as usize;
    for &slide in cycle.iter().cycle().take(plies).skip(2) {
        game.play(slide).ok()?;
        if game.outcome().is_some() || game.is_mid_turn() {
            return None;
        }
    }
    Some(game)
}
