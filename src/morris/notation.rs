//! Positions and moves as text.

use std::fmt::{self, Write};

use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, u32 as number};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::{many1, separated_list1};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::board::Board;
use super::error::{Illegal, PositionError};
use super::moves::Move;
use super::points::{Point, Points};
use super::position::{Color, Position};
use super::sanmill;
use super::setup::Setup;
use super::variant::Variant;
use crate::text::echo;

/// A file and a rank as written, which the board may not have.
type Square = (char, char);
/// Some points in a row that hold the same thing.
type Run = (Option<Color>, usize);

impl Move {
    /// Reads a move on `board`, legal or not.
    pub fn parse(token: &str, board: &Board) -> Result<Self, Illegal> {
        let slide = (terminated(square, opt(char('-'))), square).map(|(from, to)| (Some(from), to));
        let step = alt((slide, square.map(|to| (None, to))));
        let capture = preceded(one_of("xX"), square);
        let (step, victim) = whole(token, (opt(step), opt(capture))).ok_or(Illegal::Unreadable)?;
        let find = |square| find_point(board, square);
        let step = match step {
            Some((Some(from), to)) => Self::slide(find(from)?, find(to)?),
            Some((None, to)) => Self::place(find(to)?),
            None => return Ok(Self::capture(find(victim.ok_or(Illegal::Unreadable)?)?)),
        };
        victim.map_or(Ok(step), |victim| Ok(step.taking(find(victim)?)))
    }
}

pub(super) fn square(input: &str) -> IResult<&str, Square> {
    let file = satisfy(|letter| letter.is_ascii_alphabetic()).map(|file| file.to_ascii_lowercase());
    (file, satisfy(|rank| rank.is_ascii_digit())).parse(input)
}

pub(super) fn find_point(board: &Board, (file, rank): Square) -> Result<Point, Illegal> {
    let point = board.point_at(file as u8 - b'a', (rank as u8).wrapping_sub(b'1'));
    point.ok_or_else(|| Illegal::NoSuchPoint(format!("{file}{rank}")))
}

impl Position {
    /// Reads a position, in our text or Sanmill's. `current` is its variant unless the text names one.
    pub fn parse(text: &str, current: Variant) -> Result<Self, PositionError> {
        let mut fields = text.split_whitespace().peekable();
        let is_name = |field: &&str| !field.contains('/') && field.starts_with(char::is_alphabetic);
        let variant = fields.next_if(is_name).map_or(Ok(current), str::parse)?;
        if fields.peek().is_some_and(|board| sanmill::is_board(board)) {
            return sanmill::parse(fields, variant);
        }
        let mut next = |name| fields.next().ok_or(PositionError::Missing(name));
        let men = parse_men(next("the board")?, variant)?;
        let (turn, owes_capture) = field(next("the side to move")?, side, "w, b, wx or bx")?;
        let hands = [
            field(
                next("White's hand")?,
                number,
                "the number of men in White's hand",
            )?,
            field(
                next("Black's hand")?,
                number,
                "the number of men in Black's hand",
            )?,
        ];
        let mut count = |default, what| {
            fields
                .next()
                .map_or(Ok(default), |token| field(token, number, what))
        };
        let clock = count(0, "the number of plies since a placement or capture")?;
        let move_number = count(1, "the move number")?;
        if let Some(extra) = fields.next() {
            return Err(PositionError::Extra(echo(extra)));
        }
        Setup {
            variant,
            men,
            hands,
            turn,
            owes_capture,
            clock,
            move_number,
        }
        .validate()
    }
}

fn parse_men(token: &str, variant: Variant) -> Result<[Points; 2], PositionError> {
    let expected = "ranks of W, B, dots and digits, joined by '/'";
    let ranks = field(token, separated_list1(char('/'), many1(run)), expected)?;
    let width = usize::from(variant.board.width());
    if ranks.len() != width {
        let (token, found) = (echo(token), ranks.len());
        return Err(PositionError::Ranks {
            token,
            variant,
            expected: width,
            found,
        });
    }
    let mut men = [0; 2];
    for (index, (runs, row)) in ranks.iter().zip(variant.board.rows()).enumerate() {
        let found = runs.iter().map(|&(_, length)| length).sum();
        if found != row.len() {
            let (token, rank, expected) = (echo(token), width - index, row.len());
            return Err(PositionError::RankLength {
                token,
                variant,
                rank,
                expected,
                found,
            });
        }
        let contents = runs
            .iter()
            .flat_map(|&(man, length)| std::iter::repeat_n(man, length));
        for (man, point) in contents.zip(row) {
            if let Some(color) = man {
                men[color as usize] |= point.bit();
            }
        }
    }
    Ok(men)
}

fn run(input: &str) -> IResult<&str, Run> {
    let dots = one_of("123456789").map(|digit| (None, digit as usize - '0' as usize));
    alt((
        color.map(|color| (Some(color), 1)),
        value((None, 1), char('.')),
        dots,
    ))
    .parse(input)
}

pub(super) fn color(input: &str) -> IResult<&str, Color> {
    alt((
        value(Color::White, one_of("wW")),
        value(Color::Black, one_of("bB")),
    ))
    .parse(input)
}

fn side(input: &str) -> IResult<&str, (Color, bool)> {
    (color, opt(one_of("xX")).map(|mark| mark.is_some())).parse(input)
}

fn whole<'a, P>(token: &'a str, parser: P) -> Option<P::Output>
where
    P: Parser<&'a str, Error = nom::error::Error<&'a str>>,
{
    all_consuming(parser)
        .parse(token)
        .ok()
        .map(|(_, output)| output)
}

/// Reads one whole field of a position, or says what was expected there.
pub(super) fn field<'a, P>(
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
pub(super) fn symbol(man: Option<Color>) -> char {
    match man {
        Some(Color::White) => 'W',
        Some(Color::Black) => 'B',
        None => '.',
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.variant)?;
        for (index, row) in self.variant.board.rows().enumerate() {
            out.write_char(if index == 0 { ' ' } else { '/' })?;
            row.into_iter()
                .try_for_each(|point| out.write_char(symbol(self.man_on(point))))?;
        }
        write!(
            out,
            " {}{} {} {} {} {}",
            symbol(Some(self.turn)).to_ascii_lowercase(),
            if self.owes_capture { "x" } else { "" },
            self.hand(Color::White),
            self.hand(Color::Black),
            self.clock,
            self.move_number,
        )
    }
}
