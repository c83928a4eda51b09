//! Plays the words and checks the move numbers of a game that is being read.

use super::playok;
use crate::any::Game;
use crate::record::numbering::NumberCheck;
use crate::text::echo;

pub struct MainLine {
    pub game: Game,
    points: PointNames,
    numbers: NumberCheck,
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
        let points = if playok::is_named_by(tags) {
            PointNames::LikelyNumbers
        } else {
            PointNames::Unknown
        };
        Self {
            game,
            points,
            numbers: NumberCheck::default(),
        }
    }

    pub fn has_move_numbers(&self) -> bool {
        !self.numbers.is_unused()
    }

    /// Whether a number with no dot can only be a move number.
    pub fn has_bare_move_numbers(&self) -> bool {
        self.points == PointNames::Coordinates && !self.is_morra()
    }

    /// Whether this is a game of Morris in which no man can be placed next.
    pub fn is_past_placing(&self) -> bool {
        let Game::Morris(game) = &self.game else {
            return false;
        };
        let position = game.position();
        position.hand(position.turn()) == 0 || game.outcome().is_some()
    }

    /// A word of a variation in coordinates, if the game is not written in them.
    pub fn respell(&self, word: &str) -> Option<String> {
        (self.points == PointNames::Numbers).then(|| playok::in_coordinates(word))?
    }

    /// Takes a row of bare numbers that starts with `first` for `PlayOK`'s points, if it must be that.
    pub fn expect_numbered_points(&mut self, first: &str) -> Result<(), String> {
        if self.points != PointNames::Unknown {
            return Ok(());
        }
        self.points = PointNames::Numbers;
        if first == "1" {
            return Err("'1' could be a move number or the point a7: \
                write move numbers with a dot, or add the tag [Site \"PlayOK\"]"
                .into());
        }
        Ok(())
    }

    pub fn take_number(&mut self, number: u32) -> Result<(), String> {
        self.numbers.check(number, &self.game)
    }

    pub fn take_word(&mut self, word: &str) -> Result<(), String> {
        let is_letter = |byte: u8| (byte.is_ascii_lowercase() && byte != b'x') || !byte.is_ascii();
        let is_numeric = !word.bytes().any(is_letter) && !self.is_morra();
        let may_be_move_number = || word.parse::<u32>().is_ok() && !self.has_move_numbers();
        self.points = match self.points {
            PointNames::Unknown if is_numeric && !may_be_move_number() => PointNames::Numbers,
            PointNames::LikelyNumbers if is_numeric => PointNames::Numbers,
            PointNames::Unknown | PointNames::LikelyNumbers => PointNames::Coordinates,
            settled => settled,
        };
        match self.points {
            PointNames::Numbers if is_numeric => self.play_numbered(word),
            _ if is_numeric && let Ok(number) = word.parse() => self.take_number(number),
            _ => self.play(word),
        }
    }

    fn play_numbered(&mut self, word: &str) -> Result<(), String> {
        let coordinates = playok::in_coordinates(word).ok_or_else(|| {
            let word = echo(word);
            format!("'{word}' is not a move: points are numbered 1 to 24")
        })?;
        self.play(&coordinates)
            .map_err(|cause| format!("{cause} (written '{}')", echo(word)))
    }

    fn play(&mut self, token: &str) -> Result<(), String> {
        self.game
            .play_token(token)
            .map_err(|error| error.to_string())
    }

    fn is_morra(&self) -> bool {
        matches!(self.game, Game::Morra(_))
    }
}
