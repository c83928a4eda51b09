//! Finds where each game in a stream begins and ends.

use std::io::{self, Read};
use std::mem;

use super::builder::{MAX_TITLE_BYTES, RecordBuilder};
use super::lexer::{Form, Lexer};
use super::lines::{Line, Lines};
use super::location::ReadResult;
use super::opener::{self, PositionLine};
use super::tag;
use super::token::{Spanned, Token, resembles_move};
use crate::any::Rules;
use crate::record::rule_tags::GameLoader;
use crate::record::spelling::is_blank;
use crate::text::echo;
use crate::text::lines::MAX_LINE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    /// Games may have titles and span lines.
    Free,
    /// As in an openings file: outside PGN, every line is a game.
    GamePerLine,
}

impl InputFormat {
    // SHIM
    #[allow(non_upper_case_globals)]
    pub const GameALine: Self = Self::GamePerLine;
}

/// Hands each game of a stream to `each`, holding one at a time.
/// `rules` apply to games that do not say what they are.
pub fn read(
    source: impl Read,
    rules: &Rules,
    layout: InputFormat,
    mut each: impl FnMut(ReadResult) -> io::Result<()>,
) -> io::Result<()> {
    let mut lines = Lines::new(source)?;
    let setup = GameLoader::new(rules);
    let mut reader = Reader {
        layout,
        each: &mut each,
        lexer: Lexer::default(),
        draft: RecordBuilder::new(&setup, 1),
        heading: None,
        open_tag: None,
        line: 0,
        after_blank: false,
    };
    while let Some(line) = lines.next_line()? {
        reader.line += 1;
        match line {
            Line::Text(text) => reader.take_line(&text)?,
            Line::TooLong => reader.refuse_long_line()?,
        }
    }
    reader.finish()
}

struct Reader<'a> {
    layout: InputFormat,
    each: &'a mut dyn FnMut(ReadResult) -> io::Result<()>,
    lexer: Lexer,
    draft: RecordBuilder<'a>,
    /// Prose, which is a title if a new game follows it and a fault if it is in the middle of one.
    heading: Option<Held>,
    /// A tag that may go on in the next line.
    open_tag: Option<Held>,
    line: u64,
    after_blank: bool,
}

/// Text whose meaning depends on what follows it.
struct Held {
    line: u64,
    text: String,
}

impl Reader<'_> {
    fn take_line(&mut self, line: &str) -> io::Result<()> {
        let line = line.trim_matches(is_blank);
        // A comment that was left open must not swallow the games that follow.
        if self.lexer.in_comment() && self.is_first_tag(line) {
            self.end_game()?;
        }
        let is_escaped = line.starts_with(['%', '#']) || line.starts_with("```");
        if (is_escaped && !self.lexer.in_comment()) || (line.is_empty() && self.open_tag.is_some())
        {
            return Ok(());
        }
        if let Some(open) = self.open_tag.take() {
            let joined = format!("{} {line}", open.text);
            if tag::is_well_begun(&joined) {
                return self.take_text(&joined);
            }
            self.refuse_tag(&open)?;
        }
        let moves = self.take_position(line)?;
        self.take_text(moves)?;
        if self.layout == InputFormat::GamePerLine && !self.draft.is_pgn() && self.draft.is_begun()
        {
            self.end_game()?;
        }
        Ok(())
    }

    /// Starts a game from the position that `line` opens with, if any, and gives the rest.
    fn take_position<'a>(&mut self, line: &'a str) -> io::Result<&'a str> {
        let is_in_note =
            self.lexer.in_comment() || (self.draft.is_pgn() && self.draft.in_variation());
        if !is_in_note && let Some(PositionLine { position, moves }) = PositionLine::parse(line) {
            self.begin_game_if(self.draft.has_play())?;
            self.draft.set_position(position, self.line);
            return Ok(moves);
        }
        Ok(line)
    }

    fn take_text(&mut self, mut text: &str) -> io::Result<()> {
        let form = if self.draft.is_pgn() {
            Form::Pgn
        } else {
            Form::List
        };
        let mut tokens = self.lexer.tokens(text, form);
        let is_blank = text.is_empty() || tokens.is_empty();
        let is_open = |last: &mut Spanned| {
            last.token == Token::BadTag && tag::is_well_begun(&text[last.start..])
        };
        if let Some(last) = tokens.pop_if(is_open) {
            let open;
            (text, open) = text.split_at(last.start);
            self.open_tag = Some(Held {
                line: self.line,
                text: open.into(),
            });
        }
        // What follows a result is read as a line of its own.
        let mut rest = &tokens[..];
        for part in tokens.split_inclusive(|placed| matches!(placed.token, Token::Result(_))) {
            let title_length = self.title_length(part);
            if title_length > 0 {
                let end = rest.get(title_length).map_or(text.len(), |next| next.start);
                self.add_heading(&text[part[0].start..end]);
            }
            self.take_tokens(&part[title_length..])?;
            rest = &rest[part.len()..];
        }
        if self.open_tag.is_none() {
            self.after_blank = is_blank;
        }
        Ok(())
    }

    fn take_tokens(&mut self, tokens: &[Spanned]) -> io::Result<()> {
        if self.starts_unnumbered_game(tokens) {
            self.begin_game_if(true)?;
        }
        if opener::is_row_of_numbers(tokens) {
            self.begin_game_if(false)?;
            let first = tokens[0].token.word();
            self.draft.expect_numbered_points(first, self.line);
        }
        for Spanned { token, .. } in tokens {
            // A comment just after a result is still about that game.
            if !token.is_comment() || (self.after_blank && matches!(token, Token::Comment(_))) {
                self.begin_game_if(self.starts_game(token))?;
            }
            self.draft.take(token, self.line);
            self.after_blank = false;
        }
        Ok(())
    }

    fn is_first_tag(&self, line: &str) -> bool {
        let is_tag = line.starts_with('[') && line.ends_with("\"]");
        is_tag && (self.after_blank || line.starts_with("[Event "))
    }

    fn starts_game(&self, token: &Token) -> bool {
        match token {
            Token::Tag(name, _) => {
                self.draft.has_play() || (self.after_blank && self.draft.has_tag(name))
            }
            Token::BadTag => self.draft.has_play(),
            _ => {
                self.draft.is_first_number_again(token)
                    && (self.after_blank || !self.draft.is_pgn())
            }
        }
    }

    /// With no numbers to go by, a game begins where the last one cannot go on.
    fn starts_unnumbered_game(&self, tokens: &[Spanned]) -> bool {
        let is_placement = |Spanned { token, .. }: &&Spanned| {
            token.word().len() == "d2".len() && resembles_move(token.word())
        };
        let placements = tokens.iter().take(3).take_while(is_placement).count();
        let is_set_apart = self.after_blank || self.heading.is_some();
        let is_start = (placements > 0 && is_set_apart)
            || (placements == 3 && self.draft.is_unnumbered_list());
        is_start && self.draft.is_past_placing()
    }

    /// How many of these tokens are prose, where prose may stand.
    fn title_length(&self, tokens: &[Spanned]) -> usize {
        let starts_with_prose = match &tokens[0].token {
            Token::CommentLine(_) => return 0,
            Token::Word(word) => !word.contains(|c: char| c.is_ascii_digit()),
            _ => false,
        };
        let is_between_games = !self.draft.is_begun() || self.draft.is_ended();
        let may_interrupt =
            (self.after_blank || !self.draft.is_pgn()) && !self.draft.in_variation();
        if self.layout == InputFormat::Free
            && (is_between_games || (starts_with_prose && may_interrupt))
        {
            opener::title_length(tokens)
        } else {
            0
        }
    }

    fn add_heading(&mut self, text: &str) {
        let heading = self.heading.get_or_insert_with(|| Held {
            line: self.line,
            text: String::new(),
        });
        // Past the limit it is sure to be refused or ignored.
        if heading.text.len() <= MAX_TITLE_BYTES + "\n".len() {
            heading.text.extend([text.trim_end(), "\n"]);
        }
    }

    /// Readies the draft that the next token belongs to, and settles what any prose before it was.
    fn begin_game_if(&mut self, is_new: bool) -> io::Result<()> {
        if is_new || self.draft.is_ended() {
            self.hand_over()?;
        }
        match self.heading.take() {
            Some(heading) if self.draft.is_begun() => self.refuse_heading(&heading),
            Some(heading) => self.draft.add_title(&heading.text, heading.line),
            None => {}
        }
        Ok(())
    }

    fn refuse_long_line(&mut self) -> io::Result<()> {
        self.begin_game_if(false)?;
        let cause = format!("the line is over {} MiB", MAX_LINE_BYTES >> 20);
        self.draft.refuse(self.line, cause);
        Ok(())
    }

    fn refuse_tag(&mut self, open: &Held) -> io::Result<()> {
        self.begin_game_if(self.starts_game(&Token::BadTag))?;
        self.draft.take(&Token::BadTag, open.line);
        self.after_blank = false;
        Ok(())
    }

    fn refuse_heading(&mut self, heading: &Held) {
        let prose = echo(heading.text.lines().next().unwrap_or_default());
        let cause = format!("'{prose}' is not a move; a comment goes in braces");
        self.draft.refuse(heading.line, cause);
    }

    /// Ends the game here, whatever is left open.
    fn end_game(&mut self) -> io::Result<()> {
        if mem::take(&mut self.lexer).in_comment() {
            self.draft.refuse_open_comment();
        }
        self.hand_over()
    }

    fn finish(mut self) -> io::Result<()> {
        if let Some(open) = self.open_tag.take() {
            self.refuse_tag(&open)?;
        }
        // Prose after a result is harmless, but prose alone is most likely the wrong file.
        if let Some(heading) = self.heading.take().filter(|_| !self.draft.is_ended()) {
            self.refuse_heading(&heading);
        }
        self.end_game()
    }

    fn hand_over(&mut self) -> io::Result<()> {
        if !self.draft.is_begun() {
            return Ok(());
        }
        let next = self.draft.successor();
        (self.each)(mem::replace(&mut self.draft, next).finish())
    }
}
