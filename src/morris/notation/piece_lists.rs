//! Positions as GBGP writes them, such as `b:wb4,c4:bd2:2`: the side to move, each side's points,
//! and the move number, from which the hands follow.

use nom::character::complete::{char, u32 as number};
use nom::multi::separated_list0;
use nom::sequence::terminated;

use super::setup::{PositionError, Setup, color, field, symbol};
use crate::morris::rules::{Bitboard, Color, Coordinates, Position, Variant};

impl Position {
    pub(crate) fn from_piece_lists(text: &str, variant: &Variant) -> Result<Self, PositionError> {
        let refuse = |expected| PositionError::field(text, expected);
        let list = || {
            terminated(
                (color, separated_list0(char(','), Coordinates::parse)),
                char(':'),
            )
        };
        let position = (terminated(color, char(':')), list(), list(), number);
        let (turn, first, second, move_number) =
            field(text, position, "a position such as b:wb4,c4:bd2:2")?;
        if first.0 == second.0 {
            return Err(refuse("one list of points for each side"));
        }
        if !variant.rules().hands_alternate() && move_number > 1 {
            return Err(refuse(
                "move 1, since in this variant the hands do not follow from the move number",
            ));
        }

        let mut men = [Bitboard::EMPTY; 2];
        for (color, list) in [first, second] {
            for at in list {
                let free = variant
                    .board()
                    .point_at(at)
                    .filter(|&point| !(men[0] | men[1]).contains(point));
                men[color as usize] |= free
                    .ok_or_else(|| refuse("points of this board, each named once"))?
                    .bitboard();
            }
        }
        let black_turns = move_number.saturating_sub(1);
        let white_turns = black_turns + u32::from(turn == Color::Black);
        let hands = [white_turns, black_turns]
            .map(|turns| u32::from(variant.rules().men).saturating_sub(turns));
        Setup {
            move_number,
            ..Setup::new(variant.clone(), men, hands, turn)
        }
        .validate()
    }

    /// The text has no place for the hands, so the move number is made to fit them.
    pub(crate) fn to_piece_lists(&self) -> String {
        let letter = |color| symbol(Some(color)).to_ascii_lowercase();
        let list = |color| {
            format!(
                "{}{}",
                letter(color),
                self.variant.board().names(self.men(color)).join(",")
            )
        };
        let placed = u32::from(self.rules().men - self.hand(Color::Black));
        let move_number = if self.hand(Color::Black) == 0 {
            self.move_number.max(placed + 1)
        } else {
            placed + 1
        };
        format!(
            "{}:{}:{}:{move_number}",
            letter(self.turn()),
            list(Color::White),
            list(Color::Black)
        )
    }
}
