//! Positions as the Copy command of Malom, a Morris solver, writes them: up to 38 fields that are
//! joined by commas, of which the last is `malom2` or, in older versions, `malom`.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, i64 as integer, one_of, u32 as number};
use nom::combinator::{value, verify};

use super::mfen::points_from_outside;
use super::setup::{PositionError, Setup, field};
use crate::morris::rules::{Bitboard, Color, Position, Variant};

const POINTS: usize = 24;
/// The indices of the fields that follow the points. Black's count follows each of White's.
const TURN: usize = 24;
const PHASE: usize = 27;
const PLACED: usize = 28;
const ON_BOARD: usize = 30;
const OWES_CAPTURE: usize = 32;
const ACTIONS: usize = 33;
const CLOCK: usize = 34;

/// Whether a field starts as the list of points does. No board of ours has a comma.
pub(super) fn is_start(field: &str) -> bool {
    ["-1,", "0,", "1,"]
        .iter()
        .any(|start| field.starts_with(start))
}

pub(super) fn parse(text: &str, variant: Variant) -> Result<Position, PositionError> {
    let fields = fields(text)?;
    let points = points_from_outside(&variant, 2);
    let points = points
        .ok_or_else(|| PositionError::field(text, "a variant with three rings, as Malom has"))?;
    let side = || {
        alt((
            value(Color::White, char('0')),
            value(Color::Black, char('1')),
        ))
    };
    let mut men = [Bitboard::EMPTY; 2];
    for (token, point) in fields[..POINTS]
        .iter()
        .zip(points)
        .filter(|&(&token, _)| token != "-1")
    {
        men[field(token, side(), "-1, 0 or 1 for a point")? as usize] |= point.bitboard();
    }
    let turn = field(fields[TURN], side(), "0 or 1 for the side to move")?;
    let is_placing = field(fields[PHASE], one_of("12"), "the phase: 1 or 2")? == '1';
    let all = u32::from(variant.rules().men);
    let (mut hands, mut taken) = ([0; 2], 0);
    for (side, men) in men.iter().enumerate() {
        let on_board = verify(number, |&count| count == men.len());
        field(
            fields[ON_BOARD + side],
            on_board,
            "the number of that side's men that the board shows",
        )?;
        let fewest = if is_placing {
            men.len()
        } else {
            all.max(men.len())
        };
        let placed = verify(number, |placed| (fewest..=all).contains(placed));
        let placed = field(
            fields[PLACED + side],
            placed,
            "a number of men placed that fits the board and the variant",
        )?;
        (hands[side], taken) = (all - placed, taken + placed - men.len());
    }
    let truth = alt((
        value(true, alt((tag_no_case("true"), tag("1")))),
        value(false, alt((tag_no_case("false"), tag("0")))),
    ));
    let owes_capture = field(
        fields[OWES_CAPTURE],
        truth,
        "True or False for a capture that is owed",
    )?;

    let mut setup = Setup::new(variant, men, hands, turn).owing(owes_capture);
    if let Some(token) = fields.get(ACTIONS) {
        // A capture counts as an action, and so does the move of a turn that is not over.
        let actions = field(token, number, "the number of actions so far, under 2^32")?;
        setup.move_number = actions.saturating_sub(taken + u32::from(owes_capture)) / 2 + 1;
    }
    if let Some(token) = fields.get(CLOCK) {
        // Older versions let this count fall below zero.
        let plies = verify(integer, |&plies| plies <= u32::MAX.into());
        setup.clock = field(
            token,
            plies,
            "the number of plies since a placement or capture",
        )?
        .max(0) as u32;
    }
    setup.validate()
}

/// The fields before the one that names the format.
fn fields(text: &str) -> Result<Vec<&str>, PositionError> {
    let mut fields: Vec<_> = text.trim_end_matches(',').split(',').collect();
    let last = fields.pop().unwrap_or_default();
    match (last.to_ascii_lowercase().as_str(), fields.len() + 1) {
        ("malom2", 38) | ("malom", 34..=36) => Ok(fields),
        _ => Err(PositionError::field(
            last,
            "malom2 as the last of Malom's 38 fields",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::Position;

    /// White has a7, d7 and g7, and Black has b4 and b6.
    const POINTS: &str = "-1,0,0,0,-1,-1,-1,-1,1,1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1";

    fn ours(later: &str) -> String {
        let position = format!("{POINTS},{later}").parse::<Position>();
        position.map_or_else(|error| error.to_string(), |position| position.to_string())
    }

    #[test]
    fn reads_owed_captures_and_older_versions() {
        for (later, expected) in [
            ("0,0,0,1,3,2,3,2,True,5,0,0,3,malom2", "wx 6 7 0 3"),
            ("0,0,0,1,4,4,3,2,False,11,-2,0,3,malom2", "w 5 5 0 5"),
            ("1,0,0,2,9,9,3,2,False,54,7,malom", "b 0 0 7 21"),
        ] {
            assert_eq!(
                ours(later),
                format!("nine WWW/B../.../.B..../.../.../... {expected}")
            );
        }
    }

    #[test]
    fn refuses_fields_that_contradict_each_other_or_the_variant() {
        for (later, cause) in [
            ("0,0,0,1,3,2,4,2,True,5,0,0,3,malom2", "'4'"),
            ("0,0,0,2,12,12,3,2,False,60,0,0,3,malom2", "'12'"),
            ("0,0,0,1,3,2,3,2,True,5,0,0,malom2", "38 fields"),
        ] {
            assert!(ours(later).contains(cause), "{}", ours(later));
        }
    }
}
