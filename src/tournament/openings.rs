//! The positions that games start from.

use std::io;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::{key_and_value, number};
use crate::any::{Game, Rules};
use crate::morris;
use crate::record::{self, InputFormat, RecordError};
use crate::storage;
use crate::text::echo;

const MAX_OPENINGS: usize = 1_000_000;
/// Leaves room for the rest of the game in a `position` line and in a record.
const MAX_MOVES: usize = 10_000;

#[derive(Debug)]
pub struct OpeningSuite {
    rules: Rules,
    /// There is at least one. They are kept as text, which takes far less memory than games.
    lines: Vec<OpeningLine>,
    random: RandomPlies,
}

/// A file of openings, and how to go through it.
#[derive(Debug)]
pub struct OpeningBook {
    pub path: PathBuf,
    is_shuffled: bool,
    /// How many openings come before the first that is played.
    skipped: usize,
    /// Each opening is cut to this many moves.
    max_plies: Option<usize>,
}

/// The moves that are added to each opening.
#[derive(Clone, Copy, Debug)]
pub struct RandomPlies {
    pub plies: u32,
    pub seed: u64,
}

#[derive(Debug)]
struct OpeningLine {
    start: Box<str>,
    moves: Box<str>,
}

impl OpeningBook {
    /// Reads `FILE`, or fastchess's `file=FILE [format=F] [order=O] [plies=N] [start=N]`.
    pub fn from_words(words: &[PathBuf]) -> Result<Self, String> {
        let mut book = Self {
            path: PathBuf::new(),
            is_shuffled: false,
            skipped: 0,
            max_plies: None,
        };
        for word in words {
            match key_and_value(word.to_str().unwrap_or_default()) {
                Ok(("file", path)) => book.path = path.into(),
                // The reader of records tells the formats apart by itself.
                Ok(("format", "epd" | "pgn") | ("policy", "round" | "default")) => {}
                Ok(("order", "sequential")) => book.is_shuffled = false,
                Ok(("order", "random")) => book.is_shuffled = true,
                Ok((key @ "plies", value)) => {
                    book.max_plies = Some(number(key, value, 1..=MAX_MOVES)?);
                }
                Ok((key @ "start", value)) => {
                    book.skipped = number(key, value, 1..=MAX_OPENINGS)? - 1;
                }
                _ if *word == words[0] && book.path.as_os_str().is_empty() => {
                    book.path.clone_from(word);
                }
                _ => {
                    return Err(format!(
                        "'{}' is none of file=FILE, format=epd|pgn, order=sequential|random, \
                         plies=N and start=N",
                        echo(&word.to_string_lossy())
                    ));
                }
            }
        }
        if book.path.as_os_str().is_empty() {
            return Err("file=FILE is missing".into());
        }
        Ok(book)
    }

    /// The openings, in the order of play.
    fn read(&self, rules: &Rules, usual: &Game, seed: u64) -> io::Result<Vec<OpeningLine>> {
        let mut lines = Vec::new();
        let source = storage::open(&self.path)?;
        record::read(source, rules, InputFormat::GamePerLine, |parsed| {
            let (location, record) = parsed.map_err(io::Error::other)?;
            let game = self.opening_of(record.game, rules);
            let is_full = lines.len() == MAX_OPENINGS;
            let objection = objection(&game, usual)
                .or(is_full.then(|| "there are over a million openings".into()));
            match objection {
                Some(cause) => return Err(io::Error::other(RecordError::new(location, cause))),
                None => lines.push((lines.len() + 1, OpeningLine::of(&game))),
            }
            Ok(())
        })?;
        if lines.is_empty() {
            return Err(io::Error::other("it holds no opening"));
        }
        if self.is_shuffled {
            lines.sort_by_cached_key(|(number, _)| Sha256::digest(format!("{seed} {number}")));
        }
        let skipped = self.skipped % lines.len();
        lines.rotate_left(skipped);
        Ok(lines.into_iter().map(|(_, line)| line).collect())
    }

    /// A record's game under the match's draw rules, and cut to length if that was asked for.
    fn opening_of(&self, mut game: Game, rules: &Rules) -> Game {
        game.set_draw_rules(rules);
        if let Some(most) = self.max_plies {
            while game.length() > most || game.is_in_a_round() {
                game.undo();
            }
        }
        game
    }
}

impl OpeningSuite {
    /// Those of a book, or else the usual start.
    pub fn load(
        rules: &Rules,
        book: Option<&OpeningBook>,
        random: RandomPlies,
    ) -> io::Result<Self> {
        let usual = Game::new(rules).map_err(io::Error::other)?;
        let lines = match book {
            Some(book) => book.read(rules, &usual, random.seed)?,
            None => vec![OpeningLine::of(&usual)],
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

impl OpeningLine {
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
    if let Game::Morris(morris) = game
        && morris.position().owes_capture()
    {
        return remove_at_random(morris, salt);
    }
    let mut moves = game.legal_moves();
    moves.sort_by_cached_key(|legal| Sha256::digest(format!("{salt} {}", game.format_move(legal))));
    for legal in moves {
        if game.play(legal).is_ok() {
            if game.outcome().is_none() {
                return;
            }
            game.undo();
        }
    }
}

/// Plays a turn of removals alone. It picks them one by one, since their orders may be millions.
fn remove_at_random(game: &mut morris::Game, salt: &str) {
    loop {
        let position = game.position();
        let hash = |&removal: &morris::Move| {
            Sha256::digest(format!("{salt} {}", position.format_move(removal)))
        };
        let Some(removal) = position.legal_actions().into_iter().min_by_key(hash) else {
            return;
        };
        game.play(removal).expect("the removal is legal");
        if game.outcome().is_some() {
            game.undo();
            return;
        } else if !game.is_mid_turn() {
            return;
        }
    }
}

/// Why a game cannot be an opening of a match whose games start like `usual`.
fn objection(game: &Game, usual: &Game) -> Option<String> {
    let (variant, wanted) = (game.variant(), usual.variant());
    if variant != wanted {
        return Some(if variant.to_string() == wanted.to_string() {
            format!("the opening defines {variant} by other rules than the match")
        } else {
            format!("the opening is of {variant}, and the match of {wanted}")
        });
    }
    let cause = match (game, usual) {
        _ if game.outcome().is_some() => "the game is already over",
        _ if game.length() > MAX_MOVES => "the opening has over 10,000 moves",
        (Game::Morris(game), _) if game.is_mid_turn() || starts_mid_turn(game) => {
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

/// Where a removal can only follow a mill, a start that owes one is in the middle of a turn.
fn starts_mid_turn(game: &morris::Game) -> bool {
    let rules = game.start_position().variant().rules();
    let has_turns_of_removals =
        rules.placing_mill == morris::PlacingMill::CountsAtEnd || rules.takes_on_full_board();
    game.start_position().owes_capture() && !has_turns_of_removals
}
