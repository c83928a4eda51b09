//! One game in the course of being read.

use super::annotations::Annotations;
use super::location::{Location, ReadResult, RecordError};
use super::main_line::MainLine;
use super::token::Token;
use crate::record::rule_tags::GameLoader;
use crate::record::tags::{self, RESULT};
use crate::record::{PgnResult, Record, numbering, plain};
use crate::text::echo;

pub const MAX_TITLE_BYTES: usize = 64 << 10;
const MAX_TAGS: usize = 256;
/// Moves, marks, comments, and all that variations hold.
const MAX_ITEMS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

/// After its first fault a draft keeps nothing more, and only watches for the game's end.
pub struct RecordBuilder<'a> {
    setup: &'a GameLoader<'a>,
    /// Where the game begins.
    place: Location,
    progress: Progress,
    title: String,
    tags: Vec<(String, String)>,
    /// Set up at the first move, when all tags are known.
    main_line: Option<MainLine>,
    notes: Annotations,
    ending: Option<PgnResult>,
    words: usize,
    items: usize,
    text_bytes: usize,
    fault: Option<RecordError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nothing,
    Tags,
    Play,
    Ended,
}

/// What the reader asks, to find where the game ends.
impl RecordBuilder<'_> {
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
        tags::find(&self.tags, name).is_some()
    }

    pub fn in_variation(&self) -> bool {
        self.notes.in_variation()
    }

    /// Whether this is the number 1, in a game that has got beyond it.
    pub fn is_first_number_again(&self, token: &Token) -> bool {
        let is_first = *token == Token::Number(1)
            || (token.word() == "1" && self.is_played(MainLine::has_bare_move_numbers));
        let is_beyond = || self.fault.is_some() || self.move_number() > Some(1);
        is_first && self.words > 1 && !self.in_variation() && is_beyond()
    }

    pub fn is_unnumbered_list(&self) -> bool {
        !self.is_pgn() && !self.is_played(MainLine::has_move_numbers)
    }

    pub fn is_past_placing(&self) -> bool {
        !self.in_variation() && self.is_played(MainLine::is_past_placing)
    }

    fn is_played(&self, is_so: impl FnOnce(&MainLine) -> bool) -> bool {
        self.main_line.as_ref().is_some_and(is_so)
    }

    fn move_number(&self) -> Option<u32> {
        Some(numbering::next(&self.main_line.as_ref()?.game))
    }
}

impl<'a> RecordBuilder<'a> {
    pub fn new(setup: &'a GameLoader<'a>, number: u64) -> Self {
        Self {
            setup,
            place: Location {
                line: 0,
                game: number,
                move_number: None,
            },
            progress: Progress::Nothing,
            title: String::new(),
            tags: Vec::new(),
            main_line: None,
            notes: Annotations::default(),
            ending: None,
            words: 0,
            items: 0,
            text_bytes: 0,
            fault: None,
        }
    }

    /// The draft of the next game in the file.
    pub fn successor(&self) -> Self {
        Self::new(self.setup, self.place.game + 1)
    }

    pub fn add_title(&mut self, text: &str, line: u64) {
        if self.title.len() + text.trim_end().len() > MAX_TITLE_BYTES {
            let most = MAX_TITLE_BYTES >> 10;
            self.refuse(line, format!("the text before the game is over {most} KiB"));
        } else {
            self.title.push_str(text);
        }
    }

    /// Starts play from a position, or from the usual one.
    pub fn set_position(&mut self, position: Option<&str>, line: u64) {
        self.advance(Progress::Play, line);
        match self.setup.game(&self.tags, position) {
            Ok(game) => self.main_line = Some(MainLine::new(game, &self.tags)),
            Err(cause) => self.refuse(line, cause),
        }
    }

    /// Tells of a row of bare numbers that starts with `first`, before it is taken.
    pub fn expect_numbered_points(&mut self, first: &str, line: u64) {
        if self.words == 0 && !self.in_variation() && self.fault.is_none() {
            self.advance(Progress::Play, line);
            if let Err(cause) = self.play(|main_line| main_line.expect_numbered_points(first)) {
                self.refuse(line, cause);
            }
        }
    }

    pub fn take(&mut self, token: &Token, line: u64) {
        let progress = match token {
            Token::Comment(_) | Token::CommentLine(_) => Progress::Nothing,
            Token::Tag(..) | Token::BadTag => Progress::Tags,
            Token::Result(_) if !self.in_variation() => Progress::Ended,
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
        let place = Location {
            line,
            move_number: self.move_number(),
            ..self.place
        };
        self.fault.get_or_insert(RecordError { place, cause });
    }

    pub fn refuse_open_comment(&mut self) {
        let line = self.notes.comment_line();
        self.refuse(line, "the comment that opens here is never closed".into());
    }

    pub fn finish(mut self) -> ReadResult {
        if let Some(line) = self.notes.open_variation_line() {
            self.refuse(line, "the variation that opens here is never closed".into());
        }
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let place = self.place;
        let game = match self.main_line {
            Some(main_line) => Ok(main_line.game),
            None => self.setup.game(&self.tags, None),
        };
        let record = Record {
            title: self.title.trim().to_owned(),
            tags: self.tags,
            game: game.map_err(|cause| RecordError { place, cause })?,
            notes: self.notes.finish(),
            ending: self.ending,
        };
        Ok((place, record))
    }

    fn advance(&mut self, progress: Progress, line: u64) {
        if self.progress == Progress::Nothing {
            self.place.line = line;
        }
        self.progress = self.progress.max(progress);
    }

    /// Move numbers and line breaks do not count, since writing the game as PGN adds them.
    fn measure(&mut self, token: &Token) -> Result<(), String> {
        let (items, bytes) = match token {
            Token::Tag(name, value) => (0, name.len() + value.len()),
            Token::Comment(text) => (1, text.len()),
            Token::CommentLine(text) => (0, " ".len() + text.len()),
            Token::Word(word) => (1, word.len()),
            Token::Glyph(_) | Token::VariationStart => (1, 0),
            _ => (usize::from(self.in_variation()), 0),
        };
        self.items += items;
        self.text_bytes += bytes;
        if self.items > MAX_ITEMS {
            Err(format!("a game has at most {MAX_ITEMS} moves and notes"))
        } else if self.text_bytes > MAX_TEXT_BYTES {
            let most = MAX_TEXT_BYTES >> 20;
            Err(format!("a game has at most {most} MiB of text"))
        } else {
            Ok(())
        }
    }

    fn keep(&mut self, token: &Token, line: u64) -> Result<(), String> {
        match token {
            Token::Tag(name, value) => self.add_tag(name, value),
            Token::BadTag => Err("expected a tag, as in [White \"Anna\"]".into()),
            _ if self.in_variation() => self.add_note(token, line),
            Token::Word(word) => self.play(|main_line| main_line.take_word(word)),
            &(Token::Number(number) | Token::SecondNumber(number)) => {
                self.play(|main_line| main_line.take_number(number))
            }
            Token::Result(score) => self.end(score.clone()),
            _ => self.add_note(token, line),
        }
    }

    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        match tags::find(&self.tags, name) {
            Some(earlier) if earlier == value => Ok(()),
            Some(_) => Err(format!("the tag {} has two values", echo(name))),
            None if self.tags.len() == MAX_TAGS => {
                Err(format!("a game has at most {MAX_TAGS} tags"))
            }
            None if name.eq_ignore_ascii_case(RESULT) && !is_result(value) => Err(format!(
                "'{}' is not a result such as 1-0, 0-1, 1/2-1/2 or *",
                echo(value)
            )),
            None => {
                self.tags.push((name.to_owned(), value.to_owned()));
                Ok(())
            }
        }
    }

    fn add_note(&mut self, token: &Token, line: u64) -> Result<(), String> {
        let Some(main_line) = &self.main_line else {
            return self.notes.take(token, 0, line);
        };
        let moves = main_line.game.length();
        match main_line.respell(token.word()) {
            Some(word) => self.notes.take(&Token::Word(word.into()), moves, line),
            None => self.notes.take(token, moves, line),
        }
    }

    fn end(&mut self, ending: Option<PgnResult>) -> Result<(), String> {
        self.ending = ending;
        let tagged =
            tags::find(&self.tags, RESULT).and_then(|value| PgnResult::parse(&plain(value)));
        match (tagged, &self.ending) {
            (Some(tagged), Some(ending)) => tagged.check_against(ending),
            _ => Ok(()),
        }
    }

    /// Sets the game up first if need be. A fault in its tags is reported at its first line.
    fn play(
        &mut self,
        step: impl FnOnce(&mut MainLine) -> Result<(), String>,
    ) -> Result<(), String> {
        if self.main_line.is_none() {
            self.set_position(None, self.place.line);
        }
        self.main_line.as_mut().map_or(Ok(()), step)
    }
}

/// Whether it is a score, or says that there is none.
fn is_result(value: &str) -> bool {
    let value = plain(value);
    ["*", "?", ""].contains(&&*value) || PgnResult::parse(&value).is_some()
}
