//! The positions that games start from.

use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::any::{Game, Rules};
use crate::record::{self, BadRecord, Layout};
use crate::storage;

const MAX_OPENINGS: usize = 1_000_000;
/// Leaves room for the rest of the game in a `position` line and in a record.
const MAX_MOVES: usize = 10_000;

#[derive(Debug)]
pub struct Openings {
    rules: Rules,
    /// Never empty. Text takes far less memory than games.
    lines: Vec<Line>,
    random: RandomPlies,
}

/// The moves that are added to each opening.
#[derive(Clone, Copy, Debug)]
pub struct RandomPlies {
    pub plies: u32,
    pub seed: u64,
}

#[derive(Debug)]
struct Line {
    start: Box<str>,
    moves: Box<str>,
}

impl Openings {
    /// Those of a file in their order, or else the usual start.
    pub fn load(rules: &Rules, file: Option<&Path>, random: RandomPlies) -> io::Result<Self> {
        let usual = Game::new(rules).map_err(io::Error::other)?;
        let lines = match file {
            Some(path) => read(path, rules, &usual)?,
            None => vec![Line::of(&usual)],
        };
        Ok(Self {
            rules: rules.clone(),
            lines,
            random,
        })
    }

    /// The same index always gives the same opening. A file is gone through again when it runs out.
    pub fn get(&self, index: u64) -> Game {
        let line = &self.lines[(index % self.lines.len() as u64) as usize];
        let replayed = Game::from_fen(&self.rules, &line.start)
            .and_then(|mut game| game.play_all(&line.moves).map(|()| game));
        let mut game = replayed.expect("a game's own text reads back");
        for ply in 1..=self.random.plies {
            let salt = format!("{} {} {ply}", self.random.seed, index + 1);
            play_at_random(&mut game, &salt);
        }
        game
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The start position and the moves of each, before any random ones.
    pub fn lines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.iter().map(|line| (&*line.start, &*line.moves))
    }

    pub fn random(&self) -> RandomPlies {
        self.random
    }
}

impl Line {
    fn of(game: &Game) -> Self {
        Self {
            start: game.start_fen().into(),
            moves: game.tokens().join(" ").into(),
        }
    }
}

/// Plays a move that does not end the game, if there is one. A later version that resumes the
/// match must pick the same, so it goes by a hash and not by a library's way of shuffling.
fn play_at_random(game: &mut Game, salt: &str) {
    let mut moves = game.legal_tokens();
    moves.sort_by_cached_key(|token| Sha256::digest(format!("{salt} {token}")));
    for token in moves {
        if game.play_token(&token).is_ok() {
            if game.outcome().is_none() {
                return;
            }
            game.undo();
        }
    }
}

fn read(path: &Path, rules: &Rules, usual: &Game) -> io::Result<Vec<Line>> {
    let mut lines = Vec::new();
    record::read(storage::open(path)?, rules, Layout::GameALine, |reading| {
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
        _ if game.length() > MAX_MOVES => "the opening has over 10,000 moves",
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
