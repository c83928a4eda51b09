//! Which table a position belongs to, and which tables there are.

use std::fmt;

use crate::morris::rules::{FEWEST_MEN, FastRules, Layout, RingBoard};

const FEWEST: u8 = FEWEST_MEN as u8;

/// The counts of men that name a table: on the board and in hand, for each side.
///
/// It displays as `7v6`, or with men in hand as `7+2v6+1`. The side to move comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material {
    pub(crate) mover: u8,
    pub(crate) other: u8,
    pub(crate) mover_hand: u8,
    pub(crate) other_hand: u8,
}

impl Material {
    pub(crate) const fn moving(mover: u8, other: u8) -> Self {
        Self {
            mover,
            other,
            mover_hand: 0,
            other_hand: 0,
        }
    }

    #[inline]
    pub(crate) const fn of(layout: Layout) -> Self {
        Self {
            mover: layout.mover.len() as u8,
            other: layout.other.len() as u8,
            mover_hand: layout.mover_hand,
            other_hand: layout.other_hand,
        }
    }

    /// The tables of a game, or of its endgames with at most `max_men` a side. Each comes after
    /// every table that a placement or a capture leads to from it.
    pub(crate) fn all(rules: FastRules, max_men: Option<u8>) -> Vec<Self> {
        let men = max_men.map_or(rules.men, |most| most.min(rules.men));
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

    /// The tables of a game that have files.
    pub(crate) fn stored(rules: FastRules) -> impl Iterator<Item = Self> {
        let all = Self::all(rules, None).into_iter();
        all.filter(|table| table.is_stored())
    }

    #[inline]
    pub(crate) const fn is_placing(self) -> bool {
        self.mover_hand > 0 || self.other_hand > 0
    }

    /// Whether it has a file. The placing phase stores only Black's turns, and not the last one.
    /// A search of one or two plies replaces the others, which are three quarters of the positions.
    #[inline]
    pub(crate) const fn is_stored(self) -> bool {
        !self.is_placing() || (self.other_hand > 0 && self.mover_hand > self.other_hand)
    }

    /// Whether its men leave no point free.
    pub(crate) fn fills(self, board: &RingBoard) -> bool {
        usize::from(self.mover + self.other) == board.size()
    }

    /// The tables that a move leads to.
    pub(crate) fn successors(self, rules: FastRules) -> impl Iterator<Item = Self> {
        let captured = self.after_capture(rules).into_iter();
        captured.chain([self.after_quiet_move()])
    }

    /// The table that a move with no capture leads to.
    pub(crate) const fn after_quiet_move(self) -> Self {
        let placed = self.is_placing() as u8;
        Self {
            mover: self.other,
            other: self.mover + placed,
            mover_hand: self.other_hand,
            other_hand: self.mover_hand - placed,
        }
    }

    /// The table that a capture leads to, unless a mill ends the game or has nothing to take.
    pub(crate) fn after_capture(self, rules: FastRules) -> Option<Self> {
        let goes_on = !self.mill_ends_game(rules) && self.other > 0;
        goes_on.then(|| Self {
            mover: self.other - 1,
            ..self.after_quiet_move()
        })
    }

    pub(crate) fn mill_ends_game(self, rules: FastRules) -> bool {
        rules.first_mill_wins || (self.other > 0 && self.other + self.other_hand == FEWEST)
    }
}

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
