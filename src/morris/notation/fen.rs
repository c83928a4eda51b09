//! Positions in our own text, such as `nine .../.B./.../....../.../.W./... w 8 8 0 2`.

use std::fmt::{self, Write};

use nom::branch::alt;
use nom::character::complete::{char, one_of, u32 as number};
use nom::combinator::{opt, value};
use nom::multi::{many1, separated_list1};
use nom::{IResult, Parser};

use super::error::PositionError;
use super::parts::{color, field, symbol};
use super::sanmill;
use super::setup::Setup;
use crate::morris::rules::{Color, Points, Position, Variant};
use crate::text::echo;

/// Some points in a row that hold the same thing.
type Run = (Option<Color>, usize);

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
        let clock = count(
            0,
            "the number of plies since a placement or capture, under 2^32",
        )?;
        let move_number = count(1, "the move number, under 2^32")?;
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

fn side(input: &str) -> IResult<&str, (Color, bool)> {
    (color, opt(one_of("xX")).map(|mark| mark.is_some())).parse(input)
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
