//! Lines that open a game other than by a tag or a move: titles and positions.

use super::lexer::{Placed, Token};
use super::word::{from_numbers, resembles_move};

/// How many of a line's tokens come before its first tag or move.
pub fn title_length(tokens: &[Placed]) -> usize {
    let word = |index: usize| match tokens.get(index) {
        Some((_, Token::Word(word))) => word.as_ref(),
        _ => "",
    };
    let is_number = |index: usize| {
        matches!(tokens[index].1, Token::Number(_) | Token::SecondNumber(_))
            || word(index).parse::<u8>().is_ok()
    };
    let is_move = |index: usize| resembles_move(word(index));
    let is_prose = |index: usize| !word(index).is_empty() && !is_number(index) && !is_move(index);
    let all = 0..tokens.len();
    let first_move = all.clone().find(|&index| is_move(index));
    let is_tag = |&index: &usize| matches!(tokens[index].1, Token::Tag(..) | Token::BadTag);
    if let Some(tag) = (0..first_move.unwrap_or(tokens.len())).find(is_tag) {
        return tag;
    }
    let is_numbered = matches!(tokens.first(), Some((_, Token::Number(1))));
    if tokens
        .iter()
        .all(|(_, token)| matches!(token, Token::Comment { .. }))
        || (is_numbered && (first_move.is_some() || (tokens.len() < 3 && word(1).is_empty())))
        || (is_numbered && from_numbers(word(1)).is_some())
        || is_row_of_numbers(tokens)
    {
        return 0;
    }
    let Some(first_move) = first_move else {
        return tokens.len();
    };
    let is_first_number = |index: usize| tokens[index].1 == Token::Number(1) || word(index) == "1";
    let has_number = first_move > 0 && is_first_number(first_move - 1);
    let start = first_move - usize::from(has_number);
    let start = if (0..start).any(is_prose) { start } else { 0 };
    let moves = (start..tokens.len())
        .filter(|&index| is_move(index))
        .count();
    let prose = (start..tokens.len())
        .filter(|&index| is_prose(index))
        .count();
    // One point amid words, as in "A1 league" or "Table B2", is no move.
    if moves > 1 || has_number || (start == 0 && prose == 0) {
        start
    } else {
        tokens.len()
    }
}

/// Whether a line is three or more of `PlayOK`'s moves, with no move numbers among them.
pub fn is_row_of_numbers(tokens: &[Placed]) -> bool {
    let is_numeric =
        |(_, token): &Placed| matches!(token, Token::Word(word) if from_numbers(word).is_some());
    tokens.len() >= 3 && tokens[..3].iter().all(is_numeric)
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
    if line.starts_with(['[', '{', '(', ';']) {
        return false;
    }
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
