//! Finds where each game in a stream begins and ends.
//!
//! Each line is translated into our notation, cut into tokens, and passed to the current game's
//! builder. Some text can be understood only from what follows it, and is held back until then:
//! prose, a tag that is not closed, a `*`, and parts of Sanmill's feedback text.

use std::borrow::Cow;
use std::io;
use std::mem;
use std::ops::Range;

use super::builder::{MAX_TITLE_BYTES, RecordBuilder};
use super::decoder::LongLineError;
use super::lexer::{Lexer, Spanned, Syntax, Token, is_pass, resembles_move, strip_markdown};
use super::positions::PositionLine;
use super::prose::{self, LineShape};
use super::title::{self, TitleGap, hidden_move_cause};
use super::{InputFormat, ReadResult, notations, tag};
use crate::morris::SanmillSettings;
use crate::record::rule_tags::{FEN, GameLoader};
use crate::record::spelling::{fold_to_ascii, is_blank};
use crate::text::echo;

pub struct RecordReader<'a> {
    format: InputFormat,
    each: &'a mut dyn FnMut(ReadResult) -> io::Result<()>,
    lexer: Lexer,
    builder: RecordBuilder<'a>,
    prose: Option<PendingProse>,
    /// A tag that may go on in the next line.
    open_tag: Option<PendingLine>,
    feedback: Option<FeedbackLines>,
    /// The `*` that has just ended the game, unless it turns out to mark a mill.
    star: Option<Star>,
    notation: LineNotation,
    /// The rest of goldtoken.com's page is being skipped, until a game begins.
    in_footer: bool,
    line: u64,
    after_blank: bool,
    /// A code fence has come since the last token of a game.
    after_fence: bool,
}

/// The position line or the polar moves that follow the settings in Sanmill's feedback text.
/// If a list of moves comes next, these lines only repeat its end. If not, they are the game.
struct FeedbackLines {
    first_line: u64,
    last_line: u64,
    /// Any other line among them is left empty here.
    text: String,
    /// How much of the pending prose came before them.
    title_length: usize,
}

/// A line whose meaning depends on what follows it.
struct PendingLine {
    line: u64,
    text: String,
}

/// Text that is a title if a new game follows it, an afterword if nothing does, and an error in
/// the middle of a game.
struct PendingProse {
    first_line: u64,
    last_line: u64,
    text: String,
    /// A blank line or a code fence comes before it.
    is_set_apart: bool,
    has_move_one: bool,
    settings: SanmillSettings,
}

#[derive(Clone, Copy)]
struct Star {
    line: u64,
    touches_move: bool,
}

/// A notation of the current game whose lines are translated before they are cut into tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineNotation {
    Ours,
    Polar,
    GoldToken,
}

impl<'a> RecordReader<'a> {
    pub fn new(
        loader: &'a GameLoader<'a>,
        format: InputFormat,
        each: &'a mut dyn FnMut(ReadResult) -> io::Result<()>,
    ) -> Self {
        Self {
            format,
            each,
            lexer: Lexer::default(),
            builder: RecordBuilder::new(loader, 1),
            prose: None,
            open_tag: None,
            feedback: None,
            star: None,
            notation: LineNotation::Ours,
            in_footer: false,
            line: 0,
            after_blank: false,
            after_fence: false,
        }
    }

    pub fn take_line(&mut self, line: Result<&str, &LongLineError>) -> io::Result<()> {
        self.line += 1;
        let mut line = match line {
            Ok(line) => line.trim_matches(is_blank),
            Err(error) => return self.refuse_line(error.to_string()),
        };
        // A comment that was left open must not swallow the games that follow.
        if self.lexer.in_comment() && self.is_first_tag(line) {
            self.end_game()?;
        }
        if !self.lexer.in_comment() {
            self.after_fence |= line.starts_with("```") || line.starts_with("~~~");
            line = strip_markdown(line);
            if line.starts_with(['%', '#']) || (line.is_empty() && self.open_tag.is_some()) {
                return Ok(());
            }
        }
        if let Some(open) = self.open_tag.take() {
            let joined = format!("{} {line}", open.text);
            if tag::is_well_begun(&joined) {
                return self.take_text(&joined, None);
            }
            self.refuse_tag(&open)?;
        }
        let folded = fold_to_ascii(
            line,
            self.lexer.in_comment(),
            self.builder.is_pgn(),
            tag::skip,
        );
        if self.lexer.in_comment() || (self.builder.is_pgn() && self.builder.in_variation()) {
            self.take_text(&folded, Some(line))?;
        } else if let Some(position) = PositionLine::parse(&folded) {
            self.in_footer = false;
            self.take_or_hold_position(&position, &folded)?;
        } else if !self.in_footer || opens_a_game(&folded) {
            self.in_footer = false;
            self.translate(&folded, Some(line))?;
        }
        let is_a_list = !self.builder.is_pgn() && self.builder.is_begun();
        if self.format == InputFormat::GamePerLine && is_a_list {
            self.end_game()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.play_feedback()?;
        if let Some(open) = self.open_tag.take() {
            self.refuse_tag(&open)?;
        }
        if let Some(prose) = self.prose.take() {
            // An afterword is harmless, but prose alone is most likely the wrong file.
            if self.builder.is_ended() || (prose.is_set_apart && self.builder.has_movetext()) {
                (self.builder).check_late_settings(prose.settings, prose.first_line);
            } else {
                self.refuse_prose(&prose);
            }
        }
        self.end_game()
    }

    // From a line to its tokens.

    fn take_position(&mut self, position: &PositionLine) -> io::Result<()> {
        self.begin_game_if(self.builder.has_movetext())?;
        self.builder.set_position(position.position, self.line);
        self.translate(position.moves, None)
    }

    /// Takes a line in any notation. `written` is the line before it was folded to ASCII.
    fn translate(&mut self, text: &str, written: Option<&str>) -> io::Result<()> {
        let game = &self.builder;
        // PGN keeps to the notation of its first move, and its brackets hold variations.
        let is_amid_pgn = game.is_pgn() && game.has_words() && !game.is_ended();
        if game.in_variation()
            || text.starts_with('[')
            || (is_amid_pgn && self.notation == LineNotation::Ours)
        {
            return self.take_text(text, written);
        }
        if self.is_polar(text) {
            return self.take_or_hold_polar(text);
        }
        let row = notations::from_goldtoken(text);
        let is_row = matches!(row, Cow::Owned(_));
        if !is_row && self.notation != LineNotation::GoldToken {
            return self.take_text(text, written);
        }
        let before_footer = notations::before_goldtoken_footer(&row);
        self.take_text(before_footer.unwrap_or(&row), written.filter(|_| !is_row))?;
        if before_footer.is_some() {
            self.prose = None;
            self.end_game()?;
            self.in_footer = true;
        } else if is_row {
            self.notation = LineNotation::GoldToken;
        }
        Ok(())
    }

    fn is_polar(&self, text: &str) -> bool {
        if self.notation == LineNotation::Polar && self.prose.is_none() && !self.builder.is_ended()
        {
            text.contains('(')
        } else {
            notations::starts_polar_moves(text)
                || (self.feedback.is_some() && notations::polar_move_ending(text) == Some(text))
        }
    }

    fn take_polar(&mut self, text: &str) -> io::Result<()> {
        let title_end = (self.prose.as_ref()).and_then(|prose| prose.text.lines().next_back());
        let hidden_move = title_end.and_then(notations::polar_move_ending);
        if let Some(word) = hidden_move.filter(|_| text.starts_with('(')) {
            let cause = hidden_move_cause(word);
            let line = self
                .prose
                .as_ref()
                .map_or(self.line, |prose| prose.last_line);
            self.begin_game_if(false)?;
            self.builder.refuse(line, cause);
        }
        match notations::from_polar(text) {
            Ok(moves) => {
                // A label before a single move would make the whole line a title.
                let label = moves.get(.."moves".len());
                let moves = match label.filter(|label| label.eq_ignore_ascii_case("moves")) {
                    Some(label) => moves[label.len()..].trim_start_matches(':'),
                    None => &moves,
                };
                self.take_text(moves, None)?;
            }
            Err(cause) => self.refuse_line(cause)?,
        }
        self.notation = LineNotation::Polar;
        Ok(())
    }

    fn take_text(&mut self, mut text: &str, written: Option<&str>) -> io::Result<()> {
        let syntax = if self.builder.is_pgn() {
            Syntax::Pgn
        } else {
            Syntax::List
        };
        let mut tokens = self.lexer.tokens(text, syntax);
        let is_blank = text.is_empty() || tokens.is_empty();
        let is_open = |last: &mut Spanned| {
            last.token == Token::BadTag && tag::is_well_begun(&text[last.start..])
        };
        if let Some(last) = tokens.pop_if(is_open) {
            let open;
            (text, open) = text.split_at(last.start);
            self.open_tag = Some(PendingLine {
                line: self.line,
                text: open.into(),
            });
        }
        // What follows a result is read as a line of its own.
        let mut rest = &tokens[..];
        for part in tokens.split_inclusive(|spanned| matches!(spanned.token, Token::Result(_))) {
            let start_of = |index| {
                rest.get(index)
                    .map_or(text.len(), |next: &Spanned| next.start)
            };
            if matches!(part[0].token, Token::Result(_)) {
                self.play_feedback()?;
            }
            self.resume_after_star(part);
            let prose_length = self.prose_length(part, &text[part[0].start..start_of(part.len())]);
            if prose_length > 0 {
                let range = part[0].start..start_of(prose_length);
                let written = written.filter(|_| rest.len() == tokens.len());
                let prose = self.add_prose(text, range, written)?;
                prose.has_move_one |= prose::has_move_one(&part[..prose_length]);
                if prose_length == rest.len() {
                    self.lexer.end_prose(self.builder.has_movetext());
                }
            }
            self.take_tokens(&part[prose_length..], text)?;
            rest = &rest[part.len()..];
        }
        if self.open_tag.is_none() {
            self.after_blank = is_blank;
        }
        Ok(())
    }

    fn take_tokens(&mut self, tokens: &[Spanned], text: &str) -> io::Result<()> {
        let Some(first) = tokens.first() else {
            return Ok(());
        };
        if self.feedback.is_some() && !first.token.is_comment() {
            self.settle_feedback(tokens)?;
        }
        let hidden_move = self.move_hidden_in_title(first);
        let is_comment = tokens.iter().all(|spanned| spanned.token.is_comment());
        if (self.has_settings() && !is_comment) || self.starts_unnumbered_game(tokens) {
            self.begin_game_if(self.builder.has_movetext())?;
        }
        if let Some((line, cause)) = hidden_move {
            self.begin_game_if(false)?;
            self.builder.refuse(line, cause);
        }
        if prose::is_row_of_numbers(tokens) {
            self.begin_game_if(false)?;
            (self.builder).expect_playok_points(first.token.word(), self.line);
        }
        for Spanned { token, start } in tokens {
            // A comment just after a result is still about that game.
            if !token.is_comment() || (self.after_blank && matches!(token, Token::Comment(_))) {
                self.begin_game_if(self.starts_game(token))?;
            }
            self.builder.take(token, self.line);
            (self.after_blank, self.after_fence) = (false, false);
            if let Token::Comment(comment) | Token::CommentLine(comment) = token {
                self.find_json_settings(comment);
            }
            if *token == Token::Result(None) && self.builder.is_ended() {
                self.star = Some(Star {
                    line: self.line,
                    touches_move: text[..*start].ends_with(|c: char| c.is_ascii_digit()),
                });
            }
        }
        Ok(())
    }

    /// Some people mark a mill with a star. It was no result if the game goes on after it.
    fn resume_after_star(&mut self, tokens: &[Spanned]) {
        let Some(star) = self.star.take() else {
            return;
        };
        let is_annotation = |token: &&Token| token.is_comment() || matches!(token, Token::Glyph(_));
        let mut tokens = tokens.iter().map(|spanned| &spanned.token);
        let next = tokens.find(|token| !is_annotation(token));
        let goes_on = match next {
            Some(&(Token::Number(number) | Token::SecondNumber(number))) => number > 1,
            Some(Token::Word(word)) => {
                resembles_move(word) || word.parse().is_ok_and(|number: u32| number > 1)
            }
            Some(Token::Result(_)) => star.touches_move,
            _ => false,
        };
        let is_mid_line = star.line == self.line;
        let is_removal = |token: &Token| {
            let point = token.word().trim_start_matches('x');
            !self.after_blank && self.builder.is_legal(&format!("x{point}"))
        };
        if goes_on && (star.touches_move || is_mid_line || next.is_some_and(is_removal)) {
            (self.builder).resume_after_mill_mark(star.touches_move, is_mid_line, star.line);
        }
    }

    // Where games begin and end.

    fn is_first_tag(&self, line: &str) -> bool {
        let is_tag = line.starts_with('[') && line.ends_with("\"]");
        is_tag && (self.after_blank || line.starts_with("[Event "))
    }

    fn starts_game(&self, token: &Token) -> bool {
        match token {
            Token::Tag(name, _) => {
                self.builder.has_movetext() || (self.after_blank && self.builder.has_tag(name))
            }
            Token::BadTag => self.builder.has_movetext(),
            _ => {
                self.builder.is_first_number_again(token)
                    && (self.after_blank || self.has_afterword() || !self.builder.is_pgn())
            }
        }
    }

    /// Without move numbers, a new game shows by placements that come after placing has ended.
    fn starts_unnumbered_game(&self, tokens: &[Spanned]) -> bool {
        let is_placement = |Spanned { token, .. }: &&Spanned| {
            token.word().len() == "d2".len() && resembles_move(token.word())
        };
        let placements = tokens.iter().take(3).take_while(is_placement).count();
        let is_set_apart = self.after_blank || self.prose.is_some();
        let is_start = (placements > 0 && is_set_apart)
            || (placements == 3 && self.builder.is_unnumbered_list());
        is_start && self.builder.is_past_placing()
    }

    /// Starts the next game if `is_new`, or if this one has ended. Any pending prose then becomes a
    /// title or an error.
    fn begin_game_if(&mut self, is_new: bool) -> io::Result<()> {
        if is_new || self.builder.is_ended() {
            self.emit_game()?;
        }
        if self.prose.is_some() {
            self.place_prose();
        }
        Ok(())
    }

    /// Ends the game here, whatever is left open.
    fn end_game(&mut self) -> io::Result<()> {
        if mem::take(&mut self.lexer).in_comment() {
            self.builder.refuse_open_comment();
        }
        self.emit_game()
    }

    /// Passes the game to the caller, if one has begun, and starts the next.
    fn emit_game(&mut self) -> io::Result<()> {
        if !self.builder.is_begun() {
            return Ok(());
        }
        (self.notation, self.star) = (LineNotation::Ours, None);
        let next = self.builder.successor();
        (self.each)(mem::replace(&mut self.builder, next).finish())
    }

    // Titles and afterwords.

    /// How many tokens at the start of these are prose.
    fn prose_length(&self, tokens: &[Spanned], text: &str) -> usize {
        let (game, first) = (&self.builder, &tokens[0].token);
        let is_tag = first.is_tag() && text.ends_with("\"]");
        let is_in_annotation = matches!(first, Token::CommentLine(_)) || game.in_variation();
        if self.format != InputFormat::Free || is_tag || is_in_annotation {
            return 0;
        }
        let follows_a_game =
            game.is_ended() || (game.has_movetext() && (self.after_blank || self.has_afterword()));
        if (follows_a_game || !game.is_begun())
            && let Some(shape) = LineShape::of(tokens, text.trim_end())
        {
            let is_prose = if follows_a_game {
                let has_move_one = self.prose.as_ref().is_some_and(|prose| prose.has_move_one);
                let goes_on = self.has_afterword()
                    && shape.goes_on_with_afterword(tokens, game, has_move_one);
                let is_closed = game.is_ended() || self.after_fence || game.ends_on_a_full_row();
                let follows_comma =
                    (self.prose.as_ref()).is_some_and(|prose| prose.text.ends_with(",\n"));
                goes_on
                    || (follows_comma && shape.is_lone_point())
                    || shape.is_remark_on_numbered_list(game, is_closed)
                    || (shape.is_afterword(game) && !shape.is_mistyped_move(tokens, game))
            } else {
                shape.is_foreword()
            };
            if is_prose {
                return tokens.len();
            }
        }
        // Before the first move the game is not set up, so the rules cannot be asked yet.
        let may_start_blocked = || !game.has_movetext() && game.has_tag(FEN);
        let passes = |word| is_pass(word) && (game.is_legal("pass") || may_start_blocked());
        let starts_with_prose = matches!(first, Token::Word(word)
            if !word.contains(|c: char| c.is_ascii_digit()) && !passes(word));
        let may_interrupt = self.after_blank || !game.is_pgn();
        if !game.is_begun() || game.is_ended() || (starts_with_prose && may_interrupt) {
            prose::title_length(tokens)
        } else {
            0
        }
    }

    /// Holds a range of `text` as prose, in the characters of `written` if that is known.
    fn add_prose(
        &mut self,
        text: &str,
        range: Range<usize>,
        written: Option<&str>,
    ) -> io::Result<&mut PendingProse> {
        let settings = SanmillSettings::find_in(&text[range.clone()]);
        if !settings.is_empty() {
            self.play_feedback()?;
        }
        let prose = self.pending_prose();
        prose.settings.extend(settings);
        // Prose that is past the limit will be refused or ignored, so no more of it is kept.
        if prose.text.len() <= MAX_TITLE_BYTES + "\n".len() {
            let kept = match written {
                Some(written) => {
                    let skipped = text[..range.start].chars().count();
                    let length = text[range].chars().count();
                    written.chars().skip(skipped).take(length).collect()
                }
                None => Cow::from(&text[range]),
            };
            prose.text.extend([kept.trim_end(), "\n"]);
        }
        Ok(prose)
    }

    /// The prose that the current line is part of.
    fn pending_prose(&mut self) -> &mut PendingProse {
        let prose = self.prose.get_or_insert_with(|| PendingProse {
            first_line: self.line,
            last_line: self.line,
            text: String::new(),
            is_set_apart: self.after_blank,
            has_move_one: false,
            settings: SanmillSettings::default(),
        });
        prose.last_line = self.line;
        prose
    }

    /// Makes the pending prose the next game's title, or refuses it in the middle of a game.
    #[cold]
    fn place_prose(&mut self) {
        match self.prose.take() {
            Some(prose) if self.builder.is_begun() => self.refuse_prose(&prose),
            Some(prose) => (self.builder).add_title(&prose.text, prose.settings, prose.first_line),
            None => {}
        }
    }

    fn has_afterword(&self) -> bool {
        self.builder.has_movetext() && self.prose.as_ref().is_some_and(|prose| prose.is_set_apart)
    }

    /// The line and the cause of the error, if a title may hold the move before `first`.
    fn move_hidden_in_title(&self, first: &Spanned) -> Option<(u64, String)> {
        let prose = self.prose.as_ref()?;
        let next_move = Some(first.token.word()).filter(|word| resembles_move(word))?;
        let gap = if prose.last_line == self.line {
            TitleGap::Space
        } else if self.after_blank {
            TitleGap::BlankLine
        } else {
            TitleGap::LineBreak
        };
        let word = title::move_hidden_in_title(&prose.text, gap, next_move)?;
        Some((prose.last_line, hidden_move_cause(word)))
    }

    // Sanmill's feedback text: its settings, and the lines that are held back after them.

    fn has_settings(&self) -> bool {
        (self.prose.as_ref()).is_some_and(|prose| !prose.settings.is_empty())
    }

    /// Settings in JSON stand in braces, so they come as a comment.
    fn find_json_settings(&mut self, comment: &str) {
        if !self.builder.is_pgn() && comment.trim_start().starts_with('"') {
            let settings = SanmillSettings::find_in(comment);
            if !settings.is_empty() {
                let prose = self.pending_prose();
                prose.settings.extend(settings);
                prose.is_set_apart = true;
            }
        }
    }

    fn take_or_hold_position(&mut self, position: &PositionLine, line: &str) -> io::Result<()> {
        self.play_feedback()?;
        if self.has_settings() {
            self.hold_feedback(line);
            return Ok(());
        }
        self.take_position(position)
    }

    fn take_or_hold_polar(&mut self, text: &str) -> io::Result<()> {
        let has_room = |held: &FeedbackLines| {
            held.text.len() as u64 + (self.line - held.last_line) <= MAX_TITLE_BYTES as u64
        };
        if !(self.feedback.as_ref()).map_or_else(|| self.has_settings(), has_room) {
            self.play_feedback()?;
            return self.take_polar(text);
        }
        if text.starts_with("1.") {
            self.feedback = None;
        }
        self.hold_feedback(text);
        Ok(())
    }

    fn hold_feedback(&mut self, line: &str) {
        let held = self.feedback.get_or_insert_with(|| FeedbackLines {
            first_line: self.line,
            last_line: self.line,
            text: String::new(),
            title_length: self.prose.as_ref().map_or(0, |prose| prose.text.len()),
        });
        held.text.extend((held.last_line..self.line).map(|_| '\n'));
        held.text.push_str(line);
        held.last_line = self.line;
    }

    /// Drops the held lines if these tokens start the whole game, and plays them if not.
    fn settle_feedback(&mut self, tokens: &[Spanned]) -> io::Result<()> {
        let is_polar = |held: &FeedbackLines| held.text.contains('(');
        let is_unnumbered_list =
            resembles_move(tokens[0].token.word()) && self.feedback.as_ref().is_some_and(is_polar);
        let is_numbered_list = tokens[0].token == Token::Number(1) || prose::starts_a_game(tokens);
        if is_numbered_list || is_unnumbered_list {
            self.feedback = None;
        }
        self.play_feedback()
    }

    /// Reads the lines that were held, now that no list has taken their place.
    fn play_feedback(&mut self) -> io::Result<()> {
        let Some(held) = self.feedback.take() else {
            return Ok(());
        };
        let afterword = self.prose.as_mut().and_then(|prose| {
            let text = prose.text.get(held.title_length..)?.to_owned();
            prose.text.truncate(held.title_length);
            Some(text).filter(|text| !text.is_empty())
        });
        let (lexer, line) = (mem::take(&mut self.lexer), self.line);
        let after_blank = self.after_blank;
        let lines = (held.first_line..).zip(held.text.lines());
        for (number, text) in lines.filter(|(_, text)| !text.is_empty()) {
            self.line = number;
            match PositionLine::parse(text) {
                Some(position) => self.take_position(&position)?,
                None => self.take_polar(text)?,
            }
        }
        (self.lexer, self.line, self.after_blank) = (lexer, line, after_blank);
        if let Some(text) = afterword {
            let prose = self.pending_prose();
            (prose.text, prose.is_set_apart) = (text, true);
        }
        Ok(())
    }

    // Errors.

    fn refuse_line(&mut self, cause: String) -> io::Result<()> {
        self.play_feedback()?;
        self.begin_game_if(false)?;
        self.builder.refuse(self.line, cause);
        Ok(())
    }

    fn refuse_tag(&mut self, open: &PendingLine) -> io::Result<()> {
        self.begin_game_if(self.starts_game(&Token::BadTag))?;
        self.builder.take(&Token::BadTag, open.line);
        self.after_blank = false;
        Ok(())
    }

    fn refuse_prose(&mut self, prose: &PendingProse) {
        let text = echo(prose.text.lines().next().unwrap_or_default());
        let cause = format!("'{text}' is not a move; a comment goes in braces");
        self.builder.refuse(prose.first_line, cause);
    }
}

/// Whether a line that is no position is plainly the first of a game.
fn opens_a_game(line: &str) -> bool {
    let row = notations::from_goldtoken(line);
    prose::starts_a_game(&Lexer::default().tokens(&row, Syntax::List))
        || !SanmillSettings::find_in(line).is_empty()
}
