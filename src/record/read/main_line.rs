//! Plays the words and checks the move numbers of a game that is being read.

use std::iter;

use super::lexer::is_pass;
use super::notations;
use crate::any::Game;
use crate::morris::{self, Blocked, Board, Coordinates, Move};
use crate::record::numbering::{NumberCheck, NumberFit};
use crate::text::echo;

pub struct MainLine {
    pub game: Game,
    point_names: PointNames,
    numbers: NumberCheck,
    /// A move number that is right only if no move follows it.
    early_number: Option<u32>,
    /// A star has marked the last mill, so the men that it takes need no `x`.
    is_mill_marked: bool,
}

/// How the record names points. Its first word settles that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PointNames {
    Unknown,
    /// Unknown, but the tags say `PlayOK`.
    LikelyNumbers,
    Coordinates,
    Numbers,
}

impl MainLine {
    pub fn new(game: Game, tags: &[(String, String)]) -> Self {
        let point_names = if notations::is_from_playok(tags) {
            PointNames::LikelyNumbers
        } else {
            PointNames::Unknown
        };
        Self {
            game,
            point_names,
            numbers: NumberCheck::default(),
            early_number: None,
            is_mill_marked: false,
        }
    }

    /// This line's moves played again from `start`, if they are legal there.
    pub fn replayed_from(&self, start: Game) -> Option<Self> {
        let mut line = Self {
            point_names: self.point_names,
            ..Self::new(start, &[])
        };
        // Each board numbers its points differently, so the moves are carried over as text.
        let moves = self.game.moves();
        let mut words = moves.iter().map(|played| self.game.format_move(played));
        words.try_for_each(|word| line.play(&word)).ok()?;
        Some(line)
    }

    pub fn has_move_numbers(&self) -> bool {
        !self.numbers.is_unused()
    }

    /// Whether a number with no dot can only be a move number.
    pub fn has_bare_move_numbers(&self) -> bool {
        self.point_names == PointNames::Coordinates && !self.is_morra()
    }

    /// Whether this is a game of Morris in which no man can be placed next.
    pub fn is_past_placing(&self) -> bool {
        let Game::Morris(game) = &self.game else {
            return false;
        };
        let position = game.position();
        position.hand(position.turn()) == 0 || game.outcome().is_some()
    }

    /// Whether this is a game of Morris in which White starts a turn next.
    pub fn is_at_full_move(&self) -> bool {
        matches!(&self.game, Game::Morris(game)
            if game.position().turn() == morris::Color::White && !game.position().owes_capture())
    }

    /// Whether a word could be played next.
    pub fn is_legal(&self, word: &str) -> bool {
        let coordinates = self.in_coordinates(word);
        (self.game.parse_move(coordinates.as_deref().unwrap_or(word))).is_ok()
    }

    /// A word in coordinates, if the game is not written in them.
    pub fn in_coordinates(&self, word: &str) -> Option<String> {
        (self.point_names == PointNames::Numbers).then(|| notations::from_playok(word))?
    }

    /// Reads the game's bare numbers as `PlayOK`'s points, unless its notation is already known.
    /// It is an error if the `first` of them could also be a move number.
    pub fn expect_playok_points(&mut self, first: &str) -> Result<(), String> {
        if self.point_names != PointNames::Unknown {
            return Ok(());
        }
        self.point_names = PointNames::Numbers;
        if first == "1" {
            return Err("'1' could be a move number or the point a7: \
                write move numbers with a dot, or add the tag [Site \"PlayOK\"]"
                .into());
        }
        Ok(())
    }

    /// Takes a star as the mark of a mill, and tells whether the last move can have had one.
    pub fn mark_mill(&mut self, touches_move: bool) -> bool {
        let Game::Morris(game) = &self.game else {
            return false;
        };
        self.is_mill_marked = game.position().owes_capture();
        self.is_mill_marked
            || (touches_move && game.moves().next_back().is_some_and(Move::is_capture))
    }

    pub fn take_number(&mut self, number: u32) -> Result<(), String> {
        self.refuse_early_number()?;
        let mut fit = self.numbers.check(number, &self.game);
        if fit != NumberFit::Right && self.pass_if_blocked() {
            fit = self.numbers.check(number, &self.game);
        }
        match fit {
            NumberFit::Right => {}
            NumberFit::Early => self.early_number = Some(number),
            NumberFit::Wrong => return Err(misnumbered(number)),
        }
        Ok(())
    }

    fn refuse_early_number(&self) -> Result<(), String> {
        self.early_number.map(misnumbered).map_or(Ok(()), Err)
    }

    pub fn take_word(&mut self, word: &str) -> Result<(), String> {
        self.refuse_early_number()?;
        let is_letter = |byte: u8| (byte.is_ascii_lowercase() && byte != b'x') || !byte.is_ascii();
        let is_numeric = !word.bytes().any(is_letter) && !self.is_morra();
        let may_be_move_number = || word.parse::<u32>().is_ok() && !self.has_move_numbers();
        self.point_names = match self.point_names {
            PointNames::Unknown if is_numeric && !may_be_move_number() => PointNames::Numbers,
            PointNames::LikelyNumbers if is_numeric => PointNames::Numbers,
            PointNames::Unknown | PointNames::LikelyNumbers => PointNames::Coordinates,
            settled => settled,
        };
        match self.point_names {
            PointNames::Numbers if is_numeric => self.play_numbered(word),
            _ if is_numeric && let Ok(number) = word.parse() => self.take_number(number),
            _ => self.play(word),
        }
    }

    /// Whether a move number has come too early, so that no move can follow it.
    pub fn has_early_number(&self) -> bool {
        self.early_number.is_some()
    }

    fn play_numbered(&mut self, word: &str) -> Result<(), String> {
        let coordinates = notations::from_playok(word).ok_or_else(|| {
            let word = echo(word);
            format!("'{word}' is not a move: points are numbered 1 to 24")
        })?;
        self.play(&coordinates)
            .map_err(|cause| format!("{cause} (written '{}')", echo(word)))
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        // The rest of this function is for the rare words that are spelled otherwise or are illegal.
        if let Game::Morris(game) = &mut self.game
            && let Some(played) = usual_move(word, game.position().variant().board())
            && !self.is_mill_marked
            && game.play(played).is_ok()
        {
            return Ok(());
        }
        let Err(error) = self.game.play_token(word) else {
            self.is_mill_marked = self.is_mill_marked && self.game.owes_capture();
            return Ok(());
        };
        if is_pass(word) && self.pass_if_blocked() {
            return Ok(());
        }
        if self.is_mill_marked && !word.starts_with('x') {
            return self.play(&format!("x{word}"));
        }
        if self.pass_if_blocked() {
            return self.play(word);
        }
        let played = match &mut self.game {
            Game::Morris(game) => play_action_by_action(game, word),
            Game::Morra(_) => None,
        };
        played.ok_or_else(|| error.to_string())
    }

    /// Plays a pass if that is the only move, since Sanmill and some people leave it out.
    fn pass_if_blocked(&mut self) -> bool {
        let Game::Morris(game) = &mut self.game else {
            return false;
        };
        game.position().rules().blocked == Blocked::Passes && game.play(Move::PASS).is_ok()
    }

    fn is_morra(&self) -> bool {
        matches!(self.game, Game::Morra(_))
    }
}

/// Reads `d2`, `d2xg7`, `d2-d3` and `d2-d3xg7`, which are nearly all of a large file, by their
/// bytes. The full grammar would take a fifth of the time that reading the file does.
fn usual_move(word: &str, board: &Board) -> Option<Move> {
    let point = |file: u8, rank: u8| {
        let (file, rank) = (file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        board.point_at(Coordinates { file, rank })
    };
    let (step, rest) = match *word.as_bytes() {
        [a, b, b'-', c, d, ref rest @ ..] => (Move::slide(point(a, b)?, point(c, d)?), rest),
        [a, b, ref rest @ ..] => (Move::place(point(a, b)?), rest),
        _ => return None,
    };
    match *rest {
        [] => Some(step),
        [b'x', a, b] => Some(step.taking(point(a, b)?)),
        _ => None,
    }
}

/// Plays a word whose removals belong to several turns, as Sanmill writes them, or follow a star,
/// as in `g1*d7`. A word that fails changes nothing.
fn play_action_by_action(game: &mut morris::Game, word: &str) -> Option<()> {
    let word = word.replace("*x", "x");
    let mut parts = word.split(['x', '*']);
    let step = parts.next().filter(|step| !step.is_empty());
    let actions = iter::chain(
        step.map(String::from),
        parts.map(|point| format!("x{point}")),
    );
    let mut position = game.position().clone();
    let play = |action: String| {
        let played = position.parse_move(&action).ok()?;
        position.play(played).ok().map(|()| played)
    };
    let moves: Vec<_> = actions.map(play).collect::<Option<_>>()?;
    moves
        .into_iter()
        .try_for_each(|played| game.play(played).ok())
}

fn misnumbered(number: u32) -> String {
    format!("it is numbered {number}, so a move is missing or extra")
}
