//! The words of move text: their plain spelling, and what they look like before any rule applies.

use std::borrow::Cow;

use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, u8};
use nom::combinator::{all_consuming, opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// The points that `PlayOK` numbers from 1, in reading order.
const NUMBERED_POINTS: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// The dash and the cross, however a word processor or a web page has dressed them.
pub fn plain_char(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' | '→' => '-',
        '×' | '✕' | '✖' | '⨯' => 'x',
        _ => c.to_ascii_lowercase(),
    }
}

pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}'
    )
}

/// A word in lower case, with plain signs and no spaces.
pub fn plain(word: &str) -> Cow<'_, str> {
    if word
        .bytes()
        .all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase())
    {
        return word.into();
    }
    word.chars()
        .filter(|&c| !c.is_whitespace() && !is_invisible(c))
        .map(plain_char)
        .collect()
}

/// Whether a plain word is a move or a near miss, which must not pass for a word of a title.
/// A bare number is neither: it may be a point, a hand, a move number or a year.
pub fn resembles_move(word: &str) -> bool {
    let point = (opt(char('x')), satisfy(|c| c.is_ascii_lowercase()), digit);
    let round = (digit, char('+'), digit);
    let starts_well = alt((point.map(drop), round.map(drop))).parse(word).is_ok();
    (starts_well && word.len() <= "d2-d3xg7".len() + 2)
        || word.starts_with("seal:")
        || (word.contains(['-', 'x']) && from_numbers(word).is_some())
}

/// A move in `PlayOK`'s numbers, such as `10-1x23`, in coordinates.
pub fn from_numbers(word: &str) -> Option<String> {
    let capture = || preceded(char('x'), numbered_point);
    let turn = (
        numbered_point,
        opt(preceded(char('-'), numbered_point)),
        opt(capture()),
    );
    let (_, (first, to, taken)) =
        all_consuming(alt((turn, capture().map(|taken| ("", None, Some(taken))))))
            .parse(word)
            .ok()?;
    let mut text = first.to_owned();
    for (sign, point) in [('-', to), ('x', taken)] {
        if let Some(point) = point {
            text.push(sign);
            text.push_str(point);
        }
    }
    Some(text)
}

fn numbered_point(input: &str) -> IResult<&str, &'static str> {
    let number = verify(u8.map(usize::from), |number| {
        (1..=NUMBERED_POINTS.len()).contains(number)
    });
    number
        .map(|number| NUMBERED_POINTS[number - 1])
        .parse(input)
}

fn digit(input: &str) -> IResult<&str, char> {
    one_of("0123456789").parse(input)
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
            assert_eq!(from_numbers(numbers).as_deref(), Some(coordinates));
        }
        for word in ["0", "25", "1-0", "2026-03-01", "3-", "d2", ""] {
            assert_eq!(from_numbers(word), None, "{word}");
        }
    }

    #[test]
    fn typography_is_undone() {
        assert_eq!(plain("C3\u{a0}– C4×\u{200b}D2"), "c3-c4xd2");
    }
}
