//! The fast path: the move generator for rules that need only two bitboards and two hands.
//!
//! Here the sides always alternate and a turn takes at most one man, so a move is a whole turn.

mod layout;
mod moves;
mod ring_board;

pub use layout::Layout;
pub use moves::{MAX_MOVES, MoveList, PackedMove};
pub use ring_board::{RingBoard, ring_image};

use super::bitboard::{Bitboard, set_bits};
use super::keys::{FEWEST_MEN, Rules};
use super::outcome::{Reason, Wdl};

/// The rules of `three`, `six`, `nine`, `twelve` or `lasker`, with any suffix but `-safemills`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FastRules {
    pub board: &'static RingBoard,
    pub men: u8,
    pub flying: bool,
    pub first_mill_wins: bool,
    pub slide_while_placing: bool,
}

impl FastRules {
    pub const NINE: Self = Self {
        board: RingBoard::THREE_SQUARES,
        men: 9,
        flying: true,
        first_mill_wins: false,
        slide_while_placing: false,
    };
    pub const TWELVE: Self = Self {
        board: RingBoard::THREE_SQUARES_WITH_DIAGONALS,
        men: 12,
        ..Self::NINE
    };
    #[cfg(test)]
    pub const LASKER: Self = Self {
        men: 10,
        slide_while_placing: true,
        ..Self::NINE
    };

    /// The same rules for the fast path, if it can play them. This goes by their content and not by
    /// any name, so a tablebase is only ever used for the rules that it was solved for.
    pub(super) fn of(rules: &Rules) -> Option<Self> {
        let fast = Self {
            board: rules.board.rings()?,
            men: rules.men,
            flying: rules.flying,
            first_mill_wins: rules.first_mill_wins,
            slide_while_placing: rules.slide_while_placing,
        };
        let needs_no_other_key = *rules
            == Rules {
                men: fast.men,
                flying: fast.flying,
                first_mill_wins: fast.first_mill_wins,
                slide_while_placing: fast.slide_while_placing,
                ..Rules::on(rules.board.clone())
            };
        // The search and the networks assume one of these games.
        let has_diagonals = rules.board.has_diagonals();
        let is_known = match (fast.board.rings(), fast.men, fast.slide_while_placing) {
            (1, 3, false) => fast.first_mill_wins && !fast.flying,
            (2, 6, false) | (3, 12, false) => true,
            (3, 9, false) | (3, 10, true) => !has_diagonals,
            _ => false,
        };
        (needs_no_other_key && is_known).then_some(fast)
    }

    #[inline(always)]
    pub fn free_points(self, layout: Layout) -> Bitboard {
        self.board.points() & !(layout.mover | layout.other)
    }

    #[inline(always)]
    pub const fn may_slide(self, layout: Layout) -> bool {
        layout.mover_hand == 0 || self.slide_while_placing
    }

    #[inline(always)]
    pub const fn may_fly(self, layout: Layout) -> bool {
        self.flying && layout.mover_men() == FEWEST_MEN
    }

    /// Those of `men` that a mill may take.
    #[inline(always)]
    pub fn removable(self, men: Bitboard) -> Bitboard {
        match (self.first_mill_wins, men & !self.board.in_mills(men)) {
            (true, _) => Bitboard::EMPTY,
            (false, Bitboard::EMPTY) => men,
            (false, outside_mills) => outside_mills,
        }
    }

    /// The result of a terminal layout. The draws by repetition and by count play no part.
    #[inline(always)]
    pub fn terminal(self, layout: Layout) -> Option<(Wdl, Reason)> {
        let has_mill = |men| self.first_mill_wins && !self.board.in_mills(men).is_empty();
        if has_mill(layout.other) {
            Some((Wdl::Loss, Reason::FirstMill))
        } else if has_mill(layout.mover) {
            Some((Wdl::Win, Reason::FirstMill))
        } else if layout.mover_men() < FEWEST_MEN {
            Some((Wdl::Loss, Reason::TooFewMen))
        } else if layout.other_men() < FEWEST_MEN {
            Some((Wdl::Win, Reason::TooFewMen))
        } else if self.count_steps(layout) != 0 {
            None
        } else if self.free_points(layout).is_empty() {
            Some((Wdl::Draw, Reason::FullBoard))
        } else {
            Some((Wdl::Loss, Reason::NoMoves))
        }
    }

    /// Every move of a game that is not over, those that close a mill first.
    #[inline(always)]
    pub fn moves(self, layout: Layout) -> MoveList {
        let mut moves = MoveList::new();
        self.add_mill_moves(layout, &mut moves);
        self.add_quiet_moves(layout, &mut moves);
        moves
    }

    /// The length of [`Self::moves`], without listing them.
    #[inline(always)]
    pub fn count_moves(self, layout: Layout) -> u32 {
        let mut closing = 0;
        self.for_each_closing_step(layout, |_| closing += 1);
        let choices = if closing == 0 {
            1
        } else {
            self.removable(layout.other).len().max(1)
        };
        self.count_steps(layout) + closing * (choices - 1)
    }

    /// How many placements and slides there are, whatever they go on to take.
    #[inline(always)]
    pub fn count_steps(self, layout: Layout) -> u32 {
        let free = self.free_points(layout);
        let placements = if layout.mover_hand > 0 { free.len() } else { 0 };
        if !self.may_slide(layout) {
            placements
        } else if self.may_fly(layout) {
            placements + layout.mover.len() * free.len()
        } else {
            placements + self.board.edges_between(layout.mover, free).count_ones()
        }
    }

    /// Adds the moves that close a mill: one for each man that it could take.
    #[inline(always)]
    pub fn add_mill_moves(self, layout: Layout, moves: &mut MoveList) {
        self.for_each_closing_step(layout, |step| match self.removable(layout.other) {
            Bitboard::EMPTY => moves.push(step),
            removable => removable
                .into_iter()
                .for_each(|man| moves.push(step.taking(man))),
        });
    }

    /// Adds the moves that close no mill.
    #[inline(always)]
    pub fn add_quiet_moves(self, layout: Layout, moves: &mut MoveList) {
        let (board, men, free) = (self.board, layout.mover, self.free_points(layout));
        let closing = board.closing_points(men);
        if layout.mover_hand > 0 {
            for to in free & !closing {
                moves.push(PackedMove::place(to));
            }
        }
        if !self.may_slide(layout) {
            return;
        }
        if self.may_fly(layout) {
            for from in men {
                for to in free & !board.closing_points(men ^ from.bitboard()) {
                    moves.push(PackedMove::slide(from, to));
                }
            }
            return;
        }
        for edge in set_bits(board.edges_between(men, free)) {
            let (from, to) = (board.ends(edge) & men, board.ends(edge) & free);
            if !to.intersects(closing) || !to.intersects(board.closing_points(men ^ from)) {
                moves.push(PackedMove::slide(from.lowest(), to.lowest()));
            }
        }
    }

    /// Visits each placement and slide that closes a mill, without its capture.
    #[inline(always)]
    pub fn for_each_closing_step(self, layout: Layout, mut visit: impl FnMut(PackedMove)) {
        let (board, men) = (self.board, layout.mover);
        for to in board.closing_points(men) & self.free_points(layout) {
            if layout.mover_hand > 0 {
                visit(PackedMove::place(to));
            }
            if !self.may_slide(layout) {
                continue;
            }
            let origins = if self.may_fly(layout) {
                men
            } else {
                men & board.neighbours(to)
            };
            for from in origins {
                if board.closing_points(men ^ from.bitboard()).contains(to) {
                    visit(PackedMove::slide(from, to));
                }
            }
        }
    }
}
