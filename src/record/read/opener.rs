//! Lines that open a game other than by a tag or a move: titles, rows of numbers and positions.

use nom::branch::alt;
use nom::combinator::{not, opt, peek, recognize, rest, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::playok;
use super::token::{Spanned, Token, resembles_move};
use crate::text::words::{keyword, word};

/// How many of a line's tokens come before its first tag or move.
pub fn title_length(tokens: &[Spanned]) -> usize {
    let opens_a_game = |placed: &Spanned| placed.token.is_tag() || is_move(placed);
    match tokens.iter().position(opens_a_game) {
        Some(first) if tokens[first].token.is_tag() => first,
        Some(first) => start_of_moves(tokens, first).unwrap_or(tokens.len()),
        None if begins_without_a_word(tokens) => 0,
        None => tokens.len(),
    }
}

/// Where the moves begin, unless `first` is a lone point amid words, as in "A1 league" or "Table B2".
fn start_of_moves(tokens: &[Spanned], first: usize) -> Option<usize> {
    if tokens[0].token == Token::Number(1) || !tokens.iter().any(is_prose) {
        return Some(0);
    }
    let before = &tokens[..first];
    let is_one =
        |Spanned { token, .. }: &Spanned| *token == Token::Number(1) || token.word() == "1";
    let is_numbered = before.last().is_some_and(is_one);
    let start = if before.iter().any(is_prose) {
        first - usize::from(is_numbered)
    } else {
        0
    };
    (is_numbered || tokens[first + 1..].iter().any(is_move)).then_some(start)
}

/// Whether a line with no move in coordinates is part of a game all the same.
fn begins_without_a_word(tokens: &[Spanned]) -> bool {
    match tokens {
        [first, others @ ..] if first.token == Token::Number(1) => others
            .first()
            .is_none_or(|next| next.token.is_comment() || is_numbered_move(next)),
        _ => tokens.iter().all(|placed| placed.token.is_comment()) || is_row_of_numbers(tokens),
    }
}

/// Whether a line is three or more of `PlayOK`'s moves, with no move numbers among them.
pub fn is_row_of_numbers(tokens: &[Spanned]) -> bool {
    (tokens.first_chunk::<3>()).is_some_and(|first| first.iter().all(is_numbered_move))
}

fn is_move(placed: &Spanned) -> bool {
    resembles_move(placed.token.word())
}

fn is_numbered_move(placed: &Spanned) -> bool {
    playok::in_coordinates(placed.token.word()).is_some()
}

fn is_prose(placed: &Spanned) -> bool {
    !is_move(placed) && placed.token.word().contains(|c: char| !c.is_ascii_digit())
}

/// A line as the protocol's `position` takes it, with or without the command's own words.
#[derive(Debug, PartialEq, Eq)]
pub struct PositionLine<'a> {
    /// `None` for `startpos`.
    pub position: Option<&'a str>,
    pub moves: &'a str,
}

impl<'a> PositionLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        if is_plainly_pgn(line) {
            return None;
        }
        let fields = recognize(many0_count((not(keyword("moves")), word)));
        let position = preceded(
            (opt(alt((keyword("fen"), keyword("fen:")))), peek(likeness)),
            fields.map(str::trim),
        );
        let start = alt((keyword("startpos").map(|_| None), position.map(Some)));
        let mut whole = (opt(keyword("position")), start, opt(keyword("moves")), rest);
        let (_, (_, position, _, moves)) = whole.parse(line).ok()?;
        Some(Self { position, moves })
    }
}

/// Spares the grammar most lines of a large file: tags, notes, move numbers and moves.
fn is_plainly_pgn(line: &str) -> bool {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    after_digits.starts_with(". ")
        || line.starts_with(['[', '{', '(', ';'])
        || matches!(line.as_bytes(), [b'a'..=b'g', b'1'..=b'7', b'-' | b'x', ..])
}

/// The start of what can only be a position. It is loose, so that one with a slip in it is refused
/// for that slip.
fn likeness(input: &str) -> IResult<&str, &str> {
    let pieces = verify(word, |pieces: &str| {
        pieces.trim_end_matches(',').contains(',')
    });
    let morra = preceded(keyword("morra"), pieces);
    alt((morra, morris_board, preceded(word, morris_board))).parse(input)
}

fn morris_board(input: &str) -> IResult<&str, &str> {
    let ranks = verify(word, |ranks: &str| ranks.matches('/').count() > 1);
    let side = alt((keyword("w"), keyword("b"), keyword("wx"), keyword("bx")));
    // A date has two slashes too.
    let is_no_date = |(ranks, side): &(&str, Option<_>)| {
        side.is_some() || ranks.contains("/.") || ranks.contains("/*")
    };
    recognize(verify((ranks, opt(side)), is_no_date)).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::read::lexer::{Form, Lexer};

    fn title(line: &str) -> &str {
        let tokens = Lexer::default().tokens(line, Form::List);
        tokens
            .get(title_length(&tokens))
            .map_or(line, |first| line[..first.start].trim())
    }

    #[test]
    fn a_title_may_hold_numbers_and_a_point() {
        for line in [
            "Tuesday's game",
            "1. Round one",
            "1.3.2026",
            "2026-03-01",
            "A1 league",
            "Table B2",
            "Anna - Bo (1-0)",
        ] {
            assert_eq!(title(line), line);
        }
    }

    #[test]
    fn a_title_ends_at_the_first_move() {
        assert_eq!(title("Game 3: 1. d2"), "Game 3:");
        assert_eq!(title("Game 3 d2 d6"), "Game 3");
        assert_eq!(title("Final [White \"A\"]"), "Final");
    }

    #[test]
    fn a_bad_first_move_is_no_title() {
        for line in [
            "z9",
            "z9 d6",
            "1. dd d6",
            "d2 oops f4",
            "1 d2 d6",
            "1. 11 7",
            "11 7 9",
            "{a} d2",
            "1.",
        ] {
            assert_eq!(title(line), "");
        }
    }

    #[test]
    fn finds_positions() {
        let line = |position, moves| Some(PositionLine { position, moves });
        assert_eq!(
            PositionLine::parse("position startpos moves d2"),
            line(None, " d2")
        );
        assert_eq!(
            PositionLine::parse("fen three 3/3/3 w 3 3 moves a1"),
            line(Some("three 3/3/3 w 3 3"), " a1")
        );
        assert_eq!(
            PositionLine::parse("morra -,- 1 cw"),
            line(Some("morra -,- 1 cw"), "")
        );
        for title in ["01/03/2026 club night", "Morra night", "Position 3"] {
            assert_eq!(PositionLine::parse(title), None);
        }
    }
}
