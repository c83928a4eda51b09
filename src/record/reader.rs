//! Finds where each game in a stream begins and ends.

use std::fs::File;
use std::io::{self, Read};
use std::mem;
use std::path::Path;

use super::draft::Draft;
use super::lexer::{Lexer, Placed, Token};
use super::lines::{Line, Lines};
use super::opener::{self, PositionLine};
use super::setup::Setup;
use super::{BadRecord, Place, Record, word};
use crate::game::Rules;
use crate::text::echo;

const MAX_TITLE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Games may have titles and span lines.
    Free,
    /// As in an openings file: outside PGN, every line is a game.
    GameALine,
}

/// A game and where it begins, or why it was refused.
pub type Reading = Result<(Place, Record), BadRecord>;

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    })
}

/// Hands each game of a stream to `each`, holding one at a time.
/// `rules` apply to games that do not say what they are.
pub fn read(
    source: impl Read,
    rules: &Rules,
    layout: Layout,
    mut each: impl FnMut(Reading) -> io::Result<()>,
) -> io::Result<()> {
    let mut lines = Lines::new(source)?;
    let setup = Setup::new(rules);
    let mut reader = Reader {
        layout,
        each: &mut each,
        lexer: Lexer::default(),
        draft: Draft::new(&setup, 1),
        heading: None,
        line: 0,
        after_blank: false,
    };
    while let Some(line) = lines.next_line()? {
        reader.line += 1;
        match line {
            Line::Text(text) => reader.take_line(&text)?,
            Line::TooLong => reader.refuse("the line is over 1 MiB".into())?,
        }
    }
    reader.finish()
}

struct Reader<'a> {
    layout: Layout,
    each: &'a mut dyn FnMut(Reading) -> io::Result<()>,
    lexer: Lexer,
    draft: Draft<'a>,
    heading: Option<Heading>,
    line: u64,
    after_blank: bool,
}

/// Prose, which is a title if a new game follows it and a fault if it is in the middle of one.
struct Heading {
    line: u64,
    text: String,
}

impl Reader<'_> {
    fn take_line(&mut self, line: &str) -> io::Result<()> {
        let mut line = line.trim_matches(|c: char| c.is_whitespace() || word::is_invisible(c));
        // A comment that was left open must not swallow the games that follow.
        if self.lexer.in_comment && self.is_first_tag(line) {
            self.end_game()?;
        }
        if !self.lexer.in_comment {
            if line.starts_with(['%', '#']) || line.starts_with("```") {
                return Ok(());
            }
            if let Some(PositionLine { position, moves }) = PositionLine::parse(line) {
                self.begin_game_if(self.draft.has_play())?;
                self.draft.set_position(position, self.line);
                line = moves;
            }
        }
        let tokens = self.lexer.tokens(line, self.draft.is_pgn());
        // What follows a result is read as a line of its own.
        let mut rest = &tokens[..];
        for part in tokens.split_inclusive(|(_, token)| matches!(token, Token::Ending(_))) {
            let title_length = if self.may_be_title(part) {
                opener::title_length(part)
            } else {
                0
            };
            if title_length > 0 {
                let end = rest
                    .get(title_length)
                    .map_or(line.len(), |&(start, _)| start);
                self.add_heading(&line[part[0].0..end]);
            }
            self.take_tokens(&part[title_length..])?;
            rest = &rest[part.len()..];
        }
        self.after_blank = line.is_empty() || tokens.is_empty();
        if self.layout == Layout::GameALine && !self.draft.is_pgn() && self.draft.is_begun() {
            self.end_game()?;
        }
        Ok(())
    }

    fn take_tokens(&mut self, tokens: &[Placed]) -> io::Result<()> {
        if self.starts_unnumbered_game(tokens) {
            self.begin_game_if(true)?;
        }
        if opener::is_row_of_numbers(tokens) {
            self.begin_game_if(false)?;
            self.draft
                .expect_numbered_points(tokens[0].1.word(), self.line);
        }
        for (_, token) in tokens {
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
    fn starts_unnumbered_game(&self, tokens: &[Placed]) -> bool {
        let is_placement =
            |(_, token): &&Placed| token.word().len() == 2 && word::resembles_move(token.word());
        let placements = tokens.iter().take(3).take_while(is_placement).count();
        let is_set_apart = self.after_blank || self.heading.is_some();
        let is_start = (placements > 0 && is_set_apart)
            || (placements == 3 && self.draft.is_unnumbered_list());
        is_start && self.draft.is_past_placing()
    }

    fn may_be_title(&self, tokens: &[Placed]) -> bool {
        let starts_with_prose = match &tokens[0].1 {
            Token::CommentLine(_) => return false,
            Token::Word(word) => !word.contains(|c: char| c.is_ascii_digit()),
            _ => false,
        };
        let is_between_games = !self.draft.is_begun() || self.draft.is_ended();
        let may_interrupt = self.after_blank || !self.draft.is_pgn();
        self.layout == Layout::Free
            && (is_between_games
                || (starts_with_prose && may_interrupt && !self.draft.in_variation()))
    }

    fn add_heading(&mut self, text: &str) {
        let heading = self.heading.get_or_insert_with(|| Heading {
            line: self.line,
            text: String::new(),
        });
        if heading.text.len() < MAX_TITLE_BYTES {
            heading.text.push_str(text.trim_end());
            heading.text.push('\n');
        }
    }

    /// Readies the draft that the next token belongs to, and settles what any prose before it was.
    fn begin_game_if(&mut self, is_new: bool) -> io::Result<()> {
        if is_new || self.draft.is_ended() {
            self.hand_over()?;
        }
        match self.heading.take() {
            Some(heading) if self.draft.is_begun() => self.refuse_heading(&heading),
            Some(heading) => self.draft.title.push_str(&heading.text),
            None => {}
        }
        Ok(())
    }

    fn refuse(&mut self, cause: String) -> io::Result<()> {
        self.begin_game_if(false)?;
        self.draft.refuse(self.line, cause);
        Ok(())
    }

    fn refuse_heading(&mut self, heading: &Heading) {
        let first_line = heading.text.lines().next().unwrap_or_default();
        self.draft.refuse(
            heading.line,
            format!(
                "'{}' is not a move; a comment goes in braces",
                echo(first_line)
            ),
        );
    }

    /// Ends the game here, whatever is left open.
    fn end_game(&mut self) -> io::Result<()> {
        if mem::take(&mut self.lexer).in_comment {
            self.draft.refuse_open_comment();
        }
        self.hand_over()
    }

    fn finish(mut self) -> io::Result<()> {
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
