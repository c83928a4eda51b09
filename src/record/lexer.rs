//! Splits the lines of a record into tokens.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_a, take_while, take_while1};
use nom::character::complete::{anychar, char, one_of, satisfy, space0, space1, u8, u32};
use nom::combinator::{not, opt, recognize};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::Score;
use super::word::{self, is_invisible, plain_char};

/// The marks that stand for PGN's glyphs `$1` to `$6`.
pub const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
const QUOTES: &str = "\"“”„";

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    BadTag,
    /// A comment, or as much of it as is on its first line.
    Comment(&'a str),
    /// A further line of a comment.
    CommentLine(&'a str),
    VariationStart,
    VariationEnd,
    /// `12.`
    Number(u32),
    /// `12...`, before a move by Black.
    SecondNumber(u32),
    Glyph(u8),
    /// A result, or `*` for none.
    Ending(Option<Score>),
    /// Anything else, in its plain spelling.
    Word(Cow<'a, str>),
}

/// A token, and where in its line it starts.
pub type Placed<'a> = (usize, Token<'a>);

/// What carries over from one line to the next.
#[derive(Debug, Default)]
pub struct Lexer {
    pub in_comment: bool,
    depth: usize,
}

impl Token<'_> {
    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_) | Self::CommentLine(_))
    }

    /// The text of a word, and nothing for any other token.
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self {
            word
        } else {
            ""
        }
    }
}

impl Lexer {
    /// In `pgn` a semicolon starts a comment; in a bare list it may also separate moves.
    pub fn tokens<'a>(&mut self, line: &'a str, pgn: bool) -> Vec<Placed<'a>> {
        let mut tokens = Vec::with_capacity(16);
        let mut rest = line;
        if self.in_comment {
            tokens.push((0, Token::CommentLine(self.comment(&mut rest))));
        }
        loop {
            rest = rest.trim_ascii_start();
            if !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '{') {
                rest = rest.trim_start_matches(is_filler);
            }
            let (before, _) = line.split_at(line.len() - rest.len());
            if rest.is_empty() {
                return tokens;
            } else if let Some(after) = rest.strip_prefix(';')
                && !pgn
                && separates(before, after)
            {
                rest = after;
            } else {
                tokens.push((before.len(), self.token(&mut rest)));
            }
        }
    }

    fn token<'a>(&mut self, rest: &mut &'a str) -> Token<'a> {
        let text = *rest;
        let parsed = match text.as_bytes()[0] {
            b'{' => {
                *rest = &text[1..];
                return Token::Comment(self.comment(rest));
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
            b'[' => tag(text),
            b'$' | b'!' | b'?' => glyph(text),
            b'0'..=b'9' => number(text, self.depth == 0),
            _ => Ok(word(text)),
        };
        let token;
        (*rest, token) = parsed.unwrap_or_else(|_| word(text));
        if let Token::Tag(..) = token {
            self.depth = 0;
        }
        token
    }

    fn comment<'a>(&mut self, rest: &mut &'a str) -> &'a str {
        let closed =
            memchr::memchr(b'}', rest.as_bytes()).map(|end| (&rest[..end], &rest[end + 1..]));
        self.in_comment = closed.is_none();
        let text;
        (text, *rest) = closed.unwrap_or((rest, ""));
        text
    }
}

/// Space, and the punctuation of lists and spreadsheets.
fn is_filler(c: char) -> bool {
    matches!(c, ',' | '|' | '.' | '…' | '"' | '“' | '”')
        || c.is_whitespace()
        || c.is_control()
        || is_invisible(c)
}

fn ends_word(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (matches!(c, '{' | '(' | ')' | '[' | ';' | '$' | '!' | '?')
            || (is_filler(c) && !is_invisible(c)))
}

fn separates(before: &str, after: &str) -> bool {
    let is_spaced = before.is_empty()
        || before.ends_with(char::is_whitespace)
        || after.starts_with(char::is_whitespace);
    let next = after.trim_start_matches(is_filler);
    let next = word::plain(&next[..next.find(ends_word).unwrap_or(next.len())]);
    !is_spaced || next.is_empty() || word::resembles_move(&next) || next.parse::<u8>().is_ok()
}

/// Takes at least one character. Spaces around a dash and after a cross do not end a word.
fn word(text: &str) -> (&str, Token<'_>) {
    let mut end = piece_end(text, 0);
    // A move has at most five pieces, as in `d2 - d3x g7`.
    for _ in 1..5 {
        let next = text[end..].trim_start();
        if !continues(&text[..end], next) {
            break;
        }
        end = piece_end(text, text.len() - next.len());
    }
    let plain = word::plain(&text[..end]);
    let token = match plain.chars().next() {
        Some('*') if plain.len() == 1 => Token::Ending(None),
        Some('0' | '1' | '½') if let Some(score) = Score::parse(&plain) => {
            Token::Ending(Some(score))
        }
        _ => Token::Word(plain),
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

/// `12.`, `12...`, or `12)` where the bracket closes nothing.
fn number(text: &str, outside_variation: bool) -> IResult<&str, Token<'_>> {
    let dot = satisfy(|c| matches!(c, '.' | '…'));
    let dots = recognize((space0, dot, take_while(|c| matches!(c, '.' | '…' | ' '))));
    let closer = recognize(one_of(if outside_variation { "):" } else { ":" }));
    let (rest, (number, dots)) = (u32, alt((dots, terminated(closer, space1)))).parse(text)?;
    let is_second = dots.trim_ascii().len() > 1;
    Ok((
        rest,
        if is_second {
            Token::SecondNumber(number)
        } else {
            Token::Number(number)
        },
    ))
}

fn glyph(text: &str) -> IResult<&str, Token<'_>> {
    let mark = is_a("!?").map_opt(|mark: &str| {
        MARKS
            .iter()
            .position(|&known| known == &mark[..mark.len().min(2)])
    });
    alt((preceded(char('$'), u8), mark.map(|index| index as u8 + 1)))
        .map(Token::Glyph)
        .parse(text)
}

/// `[Name "value"]`. People also type curly quotes, unescaped quotes and no quotes.
fn tag(text: &str) -> IResult<&str, Token<'_>> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let (rest, name) = delimited((char('['), blanks), name, blanks).parse(text)?;
    // Between straight quotes, a curly one is only text.
    let closers = if rest.starts_with('"') { "\"" } else { QUOTES };
    let end = || (one_of(closers), blanks, char(']'));
    let ordinary = take_while1(|c| !matches!(c, '\\' | '"' | '“' | '”' | '„'));
    let escaped = preceded(char('\\'), recognize(one_of("\\\"")));
    let piece = alt((ordinary, escaped, preceded(not(end()), recognize(anychar))));
    let characters = fold_many0(piece, String::new, |value, piece| value + piece);
    let quoted = delimited(one_of(QUOTES), characters, end());
    let bare = terminated(
        take_while1(|c| !QUOTES.contains(c) && !matches!(c, '[' | ']')),
        char(']'),
    )
    .map(|value: &str| value.trim().to_owned());
    Ok(match opt(alt((quoted, bare))).parse(rest)? {
        (rest, Some(value)) => (rest, Token::Tag(name, value)),
        _ if rest.starts_with(']') => word(text),
        _ => ("", Token::BadTag),
    })
}

fn blanks(text: &str) -> IResult<&str, &str> {
    take_while(char::is_whitespace).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(line: &str, pgn: bool) -> Vec<Token<'_>> {
        Lexer::default()
            .tokens(line, pgn)
            .into_iter()
            .map(|(_, token)| token)
            .collect()
    }

    #[test]
    fn punctuation_needs_no_spaces_and_may_have_them() {
        let clean = tokens("1. d2-d3 xg7 $6 { a } ( 1... d6 ) 1/2-1/2", true);
        assert_eq!(clean.len(), 10);
        assert_eq!(tokens("1.D2 – D3 × G7?!{ a }(1…d6)½ - ½", true), clean);
        assert_eq!(
            tokens("1) d2- d3, xg7$6{ a } (1. ... d6) 1/2-1/2.", true),
            clean
        );
    }

    #[test]
    fn a_tag_keeps_its_quotes_and_backslashes() {
        let expected = [Token::Tag("White", r#"A "B" C\D]"#.to_owned())];
        assert_eq!(tokens(r#"[White "A \"B\" C\\D]"]"#, true), expected);
        assert_eq!(tokens(r#"[ White “A "B" C\D]” ]"#, true), expected);
        assert_eq!(tokens(r#"[White "A]"#, true), [Token::BadTag]);
    }

    #[test]
    fn a_semicolon_separates_only_the_moves_of_a_bare_list() {
        assert_eq!(tokens("d2;d6 ; f4", false), tokens("d2 d6 f4", false));
        assert_eq!(
            tokens("d2 ; why not", false),
            tokens("d2 { why not}", false)
        );
        assert_eq!(tokens("d2;d6", true), tokens("d2 {d6}", true));
    }
}
