//! Splits the lines of a record into tokens.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_a, take_while};
use nom::character::complete::{char, one_of, satisfy, space0, space1, u8, u32};
use nom::combinator::{not, opt, recognize};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::positions::PositionLine;
use super::{notations, tag};
use crate::record::PgnResult;
use crate::record::spelling::{is_blank, is_invisible, plain, plain_char};

/// The marks that stand for PGN's glyphs `$1` to `$6`.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// The most pieces that spaces can cut a move into, as in `d2 - d3 x g7 x a1 x b2`.
const MOST_PIECES: usize = 9;
/// The length of `d2-d3xg7`, with room for a typing mistake or two.
const LONGEST_NEAR_MISS: usize = 10;

/// A piece of a record, before any rule of a game applies.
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
    Result(Option<PgnResult>),
    /// Anything else, in its plain spelling.
    Word(Cow<'a, str>),
}

/// A token, and where in its line it starts.
pub struct Spanned<'a> {
    pub start: usize,
    pub token: Token<'a>,
}

impl Token<'_> {
    pub fn is_tag(&self) -> bool {
        matches!(self, Self::Tag(..) | Self::BadTag)
    }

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

/// Whether a plain word is a move or a near miss, which must not pass for a word of a title.
/// A bare number is neither: it may be a point, a hand, a move number or a year.
pub fn resembles_move(word: &str) -> bool {
    let digit = || satisfy::<_, _, ()>(|c| c.is_ascii_digit());
    let point = (opt(char('x')), satisfy(|c| c.is_ascii_lowercase()), digit());
    let round = (digit(), char('+'), digit());
    let starts_well = alt((point.map(drop), round.map(drop))).parse(word).is_ok();
    let is_short = || word.len() <= LONGEST_NEAR_MISS || is_long_move(word);
    (starts_well && is_short())
        || word.starts_with("seal:")
        || (word.contains(['-', 'x']) && notations::from_playok(word).is_some())
}

/// Whether a plain word ends in captures and is otherwise short, as `d2-d3xg7xa1` does.
fn is_long_move(word: &str) -> bool {
    let mut parts = word.split('x');
    parts.next().is_some_and(|step| step.len() <= "d2-d3".len())
        && parts.all(|point| point.len() == "g7".len())
}

/// Whether a plain word is a pass, as we or Sanmill write it.
pub fn is_pass(word: &str) -> bool {
    matches!(word, "pass" | "p")
}

/// Removes what a forum or a mail program adds to a line: quoting, code fences and bullets.
/// A fence alone leaves a blank line.
pub fn strip_markdown(line: &str) -> &str {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'[';
    if line.as_bytes().first().is_some_and(is_plain) && !line.ends_with('`') {
        return line;
    }
    let line = line.trim_start_matches(|c| c == '>' || is_blank(c));
    let unfenced = line.trim_start_matches(['`', '~']).trim_start();
    let unbulleted = line.strip_prefix(['*', '-', '+', '•']);
    let unbulleted = unbulleted.filter(|rest| rest.starts_with(is_blank));
    let line = match unbulleted.map(|rest| rest.trim_start_matches(is_blank)) {
        Some(item) if starts_with_movetext(item) => item,
        _ if (line.starts_with('`') || line.starts_with("~~~"))
            && starts_with_movetext(unfenced) =>
        {
            unfenced
        }
        _ if line.starts_with("```[") => unfenced,
        // What follows a fence names the language.
        _ if line.starts_with("```") || line.starts_with("~~~") => "",
        _ => line,
    };
    let unclosed = line.trim_end_matches('`');
    let ends_in_movetext =
        unclosed.ends_with(|c: char| c.is_ascii_digit() || matches!(c, '*' | ')'));
    if ends_in_movetext && !line.contains(['{', ';']) {
        unclosed
    } else {
        line
    }
}

/// Whether text starts with a move, a move number or a position.
fn starts_with_movetext(text: &str) -> bool {
    !text.is_empty()
        && (number(text, "):").is_ok()
            || resembles_move(word(text).1.word())
            || notations::starts_polar_moves(text)
            || PositionLine::parse(text).is_some())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// A game with tags, in which a semicolon starts a comment.
    Pgn,
    /// A game without, in which it may also separate moves.
    List,
}

/// The state that carries over from one line to the next.
#[derive(Debug, Default)]
pub struct Lexer {
    in_comment: bool,
    depth: usize,
}

impl Lexer {
    pub fn in_comment(&self) -> bool {
        self.in_comment
    }

    /// Forgets the brackets that a line of prose has left open, and in an afterword the braces too.
    pub fn end_prose(&mut self, is_afterword: bool) {
        self.depth = 0;
        self.in_comment &= !is_afterword;
    }

    pub fn tokens<'a>(&mut self, line: &'a str, mut syntax: Syntax) -> Vec<Spanned<'a>> {
        let mut tokens = Vec::with_capacity((line.len() / 3).clamp(1, 24));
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
            if syntax == Syntax::List
                && let Some(after) = rest.strip_prefix(';')
                && separates(&line[..start], after)
            {
                rest = after;
                continue;
            }
            let token;
            (rest, token) = self.token(rest).unwrap_or_else(|_| word(rest));
            if let Token::Tag(..) = token {
                (syntax, self.depth) = (Syntax::Pgn, 0);
            }
            tokens.push(Spanned { start, token });
        }
    }

    /// The first byte picks the parser, which is much faster than trying each in turn.
    fn token<'a>(&mut self, text: &'a str) -> IResult<&'a str, Token<'a>> {
        if let Some(usual) = usual_token(text) {
            return Ok(usual);
        }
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

    /// Splits text at the closing brace, into what follows it and the comment.
    fn comment<'a>(&mut self, text: &'a str) -> (&'a str, &'a str) {
        let end = memchr::memchr(b'}', text.as_bytes());
        self.in_comment = end.is_none();
        end.map_or(("", text), |end| (&text[end + 1..], &text[..end]))
    }
}

/// A move or a move number in PGN's export format, which spares most tokens the general rules.
fn usual_token(text: &str) -> Option<(&str, Token<'_>)> {
    let bytes = text.as_bytes();
    let mut end = 0;
    while let Some(b'a'..=b'z' | b'0'..=b'9' | b'-') = bytes.get(end) {
        end += 1;
    }
    let token = match bytes.split_at(end) {
        ([b'a'..=b'z', .., b'0'..=b'9'], [] | [b' ', b'a'..=b'z' | b'0'..=b'9' | b'{', ..]) => {
            Token::Word(text[..end].into())
        }
        ([b'0'..=b'9', ..], [b'.', b' ', b'a'..=b'z', ..]) => {
            let number = text[..end].parse().ok()?;
            end += ". ".len();
            Token::Number(number)
        }
        _ => return None,
    };
    Some((&text[end..], token))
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

/// Whether the semicolon between these two texts separates moves, and so starts no comment.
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
        Some('0' | '1' | '½') if let Some(result) = PgnResult::parse(&word) => {
            Token::Result(Some(result))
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

/// Whether the text `next`, after a space, is still part of `word`.
fn continues(word: &str, next: &str) -> bool {
    let mut backwards = word.chars().rev().map(plain_char);
    match (backwards.next(), next.chars().next().map(plain_char)) {
        (_, None) => false,
        (_, Some(first)) if ends_word(first) => false,
        (Some('-' | '+'), _) | (_, Some('-' | '+')) => true,
        // The secret of a Morra move, which has a colon, may end in an x too.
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

    fn tokens(line: &str, syntax: Syntax) -> Vec<Token<'_>> {
        let spanned = Lexer::default().tokens(line, syntax);
        spanned.into_iter().map(|spanned| spanned.token).collect()
    }

    #[test]
    fn punctuation_needs_no_spaces_and_may_have_them() {
        let clean = tokens("1. d2-d3 xg7 $6 { a } ( 1... d6 ) 1/2-1/2", Syntax::Pgn);
        assert_eq!(clean.len(), 10);
        for line in [
            "1.D2 – D3 × G7?!{ a }(1…d6)½ - ½",
            "1) d2- d3, xg7$6{ a } (1. ... d6) 1/2-1/2.",
        ] {
            assert_eq!(tokens(line, Syntax::Pgn), clean);
        }
    }

    #[test]
    fn a_star_is_a_result_unless_it_marks_a_heading() {
        assert_eq!(
            tokens("d2* *1.", Syntax::Pgn),
            tokens("d2 * * 1.", Syntax::Pgn)
        );
        assert!(!tokens("**Game 1** *final*", Syntax::List).contains(&Token::Result(None)));
    }

    #[test]
    fn a_semicolon_separates_only_the_moves_of_a_bare_list() {
        for (line, syntax, meaning) in [
            ("d2;d6 ; f4", Syntax::List, "d2 d6 f4"),
            ("d2 ; why not", Syntax::List, "d2 { why not}"),
            ("; 1. d2 is best", Syntax::List, "{ 1. d2 is best}"),
            ("d2;d6", Syntax::Pgn, "d2 {d6}"),
            ("[A \"b\"] d2;d6", Syntax::List, "[A \"b\"] d2 {d6}"),
        ] {
            assert_eq!(tokens(line, syntax), tokens(meaning, syntax), "{line}");
        }
    }
}
