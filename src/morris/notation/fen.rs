//! Positions in our own text, such as `nine .../.B./.../....../.../.W./... w 8 8 0 2`.
//!
//! Seven fields hold most positions. Any further state follows them as `name=value` fields.

use std::fmt::{self, Write};
use std::str::FromStr;

use nom::character::complete::{anychar, char, one_of, u8 as small_number, u32 as number};
use nom::combinator::opt;
use nom::multi::{fold_many1, separated_list1};
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::setup::{PositionError, PositionErrorKind, Setup, color, field, symbol};
use super::{malom, mfen, sanmill};
use crate::morris::rules::{
    Action, Bitboard, Board, Color, Coordinates, Point, Position, State, Variant, Variants,
};
use crate::text::echo;
use crate::text::words::whole;

/// A run of points in one rank: whether it holds a white man, whether it holds a black one, and its
/// length.
type Run = ([bool; 2], usize);

impl Position {
    /// Reads a position, in Moriarty's text or Sanmill's. A variant that the text names is looked
    /// up in `variants`. If it names none, or `current`, the position is of `current`.
    ///
    /// # Errors
    ///
    /// If the text is no position, or one that the rules cannot have.
    pub fn parse(
        text: &str,
        current: &Variant,
        variants: &Variants,
    ) -> Result<Self, PositionError> {
        let mut fields = text.split_whitespace().peekable();
        let find = |name: &str| {
            if name.eq_ignore_ascii_case(current.name()) {
                Ok(current.clone())
            } else {
                variants.get(name)
            }
        };
        let is_name = |field: &&str| {
            !field.contains('/') && (field.starts_with(char::is_alphabetic) || find(field).is_ok())
        };
        let variant = fields
            .next_if(is_name)
            .map_or_else(|| Ok(current.clone()), find)
            .map_err(PositionErrorKind::Variant)?;
        match fields.peek() {
            Some(first) if mfen::is_signature(first) => return mfen::parse(fields, variant),
            Some(first) if malom::is_start(first) => {
                return malom::parse(&fields.collect::<String>(), variant);
            }
            Some(first) if sanmill::is_board(first) => return sanmill::parse(fields, &variant),
            _ => {}
        }

        let mut next = |name| fields.next().ok_or_else(|| PositionError::missing(name));
        let men = parse_men(next("the board")?, &variant)?;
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
        let mut setup = Setup::new(variant, men, hands, turn).owing(owes_capture);

        let mut count = |default, what| {
            let token = fields.next_if(|token| !token.contains('='));
            token.map_or(Ok(default), |token| field(token, number, what))
        };
        setup.clock = count(
            0,
            "the number of plies since a placement or capture, under 2^32",
        )?;
        setup.move_number = count(1, "the move number, under 2^32")?;

        let mut seen = Vec::new();
        for token in fields {
            let (name, value) = token
                .split_once('=')
                .ok_or_else(|| PositionError::extra(token))?;
            let name = name.to_ascii_lowercase();
            if seen.contains(&name) {
                return Err(PositionError::field(token, "each named field only once"));
            }
            read_named_field(&mut setup.state, setup.variant.board(), &name, value)
                .map_err(|expected| PositionError::field(token, expected))?;
            seen.push(name);
        }
        setup.validate()
    }
}

/// Reads a position of a built-in variant, which is `nine` unless the text names another.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        Self::parse(text, &Variant::default(), &Variants::default())
    }
}

/// Bulk work reads millions of positions, so this allocates nothing unless it fails, and does not
/// branch on what a point holds.
fn parse_men(token: &str, variant: &Variant) -> Result<[Bitboard; 2], PositionError> {
    let mut rows = variant.board().rows();
    let (mut men, mut ranks, mut first_misfit) = ([Bitboard::EMPTY; 2], 0, None);
    for text in token.split('/') {
        let row = rows.next().unwrap_or_default();
        let put = |filled: usize, (holds, length): Run| {
            let point = row.get(filled).map_or(0, |point| point.bitboard().0);
            for (men, holds) in men.iter_mut().zip(holds) {
                *men |= Bitboard(point * u32::from(holds));
            }
            filled + length
        };
        let found = whole(text, fold_many1(run, || 0, put)).ok_or_else(|| {
            PositionError::field(token, "ranks of W, B, dots and digits, joined by '/'")
        })?;
        if found != row.len() {
            first_misfit.get_or_insert((row, found));
        }
        ranks += 1;
    }
    if first_misfit.is_none() && rows.next().is_none() {
        return Ok(men);
    }
    let (token, board) = (echo(token), variant.board());
    let expected = board.rows().count();
    Err(match first_misfit {
        Some((row, found)) if ranks == expected => PositionErrorKind::RankLength {
            token,
            variant: variant.clone(),
            rank: board.coordinates(row[0]).rank + 1,
            expected: row.len(),
            found,
        },
        _ => PositionErrorKind::Ranks {
            token,
            variant: variant.clone(),
            expected,
            found: ranks,
        },
    }
    .into())
}

fn run(input: &str) -> IResult<&str, Run> {
    let run = |symbol: char| {
        let [white, black, empty] = ['w', 'b', '.'].map(|it| symbol.to_ascii_lowercase() == it);
        let length = match u8::from(white) + u8::from(black) + u8::from(empty) {
            0 => symbol.to_digit(10).filter(|&length| length > 0)?,
            one => one.into(),
        };
        Some(([white, black], length as usize))
    };
    anychar.map_opt(run).parse(input)
}

fn side(input: &str) -> IResult<&str, (Color, bool)> {
    (color, opt(one_of("xX")).map(|mark| mark.is_some())).parse(input)
}

/// Puts one `name=value` field into `state`, or says what was expected.
fn read_named_field(
    state: &mut State,
    board: &Board,
    name: &str,
    value: &str,
) -> Result<(), &'static str> {
    let point = || Coordinates::parse.map_opt(|at| board.point_at(at));
    let points = || {
        let list = whole(value, separated_list1(char(','), point()));
        list.map(Bitboard::from_iter)
            .ok_or("points of this board, joined by commas")
    };
    match name {
        "owed" => {
            let owed = whole(value, separated_pair(small_number, char(','), small_number))
                .map(<[u8; 2]>::from);
            let fits = |owed: &[u8; 2]| (owed[state.turn as usize] > 0) == state.owes_removal();
            state.owed = owed
                .filter(fits)
                .ok_or("White's and Black's removals, such as owed=2,1, with wx or bx to move")?;
        }
        "targets" => state.targets = points()?,
        "remove" if value.eq_ignore_ascii_case("own") => state.removes_own = true,
        "placing" if value.eq_ignore_ascii_case("ends") => state.ends_placing = true,
        "blocked" => state.blocked = points()?,
        "banned" => {
            let expected = "a slide for either side or for both, such as banned=d2-d3";
            let slides = whole(
                value,
                separated_list1(char(','), separated_pair(point(), char('-'), point())),
            );
            for (from, to) in slides.ok_or(expected)? {
                let owner = state
                    .men
                    .iter()
                    .position(|men| men.contains(from))
                    .ok_or(expected)?;
                if state.banned[owner]
                    .replace(Action::slide(from, to))
                    .is_some()
                {
                    return Err(expected);
                }
            }
        }
        "white-spent" => state.spent[0] = points()?,
        "black-spent" => state.spent[1] = points()?,
        _ => {
            return Err(
                "owed=, targets=, remove=own, placing=ends, blocked=, banned=, white-spent= or black-spent=",
            );
        }
    }
    Ok(())
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.variant)?;
        for (index, row) in self.variant.board().rows().enumerate() {
            f.write_char(if index == 0 { ' ' } else { '/' })?;
            let write_man = |point: Point| f.write_char(symbol(self.man_on(point)));
            row.iter().copied().try_for_each(write_man)?;
        }
        write!(
            f,
            " {}{} {} {} {} {}",
            symbol(Some(self.turn())).to_ascii_lowercase(),
            if self.owes_capture() { "x" } else { "" },
            self.hand(Color::White),
            self.hand(Color::Black),
            self.clock,
            self.move_number,
        )?;
        self.write_named_fields(f)
    }
}

impl Position {
    fn write_named_fields(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State {
            owed: [white, black],
            ..
        } = self.state;
        let state = &self.state;
        let points = |set| self.variant.board().names(set).join(",");
        let text_if = |is_set: bool, text: &str| {
            if is_set {
                text.to_owned()
            } else {
                String::new()
            }
        };
        let banned = state
            .banned
            .iter()
            .flatten()
            .map(|&slide| self.format_move(slide.into()));
        let fields = [
            (
                "owed",
                if white > 1 || black > 1 || white.min(black) > 0 {
                    format!("{white},{black}")
                } else {
                    String::new()
                },
            ),
            ("targets", points(state.targets)),
            ("remove", text_if(state.removes_own, "own")),
            ("placing", text_if(state.ends_placing, "ends")),
            ("blocked", points(state.blocked)),
            ("banned", banned.collect::<Vec<_>>().join(",")),
            ("white-spent", points(state.spent[0])),
            ("black-spent", points(state.spent[1])),
        ];
        let mut present = fields.iter().filter(|(_, value)| !value.is_empty());
        present.try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
