//! Positions as Sanmill writes them, such as
//! `********/O*******/******** b p p 1 8 0 9 0 0 -1 -1 -1 -1 0 0 1 ids:nodes`.

use nom::branch::alt;
use nom::character::complete::{char, i128 as integer, one_of, satisfy, u32 as number};
use nom::combinator::{value, verify};
use nom::multi::{count, separated_list1};

use super::error::PositionError;
use super::parts::{color, field, symbol};
use super::setup::Setup;
use crate::morris::rules::{Color, Point, Points, Position, Variant};
use crate::text::echo;

const RINGS: usize = 3;
/// From the centre, clockwise from the top middle point.
const DIRECTIONS: [(i8, i8); 8] = [
    (0, 1),
    (1, 1),
    (1, 0),
    (1, -1),
    (0, -1),
    (-1, -1),
    (-1, 0),
    (-1, 1),
];

/// Whether a board field is in Sanmill's signs, none of which is one of ours.
pub(super) fn is_board(field: &str) -> bool {
    field.contains(['*', '@', 'O'])
}

/// Reads the fields from the board on.
pub(super) fn parse<'a>(
    mut fields: impl Iterator<Item = &'a str>,
    variant: Variant,
) -> Result<Position, PositionError> {
    let mut next = |name| fields.next().ok_or(PositionError::Missing(name));
    let men = parse_men(next("the board")?, variant)?;
    let turn = field(next("the side to move")?, color, "w or b")?;
    let phase = field(
        next("the phase")?,
        one_of("pmornPMORN"),
        "the phase: p, m or o",
    )?;
    let action = field(
        next("the action")?,
        satisfy(|c| c.is_ascii_alphabetic() || c == '?'),
        "the action: p, s or r",
    )?;
    let mut hands = [0; 2];
    for (hand, men) in hands.iter_mut().zip(men) {
        let on_board = verify(number, |&count| count == men.count_ones());
        field(
            next("the four counts of men")?,
            on_board,
            "the number of that side's men that the board shows",
        )?;
        *hand = field(
            next("the four counts of men")?,
            number,
            "the number of men in hand",
        )?;
    }
    // Named fields such as `ids:nodes` concern rules and histories that no variant of ours has.
    let rest: Vec<_> = fields.filter(|field| !field.contains(':')).collect();
    let tail = Tail::of(&rest)?;
    // A game that a capture has ended keeps that action.
    let owes_capture = action.eq_ignore_ascii_case(&'r') && !phase.eq_ignore_ascii_case(&'o');
    for token in tail.to_take {
        field(token, one_of("01"), "0 or 1 men to take")?;
    }
    let clock = field(
        tail.clock,
        number,
        "the number of plies since a capture, under 2^32",
    )?;
    let move_number = field(tail.move_number, number, "the move number, under 2^32")?;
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

/// What matters of the fields after the counts of men.
struct Tail<'a> {
    to_take: &'a [&'a str],
    clock: &'a str,
    move_number: &'a str,
}

impl<'a> Tail<'a> {
    /// Older versions have fewer fields before the last two, and people cut the text short.
    fn of(fields: &'a [&'a str]) -> Result<Self, PositionError> {
        for token in fields {
            field(token, integer, "a number")?;
        }
        let (earlier, clock, move_number) = match *fields {
            [_, _, _, _, _, _, _, _, _, extra, ..] => {
                return Err(PositionError::Extra(echo(extra)));
            }
            [_, _, _, _, _, _, _, clock, move_number] => (fields, clock, move_number),
            [_, _, _, _, _, _, _, clock] => (fields, clock, "1"),
            [ref earlier @ .., clock, move_number]
                if (1..=3).contains(&earlier.len())
                    && !clock.starts_with('-')
                    && !move_number.starts_with(['-', '0']) =>
            {
                (earlier, clock, move_number)
            }
            _ => (fields, "0", "1"),
        };
        Ok(Self {
            to_take: &earlier[..earlier.len().min(2)],
            clock,
            move_number,
        })
    }
}

fn parse_men(token: &str, variant: Variant) -> Result<[Points; 2], PositionError> {
    if variant.board.rings() != RINGS {
        let expected =
            "our own notation, since Sanmill's has three rings: name nine, twelve or lasker first";
        return Err(PositionError::Field {
            token: echo(token),
            expected,
        });
    }
    let man = alt((
        value(Some(Color::White), one_of("Oo")),
        value(Some(Color::Black), char('@')),
        value(None, char('*')),
    ));
    let rings = verify(
        separated_list1(char('/'), count(man, DIRECTIONS.len())),
        |rings: &Vec<_>| rings.len() == RINGS,
    );
    let rings = field(
        token,
        rings,
        "three rings of eight O, @ and *, joined by '/'",
    )?;
    let mut men = [0; 2];
    for (man, point) in rings.into_iter().flatten().zip(points(variant)) {
        if let Some(color) = man {
            men[color as usize] |= point.bit();
        }
    }
    Ok(men)
}

/// Ring by ring from the inside.
fn points(variant: Variant) -> impl Iterator<Item = Point> {
    let at = move |ring: i8, (right, up): (i8, i8)| {
        variant
            .board
            .point_at((3 + ring * right) as u8, (3 + ring * up) as u8)
    };
    (1..=RINGS as i8).flat_map(move |ring| {
        DIRECTIONS
            .into_iter()
            .filter_map(move |direction| at(ring, direction))
    })
}

impl Position {
    /// The position in Sanmill's text, which only has boards of three rings.
    pub fn to_sanmill(self) -> String {
        let sign = |point| match self.man_on(point) {
            Some(Color::White) => 'O',
            Some(Color::Black) => '@',
            None => '*',
        };
        let signs: Vec<char> = points(self.variant).map(sign).collect();
        let rings: Vec<String> = signs
            .chunks(DIRECTIONS.len())
            .map(String::from_iter)
            .collect();
        let colors = [Color::White, Color::Black];
        let is_placing = self.hand(self.turn) > 0;
        let (phase, action) = if is_placing { ('p', 'p') } else { ('m', 's') };
        let [white, black] =
            colors.map(|color| format!("{} {}", self.men(color).count_ones(), self.hand(color)));
        let [white_takes, black_takes] =
            colors.map(|color| u8::from(self.owes_capture && self.turn == color));
        format!(
            "{} {} {phase} {} {white} {black} {white_takes} {black_takes} -1 -1 -1 -1 0 {} {} ids:nodes",
            rings.join("/"),
            symbol(Some(self.turn)).to_ascii_lowercase(),
            if self.owes_capture { 'r' } else { action },
            self.clock,
            self.move_number,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::{Position, Variant};

    const ENDING: &str = "O*@*****/*O*****@/**O***@* b m s 3 0 3 0";

    fn ours(text: &str) -> String {
        Position::parse(text, Variant::NINE)
            .map_or_else(|error| error.to_string(), |position| position.to_string())
    }

    #[test]
    fn reads_every_generation_of_the_text() {
        for (later, counts) in [
            ("0 0 -1 -1 -1 -1 0 7 31 ids:nodes", "7 31"),
            ("0 0 8 9 0 0 18446744073709551615 7 31", "7 31"),
            ("0 0 0 7 31", "7 31"),
            ("0 0 7 31", "7 31"),
            ("0 7 31", "7 31"),
            ("0 0 -1 -1 -1 -1 0 7", "7 1"),
            ("0 0 -1 -1", "0 1"),
            ("", "0 1"),
        ] {
            assert_eq!(
                ours(&format!("{ENDING} {later}")),
                format!("nine .../B.W/.W./B..B.W/.../.../... b 0 0 {counts}")
            );
        }
    }

    #[test]
    fn no_capture_is_owed_once_the_game_is_over() {
        let text = "********/@@*@O***/O@***@@@ w o r 2 0 7 0 0 0 -1 -1 -1 -1 0 0 25 ids:nodes";
        assert_eq!(ours(text), "nine BWB/.BB/.../B...../.../.WB/B.. w 0 0 0 25");
    }

    #[test]
    fn what_it_writes_reads_back() {
        for text in [
            "twelve WWW/BB./.../....../.../.../... wx 9 10 0 3",
            "nine .../B.W/.W./B..B.W/.../.../... b 0 0 7 31",
        ] {
            let position = Position::parse(text, Variant::NINE).unwrap();
            assert_eq!(
                Position::parse(&position.to_sanmill(), position.variant()),
                Ok(position)
            );
        }
    }

    #[test]
    fn refuses_text_that_contradicts_itself_or_our_rules() {
        for (text, token) in [
            (ENDING.replace("s 3", "s 4"), "'4'"),
            (ENDING.replace("O*@", "O@"), "'O@*"),
            (format!("{ENDING} 0 2 -1 -1 -1 -1 0 0 1"), "'2'"),
            (format!("six {ENDING}"), "three rings"),
        ] {
            assert!(ours(&text).contains(token), "{}", ours(&text));
        }
    }
}
