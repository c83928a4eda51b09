//! What a variant allows in a layout: its moves, and how a game ends without counting or history.

use super::layout::Layout;
use super::moves::{Move, MoveList};
use super::points::{Point, Points, each, ones};
use super::variant::Variant;

/// With fewer men a side has lost; with just this many it may fly.
pub const FEWEST_MEN: u32 = 3;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    TooFewMen,
    NoMoves,
    FirstMill,
    FullBoard,
    Repetition,
    PlyLimit,
}

/// A result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loss,
    Draw,
    Win,
}

impl Variant {
    #[inline(always)]
    pub(in crate::morris) const fn free_points(self, layout: Layout) -> Points {
        self.board.all() & !(layout.mover | layout.other)
    }

    #[inline(always)]
    pub(in crate::morris) const fn may_slide(self, layout: Layout) -> bool {
        layout.mover_hand == 0 || self.slides_while_placing()
    }

    #[inline(always)]
    pub(in crate::morris) const fn may_fly(self, layout: Layout) -> bool {
        self.flying && layout.mover_men() == FEWEST_MEN
    }

    /// Those of `men` that a mill may take.
    #[inline(always)]
    pub(in crate::morris) const fn victims(self, men: Points) -> Points {
        let loose = men & !self.board.in_mills(men);
        match (self.first_mill_wins, loose) {
            (true, _) => 0,
            (false, 0) => men,
            (false, _) => loose,
        }
    }

    /// How the game has ended, if the layout alone says so.
    #[inline(always)]
    pub(in crate::morris) fn ending(self, layout: Layout) -> Option<(Verdict, Reason)> {
        let has_mill = |men| self.first_mill_wins && self.board.in_mills(men) != 0;
        if has_mill(layout.other) {
            Some((Verdict::Loss, Reason::FirstMill))
        } else if has_mill(layout.mover) {
            Some((Verdict::Win, Reason::FirstMill))
        } else if layout.mover_men() < FEWEST_MEN {
            Some((Verdict::Loss, Reason::TooFewMen))
        } else if layout.other_men() < FEWEST_MEN {
            Some((Verdict::Win, Reason::TooFewMen))
        } else if self.count_steps(layout) != 0 {
            None
        } else if self.free_points(layout) == 0 {
            Some((Verdict::Draw, Reason::FullBoard))
        } else {
            Some((Verdict::Loss, Reason::NoMoves))
        }
    }

    /// Every move of a game that goes on, those that close a mill first.
    #[inline(always)]
    pub(in crate::morris) fn moves(self, layout: Layout) -> MoveList {
        let mut moves = MoveList::new();
        self.add_mill_moves(layout, &mut moves);
        self.add_quiet_moves(layout, &mut moves);
        moves
    }

    /// The length of [`Self::moves`], without listing them.
    #[inline(always)]
    pub(in crate::morris) fn count_moves(self, layout: Layout) -> u32 {
        let mut closing = 0;
        self.for_each_closing_step(layout, |_| closing += 1);
        let choices = if closing == 0 {
            1
        } else {
            self.victims(layout.other).count_ones().max(1)
        };
        self.count_steps(layout) + closing * (choices - 1)
    }

    /// How many placements and slides there are, whatever they go on to take.
    #[inline(always)]
    pub(in crate::morris) const fn count_steps(self, layout: Layout) -> u32 {
        let free = self.free_points(layout);
        let placements = if layout.mover_hand > 0 {
            free.count_ones()
        } else {
            0
        };
        if !self.may_slide(layout) {
            placements
        } else if self.may_fly(layout) {
            placements + layout.mover.count_ones() * free.count_ones()
        } else {
            placements + self.board.edges_between(layout.mover, free).count_ones()
        }
    }

    /// Adds the moves that close a mill: one for each man that it could take.
    #[inline(always)]
    pub(in crate::morris) fn add_mill_moves(self, layout: Layout, moves: &mut MoveList) {
        self.for_each_closing_step(layout, |step| match self.victims(layout.other) {
            0 => moves.push(step),
            victims => each(victims).for_each(|victim| moves.push(step.taking(victim))),
        });
    }

    /// Adds the moves that close no mill.
    #[inline(always)]
    pub(in crate::morris) fn add_quiet_moves(self, layout: Layout, moves: &mut MoveList) {
        let (board, men, free) = (self.board, layout.mover, self.free_points(layout));
        let closers = board.closers(men);
        if layout.mover_hand > 0 {
            each(free & !closers).for_each(|to| moves.push(Move::place(to)));
        }
        if !self.may_slide(layout) {
            return;
        }
        if self.may_fly(layout) {
            for from in each(men) {
                let targets = free & !board.closers(men ^ from.bit());
                each(targets).for_each(|to| moves.push(Move::slide(from, to)));
            }
            return;
        }
        for edge in ones(board.edges_between(men, free)) {
            let (from, to) = (board.ends(edge) & men, board.ends(edge) & free);
            if to & closers == 0 || to & board.closers(men ^ from) == 0 {
                moves.push(Move::slide(Point::first_of(from), Point::first_of(to)));
            }
        }
    }

    #[inline(always)]
    pub(in crate::morris) fn for_each_closing_step(
        self,
        layout: Layout,
        mut visit: impl FnMut(Move),
    ) {
        let (board, men) = (self.board, layout.mover);
        for to in each(board.closers(men) & self.free_points(layout)) {
            if layout.mover_hand > 0 {
                visit(Move::place(to));
            }
            if !self.may_slide(layout) {
                continue;
            }
            let origins = if self.may_fly(layout) {
                men
            } else {
                men & board.neighbours(to)
            };
            for from in each(origins) {
                if board.closers(men ^ from.bit()) & to.bit() != 0 {
                    visit(Move::slide(from, to));
                }
            }
        }
    }
}
