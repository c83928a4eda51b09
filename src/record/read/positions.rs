//! Recognises a position among the lines of a record, in our notation or another program's.
//!
//! Only its shape is checked here. The rules of its game read it in full.

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, digit1, one_of, space0};
use nom::combinator::{not, opt, peek, recognize, rest, verify};
use nom::multi::{many0, many0_count};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::notations::{dash, names_a_point};
use crate::text::words::{keyword, word};

/// What people put around a command that they quote.
const QUOTES: [char; 5] = ['"', '\'', '`', '“', '”'];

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
        let line = line.trim_matches(QUOTES);
        Self::parse_command(line).or_else(|| Self::parse_after_prefix(line))
    }

    /// A log puts its own words before the command, as in `12:00 [info] position fen ...`, and a
    /// person puts a label before the position, as in `My position: ...`.
    fn parse_after_prefix(line: &'a str) -> Option<Self> {
        let after_label = || Some(line.find(": ")? + ": ".len());
        let (prefix, command) = line.split_at(line.find("position fen ").or_else(after_label)?);
        let is_sentence = command.split_whitespace().next_back().is_some_and(|last| {
            let last = last.trim_end_matches(['.', '?', '!']);
            last.chars().all(char::is_alphabetic) && !matches!(last, "moves" | "pass" | "p")
        });
        let is_remark = names_a_point(prefix) || is_sentence || is_final_position(prefix);
        let is_a_log = prefix.trim_end().ends_with([':', '=']) && command.starts_with("position");
        if prefix.contains(['{', ';']) || (is_remark && !is_a_log) {
            return None;
        }
        Self::parse_command(command.trim_start_matches(QUOTES))
    }

    fn parse_command(line: &'a str) -> Option<Self> {
        let fields = recognize(many0((not(keyword("moves")), word).map(drop)));
        let label = opt(alt((keyword("fen"), keyword("fen:"))));
        let position = preceded((label, peek(position_start)), fields.map(str::trim));
        let start = alt((keyword("startpos").map(|_| None), position.map(Some)));
        let mut whole = (opt(keyword("position")), start, opt(keyword("moves")), rest);
        let (_, (_, position, _, moves)) = whole.parse(line).ok()?;
        Some(Self { position, moves })
    }
}

/// Spares the grammar most lines of a large file: tags, comments, move numbers and moves.
fn is_plainly_pgn(line: &str) -> bool {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    after_digits.starts_with(". ")
        || line.starts_with(['{', '(', ';'])
        || (line.starts_with('[') && line.contains('"'))
        || matches!(line.as_bytes(), [b'a'..=b'g', b'1'..=b'7', b'-' | b'x', ..])
        // Every position but `startpos` has a slash or a comma.
        || (!line.starts_with(['s', 'S', 'p', 'P']) && memchr::memchr2(b'/', b',', line.as_bytes()).is_none())
}

/// The start of what can only be a position. The test is loose, so that a position with a mistake
/// in it is refused for that mistake, and not taken for a title.
fn position_start(input: &str) -> IResult<&str, &str> {
    let pieces = verify(word, |pieces: &str| {
        pieces.trim_end_matches(',').contains(',')
    });
    let morra = preceded(keyword("morra"), pieces);
    let morris = || alt((morris_board, mfen_signature, malom_points));
    let variant = verify(word, |name: &str| !name.ends_with(':'));
    alt((morra, morris(), preceded(variant, morris()))).parse(input)
}

/// Whether a line says that its position is where a game ends, so that none starts from it.
fn is_final_position(line: &str) -> bool {
    let label = (
        alt((keyword::<()>("final"), keyword("end"))),
        space0,
        tag_no_case("position"),
    );
    recognize(label).parse(line).is_ok()
}

/// Whether a title has a Morris position in it that the game may start from.
pub fn title_holds_a_position(title: &str) -> bool {
    title
        .lines()
        .any(|line| !is_final_position(line) && holds_a_position(line))
}

fn holds_a_position(text: &str) -> bool {
    let is_rank = |c: char| c.is_ascii_digit() || "./*@OXWB".contains(c);
    let is_gap = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "(:=".contains(c);
    let mut rest = text;
    text.split_inclusive(is_gap).any(|piece| {
        let here = rest;
        rest = &rest[piece.len()..];
        let first = piece.trim_end_matches(is_gap);
        let is_board =
            || first.chars().all(is_rank) && first.contains('/') && morris_board(here).is_ok();
        !first.is_empty() && (is_board() || alt((mfen_signature, malom_points)).parse(here).is_ok())
    })
}

fn morris_board(input: &str) -> IResult<&str, &str> {
    let is_no_address = |ranks: &str| !ranks.contains("://");
    let ranks = verify(word, |ranks: &str| {
        ranks.matches('/').count() > 1 && is_no_address(ranks)
    });
    let side = alt((keyword("w"), keyword("b"), keyword("wx"), keyword("bx")));
    // A date has two slashes too.
    let is_no_date = |(ranks, side): &(&str, Option<_>)| {
        side.is_some() || ranks.contains("/.") || ranks.contains("/*")
    };
    recognize(verify((ranks, opt(side)), is_no_date)).parse(input)
}

fn mfen_signature(input: &str) -> IResult<&str, &str> {
    recognize((space0, tag_no_case("MFEN/"), digit1)).parse(input)
}

/// No list of moves starts with a dozen of the numbers -1, 0 and 1.
fn malom_points(input: &str) -> IResult<&str, &str> {
    let point = (space0, opt(dash), one_of("01"), space0, char(','));
    recognize(verify(many0_count(point), |&points| points >= 12)).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_positions() {
        let line = |position, moves| Some(PositionLine { position, moves });
        assert_eq!(
            PositionLine::parse("position startpos moves d2"),
            line(None, " d2")
        );
        assert_eq!(
            PositionLine::parse("send: position fen three 3/3/3 w 3 3 moves a1"),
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
