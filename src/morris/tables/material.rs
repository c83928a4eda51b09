//! Which table a position belongs to, and which tables there are.

use std::fmt;

use crate::morris::rules::{FEWEST_MEN, FastRules, Layout, RingBoard};

const FEWEST: u8 = FEWEST_MEN as u8;

/// The four counts of men that name a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material {
    pub mover: u8,
    pub other: u8,
    pub mover_hand: u8,
    pub other_hand: u8,
}

impl Material {
    pub const fn moving(mover: u8, other: u8) -> Self {
        Self {
            mover,
            other,
            mover_hand: 0,
            other_hand: 0,
        }
    }

    #[inline]
    pub const fn of(layout: Layout) -> Self {
        Self {
            mover: layout.mover.len() as u8,
            other: layout.other.len() as u8,
            mover_hand: layout.mover_hand,
            other_hand: layout.other_hand,
        }
    }

    /// The tables of a variant, or those of its endings with at most `max_men` a side.
    /// Each comes after all that a placement or a capture leads to.
    pub fn all(variant: FastRules, max_men: Option<u8>) -> Vec<Self> {
        let men = max_men.map_or(variant.men, |most| most.min(variant.men));
        let placing_plies = if max_men.is_none() { 2 * men } else { 0 };
        let mut all = Vec::new();
        for in_hand in 0..=placing_plies {
            let (mover_hand, other_hand) = (in_hand.div_ceil(2), in_hand / 2);
            let on_board = |hand: u8| FEWEST.saturating_sub(hand)..=men - hand;
            for mover in on_board(mover_hand) {
                all.extend(on_board(other_hand).map(|other| Self {
                    mover,
                    other,
                    mover_hand,
                    other_hand,
                }));
            }
        }
        all.sort_by_key(|table| {
            (
                table.mover_hand + table.other_hand,
                table.mover + table.other,
            )
        });
        all
    }

    /// The tables of a variant that have files.
    pub fn stored(variant: FastRules) -> impl Iterator<Item = Self> {
        let all = Self::all(variant, None).into_iter();
        all.filter(|table| table.is_stored())
    }

    #[inline]
    pub const fn is_placing(self) -> bool {
        self.mover_hand > 0 || self.other_hand > 0
    }

    /// Whether it has a file. Of the placing plies only Black's have, and not the last of those:
    /// a search of one or two plies replaces the rest, which are three quarters of the positions.
    #[inline]
    pub const fn is_stored(self) -> bool {
        !self.is_placing() || (self.other_hand > 0 && self.mover_hand > self.other_hand)
    }

    /// Whether its men leave no point free.
    pub fn fills(self, board: &RingBoard) -> bool {
        usize::from(self.mover + self.other) == board.size()
    }

    /// The tables that a move leads to.
    pub fn successors(self, variant: FastRules) -> impl Iterator<Item = Self> {
        let captured = self.after_capture(variant).into_iter();
        captured.chain([self.after_quiet_move()])
    }

    /// Where a move that takes nothing leads.
    pub const fn after_quiet_move(self) -> Self {
        let placed = self.is_placing() as u8;
        Self {
            mover: self.other,
            other: self.mover + placed,
            mover_hand: self.other_hand,
            other_hand: self.mover_hand - placed,
        }
    }

    /// Where a capture leads, unless a mill ends the game or has nothing to take.
    pub fn after_capture(self, variant: FastRules) -> Option<Self> {
        let goes_on = !self.mill_ends_game(variant) && self.other > 0;
        goes_on.then(|| Self {
            mover: self.other - 1,
            ..self.after_quiet_move()
        })
    }

    pub fn mill_ends_game(self, variant: FastRules) -> bool {
        variant.first_mill_wins || (self.other > 0 && self.other + self.other_hand == FEWEST)
    }
}

/// `7v6` on the board, and `7+2v6+1` with men in hand. The mover's men come first.
impl fmt::Display for Material {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            mover,
            other,
            mover_hand,
            other_hand,
        } = self;
        if self.is_placing() {
            write!(out, "{mover}+{mover_hand}v{other}+{other_hand}")
        } else {
            write!(out, "{mover}v{other}")
        }
    }
}
