//! Which table a position belongs to, and which tables there are.

use std::fmt;

use super::rules::TableRules;
use crate::morris::rules::{Bitboard, FEWEST_MEN, Layout, RingBoard};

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

    /// The layout with these hands, and the mover's and the other side's men.
    #[inline]
    pub(crate) const fn layout(self, [mover, other]: [Bitboard; 2]) -> Layout {
        Layout {
            mover,
            other,
            mover_hand: self.mover_hand,
            other_hand: self.other_hand,
        }
    }

    #[inline]
    pub(crate) const fn to_bytes(self) -> [u8; 4] {
        [self.mover, self.other, self.mover_hand, self.other_hand]
    }

    /// Each side's men, on the board and in hand together.
    pub(crate) const fn totals(self) -> [u8; 2] {
        [self.mover + self.mover_hand, self.other + self.other_hand]
    }

    /// The tables of a game, or of its endgames with at most `max_men` a side. Each comes after
    /// every table that a placement or a capture leads to from it.
    pub(crate) fn all(rules: TableRules, max_men: Option<u8>) -> Vec<Self> {
        let men = max_men.map_or(rules.fast.men, |most| most.min(rules.fast.men));
        let most_in_hand = if max_men.is_none() { men } else { 0 };
        let on_board = |hand: u8| FEWEST.saturating_sub(hand)..=men - hand;
        let sides = (0..=most_in_hand).flat_map(|hand| on_board(hand).map(move |men| (men, hand)));
        let mut all = Vec::new();
        for (mover, mover_hand) in sides.clone() {
            let tables = sides.clone().map(|(other, other_hand)| Self {
                mover,
                other,
                mover_hand,
                other_hand,
            });
            all.extend(tables.filter(|table| table.belongs_to(rules)));
        }
        all.sort_by_key(|table| table.solving_order());
        all
    }

    /// A sort key that every placement and every capture lowers.
    pub(crate) const fn solving_order(self) -> (u8, u8) {
        (self.mover_hand + self.other_hand, self.mover + self.other)
    }

    /// Whether it is one of [`Self::all`] the tables of a game.
    pub(crate) fn belongs_to(self, rules: TableRules) -> bool {
        let is_side = |men: u8, hand| (FEWEST..=rules.fast.men).contains(&men.saturating_add(hand));
        let alternates = matches!(self.mover_hand.checked_sub(self.other_hand), Some(0 | 1));
        is_side(self.mover, self.mover_hand)
            && is_side(self.other, self.other_hand)
            && (rules.covers_placing || !self.is_placing())
            && (rules.fast.slide_while_placing || alternates)
    }

    /// The tables of a game that have files.
    pub(crate) fn stored(rules: TableRules) -> impl Iterator<Item = Self> {
        let all = Self::all(rules, None).into_iter();
        all.filter(move |table| table.is_stored(rules))
    }

    #[inline]
    pub(crate) const fn is_placing(self) -> bool {
        self.mover_hand > 0 || self.other_hand > 0
    }

    /// Whether its men may slide, so that its results have distances.
    #[inline]
    pub(crate) const fn has_slides(self, rules: TableRules) -> bool {
        rules.fast.slide_while_placing || !self.is_placing()
    }

    /// Whether the table has a file. Where men are only placed, there are files for Black's turns
    /// only, and not for the last of those. The other turns hold most of the positions, and a
    /// search of one or two plies values them.
    #[inline]
    pub(crate) const fn is_stored(self, rules: TableRules) -> bool {
        self.has_slides(rules) || (self.other_hand > 0 && self.mover_hand > self.other_hand)
    }

    /// Whether its men leave no point free.
    pub(crate) fn fills(self, board: &RingBoard) -> bool {
        usize::from(self.mover + self.other) == board.size()
    }

    /// The tables that a move leads to.
    pub(crate) fn successors(self, rules: TableRules) -> impl Iterator<Item = Self> {
        let slid = self.has_slides(rules).then(|| self.after_slide());
        let steps = slid.into_iter().chain(self.after_placement());
        steps.flat_map(move |step| step.after_capture(rules).into_iter().chain([step]))
    }

    /// The table that a slide or a flight leads to, before any capture.
    pub(crate) const fn after_slide(self) -> Self {
        Self {
            mover: self.other,
            other: self.mover,
            mover_hand: self.other_hand,
            other_hand: self.mover_hand,
        }
    }

    /// The table that a placement leads to, before any capture.
    pub(crate) fn after_placement(self) -> Option<Self> {
        Some(Self {
            other: self.mover + 1,
            other_hand: self.mover_hand.checked_sub(1)?,
            ..self.after_slide()
        })
    }

    /// Whether the step that led to this table can have closed a mill that has some effect.
    pub(crate) fn may_follow_mill(self, rules: TableRules) -> bool {
        self.other >= 3 && (self.mover > 0 || rules.fast.first_mill_wins)
    }

    /// This table with one of the mover's men taken, unless that cannot happen or ends the game.
    pub(crate) fn after_capture(self, rules: TableRules) -> Option<Self> {
        let ends_game = rules.fast.first_mill_wins || self.totals()[0] == FEWEST;
        (self.may_follow_mill(rules) && !ends_game).then(|| Self {
            mover: self.mover - 1,
            ..self
        })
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
