//! The positions that games start from.

use std::io;
use std::path::Path;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::game::{Game, Rules};
use crate::record::{self, BadRecord, Layout};

const MAX_OPENINGS: usize = 1_000_000;

#[derive(Debug)]
pub struct Openings {
    rules: Rules,
    /// Never empty. Text takes far less memory than games.
    lines: Vec<Line>,
    random_plies: u32,
    seed: u64,
}

#[derive(Debug)]
struct Line {
    start: Box<str>,
    moves: Box<str>,
}

impl Openings {
    /// Those of a file in their order, or else the usual start, each followed by `random_plies`.
    pub fn load(
        rules: &Rules,
        file: Option<&Path>,
        random_plies: u32,
        seed: u64,
    ) -> io::Result<Self> {
        let usual = Game::new(rules).map_err(io::Error::other)?;
        let lines = match file {
            Some(path) => read(path, rules, &usual)?,
            None => vec![Line::of(&usual)],
        };
        Ok(Self {
            rules: rules.clone(),
            lines,
            random_plies,
            seed,
        })
    }

    /// The same index always gives the same opening. A file is gone through again when it runs out.
    pub fn get(&self, index: u64) -> Game {
        let line = &self.lines[(index % self.lines.len() as u64) as usize];
        let replayed = Game::from_fen(&self.rules, &line.start)
            .and_then(|mut game| game.play_all(&line.moves).map(|()| game));
        let mut game = replayed.expect("a game's own text reads back");
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(index);
        for _ in 0..self.random_plies {
            play_at_random(&mut game, &mut rng);
        }
        game
    }

    /// Everything that decides the openings, as text.
    pub fn identity(&self) -> impl Iterator<Item = String> {
        let random = (self.random_plies > 0)
            .then(|| format!("{} plies by seed {}", self.random_plies, self.seed));
        self.lines
            .iter()
            .map(|line| format!("{} {}", line.start, line.moves))
            .chain(random)
    }
}

impl Line {
    fn of(game: &Game) -> Self {
        Self {
            start: game.start_fen().into(),
            moves: game.moves().join(" ").into(),
        }
    }
}

/// Plays a move that does not end the game, if there is one.
fn play_at_random(game: &mut Game, rng: &mut ChaCha8Rng) {
    let mut moves = game.legal_moves();
    moves.shuffle(rng);
    for token in moves {
        if game.play(&token).is_ok() {
            if game.outcome().is_none() {
                return;
            }
            game.undo();
        }
    }
}

fn read(path: &Path, rules: &Rules, usual: &Game) -> io::Result<Vec<Line>> {
    let mut lines = Vec::new();
    record::read(record::open(path)?, rules, Layout::GameALine, |reading| {
        let (place, record) = reading.map_err(io::Error::other)?;
        let objection = objection(&record.game, usual)
            .or((lines.len() == MAX_OPENINGS).then(|| "there are over a million openings".into()));
        match objection {
            Some(cause) => return Err(io::Error::other(BadRecord { place, cause })),
            None => lines.push(Line::of(&record.game)),
        }
        Ok(())
    })?;
    if lines.is_empty() {
        Err(io::Error::other("it holds no opening"))
    } else {
        Ok(lines)
    }
}

/// Why a game cannot be an opening of a match whose games start like `usual`.
fn objection(game: &Game, usual: &Game) -> Option<String> {
    let cause = match (game, usual) {
        _ if game.variant() != usual.variant() => {
            return Some(format!(
                "the opening is of {}, and the match of {}",
                game.variant(),
                usual.variant()
            ));
        }
        _ if game.outcome().is_some() => "the game is already over",
        (Game::Morris(game), _)
            if game.start().owes_capture() || game.position().owes_capture() =>
        {
            "an opening cannot start or stop between a mill and its capture"
        }
        (Game::Morra(game), _) if game.is_in_a_round() => {
            "an opening cannot stop inside a sealed round"
        }
        (Game::Morra(game), Game::Morra(usual))
            if (game.players(), game.direction(), game.board())
                != (usual.players(), usual.direction(), usual.board()) =>
        {
            "its board, players or direction are not those of the match"
        }
        _ => return None,
    };
    Some(cause.to_owned())
}
