//! The games that an engine is asked about. They follow from the rules alone, so they are the
//! same in every run.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::mutant::Mutant;
use super::topic::Topic;
use super::{morra, morris};
use crate::any::{Game, Rules};

pub struct Plan {
    pub start: Game,
    pub first_move: Test,
    /// The tests of whether an engine can be given a position at all.
    pub basics: Vec<Test>,
    /// Early games with different seats to move, in which an engine has something to think about.
    pub timed: Vec<Game>,
    pub rules: Vec<Test>,
    /// The games to count by perft, each with its depth.
    pub counts: Vec<(Game, u32)>,
    pub finished: Vec<Game>,
    pub mutants: Vec<Mutant>,
}

pub struct Test {
    pub topic: Topic,
    pub probes: Vec<Probe>,
    /// Each probe goes on from the one before it, with no new game in between.
    pub is_one_game: bool,
}

/// A game that goes on, in which the engine is asked for its move and for its count of moves.
pub struct Probe {
    pub game: Game,
    /// The index of the mutant that this game distinguishes from the true rules.
    pub mutant: Option<usize>,
    /// Whether an error could show in the move that is played, and not only in a count.
    pub shows_in_play: bool,
}

impl Plan {
    pub fn new(rules: &Rules) -> Self {
        let start = Game::new(rules).expect("the flags give a number of players that can play");
        let mut plan = Self {
            first_move: Test::new(Topic::Go, [start.clone()]),
            start: start.clone(),
            basics: Vec::new(),
            timed: Vec::new(),
            rules: Vec::new(),
            counts: Vec::new(),
            finished: Vec::new(),
            mutants: Vec::new(),
        };
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        match &start {
            Game::Morris(start) => morris::add_tests(&mut plan, start, rng),
            Game::Morra(start) => morra::add_tests(&mut plan, start, rng),
        }
        if plan.timed.is_empty() {
            plan.timed.push(start);
        }
        plan.basics.retain(|test| !test.probes.is_empty());
        plan.rules.retain(|test| !test.probes.is_empty());
        plan
    }
}

impl Test {
    /// A test of those of `games` that go on.
    pub fn new(topic: Topic, games: impl IntoIterator<Item = Game>) -> Self {
        let live = games.into_iter().filter(|game| game.outcome().is_none());
        Self {
            topic,
            probes: live.map(Probe::new).collect(),
            is_one_game: false,
        }
    }

    /// A test of one game at several of its turns, as a referee would ask.
    pub fn of_one_game(topic: Topic, turns: impl IntoIterator<Item = Game>) -> Self {
        Self {
            is_one_game: true,
            ..Self::new(topic, turns)
        }
    }
}

impl Probe {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            mutant: None,
            shows_in_play: true,
        }
    }

    /// Perft counts a round of Morra-board as one move, so it has no count in the middle of one.
    pub fn can_count(&self) -> bool {
        !self.game.is_in_a_round()
    }
}

/// The game as it was after this many of its moves.
pub fn after_moves(game: &Game, moves: usize) -> Game {
    let mut game = game.clone();
    while game.length() > moves {
        game.undo();
    }
    game
}
