//! A position as some text describes it, before it is known to be possible.

use super::error::PositionError;
use crate::morris::rules::{Color, Layout, Points, Position, Variant};

/// Pairs hold White's, then Black's. The two sets of men lie on the board and do not overlap.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub variant: Variant,
    pub men: [Points; 2],
    pub hands: [u32; 2],
    pub turn: Color,
    pub owes_capture: bool,
    pub clock: u32,
    pub move_number: u32,
}

impl Setup {
    pub fn validate(self) -> Result<Position, PositionError> {
        let Self {
            variant,
            men,
            hands: [white, black],
            turn,
            owes_capture,
            ..
        } = self;
        for color in [Color::White, Color::Black] {
            let men = men[color as usize]
                .count_ones()
                .saturating_add(self.hands[color as usize]);
            if men > variant.men().into() {
                return Err(PositionError::TooManyMen {
                    color,
                    men,
                    variant,
                });
            }
        }
        if !self.hands_fit() {
            return Err(PositionError::Hands { white, black, turn });
        }
        let (mover, other) = (turn as usize, !turn as usize);
        if owes_capture && variant.victims(men[other]) == 0 {
            return Err(PositionError::NothingToTake(turn));
        }
        Ok(Position {
            variant,
            layout: Layout {
                mover: men[mover],
                other: men[other],
                mover_hand: self.hands[mover] as u8,
                other_hand: self.hands[other] as u8,
            },
            turn,
            owes_capture,
            clock: self.clock,
            move_number: self.move_number.max(1),
        })
    }

    fn hands_fit(&self) -> bool {
        let [white, black] = self.hands;
        // A side that owes a capture has already placed its man.
        let white_is_ahead = (self.turn == Color::Black) != self.owes_capture;
        self.variant.slides_while_placing()
            || self.hands == [0, 0]
            || black == white + u32::from(white_is_ahead)
    }
}
