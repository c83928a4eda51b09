//! The result of a game: each seat's share of one point.

use std::fmt::{self, Display};
use std::ops::AddAssign;

use arrayvec::ArrayVec;
use nom::branch::alt;
use nom::character::complete::{char, one_of, u32};
use nom::combinator::{all_consuming, value, verify};
use nom::multi::separated_list1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::contents::SEAT_TAGS;
use crate::any::Outcome;

/// A number of points, counted in twelfths so that shares among two, three or four are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GamePoints(u32);

impl GamePoints {
    pub const NONE: Self = Self(0);
    pub const WIN: Self = Self(12);

    pub const fn fraction(numerator: u32, denominator: u32) -> Self {
        Self(Self::WIN.0 * numerator / denominator)
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / f64::from(Self::WIN.0)
    }
}

impl AddAssign for GamePoints {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// A result. It is written as in PGN, and likewise for more seats: `1-0`, `1/2-1/2`, `0-1-0`, `1/2-0-1/2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PgnResult(ArrayVec<GamePoints, { SEAT_TAGS.len() }>);

impl PgnResult {
    /// The point, split evenly among the seats that `share` in it. At least one must.
    pub fn shared(seats: usize, shares: impl Fn(usize) -> bool) -> Self {
        let share = GamePoints::fraction(1, (0..seats).filter(|&seat| shares(seat)).count() as u32);
        Self(
            (0..seats)
                .map(|seat| {
                    if shares(seat) {
                        share
                    } else {
                        GamePoints::NONE
                    }
                })
                .collect(),
        )
    }

    pub fn of(outcome: Outcome, seats: usize) -> Self {
        Self::shared(seats, |seat| {
            outcome.winner.is_none_or(|winner| winner == seat)
        })
    }

    /// Reads a result in its plain spelling.
    pub fn parse(text: &str) -> Option<Self> {
        let shares = separated_list1(one_of("-:"), share);
        let (_, shares) = all_consuming(shares).parse(text).ok()?;
        let seats = ArrayVec::try_from(&shares[..]).ok()?;
        let total: u32 = seats.iter().map(|points| points.0).sum();
        (seats.len() > 1 && total == GamePoints::WIN.0).then_some(Self(seats))
    }

    /// Refuses a stated result that is not how the game ends.
    pub(super) fn check_against(&self, actual: &Self) -> Result<(), String> {
        if self == actual {
            return Ok(());
        }
        Err(format!(
            "the result is given as {self}, but the game ends {actual}"
        ))
    }

    pub fn by_seat(&self) -> &[GamePoints] {
        &self.0
    }
}

fn share(input: &str) -> IResult<&str, GamePoints> {
    let sharers = verify(u32, |&sharers| {
        (2..=SEAT_TAGS.len()).contains(&(sharers as usize))
    });
    alt((
        preceded((char('1'), char('/')), sharers).map(|sharers| GamePoints::fraction(1, sharers)),
        value(GamePoints::fraction(1, 2), char('½')),
        value(GamePoints::WIN, char('1')),
        value(GamePoints::NONE, char('0')),
    ))
    .parse(input)
}

impl Display for PgnResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (seat, &points) in self.0.iter().enumerate() {
            f.write_str(if seat == 0 { "" } else { "-" })?;
            match points {
                GamePoints::NONE => f.write_str("0")?,
                GamePoints::WIN => f.write_str("1")?,
                GamePoints(twelfths) => write!(f, "1/{}", GamePoints::WIN.0 / twelfths)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_read_back() {
        for text in [
            "1-0",
            "0-1",
            "1/2-1/2",
            "0-0-1",
            "1/2-0-1/2",
            "1/4-1/4-1/4-1/4",
            "1/3-1/3-0-1/3",
        ] {
            assert_eq!(PgnResult::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(
            PgnResult::parse("½-½"),
            Some(PgnResult::shared(2, |_| true))
        );
    }

    #[test]
    fn shares_must_make_one_point() {
        for text in ["1", "1-1", "0-0", "1-2", "1/2-1/3", "1-0-0-0-0", "*", ""] {
            assert_eq!(PgnResult::parse(text), None, "{text}");
        }
    }
}
