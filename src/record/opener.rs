//! Lines that open a game other than by a tag or a move: titles and positions.

use super::lexer::{Placed, Token};
use super::word::{from_numbers, resembles_move};

/// How many of a line's tokens come before its first tag or move.
pub fn title_length(tokens: &[Placed]) -> usize {
    let is_tag = |token: &Token| matches!(token, Token::Tag(..) | Token::BadTag);
    match tokens
        .iter()
        .position(|(_, token)| is_tag(token) || is_move(token))
    {
        Some(first) if is_tag(&tokens[first].1) => first,
        Some(first) => start_of_moves(tokens, first).unwrap_or(tokens.len()),
        None if begins_without_a_word(tokens) => 0,
        None => tokens.len(),
    }
}

/// Where the moves begin, unless `first` is a lone point amid words, as in "A1 league" or "Table B2".
fn start_of_moves(tokens: &[Placed], first: usize) -> Option<usize> {
    let count = |tokens: &[Placed], is_wanted: fn(&Token) -> bool| {
        tokens.iter().filter(|(_, token)| is_wanted(token)).count()
    };
    if tokens[0].1 == Token::Number(1) || count(tokens, is_prose) == 0 {
        return Some(0);
    }
    let is_numbered = tokens[..first]
        .last()
        .is_some_and(|(_, token)| *token == Token::Number(1) || token.word() == "1");
    let start = if count(&tokens[..first], is_prose) == 0 {
        0
    } else {
        first - usize::from(is_numbered)
    };
    (is_numbered || count(tokens, is_move) > 1).then_some(start)
}

/// Whether a line with no move in coordinates is part of a game all the same.
fn begins_without_a_word(tokens: &[Placed]) -> bool {
    match tokens {
        [(_, Token::Number(1))] => true,
        [(_, Token::Number(1)), (_, next), ..] => {
            next.is_comment() || from_numbers(next.word()).is_some()
        }
        _ => tokens.iter().all(|(_, token)| token.is_comment()) || is_row_of_numbers(tokens),
    }
}

fn is_move(token: &Token) -> bool {
    resembles_move(token.word())
}

fn is_prose(token: &Token) -> bool {
    !is_move(token) && !token.word().bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a line is three or more of `PlayOK`'s moves, with no move numbers among them.
pub fn is_row_of_numbers(tokens: &[Placed]) -> bool {
    tokens.len() >= 3
        && tokens[..3]
            .iter()
            .all(|(_, token)| from_numbers(token.word()).is_some())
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
        // Most lines of a large file are tags or numbered moves.
        let is_numbered = line
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(". ");
        if is_numbered || line.starts_with(['[', '{', '(', ';']) {
            return None;
        }
        let line = after("position", line).unwrap_or(line);
        if let Some(rest) = after("startpos", line) {
            return Some(Self {
                position: None,
                moves: after("moves", rest).unwrap_or(rest),
            });
        }
        let line = after("fen", line)
            .or_else(|| after("fen:", line))
            .unwrap_or(line);
        if !starts_with_position(line) {
            return None;
        }
        let (position, moves) = match line.to_ascii_lowercase().find("moves") {
            Some(index) => (&line[..index], &line[index + "moves".len()..]),
            None => (line, ""),
        };
        Some(Self {
            position: Some(position.trim()),
            moves,
        })
    }
}

/// What follows `keyword`, if it is the first word.
fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (first, rest) = text.trim_start().split_at_checked(keyword.len())?;
    (first.eq_ignore_ascii_case(keyword) && rest.chars().next().is_none_or(char::is_whitespace))
        .then_some(rest)
}

/// Loose, so that a position with a slip in it is refused for that slip.
fn starts_with_position(line: &str) -> bool {
    if let Some(rest) = after("morra", line) {
        return rest
            .split_whitespace()
            .next()
            .is_some_and(|pieces| pieces.trim_end_matches(',').contains(','));
    }
    let words: [&str; 3] = {
        let mut words = line.split_whitespace();
        std::array::from_fn(|_| words.next().unwrap_or_default())
    };
    words.windows(2).any(|pair| {
        let is_side = ["w", "b", "wx", "bx"]
            .iter()
            .any(|side| pair[1].eq_ignore_ascii_case(side));
        let is_board = pair[0].contains("/.") || pair[0].contains("/*");
        (is_side || is_board) && pair[0].matches('/').count() > 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::lexer::Lexer;

    fn title(line: &str) -> &str {
        let tokens = Lexer::default().tokens(line, false);
        tokens
            .get(title_length(&tokens))
            .map_or(line, |(start, _)| line[..*start].trim())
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
