//! Splits the lines of a record into tokens.

use nom::branch::alt;
use nom::bytes::complete::{is_a, take_while};
use nom::character::complete::{char, one_of, satisfy, space0, space1, u8, u32};
use nom::combinator::{not, recognize};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::tag;
use super::token::{Spanned, Token, resembles_move};
use crate::record::PgnResult;
use crate::record::spelling::{is_blank, is_invisible, plain, plain_char};

/// The marks that stand for PGN's glyphs `$1` to `$6`.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// The most pieces that spaces can cut a move into, as in `d2 - d3 x g7`.
const MOST_PIECES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A game with tags, in which a semicolon starts a comment.
    Pgn,
    /// A game without, in which it may also separate moves.
    List,
}

/// What carries over from one line to the next.
#[derive(Debug, Default)]
pub struct Lexer {
    in_comment: bool,
    depth: usize,
}

impl Lexer {
    pub fn in_comment(&self) -> bool {
        self.in_comment
    }

    pub fn tokens<'a>(&mut self, line: &'a str, mut form: Form) -> Vec<Spanned<'a>> {
        let mut tokens = Vec::with_capacity(16);
        let mut rest = line;
        if self.in_comment {
            let comment;
            (rest, comment) = self.comment(line);
            let token = Token::CommentLine(comment);
            tokens.push(Spanned { start: 0, token });
        }
        loop {
            rest = skip_filler(rest);
            if rest.is_empty() {
                return tokens;
            }
            let start = line.len() - rest.len();
            if form == Form::List
                && let Some(after) = rest.strip_prefix(';')
                && separates(&line[..start], after)
            {
                rest = after;
                continue;
            }
            let token;
            (rest, token) = self.token(rest).unwrap_or_else(|_| word(rest));
            if let Token::Tag(..) = token {
                (form, self.depth) = (Form::Pgn, 0);
            }
            tokens.push(Spanned { start, token });
        }
    }

    /// The first byte picks the parser, which is much faster than trying each in turn.
    fn token<'a>(&mut self, text: &'a str) -> IResult<&'a str, Token<'a>> {
        match text.as_bytes()[0] {
            b'{' => {
                let (rest, comment) = self.comment(&text[1..]);
                Ok((rest, Token::Comment(comment)))
            }
            b';' => Ok(("", Token::Comment(&text[1..]))),
            b'(' => {
                self.depth += 1;
                Ok((&text[1..], Token::VariationStart))
            }
            b')' => {
                self.depth = self.depth.saturating_sub(1);
                Ok((&text[1..], Token::VariationEnd))
            }
            b'[' => tag::pair(text),
            b'$' | b'!' | b'?' => glyph(text),
            b'*' => star(text),
            // In a list, `12)` is a number too.
            b'0'..=b'9' => number(text, if self.depth == 0 { "):" } else { ":" }),
            _ => Ok(word(text)),
        }
    }

    /// What follows the closing brace, and what comes before it.
    fn comment<'a>(&mut self, text: &'a str) -> (&'a str, &'a str) {
        let end = memchr::memchr(b'}', text.as_bytes());
        self.in_comment = end.is_none();
        end.map_or(("", text), |end| (&text[end + 1..], &text[..end]))
    }
}

/// Space, and the punctuation of lists and spreadsheets.
fn is_filler(c: char) -> bool {
    matches!(c, ',' | '|' | '.' | '…' | '"' | '“' | '”') || is_blank(c) || c.is_control()
}

fn skip_filler(text: &str) -> &str {
    // Nearly all filler is one space.
    let text = text.trim_ascii_start();
    match text.as_bytes().first() {
        Some(byte) if byte.is_ascii_alphanumeric() || *byte == b'{' => text,
        _ => text.trim_start_matches(is_filler),
    }
}

fn ends_word(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (matches!(c, '{' | '(' | ')' | '[' | ';' | '$' | '!' | '?')
            || (is_filler(c) && !is_invisible(c)))
}

/// Whether the semicolon between these is one of a list, and starts no comment.
fn separates(before: &str, after: &str) -> bool {
    let is_space_after = after.starts_with(char::is_whitespace);
    if before.is_empty() && is_space_after {
        return false;
    }
    let is_spaced = before.is_empty() || before.ends_with(char::is_whitespace) || is_space_after;
    let next = skip_filler(after);
    let next = plain(&next[..next.find(ends_word).unwrap_or(next.len())]);
    !is_spaced || next.is_empty() || resembles_move(&next) || next.parse::<u8>().is_ok()
}

/// Takes at least one character. Spaces around a dash and after a cross do not end a word.
fn word(text: &str) -> (&str, Token<'_>) {
    let mut end = piece_end(text, 0);
    for _ in 1..MOST_PIECES {
        let next = text[end..].trim_start();
        if !continues(&text[..end], next) {
            break;
        }
        end = piece_end(text, text.len() - next.len());
    }
    // The result `*` needs no space before it.
    if let [.., b'0'..=b'9', b'*'] = text.as_bytes()[..end] {
        end -= 1;
    }
    let word = plain(&text[..end]);
    let token = match word.chars().next() {
        Some('0' | '1' | '½') if let Some(score) = PgnResult::parse(&word) => {
            Token::Result(Some(score))
        }
        _ => Token::Word(word),
    };
    (&text[end..], token)
}

fn piece_end(text: &str, start: usize) -> usize {
    // Nearly all words are plain, and are skipped a byte at a time.
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'-';
    let plain = text.as_bytes()[start..].iter().take_while(is_plain).count();
    let rest = text.ceil_char_boundary(start + plain.max(1));
    text[rest..]
        .find(ends_word)
        .map_or(text.len(), |length| rest + length)
}

fn continues(word: &str, next: &str) -> bool {
    let mut backwards = word.chars().rev().map(plain_char);
    match (backwards.next(), next.chars().next().map(plain_char)) {
        (_, None) => false,
        (_, Some(first)) if ends_word(first) => false,
        (Some('-' | '+'), _) | (_, Some('-' | '+')) => true,
        // A nonce may end in an x too.
        (Some('x'), _) => {
            backwards.next().is_none_or(|c| c.is_ascii_digit()) && !word.contains(':')
        }
        _ => false,
    }
}

/// Whether a plain word would be read as itself again, whatever stood beside it.
pub fn stands_alone(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
        && word.ends_with(char::is_alphanumeric)
        && !continues(word, "a1")
}

/// `12.`, `12...`, or `12` and one of `closers` before a space.
fn number<'a>(text: &'a str, closers: &str) -> IResult<&'a str, Token<'a>> {
    let dot = satisfy(|c| matches!(c, '.' | '…'));
    let dots = recognize((space0, dot, take_while(|c| matches!(c, '.' | '…' | ' '))));
    let closer = terminated(recognize(one_of(closers)), space1);
    let token = |(number, dots): (u32, &str)| match dots.trim_ascii().len() {
        1 => Token::Number(number),
        _ => Token::SecondNumber(number),
    };
    (u32, alt((dots, closer))).map(token).parse(text)
}

fn glyph(text: &str) -> IResult<&str, Token<'_>> {
    let mark = is_a("!?").map_opt(|marks: &str| {
        let mark = marks.get(..2).unwrap_or(marks);
        Some(MARKS.iter().position(|&known| known == mark)? as u8 + 1)
    });
    alt((preceded(char('$'), u8), mark))
        .map(Token::Glyph)
        .parse(text)
}

/// The result of an unfinished game, and not the stars around a heading.
fn star(text: &str) -> IResult<&str, Token<'_>> {
    let heading = satisfy(|c| c == '*' || c.is_alphabetic());
    (char('*'), not(heading))
        .map(|_| Token::Result(None))
        .parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(line: &str, form: Form) -> Vec<Token<'_>> {
        let placed = Lexer::default().tokens(line, form);
        placed.into_iter().map(|placed| placed.token).collect()
    }

    #[test]
    fn punctuation_needs_no_spaces_and_may_have_them() {
        let clean = tokens("1. d2-d3 xg7 $6 { a } ( 1... d6 ) 1/2-1/2", Form::Pgn);
        assert_eq!(clean.len(), 10);
        for line in [
            "1.D2 – D3 × G7?!{ a }(1…d6)½ - ½",
            "1) d2- d3, xg7$6{ a } (1. ... d6) 1/2-1/2.",
        ] {
            assert_eq!(tokens(line, Form::Pgn), clean);
        }
    }

    #[test]
    fn a_star_is_a_result_unless_it_marks_a_heading() {
        assert_eq!(tokens("d2* *1.", Form::Pgn), tokens("d2 * * 1.", Form::Pgn));
        assert!(!tokens("**Game 1** *final*", Form::List).contains(&Token::Result(None)));
    }

    #[test]
    fn a_semicolon_separates_only_the_moves_of_a_bare_list() {
        for (line, form, meaning) in [
            ("d2;d6 ; f4", Form::List, "d2 d6 f4"),
            ("d2 ; why not", Form::List, "d2 { why not}"),
            ("; 1. d2 is best", Form::List, "{ 1. d2 is best}"),
            ("d2;d6", Form::Pgn, "d2 {d6}"),
            ("[A \"b\"] d2;d6", Form::List, "[A \"b\"] d2 {d6}"),
        ] {
            assert_eq!(tokens(line, form), tokens(meaning, form), "{line}");
        }
    }
}
