//! The parsers and letters that every form of notation shares.

use nom::branch::alt;
use nom::character::complete::{one_of, satisfy};
use nom::combinator::value;
use nom::{IResult, Parser};

use super::error::PositionError;
use crate::morris::rules::{Board, Color, Illegal, Point, Points, each};
use crate::text::echo;
use crate::text::words::whole;

/// A file and a rank as written, which the board may not have.
type Square = (char, char);

pub fn square(input: &str) -> IResult<&str, Square> {
    let file = satisfy(|letter| letter.is_ascii_alphabetic()).map(|file| file.to_ascii_lowercase());
    (file, satisfy(|rank| rank.is_ascii_digit())).parse(input)
}

pub fn find_point(board: &Board, (file, rank): Square) -> Result<Point, Illegal> {
    let point = board.point_at(file as u8 - b'a', (rank as u8).wrapping_sub(b'1'));
    point.ok_or_else(|| Illegal::NoSuchPoint(format!("{file}{rank}")))
}

pub fn color(input: &str) -> IResult<&str, Color> {
    alt((
        value(Color::White, one_of("wW")),
        value(Color::Black, one_of("bB")),
    ))
    .parse(input)
}

/// Reads one whole field of a position, or says what was expected there.
pub fn field<'a, P>(
    token: &'a str,
    parser: P,
    expected: &'static str,
) -> Result<P::Output, PositionError>
where
    P: Parser<&'a str, Error = nom::error::Error<&'a str>>,
{
    whole(token, parser).ok_or_else(|| PositionError::Field {
        token: echo(token),
        expected,
    })
}

/// The letter that stands for what a point holds.
pub fn symbol(man: Option<Color>) -> char {
    match man {
        Some(Color::White) => 'W',
        Some(Color::Black) => 'B',
        None => '.',
    }
}

/// The points of a set in byte order, which for a mill is their order along its line.
pub fn names(board: &Board, set: Points) -> Vec<String> {
    let mut names: Vec<_> = each(set).map(|point| board.name(point)).collect();
    names.sort_unstable();
    names
}
