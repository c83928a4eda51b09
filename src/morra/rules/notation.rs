//! Parsers for places, moves and positions. Only a nonce is case-sensitive.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while_m_n};
use nom::character::complete::{char, satisfy, u8, u32};
use nom::combinator::{value, verify};
use nom::multi::{fill, separated_list1};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::board::{Board, Direction, PLACES_IN_A_RING, Place};
use super::moves::{Commitment, HANDS, Hands, MAX_NONCE_LENGTH, Move, Secret, is_nonce_char};
use super::position::{PLAYERS, Position};
use crate::morra::error::{Error, MoveError, PositionError};
use crate::text::words::whole;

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

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        whole(text, any_place).ok_or_else(|| Error::Place(text.to_owned()))
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_move(text).ok_or_else(|| Error::Move {
            token: text.to_owned(),
            cause: MoveError::Syntax,
        })
    }
}

/// A move, which need not be legal.
pub(super) fn parse_move(text: &str) -> Option<Move> {
    let hands = separated_pair(hand, char('+'), hand).map(|(owner, rival)| Hands { owner, rival });
    let moves = alt((
        preceded(tag_no_case("seal:"), commitment).map(Move::Commit),
        preceded(tag_no_case("open:"), secret).map(Move::Reveal),
        hands.map(Move::Round),
        hand.map(Move::Answer),
        any_place.map(Move::Start),
    ));
    whole(text, moves)
}

/// A position on `board`. The word `morra` and the count of rounds may be left out.
pub(super) fn parse_position(board: &Board, text: &str) -> Result<Position, Error> {
    let mut fields = text.split_whitespace().peekable();
    fields.next_if(|word| word.eq_ignore_ascii_case("morra"));
    let mut field = |missing| fields.next().ok_or_else(|| refuse(text.trim(), missing));
    let pieces = field(PositionError::MissingPieces)?;
    let seat = field(PositionError::MissingSeat)?;
    let direction = field(PositionError::MissingDirection)?.parse()?;
    let rounds = fields.next().unwrap_or("0");
    if let Some(extra) = fields.next() {
        return Err(refuse(extra, PositionError::ExtraField));
    }

    let mut position = parse_pieces(board, pieces, direction)?;
    let owner = whole(seat, u8)
        .and_then(|seat| usize::from(seat).checked_sub(1))
        .filter(|&owner| owner < position.players)
        .ok_or_else(|| refuse(seat, PositionError::Seat))?;
    position.rounds = whole(rounds, u32).ok_or_else(|| refuse(rounds, PositionError::Rounds))?;
    if !position.is_placing() {
        position.owner = owner;
    } else if owner != position.owner && owner != 0 {
        // Seat 1 is also accepted, since it owns the first round.
        return Err(refuse(seat, PositionError::PlacingOrder));
    } else if position.rounds > 0 {
        return Err(refuse(rounds, PositionError::RoundWhilePlacing));
    }
    Ok(position)
}

/// The position in which the listed pieces have just been put down.
fn parse_pieces(board: &Board, list: &str, direction: Direction) -> Result<Position, Error> {
    let piece = alt((value(None, char('-')), any_place.map(Some)));
    let pieces = whole(list, separated_list1(char(','), piece))
        .ok_or_else(|| refuse(list, PositionError::Pieces))?;
    if !PLAYERS.contains(&pieces.len()) {
        return Err(refuse(list, PositionError::PieceCount));
    }
    if !pieces.is_sorted_by_key(Option::is_none) {
        return Err(refuse(list, PositionError::PlacingOrder));
    }
    let placing = pieces.contains(&None);
    let mut position = Position::start(pieces.len(), direction);
    for place in pieces.into_iter().flatten() {
        let cause = if place != Place::CENTRE && !board.has(place) {
            PositionError::OffBoard
        } else if placing && place.ring != 0 {
            PositionError::MovedWhilePlacing
        } else if place == Place::CENTRE && position.winner().is_some() {
            PositionError::SeveralWinners
        } else {
            position = position.after_placing(place);
            continue;
        };
        return Err(refuse(&place.to_string(), cause));
    }
    Ok(position)
}

fn refuse(token: &str, cause: PositionError) -> Error {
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

fn commitment(input: &str) -> IResult<&str, Commitment> {
    let digits = take_while_m_n(2, 2, |c: char| c.is_ascii_hexdigit());
    let byte = digits.map_res(|digits| u8::from_str_radix(digits, 16));
    let mut hash = [0; 32];
    let (rest, ()) = fill(byte, &mut hash).parse(input)?;
    Ok((rest, Commitment(hash)))
}

fn secret(input: &str) -> IResult<&str, Secret> {
    let nonce = take_while_m_n(1, MAX_NONCE_LENGTH, is_nonce_char);
    separated_pair(hand, char(':'), nonce.map(str::to_owned))
        .map(|(balls, nonce)| Secret { balls, nonce })
        .parse(input)
}
