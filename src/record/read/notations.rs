//! Other programs' ways of writing moves, and their translation into ours.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_while};
use nom::character::complete::{char, digit1, one_of, satisfy, space0, usize};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0_count, many1};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use crate::record::contents::{SITE, find_tag};
use crate::record::rule_tags::GAME_TYPE;
use crate::record::spelling::plain_char;
use crate::text::echo;
use crate::text::words::whole;

/// playok.com numbers its points from 1, in reading order.
const PLAYOK_POINTS: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// Sanmill's polar points: the rings from the inside, each clockwise from its top middle point.
const POLAR_POINTS: [[&str; 8]; 3] = [
    ["d5", "e5", "e4", "e3", "d3", "c3", "c4", "c5"],
    ["d6", "f6", "f4", "f2", "d2", "b2", "b4", "b6"],
    ["d7", "g7", "g4", "g1", "d1", "a1", "a4", "a7"],
];

/// Whether these tags are of a game that was played on playok.com.
pub fn is_from_playok(tags: &[(String, String)]) -> bool {
    find_tag(tags, GAME_TYPE).is_some()
        || find_tag(tags, SITE).is_some_and(|site| site.to_ascii_lowercase().contains("playok"))
}

/// Translates a move such as `10-1x23` into `a4-a7xd1`.
pub fn from_playok(word: &str) -> Option<String> {
    let point = || usize::<_, ()>.map_opt(|number| PLAYOK_POINTS.get(number.checked_sub(1)?));
    let capture = || preceded(char('x'), point());
    let turn = (point(), opt(preceded(char('-'), point())), opt(capture()));
    let capture_alone = capture().map(|taken| (&"", None, Some(taken)));
    let (_, (first, to, taken)) = all_consuming(alt((turn, capture_alone))).parse(word).ok()?;
    let mut text = (*first).to_owned();
    for (sign, point) in [('-', to), ('x', taken)] {
        if let Some(point) = point {
            text.push(sign);
            text.push_str(point);
        }
    }
    Some(text)
}

/// The ring and the step of `(2,7)`, which may be out of range.
fn polar_point(input: &str) -> IResult<&str, (usize, usize)> {
    let number = || delimited(space0, usize, space0);
    let pair = separated_pair(number(), char(','), number());
    delimited(char('('), pair, char(')')).parse(input)
}

/// Any kind of dash.
pub fn dash(input: &str) -> IResult<&str, char> {
    satisfy(|c| plain_char(c) == '-').parse(input)
}

fn arrow(input: &str) -> IResult<&str, &str> {
    alt((recognize((dash, char('>'))), tag("→"))).parse(input)
}

/// A polar point with a mistake in it, such as `(35)`, `(3.5)` or `(3,)`, or without one.
fn numbers_in_brackets(input: &str) -> IResult<&str, &str> {
    let inside = (
        space0,
        opt(one_of(",.")),
        digit1,
        opt(is_a("0123456789,.;: ")),
    );
    recognize((char('('), inside, char(')'))).parse(input)
}

/// The text from each opening bracket on.
fn brackets(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('(').map(|(start, _)| &text[start..])
}

/// Whether the moves of a line are polar from the first on. One pair of numbers after a move, or
/// after any word but `moves`, is more likely a remark.
pub fn starts_polar_moves(line: &str) -> bool {
    let Some(first) = line.find('(') else {
        return false;
    };
    let (before, moves) = line.split_at(first);
    let Ok((after, _)) = numbers_in_brackets(moves) else {
        return false;
    };
    let has_more = brackets(after).any(|text| polar_point(text).is_ok());
    let label = before.trim_matches(|c: char| !c.is_alphabetic());
    let is_bare = label.is_empty() || label.eq_ignore_ascii_case("moves");
    !before.contains(['{', '[', ';'])
        && ((is_bare && polar_point(moves).is_ok()) || (has_more && !names_a_point(before)))
}

/// The end of a title's line, if it may be a polar move. A lone digit or a year is none.
pub fn polar_move_ending(line: &str) -> Option<&str> {
    let last = whole(brackets(line).last()?, numbers_in_brackets)?;
    let digits = last.bytes().filter(u8::is_ascii_digit).count();
    (last.contains(',') || digits == 2).then_some(last)
}

/// Whether the text of a variation is what the lexer makes of a polar point: `(2 7)`.
pub fn was_polar_point(variation: &str) -> bool {
    matches!(
        variation.as_bytes(),
        [b'(', b'1'..=b'3', b' ', b'1'..=b'8', b')']
    )
}

/// Whether any word of the text looks like a point, such as `d2`.
pub fn names_a_point(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| all_consuming(coordinates).parse(word).is_ok())
}

/// Translates `(2,7) (1,1)->(1,2) -(3,8)` into `b4 d5-e5 xa7`. Comments stay as they are.
pub fn from_polar(line: &str) -> Result<String, String> {
    let (mut text, mut input) = (String::with_capacity(line.len()), line);
    let mut signed_point = alt((
        preceded((arrow, space0), polar_point).map(|point| ("-", point)),
        preceded((alt((dash, one_of("xX"))), space0), polar_point).map(|point| (" x", point)),
        polar_point.map(|point| (" ", point)),
    ));
    while let Some(first) = input.chars().next() {
        if let Ok((after, (sign, (ring, step)))) = signed_point.parse(input) {
            let point = POLAR_POINTS.get(ring.wrapping_sub(1));
            let point = point.and_then(|ring| ring.get(step.wrapping_sub(1)));
            let point = point.ok_or_else(|| {
                let written = echo(&input[..input.len() - after.len()]);
                format!("'{written}' is not a point: rings are 1 to 3, and steps 1 to 8")
            })?;
            text.extend([sign, point]);
            input = after;
        } else if let Ok((_, written)) = numbers_in_brackets(input) {
            let written = echo(written);
            return Err(format!("'{written}' is not a point such as (2,7)"));
        } else if first == '`' {
            input = &input[1..];
        } else {
            let length = match first {
                '{' => input.find('}').unwrap_or(input.len()),
                _ => first.len_utf8(),
            };
            text.push_str(&input[..length]);
            input = &input[length..];
        }
    }
    Ok(text)
}

fn coordinates(input: &str) -> IResult<&str, &str> {
    let file = satisfy(|c| c.is_ascii_alphabetic());
    recognize((file, satisfy(|c| c.is_ascii_digit()))).parse(input)
}

/// Space and the punctuation of tables.
fn gap(input: &str) -> IResult<&str, &str> {
    take_while(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"')).parse(input)
}

/// Translates a row of goldtoken.com, in which a move is `Place to d2` or `d2 -> d3`, and perhaps
/// `, take g7`. Any other line is given back as it is.
pub fn from_goldtoken(line: &str) -> Cow<'_, str> {
    if !has_goldtokens_letters(line) {
        return line.into();
    }
    let place = (tag_no_case("place"), gap, tag_no_case("to"), gap);
    let part = alt((
        preceded(place, coordinates).map(|point| (" ", point)),
        preceded((arrow, gap), coordinates).map(|point| ("-", point)),
        preceded((tag_no_case("take"), gap), coordinates).map(|point| ("x", point)),
        coordinates.map(|point| (" ", point)),
        recognize((digit1, many0_count(one_of(".)")))).map(|number| (" ", number)),
    ));
    let is_translated =
        |(rest, _): &(&str, _)| has_goldtokens_letters(&line[..line.len() - rest.len()]);
    match many1(preceded(gap, part))
        .parse(line)
        .ok()
        .filter(is_translated)
    {
        Some((rest, parts)) => {
            let parts = parts.into_iter().flat_map(<[&str; 2]>::from);
            parts.chain([rest]).collect()
        }
        None => line.into(),
    }
}

/// Whether text has a character of `Place`, `take` or `->` that the usual notation lacks.
fn has_goldtokens_letters(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3(b'>', b'k', b'l', bytes).is_some()
        || memchr::memchr2(b'K', b'L', bytes).is_some()
}

/// What comes before the words `Quick Jump`, with which goldtoken.com's page goes on after a game.
pub fn before_goldtoken_footer(line: &str) -> Option<&str> {
    let mut footer = (tag_no_case("quick"), gap, tag_no_case("jump"));
    let mut starts = line.match_indices(['Q', 'q']).map(|(start, _)| start);
    let start = starts.find(|&start| footer.parse(&line[start..]).is_ok())?;
    Some(&line[..start])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playoks_numbers_become_coordinates() {
        for (numbers, coordinates) in [
            ("5", "d6"),
            ("23-24", "d1-g1"),
            ("10-1x23", "a4-a7xd1"),
            ("x3", "xg7"),
        ] {
            assert_eq!(from_playok(numbers).as_deref(), Some(coordinates));
        }
        for word in ["0", "25", "1-0", "2026-03-01", "3-", "d2", ""] {
            assert_eq!(from_playok(word), None, "{word}");
        }
    }

    #[test]
    fn polar_moves_become_coordinates() {
        let moves = from_polar("(2,7) (1, 1)->(1,2) -(3,8) {(1,1)}").unwrap();
        let words: Vec<_> = moves.split_whitespace().collect();
        assert_eq!(words, ["b4", "d5-e5", "xa7", "{(1,1)}"]);
        for remark in ["Game (1,2)", "1. d2 (1,5) d6 (0,5)", "{(1,1) (1,2)}"] {
            assert!(!starts_polar_moves(remark), "{remark}");
        }
    }

    #[test]
    fn goldtokens_rows_become_coordinates() {
        let row = "12\tPlace to b2, take d1\ta4 -> b4, take d5 *";
        assert_eq!(from_goldtoken(row), " 12 b2xd1 a4-b4xd5 *");
        assert_eq!(from_goldtoken("1. d2 {take d6}"), "1. d2 {take d6}");
    }
}
