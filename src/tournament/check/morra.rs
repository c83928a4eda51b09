//! The tests for Morra-board.
//!
//! Every hand is legal everywhere, so a move shows only whether an engine follows the three steps of
//! a round. How the pieces move shows in perft, and in whether it sees that a game is over.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::plan::{Plan, Test, after_moves};
use super::topic::Topic;
use crate::any::Game;
use crate::morra::{self, HANDS, Move, Secret};

const GAMES: usize = 12;
/// A board need not let a random game end.
const MAX_ROUNDS: u32 = 200;
/// The moves of a round: a seal, an open hand, and the opening of the seal.
const STEPS: usize = 3;

pub fn add_tests(plan: &mut Plan, start: &morra::Game, rng: &mut ChaCha8Rng) {
    let mut games: Vec<_> = (0..GAMES).map(|_| random_game(start, rng)).collect();
    // A failure is shown by the first game that has it, and a short one is easier to read.
    games.sort_by_key(Game::length);
    let (longest, placed) = (&games[GAMES - 1], start.players());
    let early = |moves| after_moves(longest, moves);
    // An engine cannot open another's seal, so it is asked only at the first two steps.
    let first_rounds = (0..HANDS + placed).map(|round| placed + STEPS * round);
    let first_steps = first_rounds.flat_map(|moves| [moves, moves + 1]);
    let last_rounds = |rounds: usize| {
        let earlier = move |game: &Game| game.length().saturating_sub(STEPS * rounds).max(placed);
        games
            .iter()
            .map(move |game| after_moves(game, earlier(game)))
    };
    let set_up = (1..=placed).map(early).chain(last_rounds(2));
    plan.basics = vec![
        Test::of_one_game(Topic::Moves, (1..=placed).map(early)),
        Test::of_one_game(Topic::Seals, first_steps.map(early)),
        Test::new(
            Topic::SetUpPositions,
            set_up.filter_map(|game| from_its_position(&game)),
        ),
    ];
    plan.timed = vec![early(placed), early(placed + 1)];
    plan.rules = vec![Test::new(Topic::LegalMoves, last_rounds(1))];
    plan.counts.push((plan.start.clone(), 2));
    plan.counts
        .extend(last_rounds(1).chain(last_rounds(2)).map(|game| (game, 3)));
    let is_won = |game: &&Game| game.outcome().is_some_and(|end| end.winner.is_some());
    plan.finished = games.iter().filter(is_won).cloned().collect();
}

/// A game with random places and hands, in which every round goes by its three steps.
fn random_game(start: &morra::Game, rng: &mut ChaCha8Rng) -> Game {
    let mut game = start.clone();
    while game.outcome().is_none() && game.rounds_played() < MAX_ROUNDS {
        let [owner, rival] = [(); 2].map(|()| rng.random_range(0..HANDS as u8));
        let secret = Secret::new(owner, &format!("{:016x}", rng.random::<u64>()));
        let steps = match secret {
            Ok(secret) if !game.is_placing() => {
                let commitment = Move::Commit(secret.commitment());
                vec![commitment, Move::Answer(rival), Move::Reveal(secret)]
            }
            _ => Vec::from_iter(game.legal_moves().choose(rng).cloned()),
        };
        for step in steps {
            game.play(step)
                .expect("the steps are those of a legal round");
        }
    }
    Game::Morra(game)
}

/// A game that starts where this one stands.
fn from_its_position(game: &Game) -> Option<Game> {
    let Game::Morra(game) = game else {
        return None;
    };
    let fen = game.position().to_string();
    let mut anew = morra::Game::from_fen(game.board().clone(), &fen).ok()?;
    anew.set_max_rounds(game.max_rounds());
    Some(Game::Morra(anew))
}
