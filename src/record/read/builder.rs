//! Gathers the tokens of one game into a record.

use std::borrow::Cow;

use super::annotations::Annotations;
use super::lexer::Token;
use super::main_line::MainLine;
use super::{Location, ReadResult, RecordError, notations, positions, title};
use crate::any::{self, Game};
use crate::morris::{self, SanmillSettings};
use crate::record::contents::{RESULT, find_tag};
use crate::record::rule_tags::{GameHeader, GameLoader, VARIANT};
use crate::record::{PgnResult, Record, numbering, plain};
use crate::text::echo;

pub const MAX_TITLE_BYTES: usize = 64 << 10;
const MAX_TAGS: usize = 256;
/// Moves, marks, comments, and all that variations hold.
const MAX_ITEMS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

/// One game that is being read. After its first error, it keeps only what helps to explain that
/// error, and goes on taking tokens so that the game's end is found.
pub struct RecordBuilder<'a> {
    loader: &'a GameLoader<'a>,
    /// Where the game begins.
    location: Location,
    section: Section,
    title: String,
    /// Where the title begins.
    title_line: u64,
    header: GameHeader,
    /// Set up at the first move, when all tags are known.
    main_line: Option<MainLine>,
    annotations: Annotations,
    termination: Option<PgnResult>,
    /// The latest move number of the main line, or 0.
    last_move_number: u32,
    awaits_numbered_move: bool,
    words: usize,
    items: usize,
    text_bytes: usize,
    error: Option<RecordError>,
    /// The main line's words from the one that the rules refused, to be tried in other variants.
    unplayed: Option<Vec<String>>,
}

/// How far into a game the tokens have come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Nothing,
    Tags,
    Movetext,
    Ended,
}

impl<'a> RecordBuilder<'a> {
    pub fn new(loader: &'a GameLoader<'a>, game_number: u64) -> Self {
        Self {
            loader,
            location: Location {
                line: 0,
                game: game_number,
                move_number: None,
            },
            section: Section::Nothing,
            title: String::new(),
            title_line: 0,
            header: GameHeader::default(),
            main_line: None,
            annotations: Annotations::default(),
            termination: None,
            last_move_number: 0,
            awaits_numbered_move: false,
            words: 0,
            items: 0,
            text_bytes: 0,
            error: None,
            unplayed: None,
        }
    }

    /// The builder of the next game in the file.
    pub fn successor(&self) -> Self {
        Self::new(self.loader, self.location.game + 1)
    }

    pub fn is_begun(&self) -> bool {
        self.section > Section::Nothing || self.error.is_some()
    }

    pub fn has_movetext(&self) -> bool {
        self.section >= Section::Movetext
    }

    pub fn has_words(&self) -> bool {
        self.words > 0
    }

    pub fn is_ended(&self) -> bool {
        self.section == Section::Ended
    }

    pub fn is_pgn(&self) -> bool {
        !self.header.tags.is_empty()
    }

    pub fn has_tag(&self, name: &str) -> bool {
        find_tag(&self.header.tags, name).is_some()
    }

    pub fn in_variation(&self) -> bool {
        self.annotations.in_variation()
    }

    pub fn last_move_number(&self) -> u32 {
        self.last_move_number
    }

    /// Whether a move number has come, and its move has not.
    pub fn awaits_numbered_move(&self) -> bool {
        self.awaits_numbered_move
    }

    /// Whether the moves are numbered, and the next one would need a new number.
    pub fn ends_on_a_full_row(&self) -> bool {
        self.last_move_number > 0
            && !self.awaits_numbered_move
            && self.main_line_is(MainLine::is_at_full_move)
    }

    /// Whether this is the number 1, in a game that has got beyond it.
    pub fn is_first_number_again(&self, token: &Token) -> bool {
        let is_first = matches!(token, Token::Number(1))
            || (token.word() == "1" && self.main_line_is(MainLine::has_bare_move_numbers));
        let is_beyond = || self.error.is_some() || self.move_number() > Some(1);
        is_first && self.words > 1 && !self.in_variation() && is_beyond()
    }

    pub fn is_unnumbered_list(&self) -> bool {
        !self.is_pgn() && !self.main_line_is(MainLine::has_move_numbers)
    }

    pub fn is_past_placing(&self) -> bool {
        !self.in_variation() && self.main_line_is(MainLine::is_past_placing)
    }

    /// Whether a word could be the next move.
    pub fn is_legal(&self, word: &str) -> bool {
        self.main_line_is(|main_line| main_line.is_legal(word))
    }

    fn main_line_is(&self, is_so: impl FnOnce(&MainLine) -> bool) -> bool {
        self.main_line.as_ref().is_some_and(is_so)
    }

    fn move_number(&self) -> Option<u32> {
        Some(numbering::next(&self.main_line.as_ref()?.game))
    }

    /// Takes text that comes before the game, with any of Sanmill's settings that it holds.
    pub fn add_title(&mut self, text: &str, settings: SanmillSettings, line: u64) {
        self.header.settings.extend(settings);
        if self.title.is_empty() {
            self.title_line = line;
        }
        if self.title.len() + text.trim_end().len() > MAX_TITLE_BYTES {
            let most = MAX_TITLE_BYTES >> 10;
            self.refuse(line, format!("the text before the game is over {most} KiB"));
        } else {
            self.title.push_str(text);
        }
    }

    /// The header, with the variant that the title names if no tag does.
    fn full_header(&self) -> Cow<'_, GameHeader> {
        let mut header = Cow::Borrowed(&self.header);
        if let Some(name) = title::variant_in_title(&self.title)
            && !self.has_tag(VARIANT)
        {
            header.to_mut().tags.push((VARIANT.into(), name.into()));
        }
        header
    }

    /// Refuses the game if settings that follow it show that it was read under the wrong rules.
    pub fn check_late_settings(&mut self, settings: SanmillSettings, line: u64) {
        let Some(main_line) = self.main_line.as_ref().filter(|_| !settings.is_empty()) else {
            return;
        };
        let mut header = self.full_header().into_owned();
        header.settings.extend(settings);
        let described = self.loader.game(&header);
        if !described.is_ok_and(|game| game.variant() == main_line.game.variant()) {
            let cause = "these settings change the rules, so they must come before the moves";
            self.refuse(line, cause.into());
        }
    }

    /// Starts play from a position, or from the one that the tags give.
    pub fn set_position(&mut self, position: Option<&str>, line: u64) {
        self.advance(Section::Movetext, line);
        self.header.position = position.map(String::from);
        match self.loader.game(&self.full_header()) {
            Ok(game) => self.main_line = Some(MainLine::new(game, &self.header.tags)),
            Err(cause) => {
                if self.error.is_none() {
                    self.unplayed = Some(Vec::new());
                }
                self.refuse(line, cause);
            }
        }
    }

    /// Announces a row of bare numbers that starts with `first`, before its tokens are taken.
    pub fn expect_playok_points(&mut self, first: &str, line: u64) {
        if self.words == 0 && !self.in_variation() && self.error.is_none() {
            self.advance(Section::Movetext, line);
            if let Err(cause) = self.play(|main_line| main_line.expect_playok_points(first)) {
                self.refuse(line, cause);
            }
        }
    }

    /// Goes on with a game that a `*` seemed to end, if that star marks a mill.
    pub fn resume_after_mill_mark(&mut self, touches_move: bool, is_mid_line: bool, line: u64) {
        let is_mill = (self.main_line.as_mut()).is_some_and(|line| line.mark_mill(touches_move));
        let is_misplaced = !is_mill && touches_move && is_mid_line && self.last_move_number > 0;
        if is_misplaced {
            let cause =
                "'*' ends a game or marks a mill, but the game goes on and there is no mill";
            self.refuse(line, cause.into());
        }
        if is_mill || is_misplaced {
            self.section = Section::Movetext;
        }
    }

    pub fn take(&mut self, token: &Token, line: u64) {
        let section = match token {
            Token::Comment(_) | Token::CommentLine(_) => Section::Nothing,
            Token::Tag(..) | Token::BadTag => Section::Tags,
            Token::Result(_) if !self.in_variation() => Section::Ended,
            _ => Section::Movetext,
        };
        self.advance(section, line);
        self.words += usize::from(matches!(token, Token::Word(_)));
        let is_within_limits = self.measure(token);
        if self.error.is_some() {
            self.annotations.follow_nesting(token);
            self.unplayed.take_if(|_| is_within_limits.is_err());
        } else if let Err(cause) = is_within_limits.and_then(|()| self.keep(token, line)) {
            self.refuse(line, cause);
        }
        if !self.in_variation() {
            self.follow_main_line(token);
        }
    }

    fn follow_main_line(&mut self, token: &Token) {
        let number = match token {
            &(Token::Number(number) | Token::SecondNumber(number)) => Some(number),
            Token::Word(word) => {
                if let Some(unplayed) = &mut self.unplayed {
                    unplayed.push(word.to_string());
                }
                let may_be_number = word.starts_with(|c: char| c.is_ascii_digit());
                let number = may_be_number.then(|| word.parse().ok()).flatten();
                number.filter(|_| self.main_line_is(MainLine::has_bare_move_numbers))
            }
            _ => return,
        };
        self.awaits_numbered_move = number.is_some();
        self.last_move_number = number.unwrap_or(self.last_move_number);
    }

    pub fn refuse(&mut self, line: u64, cause: String) {
        let location = Location {
            line,
            move_number: self.move_number(),
            ..self.location
        };
        self.error.get_or_insert(RecordError::new(location, cause));
    }

    pub fn refuse_open_comment(&mut self) {
        let line = self.annotations.comment_line();
        self.refuse(line, "the comment that opens here is never closed".into());
    }

    pub fn finish(mut self) -> ReadResult {
        if let Some(line) = self.annotations.open_variation_line() {
            self.refuse(line, "the variation that opens here is never closed".into());
        }
        if self.main_line.is_none() && self.error.is_none() {
            self.set_position(None, self.location.line);
        }
        if self.is_unnumbered_list()
            && self
                .annotations
                .variations()
                .any(notations::was_polar_point)
        {
            let cause = "polar points such as (2,7) cannot be mixed with points such as b4";
            self.refuse(self.location.line, cause.into());
        }
        if let Some(mut error) = self.error.take() {
            error.legal_variants = self.legal_variants().unwrap_or_default();
            return Err(error);
        }
        let game = self
            .main_line
            .expect("a game that is not set up has an error")
            .game;
        let is_lost = self.header.settings.white_loses_on_a_full_board() && has_full_board(&game);
        let black_wins = || PgnResult::shared(2, |seat| seat == morris::Color::Black as usize);
        let record = Record {
            title: self.title.trim().to_owned(),
            tags: self.header.tags,
            game,
            annotations: self.annotations.finish(),
            termination: self.termination.or_else(|| is_lost.then(black_wins)),
        };
        Ok((self.location, record))
    }

    /// The built-in variants in which the game is legal, if the record does not state its variant.
    /// Variants with suffixes are tried only if none of the others fits.
    fn legal_variants(&self) -> Option<Vec<String>> {
        let unplayed = self.unplayed.as_ref()?;
        let is_legal = |variant: &&morris::Variant| {
            let start = self.loader.game_assuming(variant, &self.full_header());
            let replayed = start.and_then(|start| match &self.main_line {
                Some(main_line) => main_line.replayed_from(start),
                None => Some(MainLine::new(start, &self.header.tags)),
            });
            replayed
                .is_some_and(|mut line| unplayed.iter().all(|word| line.take_word(word).is_ok()))
        };
        let built_in = morris::Variants::default();
        let legal = |has_suffixes| {
            let variants = built_in
                .iter()
                .filter(|variant| variant.name().contains('-') == has_suffixes);
            let names: Vec<_> = variants
                .filter(is_legal)
                .map(|variant| variant.name().to_owned())
                .collect();
            Some(names).filter(|names| !names.is_empty())
        };
        legal(false).or_else(|| legal(true))
    }

    fn advance(&mut self, section: Section, line: u64) {
        if self.section == Section::Nothing {
            self.location.line = line;
        }
        self.section = self.section.max(section);
    }

    /// Counts a token against the limits. Move numbers and line breaks do not count, since writing
    /// the game as PGN adds them.
    fn measure(&mut self, token: &Token) -> Result<(), String> {
        let (items, bytes) = match token {
            Token::Tag(name, value) => (0, name.len() + value.len()),
            Token::Comment(text) => (1, text.len()),
            Token::CommentLine(text) => (0, " ".len() + text.len()),
            Token::Word(word) => (1, word.len()),
            Token::Glyph(_) | Token::VariationStart => (1, 0),
            _ => (usize::from(self.in_variation()), 0),
        };
        self.items = self.items.saturating_add(items);
        self.text_bytes = self.text_bytes.saturating_add(bytes);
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
            _ if self.in_variation() => self.add_annotation(token, line),
            Token::Word(word) => {
                let played = self.play(|main_line| main_line.take_word(word));
                let is_a_number = || {
                    word.parse::<u32>().is_ok()
                        && self.main_line_is(MainLine::has_bare_move_numbers)
                };
                if played.is_err()
                    && !is_a_number()
                    && !self.main_line_is(MainLine::has_early_number)
                {
                    self.unplayed = Some(Vec::new());
                }
                played
            }
            &(Token::Number(number) | Token::SecondNumber(number)) => {
                self.play(|main_line| main_line.take_number(number))
            }
            Token::Result(result) => self.end(result.clone()),
            _ => self.add_annotation(token, line),
        }
    }

    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        let tags = &mut self.header.tags;
        match find_tag(tags, name) {
            Some(earlier) if earlier == value => Ok(()),
            Some(_) => Err(format!("the tag {} has two values", echo(name))),
            None if tags.len() == MAX_TAGS => Err(format!("a game has at most {MAX_TAGS} tags")),
            None if name.eq_ignore_ascii_case(RESULT) && !is_result(value) => Err(format!(
                "'{}' is not a result such as 1-0, 0-1, 1/2-1/2 or *",
                echo(value)
            )),
            None => {
                tags.push((name.to_owned(), value.to_owned()));
                Ok(())
            }
        }
    }

    fn add_annotation(&mut self, token: &Token, line: u64) -> Result<(), String> {
        let Some(main_line) = &self.main_line else {
            return self.annotations.take(token, 0, line);
        };
        let moves = main_line.game.length();
        match main_line.in_coordinates(token.word()) {
            Some(word) => self
                .annotations
                .take(&Token::Word(word.into()), moves, line),
            None => self.annotations.take(token, moves, line),
        }
    }

    fn end(&mut self, termination: Option<PgnResult>) -> Result<(), String> {
        self.termination = termination;
        let tagged = find_tag(&self.header.tags, RESULT);
        match (
            tagged.and_then(|value| PgnResult::parse(&plain(value))),
            &self.termination,
        ) {
            (Some(tagged), Some(termination)) => tagged.check_against(termination),
            _ => Ok(()),
        }
    }

    /// Applies `step` to the main line, which is set up first if need be. An error in the game's
    /// tags is reported at its first line.
    fn play(
        &mut self,
        step: impl FnOnce(&mut MainLine) -> Result<(), String>,
    ) -> Result<(), String> {
        if self.main_line.is_none() {
            if !self.is_pgn() && positions::title_holds_a_position(&self.title) {
                let cause =
                    "the title holds a position: put it on a line of its own to start from it";
                self.refuse(self.title_line, cause.into());
            }
            self.set_position(None, self.location.line);
        }
        self.main_line.as_mut().map_or(Ok(()), step)
    }
}

/// Whether a tag's value is a result, or says that there is none.
fn is_result(value: &str) -> bool {
    let value = plain(value);
    ["*", "?", ""].contains(&&*value) || PgnResult::parse(&value).is_some()
}

fn has_full_board(game: &Game) -> bool {
    let full_board = any::Reason::Morris(morris::Reason::FullBoard);
    game.outcome()
        .is_some_and(|outcome| outcome.reason == full_board)
}
