//! Positions as GBGP writes them, such as `b:wb4,c4:bd2:2`: the side to move, each side's points,
//! and the move number, from which the hands follow.

use nom::character::complete::{char, u32 as number};
use nom::multi::separated_list0;
use nom::sequence::terminated;

use super::error::PositionError;
use super::parts::{color, field, find_point, names, square, symbol};
use super::setup::Setup;
use crate::morris::rules::{Color, Point, Position, Variant};
use crate::text::echo;

impl Position {
    pub fn from_piece_lists(text: &str, variant: Variant) -> Result<Self, PositionError> {
        let refuse = |expected| PositionError::Field {
            token: echo(text),
            expected,
        };
        let list = || terminated((color, separated_list0(char(','), square)), char(':'));
        let position = (terminated(color, char(':')), list(), list(), number);
        let (turn, first, second, move_number) =
            field(text, position, "a position such as b:wb4,c4:bd2:2")?;
        if first.0 == second.0 {
            return Err(refuse("one list of points for each side"));
        }
        if variant.slides_while_placing() && move_number > 1 {
            return Err(refuse(
                "move 1, since in lasker the hands do not follow from the move number",
            ));
        }

        let mut men = [0; 2];
        for (color, squares) in [first, second] {
            for square in squares {
                let point = find_point(variant.board, square).ok().map(Point::bit);
                let free = point.filter(|point| (men[0] | men[1]) & point == 0);
                men[color as usize] |=
                    free.ok_or_else(|| refuse("points of this board, each named once"))?;
            }
        }
        let black_turns = move_number.saturating_sub(1);
        let white_turns = black_turns + u32::from(turn == Color::Black);
        let hands =
            [white_turns, black_turns].map(|turns| u32::from(variant.men()).saturating_sub(turns));
        Setup {
            variant,
            men,
            hands,
            turn,
            owes_capture: false,
            clock: 0,
            move_number,
        }
        .validate()
    }

    /// The text has no place for the hands, so the move number is made to fit them.
    pub fn to_piece_lists(self) -> String {
        let letter = |color| symbol(Some(color)).to_ascii_lowercase();
        let list = |color| {
            let points = names(self.variant.board, self.men(color));
            format!("{}{}", letter(color), points.join(","))
        };
        let placed = u32::from(self.variant.men() - self.hand(Color::Black));
        let move_number = if self.hand(Color::Black) == 0 {
            self.move_number.max(placed + 1)
        } else {
            placed + 1
        };
        format!(
            "{}:{}:{}:{move_number}",
            letter(self.turn),
            list(Color::White),
            list(Color::Black)
        )
    }
}
