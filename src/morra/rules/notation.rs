//! Places, moves and positions as text. Input may be in either case, but for a nonce.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while_m_n};
use nom::character::complete::{char, satisfy, u8, u32};
use nom::combinator::{value, verify};
use nom::multi::{fill, separated_list1};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::board::{Board, PLACES_IN_A_RING};
use super::hands::{HANDS, Hands};
use super::place::{Direction, Place};
use super::position::Position;
use super::seal::{Seal, Secret};
use super::seats::PLAYERS;
use crate::morra::error::Error;
use crate::text::words::whole;

/// One token of a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A starting place: `a5`.
    Start(Place),
    /// A whole round: `2+1`.
    Round(Hands),
    /// Step 1 of a sealed round: `seal:HASH`.
    Seal(Seal),
    /// Step 2: the rival's hand, in the open.
    Answer(u8),
    /// Step 3: `open:N:NONCE`.
    Open(Secret),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(place) => place.fmt(f),
            Self::Round(hands) => hands.fmt(f),
            Self::Seal(seal) => write!(f, "seal:{seal}"),
            Self::Answer(balls) => balls.fmt(f),
            Self::Open(Secret { balls, nonce }) => write!(f, "open:{balls}:{nonce}"),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces: Vec<String> = self.pieces.iter().map(Place::to_string).collect();
        pieces.resize(self.players, "-".to_owned());
        let (pieces, seat) = (pieces.join(","), self.owner + 1);
        write!(
            f,
            "morra {pieces} {seat} {} {}",
            self.direction, self.rounds
        )
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |way: &Self| way.name().eq_ignore_ascii_case(text);
        let found = Self::BOTH.into_iter().find(named);
        found.ok_or_else(|| Error::Direction(text.to_owned()))
    }
}

/// A place, which need not be on any given board.
pub fn place(text: &str) -> Option<Place> {
    whole(text, any_place)
}

/// A move, which need not be legal.
pub fn token(text: &str) -> Option<Move> {
    let hands = separated_pair(hand, char('+'), hand).map(|(owner, rival)| Hands { owner, rival });
    let moves = alt((
        preceded(tag_no_case("seal:"), seal).map(Move::Seal),
        preceded(tag_no_case("open:"), secret).map(Move::Open),
        hands.map(Move::Round),
        hand.map(Move::Answer),
        any_place.map(Move::Start),
    ));
    whole(text, moves)
}

/// A position on `board`. The word `morra` and the count of rounds may be left out.
pub fn position(board: &Board, text: &str) -> Result<Position, Error> {
    let mut fields = text.split_whitespace().peekable();
    fields.next_if(|word| word.eq_ignore_ascii_case("morra"));
    let mut field = |missing| fields.next().ok_or_else(|| refuse(text.trim(), missing));
    let pieces = field("the pieces are missing")?;
    let seat = field("the seat and the direction are missing")?;
    let direction = field("the direction is missing")?.parse()?;
    let rounds = fields.next().unwrap_or("0");
    if let Some(extra) = fields.next() {
        return Err(refuse(extra, "nothing follows the count of rounds"));
    }

    let mut position = placed(board, pieces, direction)?;
    let owner = whole(seat, u8)
        .and_then(|seat| usize::from(seat).checked_sub(1))
        .filter(|&owner| owner < position.players)
        .ok_or_else(|| refuse(seat, "there is no such seat"))?;
    position.rounds =
        whole(rounds, u32).ok_or_else(|| refuse(rounds, "not a count of rounds under 2^32"))?;
    if !position.is_placing() {
        position.owner = owner;
    } else if owner != position.owner && owner != 0 {
        // Seat 1 is understood too, since the first round is on its piece.
        return Err(refuse(seat, "players choose their places in seat order"));
    } else if position.rounds > 0 {
        return Err(refuse(
            rounds,
            "no round is played until every piece is placed",
        ));
    }
    Ok(position)
}

/// The position in which the listed pieces have just been put down.
fn placed(board: &Board, list: &str, direction: Direction) -> Result<Position, Error> {
    let piece = alt((value(None, char('-')), any_place.map(Some)));
    let pieces = whole(list, separated_list1(char(','), piece))
        .ok_or_else(|| refuse(list, "expected places, 'centre' or '-', joined by commas"))?;
    if !PLAYERS.contains(&pieces.len()) {
        return Err(refuse(list, "a game has 2 to 4 pieces"));
    }
    if !pieces.is_sorted_by_key(Option::is_none) {
        return Err(refuse(list, "players choose their places in seat order"));
    }
    let placing = pieces.contains(&None);
    let mut position = Position::start(pieces.len(), direction);
    for place in pieces.into_iter().flatten() {
        let cause = if place != Place::CENTRE && !board.has(place) {
            "there is no such place on this board"
        } else if placing && place.ring != 0 {
            "no piece leaves the outer ring until every piece is placed"
        } else if place == Place::CENTRE && position.winner().is_some() {
            "only one piece can reach the centre"
        } else {
            position = position.after_placing(place);
            continue;
        };
        return Err(refuse(&place.to_string(), cause));
    }
    Ok(position)
}

fn refuse(token: &str, cause: &'static str) -> Error {
    let token = token.to_owned();
    Error::Position { token, cause }
}

fn any_place(input: &str) -> IResult<&str, Place> {
    let centre = alt((tag_no_case("centre"), tag_no_case("center")));
    let letter = satisfy(|c| c.is_ascii_alphabetic());
    let number = verify(u8, |number| (1..=*PLACES_IN_A_RING.end()).contains(number));
    let in_ring = (letter, number).map(|(letter, number)| Place {
        ring: letter.to_ascii_lowercase() as u8 - b'a',
        step: number - 1,
    });
    alt((value(Place::CENTRE, centre), in_ring)).parse(input)
}

fn hand(input: &str) -> IResult<&str, u8> {
    let digit = satisfy(|c| c.is_digit(HANDS as u32));
    digit.map(|digit| digit as u8 - b'0').parse(input)
}

fn seal(input: &str) -> IResult<&str, Seal> {
    let digits = take_while_m_n(2, 2, |c: char| c.is_ascii_hexdigit());
    let byte = digits.map_res(|digits| u8::from_str_radix(digits, 16));
    let mut hash = [0; 32];
    let (rest, ()) = fill(byte, &mut hash).parse(input)?;
    Ok((rest, Seal(hash)))
}

fn secret(input: &str) -> IResult<&str, Secret> {
    let nonce = take_while_m_n(1, 64, |c: char| {
        c.is_ascii_digit() || c.is_ascii_lowercase()
    });
    separated_pair(hand, char(':'), nonce.map(str::to_owned))
        .map(|(balls, nonce)| Secret { balls, nonce })
        .parse(input)
}
