//! Move ordering: the TT move, then captures, killer moves, blocks and the history heuristic.

use arrayvec::ArrayVec;

use super::score::MAX_PLY;
use super::tree::{Edge, EdgeList, GameTree, Node};
use crate::morris::rules::{Bitboard, MAX_MOVES, Point};

/// A history score stays within this of zero.
const HISTORY_LIMIT: i32 = 4096;
const STEPS: usize = 1024;
/// What a move's priority gains by its kind. The sum stays between 0 and 2^16.
const BASE: i32 = 2 * HISTORY_LIMIT;
const CAPTURE: i32 = 8 * HISTORY_LIMIT;
const KILLER: i32 = 3 * HISTORY_LIMIT;
const STOPS_MILL: i32 = HISTORY_LIMIT;

/// Which moves have caused beta cutoffs in this search.
pub struct MoveHistory<E> {
    /// The history heuristic, for each side: by placement or slide, and by the man removed.
    steps: [[i16; STEPS]; 2],
    removals: [[i16; Point::MAX_COUNT]; 2],
    /// The killer move of each ply: the last quiet move that caused a cutoff there.
    killers: [Option<E>; MAX_PLY],
}

impl<E: Edge> MoveHistory<E> {
    pub fn new() -> Self {
        Self {
            steps: [[0; STEPS]; 2],
            removals: [[0; Point::MAX_COUNT]; 2],
            killers: [None; MAX_PLY],
        }
    }

    /// Rewards the move that caused a cutoff, and penalises those that were tried before it.
    #[inline]
    pub fn update(&mut self, side: usize, depth: i32, cutoff_move: E, tried: &[E]) {
        let bonus = (16 * depth * depth).min(HISTORY_LIMIT / 4);
        self.adjust(side, cutoff_move, bonus);
        for &edge in tried {
            self.adjust(side, edge, -bonus);
        }
    }

    #[inline]
    pub fn set_killer(&mut self, ply: usize, edge: E) {
        self.killers[ply] = Some(edge);
    }

    /// Adds the bonus with history gravity: the nearer a score is to the limit, the less it grows.
    #[inline]
    fn adjust(&mut self, side: usize, edge: E, bonus: i32) {
        let score = match edge.removed() {
            Some(man) => &mut self.removals[side][man.index()],
            None => &mut self.steps[side][edge.step_index()],
        };
        *score += (bonus - i32::from(*score) * bonus.abs() / HISTORY_LIMIT) as i16;
    }

    #[inline]
    fn score(&self, side: usize, edge: E) -> i32 {
        i32::from(match edge.removed() {
            Some(man) => self.removals[side][man.index()],
            None => self.steps[side][edge.step_index()],
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Captures,
    Quiet,
    Done,
}

/// Staged move generation: hands out a node's moves best first, and generates each kind only when
/// its turn comes, since a cutoff often makes the rest needless.
pub struct MovePicker<E> {
    tt_move: Option<E>,
    next_stage: Stage,
    wants_quiet_moves: bool,
    /// Each move's priority in the high half, and its bits in the low half.
    scored: ArrayVec<u32, MAX_MOVES>,
}

impl<E: Edge> MovePicker<E> {
    /// A picker of every move. `tt_move` must be legal.
    #[inline]
    pub fn new(tt_move: Option<E>) -> Self {
        Self {
            tt_move,
            next_stage: Stage::TtMove,
            wants_quiet_moves: true,
            scored: ArrayVec::new(),
        }
    }

    #[inline]
    pub fn captures_only() -> Self {
        Self {
            wants_quiet_moves: false,
            ..Self::new(None)
        }
    }

    // In WebAssembly the search is instrumented so that it can yield, which would also slow down
    // any code that is inlined into it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn next<T: GameTree<Edge = E>>(
        &mut self,
        tree: &T,
        history: &MoveHistory<E>,
        node: &Node<T::State>,
    ) -> Option<E> {
        while self.scored.is_empty() {
            let mut edges = EdgeList::new();
            match self.next_stage {
                Stage::TtMove => {
                    self.next_stage = Stage::Captures;
                    if self.tt_move.is_some() {
                        return self.tt_move;
                    }
                }
                Stage::Captures => {
                    self.next_stage = if self.wants_quiet_moves {
                        Stage::Quiet
                    } else {
                        Stage::Done
                    };
                    tree.add_captures(node, &mut edges);
                }
                Stage::Quiet => {
                    self.next_stage = Stage::Done;
                    tree.add_quiet_moves(node, &mut edges);
                }
                Stage::Done => return None,
            }
            if !edges.is_empty() {
                self.score(&edges, tree, history, node);
            }
        }
        let scored = self.scored.iter().enumerate();
        let (best, _) = scored.max_by_key(|&(_, &scored)| scored)?;
        E::from_bits(self.scored.swap_remove(best) as u16)
    }

    /// The moves that have been generated and not yet handed out.
    #[inline(always)]
    pub fn waiting(&self) -> impl Iterator<Item = E> {
        let scored = self.scored.iter();
        scored.filter_map(|&scored| E::from_bits(scored as u16))
    }

    #[inline(always)]
    fn score<T: GameTree<Edge = E>>(
        &mut self,
        edges: &[E],
        tree: &T,
        history: &MoveHistory<E>,
        node: &Node<T::State>,
    ) {
        let defences = tree.defences(node);
        for &edge in edges.iter().filter(|&&edge| Some(edge) != self.tt_move) {
            let target = edge
                .removed()
                .or(edge.destination())
                .map_or(Bitboard::EMPTY, Point::bitboard);
            let priority = BASE
                + history.score(T::side(node), edge)
                + tree.ordering_bonus(node, edge)
                + CAPTURE * i32::from(edge.removed().is_some())
                + KILLER * i32::from(history.killers[node.ply] == Some(edge))
                + STOPS_MILL * i32::from(target.intersects(defences));
            self.scored
                .push((priority as u32) << 16 | u32::from(edge.to_bits()));
        }
    }
}
