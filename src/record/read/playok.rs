//! The moves of playok.com, which numbers its points.

use nom::branch::alt;
use nom::character::complete::{char, usize};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::record::rule_tags::GAME_TYPE;
use crate::record::tags::{self, SITE};

/// Numbered from 1, in reading order.
const POINTS: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// Whether these tags are of a game that was played there.
pub fn is_named_by(tags: &[(String, String)]) -> bool {
    tags::find(tags, GAME_TYPE).is_some()
        || tags::find(tags, SITE).is_some_and(|site| site.to_ascii_lowercase().contains("playok"))
}

/// A move such as `10-1x23` as `a4-a7xd1`.
pub fn in_coordinates(word: &str) -> Option<String> {
    let capture = || preceded(char('x'), point);
    let turn = (point, opt(preceded(char('-'), point)), opt(capture()));
    let capture_alone = capture().map(|taken| ("", None, Some(taken)));
    let (_, (first, to, taken)) = all_consuming(alt((turn, capture_alone))).parse(word).ok()?;
    let mut text = first.to_owned();
    for (sign, point) in [('-', to), ('x', taken)] {
        if let Some(point) = point {
            text.push(sign);
            text.push_str(point);
        }
    }
    Some(text)
}

fn point(input: &str) -> IResult<&str, &'static str> {
    usize
        .map_opt(|number| POINTS.get(number.checked_sub(1)?).copied())
        .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_become_coordinates() {
        for (numbers, coordinates) in [
            ("5", "d6"),
            ("23-24", "d1-g1"),
            ("10-1x23", "a4-a7xd1"),
            ("x3", "xg7"),
        ] {
            assert_eq!(in_coordinates(numbers).as_deref(), Some(coordinates));
        }
        for word in ["0", "25", "1-0", "2026-03-01", "3-", "d2", ""] {
            assert_eq!(in_coordinates(word), None, "{word}");
        }
    }
}
