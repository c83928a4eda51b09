//! One game in the course of being read.

use super::lexer::Token;
use super::notes::Notes;
use super::numbering::{self, NumberCheck};
use super::reader::Reading;
use super::setup::Setup;
use super::{BadRecord, Place, Record, Score, find_tag, word};
use crate::game::Game;
use crate::text::echo;

const MAX_TAGS: usize = 256;
/// Moves, numbers, marks and lines of comment.
const MAX_TOKENS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

/// After its first fault a draft keeps nothing more, and only watches for the game's end.
pub struct Draft<'a> {
    pub title: String,
    setup: &'a Setup<'a>,
    /// Where the game begins.
    place: Place,
    progress: Progress,
    tags: Vec<(String, String)>,
    /// Set up at the first move, when all tags are known.
    game: Option<Game>,
    notes: Notes,
    ending: Option<Score>,
    points: PointNames,
    numbers: NumberCheck,
    tokens: usize,
    words: usize,
    text_bytes: usize,
    fault: Option<BadRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nothing,
    Tags,
    Play,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PointNames {
    Unknown,
    Coordinates,
    Numbers,
}

impl<'a> Draft<'a> {
    pub fn new(setup: &'a Setup<'a>, number: u64) -> Self {
        Self {
            title: String::new(),
            setup,
            place: Place {
                line: 0,
                game: number,
                move_number: None,
            },
            progress: Progress::Nothing,
            tags: Vec::new(),
            game: None,
            notes: Notes::default(),
            ending: None,
            points: PointNames::Unknown,
            numbers: NumberCheck::default(),
            tokens: 0,
            words: 0,
            text_bytes: 0,
            fault: None,
        }
    }

    /// The draft of the next game in the file.
    pub fn successor(&self) -> Self {
        Self::new(self.setup, self.place.game + 1)
    }

    pub fn is_begun(&self) -> bool {
        self.progress > Progress::Nothing || self.fault.is_some()
    }

    pub fn has_play(&self) -> bool {
        self.progress >= Progress::Play
    }

    pub fn is_ended(&self) -> bool {
        self.progress == Progress::Ended
    }

    pub fn is_pgn(&self) -> bool {
        !self.tags.is_empty()
    }

    pub fn has_tag(&self, name: &str) -> bool {
        find_tag(&self.tags, name).is_some()
    }

    pub fn in_variation(&self) -> bool {
        self.notes.in_variation()
    }

    /// Whether this is the number 1, in a game that has got beyond it.
    pub fn is_first_number_again(&self, token: &Token) -> bool {
        let is_first = match token {
            Token::Number(number) => *number == 1,
            Token::Word(word) => {
                word == "1" && self.points == PointNames::Coordinates && !self.is_morra()
            }
            _ => false,
        };
        let is_beyond = || {
            self.fault.is_some()
                || self
                    .game
                    .as_ref()
                    .is_some_and(|game| numbering::next(game) > 1)
        };
        is_first && self.words > 1 && !self.in_variation() && is_beyond()
    }

    pub fn is_unnumbered_list(&self) -> bool {
        !self.is_pgn() && self.numbers.is_unused()
    }

    /// Whether this is a game of Morris in which no man can be placed next.
    pub fn is_past_placing(&self) -> bool {
        let Some(Game::Morris(game)) = &self.game else {
            return false;
        };
        let position = game.position();
        !self.in_variation() && (position.hand(position.turn()) == 0 || game.outcome().is_some())
    }

    /// Starts play from a position, or from the usual one.
    pub fn set_position(&mut self, position: Option<&str>, line: u64) {
        self.advance(Progress::Play, line);
        match self.setup.game(&self.tags, position) {
            Ok(game) => self.game = Some(game),
            Err(cause) => self.refuse(line, cause),
        }
    }

    /// Takes a row of bare numbers that starts with `first` for `PlayOK`'s points, if it must be that.
    pub fn expect_numbered_points(&mut self, first: &str, line: u64) {
        if self.points != PointNames::Unknown || self.words > 0 || self.is_from_playok() {
            return;
        }
        self.points = PointNames::Numbers;
        if first == "1" {
            let advice = "write move numbers with a dot, or add the tag [Site \"PlayOK\"]";
            self.refuse(
                line,
                format!("'1' could be a move number or the point a7: {advice}"),
            );
        }
    }

    pub fn take(&mut self, token: &Token, line: u64) {
        let progress = match token {
            Token::Comment(_) | Token::CommentLine(_) => Progress::Nothing,
            Token::Tag(..) | Token::BadTag => Progress::Tags,
            Token::Ending(_) if !self.in_variation() => Progress::Ended,
            _ => Progress::Play,
        };
        self.advance(progress, line);
        self.words += usize::from(matches!(token, Token::Word(_)));
        if self.fault.is_some() {
            self.notes.follow_nesting(token);
        } else if let Err(cause) = self.measure(token).and_then(|()| self.keep(token, line)) {
            self.refuse(line, cause);
        }
    }

    pub fn refuse(&mut self, line: u64, cause: String) {
        let move_number = self.game.as_ref().map(numbering::next);
        self.fault.get_or_insert(BadRecord {
            place: Place {
                line,
                move_number,
                ..self.place
            },
            cause,
        });
    }

    pub fn refuse_open_comment(&mut self) {
        self.refuse(
            self.notes.comment_line(),
            "the comment that opens here is never closed".into(),
        );
    }

    pub fn finish(mut self) -> Reading {
        if let Some(line) = self.notes.open_variation_line() {
            self.refuse(line, "the variation that opens here is never closed".into());
        }
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let game = self
            .game
            .map_or_else(|| self.setup.game(&self.tags, None), Ok);
        let game = game.map_err(|cause| BadRecord {
            place: self.place,
            cause,
        })?;
        let title = self.title.trim().to_owned();
        Ok((
            self.place,
            Record {
                title,
                tags: self.tags,
                game,
                notes: self.notes.finish(),
                ending: self.ending,
            },
        ))
    }

    fn advance(&mut self, progress: Progress, line: u64) {
        if self.progress == Progress::Nothing {
            self.place.line = line;
        }
        self.progress = self.progress.max(progress);
    }

    fn measure(&mut self, token: &Token) -> Result<(), String> {
        self.tokens += 1;
        self.text_bytes += match token {
            Token::Tag(name, value) => name.len() + value.len(),
            Token::Comment(text) | Token::CommentLine(text) => text.len(),
            Token::Word(word) => word.len(),
            _ => 0,
        };
        let fits = self.tokens <= MAX_TOKENS && self.text_bytes <= MAX_TEXT_BYTES;
        if fits {
            Ok(())
        } else {
            Err("the game is over 100,000 tokens or 4 MiB".into())
        }
    }

    fn keep(&mut self, token: &Token, line: u64) -> Result<(), String> {
        let moves = self.game.as_ref().map_or(0, Game::length);
        match token {
            Token::Tag(name, value) => self.add_tag(name, value),
            Token::BadTag => Err("expected a tag, as in [White \"Anna\"]".into()),
            _ if self.in_variation() => {
                let renamed =
                    word::from_numbers(token.word()).filter(|_| self.points == PointNames::Numbers);
                let renamed = renamed.map(|coordinates| Token::Word(coordinates.into()));
                self.notes
                    .take(renamed.as_ref().unwrap_or(token), moves, line)
            }
            Token::Word(word) => self.take_word(word),
            Token::Number(number) | Token::SecondNumber(number) => self.take_number(*number),
            Token::Ending(score) => {
                self.ending.clone_from(score);
                Ok(())
            }
            _ => self.notes.take(token, moves, line),
        }
    }

    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        match find_tag(&self.tags, name) {
            Some(earlier) if earlier == value => Ok(()),
            Some(_) => Err(format!("the tag {} has two values", echo(name))),
            None if self.tags.len() == MAX_TAGS => {
                Err(format!("a game has at most {MAX_TAGS} tags"))
            }
            None => {
                self.tags.push((name.to_owned(), value.to_owned()));
                Ok(())
            }
        }
    }

    fn take_number(&mut self, number: u32) -> Result<(), String> {
        self.set_up();
        self.game
            .as_ref()
            .map_or(Ok(()), |game| self.numbers.check(number, game))
    }

    fn take_word(&mut self, word: &str) -> Result<(), String> {
        self.set_up();
        let is_numeric = !word
            .bytes()
            .any(|byte| byte.is_ascii_lowercase() && byte != b'x' || !byte.is_ascii())
            && !self.is_morra();
        if self.points == PointNames::Unknown {
            let is_bare_number =
                word.parse::<u32>().is_ok() && self.numbers.is_unused() && !self.is_from_playok();
            self.points = if is_numeric && !is_bare_number {
                PointNames::Numbers
            } else {
                PointNames::Coordinates
            };
        }
        match self.points {
            PointNames::Numbers if is_numeric => match word::from_numbers(word) {
                Some(coordinates) => self
                    .play(&coordinates)
                    .map_err(|cause| format!("{cause} (written '{}')", echo(word))),
                None => Err(format!(
                    "'{}' is not a move: points are numbered 1 to 24",
                    echo(word)
                )),
            },
            _ if is_numeric && let Ok(number) = word.parse() => self.take_number(number),
            _ => self.play(word),
        }
    }

    fn play(&mut self, token: &str) -> Result<(), String> {
        self.game.as_mut().map_or(Ok(()), |game| {
            game.play(token).map_err(|error| error.to_string())
        })
    }

    /// A fault in the tags is reported at the game's first line.
    fn set_up(&mut self) {
        if self.game.is_none() {
            self.set_position(None, self.place.line);
        }
    }

    fn is_morra(&self) -> bool {
        matches!(self.game, Some(Game::Morra(_)))
    }

    fn is_from_playok(&self) -> bool {
        let site = find_tag(&self.tags, "Site");
        self.has_tag("GameType")
            || site.is_some_and(|site| site.to_ascii_lowercase().contains("playok"))
    }
}
