//! Positions in the Mill Interchange Format, such as
//! `MFEN/1.0 mill24-state-v1 B.....BB/.W....../W.....WW b p p 4,5 - 0 9 -`.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag_no_case};
use nom::character::complete::{char, hex_digit1, one_of, u8 as small_number, u32 as number};
use nom::combinator::{opt, rest, value, verify};
use nom::multi::separated_list1;
use nom::sequence::{preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::sanmill;
use super::setup::{PositionError, Setup, color, field};
use crate::morris::rules::{Action, Bitboard, Color, Point, Position, Variant};

const RING: usize = 8;

pub(super) fn is_signature(field: &str) -> bool {
    field
        .get(.."MFEN/".len())
        .is_some_and(|start| start.eq_ignore_ascii_case("MFEN/"))
}

/// The points of a board of three rings, from the outer ring inwards. Each ring runs clockwise,
/// and starts this many points before its top middle one.
pub(super) fn points_from_outside(variant: &Variant, start: usize) -> Option<Vec<Point>> {
    let mut points = sanmill::points(variant.board())?;
    points
        .chunks_mut(RING)
        .for_each(|ring| ring.rotate_right(start));
    Some(points.rchunks(RING).flatten().copied().collect())
}

/// Reads the fields from the signature on.
pub(super) fn parse<'a>(
    mut fields: impl Iterator<Item = &'a str>,
    variant: Variant,
) -> Result<Position, PositionError> {
    let mut next = |name| fields.next().ok_or_else(|| PositionError::missing(name));
    field(next("the signature")?, tag_no_case("MFEN/1.0"), "MFEN/1.0")?;
    field(
        next("the profile")?,
        tag_no_case("mill24-state-v1"),
        "mill24-state-v1",
    )?;
    let board = next("the board")?;
    let points = points_from_outside(&variant, 1);
    let points = points
        .ok_or_else(|| PositionError::field(board, "a variant with three rings, as MFEN has"))?;
    let [white, black, blocked] = parse_board(board, &points)?;
    let side = next("the side to move")?;
    let turn = field(
        side,
        alt((color.map(Some), value(None, char('-')))),
        "w, b or -",
    )?;
    let phase = field(next("the phase")?, one_of("pmoPMO"), "the phase: p, m or o")?;
    let action = next("the action")?;
    let owes =
        field(action, one_of("pmroPMRO"), "the action: p, m, r or o")?.eq_ignore_ascii_case(&'r');
    let hands = separated_pair(number, char(','), number).map(<[u32; 2]>::from);
    let hands = field(
        next("the hands")?,
        hands,
        "White's and Black's hands, such as 4,5",
    )?;
    let owed = next("the obligations")?;
    let expected = "-, or removals from the board such as w:mill:b:b:1:000180:b";
    let obligations = field(
        owed,
        alt((obligations, value(Vec::new(), char('-')))),
        expected,
    )?;
    let clock = field(
        next("the quiet plies")?,
        number,
        "the number of quiet plies, under 2^32",
    )?;
    let plies = field(
        next("the plies")?,
        number,
        "the number of plies, under 2^32",
    )?;
    let outcome = next("the outcome")?;
    let ended = preceded((one_of("wbdWBD"), char(':')), is_not(":"));
    let reason = field(
        outcome,
        alt((ended.map(Some), value(None, char('-')))),
        "-, or an outcome such as d:repetition",
    )?;

    let turn = match (turn, reason) {
        (Some(turn), None) => turn,
        // A side with no move has lost on its own turn. Otherwise the sides have taken turns.
        (None, Some(reason)) => match color(outcome) {
            Ok((_, winner)) if reason.starts_with("no-legal") => !winner,
            _ => Color::BOTH[plies as usize % 2],
        },
        _ => {
            return Err(PositionError::field(
                side,
                "- if the game is over, and otherwise w or b",
            ));
        }
    };
    if obligations.first().map(|first| first.actor) != owes.then_some(turn) {
        return Err(PositionError::field(
            action,
            "r if the side to move has an obligation, and only then",
        ));
    }
    let mut setup = Setup::new(variant, [white, black], hands, turn);
    // The ply that closed a mill is already counted, though its turn is not over.
    (setup.clock, setup.move_number) = (clock, plies.saturating_sub(owes.into()) / 2 + 1);
    setup.state.blocked = blocked;
    for obligation in &obligations {
        obligation.add_to(&mut setup, &points, phase.eq_ignore_ascii_case(&'p'));
    }
    for extension in fields {
        let expected = "an extension such as lm=d2,d3;-,- or pc=5,4 or ul=0001,0000";
        read_extension(&mut setup, &points, extension)
            .ok_or_else(|| PositionError::field(extension, expected))?;
    }
    setup.validate()
}

/// Gives White's men, Black's men and the blocked points, which are in lower case.
fn parse_board(token: &str, points: &[Point]) -> Result<[Bitboard; 3], PositionError> {
    let expected = "three rings of eight W, B and dots, joined by '/'";
    sanmill::parse_rings(token, points, "WBwb.", ["W", "B", "wb"], expected)
}

/// Removals that are owed, written `actor:cause:zone:owner:count:targets:after`.
#[derive(Clone)]
struct Obligation<'a> {
    actor: Color,
    cause: &'a str,
    owner: Color,
    count: u8,
    /// A hexadecimal set of the board's points, if it is known yet.
    targets: &'a str,
}

/// The first of several alternatives is the one that our rules choose too.
fn obligations(input: &str) -> IResult<&str, Vec<Obligation<'_>>> {
    let text = || terminated(is_not(":;|"), char(':'));
    let side = || terminated(color, char(':'));
    let count = terminated(verify(small_number, |&count| count > 0), char(':'));
    let parts = (
        side(),
        text(),
        tag_no_case("b:"),
        side(),
        count,
        text(),
        one_of("wbqWBQ"),
    );
    let obligation = parts.map(|(actor, cause, _, owner, count, targets, _)| Obligation {
        actor,
        cause,
        owner,
        count,
        targets,
    });
    terminated(
        separated_list1(char(';'), obligation),
        opt((char('|'), rest)),
    )
    .parse(input)
}

impl Obligation<'_> {
    fn add_to(&self, setup: &mut Setup, points: &[Point], is_placing: bool) {
        let state = &mut setup.state;
        let owed = &mut state.owed[self.actor as usize];
        *owed = owed.saturating_add(self.count);
        state.removes_own |= self.owner == self.actor;
        let is_intervention = self.cause == "intervention";
        if is_intervention {
            let bits = u32::from_str_radix(self.targets, 16).unwrap_or_default();
            state.targets = (0..points.len())
                .filter(|bit| bits >> bit & 1 != 0)
                .map(|bit| points[bit])
                .collect();
        }
        state.ends_placing =
            is_placing && setup.hands == [0, 0] && (is_intervention || self.cause == "mill");
    }
}

/// Reads each side's last move into a mill, its count of placements, or the mills that it has used.
fn read_extension(setup: &mut Setup, points: &[Point], extension: &str) -> Option<()> {
    let (rules, state) = (setup.variant.rules(), &mut setup.state);
    match extension.split_once('=')? {
        ("lm", moves) if rules.remill_ban => {
            for (side, last_mill) in <[&str; 2]>::from(moves.split_once(';')?)
                .into_iter()
                .enumerate()
            {
                let [from, to] = <[&str; 2]>::from(last_mill.split_once(',')?)
                    .map(|name| rules.board.point(name));
                let slide = from.zip(to).filter(|&(_, to)| state.men[side].contains(to));
                state.banned[side] = slide.map(|(from, to)| Action::slide(to, from));
            }
        }
        ("ul", lines) if rules.one_time_mills => {
            let set = || hex_digit1::<_, ()>.map_opt(|digits| u16::from_str_radix(digits, 16).ok());
            let ("", sets) = separated_pair(set(), char(','), set()).parse(lines).ok()? else {
                return None;
            };
            state.spent = <[u16; 2]>::from(sets).map(|set| {
                let lines = (0..16).filter(|line| set >> line & 1 != 0);
                lines
                    .flat_map(line_points)
                    .map(|index| points[index])
                    .collect()
            });
        }
        ("lm" | "ul" | "pc", _) => {}
        _ => return None,
    }
    Some(())
}

/// The format numbers the four sides of each ring, and then the four spokes.
fn line_points(line: usize) -> [usize; 3] {
    let (ring, corner) = (line / 4, 2 * (line % 4));
    [0, 1, 2].map(|step| match ring {
        0..3 => ring * RING + (corner + step) % RING,
        _ => step * RING + corner + 1,
    })
}

#[cfg(test)]
mod tests {
    use super::Position;

    fn ours(variant: &str, fields: &str) -> String {
        let position = format!("{variant} MFEN/1.0 mill24-state-v1 {fields}").parse::<Position>();
        position.map_or_else(|error| error.to_string(), |position| position.to_string())
    }

    #[test]
    fn reads_positions_with_all_their_state() {
        for (fields, expected) in [
            (
                "WWW...../BB....../........ w p r 6,7 w:mill:b:b:1:000300:b 0 5 -",
                "nine WWW/BB./.../....../.../.../... wx 6 7 0 3",
            ),
            (
                "BBB...../WW....../W....... b p r 6,6 b:mill:b:w:1:010300:w 0 6 - pc=3,3",
                "nine BBB/WW./W../....../.../.../... bx 6 6 0 3",
            ),
            (
                "WWW...../BB....../........ - o o 0,0 - 0 41 w:fewer-than-minimum",
                "nine WWW/BB./.../....../.../.../... b 0 0 0 21",
            ),
            (
                "WWW...../Bb....../........ b p p 6,7 - 0 5 -",
                "chengsanqi WWW/B../.../....../.../.../... b 6 7 0 3 blocked=d6",
            ),
            (
                "WWW...../B......./........ b p p 6,7 - 0 5 - ul=0001,0000",
                "russian WWW/B../.../....../.../.../... b 6 7 0 3 white-spent=a7,d7,g7",
            ),
        ] {
            assert_eq!(ours(expected.split(' ').next().unwrap(), fields), expected);
        }
    }

    #[test]
    fn refuses_what_it_cannot_follow() {
        for (fields, cause) in [
            ("WWW...../BB....../........ w p r 6,7 - 0 5 -", "'r'"),
            (
                "WWW...../BB....../........ w p r 6,7 w:mill:h:b:1:-:b 0 5 -",
                "from the board",
            ),
            (
                "WWW...../BB....../........ w p r 6,7 w:mill:b:b:2:000300:b 0 5 -",
                "never owe",
            ),
            (
                "WWW...../Bb....../........ b p p 6,7 - 0 5 -",
                "block no points",
            ),
            (
                "......../......../........ w p p 9,9 - 0 0 - x-new=1",
                "'x-new=1'",
            ),
            (
                "......../......../........ w p p 9,9 - 0",
                "ends before the plies",
            ),
        ] {
            assert!(
                ours("nine", fields).contains(cause),
                "{}",
                ours("nine", fields)
            );
        }
    }
}
