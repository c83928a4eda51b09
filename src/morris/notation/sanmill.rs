//! Positions as Sanmill writes them, such as
//! `********/O*******/******** b p p 1 8 0 9 0 0 -1 -1 -1 -1 0 0 1 ids:nodes`.

use nom::Parser;
use nom::character::complete::{
    char, i128 as integer, one_of, satisfy, u8 as small_number, u32 as number,
};
use nom::combinator::{opt, verify};
use nom::multi::{count, separated_list0, separated_list1};
use nom::sequence::{preceded, terminated};

use super::setup::{PositionError, Setup, color, field, symbol};
use crate::morris::rules::{
    Action, ActionKind, Bitboard, Board, Color, Coordinates, Point, Position, State, Variant,
};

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
/// With this field, Sanmill numbers the points from 0. Without it, it numbers them from 8.
const NUMBERED_FROM_ZERO: &str = "ids:nodes";

/// Whether a board field uses Sanmill's symbols, none of which is in our own notation.
pub(super) fn is_board(field: &str) -> bool {
    field.contains(['*', '@', 'O'])
}

/// The points in Sanmill's order, ring by ring from the inside, if the board has just those.
pub(super) fn points(board: &Board) -> Option<Vec<Point>> {
    let at = |ring: i8, (right, up): (i8, i8)| {
        board.point_at(Coordinates {
            file: (3 + ring * right) as u8,
            rank: (3 + ring * up) as u8,
        })
    };
    let points = (1..=RINGS as i8).flat_map(|ring| DIRECTIONS.map(|direction| at(ring, direction)));
    let has_no_others = board.points().len() as usize == RINGS * DIRECTIONS.len();
    points.collect::<Option<_>>().filter(|_| has_no_others)
}

/// Reads the fields from the board on.
pub(super) fn parse<'a>(
    mut fields: impl Iterator<Item = &'a str>,
    variant: &Variant,
) -> Result<Position, PositionError> {
    let mut next = |name| fields.next().ok_or_else(|| PositionError::missing(name));
    let board = next("the board")?;
    let expected =
        "our own notation, since Sanmill's has three rings: name nine, twelve or lasker first";
    let points = points(variant.board()).ok_or_else(|| PositionError::field(board, expected))?;
    let [white, black, blocked] = parse_board(board, &points)?;
    let turn = field(next("the side to move")?, color, "w or b")?;
    let phase = field(
        next("the phase")?,
        one_of("pmornPMORN"),
        "the phase: p, m or o",
    )?
    .to_ascii_lowercase();
    let action = field(
        next("the action")?,
        satisfy(|c| c.is_ascii_alphabetic() || c == '?'),
        "the action: p, s or r",
    )?;
    let mut hands = [0; 2];
    for (hand, men) in hands.iter_mut().zip([white, black]) {
        let on_board = verify(number, |&count| count == men.len());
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
    let (named, numbers): (Vec<_>, Vec<_>) = fields.partition(|field| field.contains(':'));
    let tail = Tail::of(&numbers)?;

    // A game that a capture has ended keeps that action.
    let owes_capture = action.eq_ignore_ascii_case(&'r') && phase != 'o';
    let mut setup = Setup::new(variant.clone(), [white, black], hands, turn).owing(owes_capture);
    setup.clock = field(
        tail.clock,
        number,
        "the number of plies since a capture, under 2^32",
    )?;
    setup.move_number = field(tail.move_number, number, "the move number, under 2^32")?;
    let state = &mut setup.state;
    state.blocked = blocked;
    state.ends_placing = owes_capture && phase == 'p' && hands == [0, 0];

    let is_from_zero = named
        .iter()
        .any(|field| field.eq_ignore_ascii_case(NUMBERED_FROM_ZERO));
    let numbering = Numbering {
        points,
        first: if is_from_zero { 0 } else { 8 },
    };
    read_removals(state, variant, tail.removals)?;
    if let Some(history) = tail.mill_history {
        read_mill_history(state, variant, history, &numbering)?;
    }
    // The other named fields concern rules that we do not have.
    if let Some(token) = named.iter().find(|field| field.starts_with("i:"))
        && variant.rules().intervention
        && owes_capture
    {
        read_intervention(state, token, &numbering)?;
    }
    setup.validate()
}

/// The fields after the counts of men.
struct Tail<'a> {
    removals: &'a [&'a str],
    /// The origin and the destination of each side's last move into a mill, then the spent mills.
    mill_history: Option<&'a [&'a str; 5]>,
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
            [_, _, _, _, _, _, _, _, _, extra, ..] => return Err(PositionError::extra(extra)),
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
            removals: &earlier[..earlier.len().min(2)],
            mill_history: earlier.get(2..).and_then(<[_]>::first_chunk),
            clock,
            move_number,
        })
    }
}

/// Sanmill's numbers for the points.
struct Numbering {
    points: Vec<Point>,
    first: usize,
}

impl Numbering {
    fn point(&self, number: usize) -> Option<Point> {
        self.points.get(number.checked_sub(self.first)?).copied()
    }
}

/// Gives White's men, Black's men and the blocked points.
fn parse_board(token: &str, points: &[Point]) -> Result<[Bitboard; 3], PositionError> {
    let expected = "three rings of eight O, @ and *, joined by '/'";
    parse_rings(token, points, "Oo@*X", ["Oo", "@", "X"], expected)
}

/// Reads a board that has one of the `allowed` signs for each of `points`, with `/` between its
/// rings. It gives the points whose signs are in each of the `groups`.
pub(super) fn parse_rings(
    token: &str,
    points: &[Point],
    allowed: &str,
    groups: [&str; 3],
    expected: &'static str,
) -> Result<[Bitboard; 3], PositionError> {
    let rings = separated_list1(char('/'), count(one_of(allowed), DIRECTIONS.len()));
    let rings = verify(rings, |rings: &Vec<_>| rings.len() == RINGS);
    let signs = field(token, rings, expected)?.concat();
    Ok(groups.map(|group| {
        let marked = points
            .iter()
            .zip(&signs)
            .filter(|&(_, &sign)| group.contains(sign));
        marked.map(|(&point, _)| point).collect()
    }))
}

/// A negative count is of the side's own men.
fn read_removals(
    state: &mut State,
    variant: &Variant,
    tokens: &[&str],
) -> Result<(), PositionError> {
    if variant.fast_rules().is_some() {
        return tokens
            .iter()
            .try_for_each(|token| field(token, one_of("01"), "0 or 1 men to take").map(drop));
    }
    let mut owed = [0; 2];
    let mut removes_own = false;
    for (owed, token) in owed.iter_mut().zip(tokens) {
        let (sign, men) = field(
            token,
            (opt(char('-')), small_number),
            "the number of men to take",
        )?;
        (*owed, removes_own) = (men, removes_own || sign.is_some());
    }
    if state.owes_removal() && tokens.len() == 2 && owed[state.turn as usize] > 0 {
        (state.owed, state.removes_own) = (owed, removes_own);
        // The removals that follow placing are not those of its last placement.
        state.ends_placing &= owed[!state.turn as usize] == 0 && !removes_own;
    }
    Ok(())
}

fn read_mill_history(
    state: &mut State,
    variant: &Variant,
    tokens: &[&str; 5],
    numbering: &Numbering,
) -> Result<(), PositionError> {
    let point = |token: &str| numbering.point(token.parse().ok()?);
    for (side, last_mill) in tokens.chunks_exact(2).enumerate() {
        if let (Some(from), Some(to)) = (point(last_mill[0]), point(last_mill[1]))
            && variant.rules().remill_ban
            && from != to
            && state.men[side].contains(to)
        {
            state.banned[side] = Some(Action::slide(to, from));
        }
    }
    if variant.rules().one_time_mills {
        let both = field(
            tokens[4],
            nom::character::complete::u64,
            "the points of the mills already formed",
        )?;
        let points = |bits: u64| {
            (0..32)
                .filter(|bit| bits >> bit & 1 != 0)
                .filter_map(|bit| numbering.point(bit))
                .collect()
        };
        state.spent = [points(both >> 32), points(both)];
    }
    Ok(())
}

/// Reads a field such as `i:w-2-3.5|b-0-`, which gives each side's count and targets.
fn read_intervention(
    state: &mut State,
    token: &str,
    numbering: &Numbering,
) -> Result<(), PositionError> {
    let point = small_number.map_opt(|number| numbering.point(number.into()));
    let side = (
        terminated(color, char('-')),
        terminated(small_number, char('-')),
        separated_list0(char('.'), point),
    );
    let sides = preceded((char('i'), char(':')), separated_list1(char('|'), side));
    for (color, _, targets) in field(token, sides, "an intervention such as i:w-2-3.5|b-0-")? {
        if color == state.turn && !targets.is_empty() {
            state.targets = Bitboard::from_iter(targets);
            state.owed[color as usize] = state.targets.len() as u8;
        }
    }
    Ok(())
}

impl Position {
    /// The position in Sanmill's text. It is only meaningful on Sanmill's board of three rings.
    pub(crate) fn to_sanmill(&self) -> String {
        let state = &self.state;
        let points = points(self.variant.board()).unwrap_or_default();
        let number = |point| {
            points
                .iter()
                .position(|&known| known == point)
                .unwrap_or_default()
        };
        let sign = |&point| match self.man_on(point) {
            Some(Color::White) => 'O',
            Some(Color::Black) => '@',
            None if state.blocked.contains(point) => 'X',
            None => '*',
        };
        let rings: Vec<String> = points
            .chunks(DIRECTIONS.len())
            .map(|ring| ring.iter().map(sign).collect())
            .collect();
        // White owes its removal for a placement while Black still has a man to place.
        let is_placing = self.hand(self.turn()) > 0
            || state.ends_placing
            || self.owes_capture()
                && !state.is_placing_over()
                && self.variant.fast_rules().is_none()
                && self.rules().hands_alternate();
        let (phase, action) = if is_placing { ('p', 'p') } else { ('m', 's') };
        let counts =
            Color::BOTH.map(|color| format!("{} {}", self.men(color).len(), self.hand(color)));
        let owed = state
            .owed
            .map(|men| (i16::from(men) * if state.removes_own { -1 } else { 1 }).to_string());
        let last_mills = state.banned.map(|slide| match slide.map(Action::kind) {
            Some(ActionKind::Slide(to, from)) => format!("{} {}", number(from), number(to)),
            _ => "-1 -1".to_owned(),
        });
        let [white_spent, black_spent] = state.spent.map(|set| {
            set.into_iter()
                .map(|point| 1_u64 << number(point))
                .sum::<u64>()
        });
        let mut text = format!(
            "{} {} {phase} {} {} {} {} {} {} {} {NUMBERED_FROM_ZERO}",
            rings.join("/"),
            symbol(Some(self.turn())).to_ascii_lowercase(),
            if self.owes_capture() { 'r' } else { action },
            counts.join(" "),
            owed.join(" "),
            last_mills.join(" "),
            white_spent << 32 | black_spent,
            self.clock,
            self.move_number,
        );
        if !state.targets.is_empty() {
            let targets: Vec<_> = state
                .targets
                .into_iter()
                .map(|point| number(point).to_string())
                .collect();
            let own = format!("{}-{}", targets.len(), targets.join("."));
            let [white, black] = Color::BOTH.map(|color| {
                if color == self.turn() {
                    own.as_str()
                } else {
                    "0-"
                }
            });
            text.extend([" i:w-", white, "|b-", black]);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::Position;

    const ENDGAME: &str = "O*@*****/*O*****@/**O***@* b m s 3 0 3 0";

    fn ours(text: &str) -> String {
        text.parse::<Position>()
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
                ours(&format!("{ENDGAME} {later}")),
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
            let position = text.parse::<Position>().unwrap();
            assert_eq!(
                format!("{} {}", position.variant(), position.to_sanmill()).parse(),
                Ok(position)
            );
        }
    }

    #[test]
    fn refuses_text_that_contradicts_itself_or_our_rules() {
        for (text, token) in [
            (ENDGAME.replace("s 3", "s 4"), "'4'"),
            (ENDGAME.replace("O*@", "O@"), "'O@*"),
            (format!("{ENDGAME} 0 2 -1 -1 -1 -1 0 0 1"), "'2'"),
            (format!("six {ENDGAME}"), "three rings"),
        ] {
            assert!(ours(&text).contains(token), "{}", ours(&text));
        }
    }
}
