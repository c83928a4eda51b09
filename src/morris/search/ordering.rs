//! The order in which moves are tried: the likeliest to refute first.

use arrayvec::ArrayVec;

use super::score::MAX_PLY;
use crate::morris::rules::{
    Bitboard, FastRules, Layout, MAX_MOVES, MoveList, PackedMove, Point, RingBoard,
};

/// A history score stays within this of zero.
const HISTORY_LIMIT: i32 = 4096;
const STEPS: usize = 1024;
/// What a move's rank gains by its kind. The sum stays under 2^16.
const BASE: i32 = 2 * HISTORY_LIMIT;
const CLOSES_MILL: i32 = 8 * HISTORY_LIMIT;
const KILLER: i32 = 3 * HISTORY_LIMIT;
const STOPS_MILL: i32 = HISTORY_LIMIT;

/// Which moves have refuted others in this search, for each side.
pub struct History {
    steps: [[i16; STEPS]; 2],
    victims: [[i16; RingBoard::MAX_POINTS]; 2],
    killers: [Option<PackedMove>; MAX_PLY],
}

impl History {
    pub fn new() -> Self {
        Self {
            steps: [[0; STEPS]; 2],
            victims: [[0; RingBoard::MAX_POINTS]; 2],
            killers: [None; MAX_PLY],
        }
    }

    /// Rewards the move that refuted, and marks down those tried before it.
    #[inline]
    pub fn learn(
        &mut self,
        ply: usize,
        depth: i32,
        refutation: PackedMove,
        failures: &[PackedMove],
    ) {
        let bonus = (16 * depth * depth).min(HISTORY_LIMIT / 4);
        self.adjust(ply, refutation, bonus);
        for &failure in failures {
            self.adjust(ply, failure, -bonus);
        }
        if refutation.taken().is_none() {
            self.killers[ply] = Some(refutation);
        }
    }

    #[inline]
    fn adjust(&mut self, ply: usize, played: PackedMove, bonus: i32) {
        let score = match played.taken() {
            Some(victim) => &mut self.victims[ply % 2][victim.index()],
            None => &mut self.steps[ply % 2][played.step_index()],
        };
        *score += (bonus - i32::from(*score) * bonus.abs() / HISTORY_LIMIT) as i16;
    }

    #[inline]
    fn score(&self, ply: usize, played: PackedMove) -> i32 {
        i32::from(match played.taken() {
            Some(victim) => self.victims[ply % 2][victim.index()],
            None => self.steps[ply % 2][played.step_index()],
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Mills,
    Quiet,
    Done,
}

/// Hands out a layout's moves best first, and lists each kind only when its turn comes.
pub struct Picker {
    layout: Layout,
    hint: Option<PackedMove>,
    next_stage: Stage,
    wants_quiet_moves: bool,
    /// Each move's rank, above the move.
    ranked: ArrayVec<u32, MAX_MOVES>,
}

impl Picker {
    /// `hint` is a legal move to try first.
    #[inline]
    pub fn new(layout: Layout, hint: Option<PackedMove>) -> Self {
        Self {
            layout,
            hint,
            next_stage: Stage::Hint,
            wants_quiet_moves: true,
            ranked: ArrayVec::new(),
        }
    }

    #[inline]
    pub fn of_mills(layout: Layout) -> Self {
        Self {
            wants_quiet_moves: false,
            ..Self::new(layout, None)
        }
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        variant: FastRules,
        history: &History,
        ply: usize,
    ) -> Option<PackedMove> {
        while self.ranked.is_empty() {
            let mut moves = MoveList::new();
            match self.next_stage {
                Stage::Hint => {
                    self.next_stage = Stage::Mills;
                    if self.hint.is_some() {
                        return self.hint;
                    }
                }
                Stage::Mills => {
                    self.next_stage = if self.wants_quiet_moves {
                        Stage::Quiet
                    } else {
                        Stage::Done
                    };
                    variant.add_mill_moves(self.layout, &mut moves);
                }
                Stage::Quiet => {
                    self.next_stage = Stage::Done;
                    variant.add_quiet_moves(self.layout, &mut moves);
                }
                Stage::Done => return None,
            }
            if !moves.is_empty() {
                self.rank(&moves, variant, history, ply);
            }
        }
        let (index, _) = self
            .ranked
            .iter()
            .enumerate()
            .max_by_key(|&(_, &ranked)| ranked)?;
        PackedMove::from_bits(self.ranked.swap_remove(index) as u16)
    }

    #[inline(always)]
    fn rank(&mut self, moves: &[PackedMove], variant: FastRules, history: &History, ply: usize) {
        let defences = defences(variant, self.layout);
        for &played in moves.iter().filter(|&&played| Some(played) != self.hint) {
            let target = played
                .taken()
                .or(played.to())
                .map_or(Bitboard::EMPTY, Point::bitboard);
            let rank = BASE
                + history.score(ply, played)
                + CLOSES_MILL * i32::from(played.taken().is_some())
                + KILLER * i32::from(history.killers[ply] == Some(played))
                + STOPS_MILL * i32::from(target.intersects(defences));
            self.ranked
                .push((rank as u32) << 16 | u32::from(played.to_bits()));
        }
    }
}

/// The points to fill and the men to take that would stop a mill of the other side's.
#[inline(always)]
fn defences(variant: FastRules, layout: Layout) -> Bitboard {
    let mut gaps = Bitboard::EMPTY;
    variant.for_each_closing_step(layout.swapped(), |step| gaps |= step.changed_points());
    if gaps.is_empty() {
        gaps
    } else {
        gaps | variant.board.in_mills(layout.other | gaps)
    }
}
