//! The game tree as the search sees it, whichever path of the rules generates it.

use arrayvec::ArrayVec;

use super::score::MAX_PLY;
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::{Bitboard, DrawRules, MAX_MOVES, Move, Point, Position, State, Wdl};

/// The most edges from the root to a node: one for each ply, and one for each man that can be removed.
pub const MAX_HEIGHT: usize = MAX_PLY + Point::MAX_COUNT;

pub type EdgeList<E> = ArrayVec<E, MAX_MOVES>;

/// A position in the tree.
#[derive(Clone, Copy)]
pub struct Node<S> {
    pub state: S,
    /// The ply clock: how many turns have passed since a placement or a removal.
    pub clock: u32,
    /// How many turns have been completed since the root.
    pub ply: usize,
}

impl<S> Node<S> {
    /// Whether no man has been placed or removed since the root. Only then can a position of the
    /// game's history come again.
    #[inline(always)]
    pub fn can_repeat_history(&self) -> bool {
        self.clock as usize >= self.ply
    }
}

/// What leads from a node to its child: a whole turn on the fast path, and one action on the general.
pub trait Edge: Copy + Eq + Into<Move> {
    /// The edge as a number that is never 0.
    fn to_bits(self) -> u16;

    fn from_bits(bits: u16) -> Option<Self>;

    /// The man that it removes.
    fn removed(self) -> Option<Point>;

    /// The point that a man arrives on.
    fn destination(self) -> Option<Point>;

    /// A number under 1,024 for its placement or slide.
    fn step_index(self) -> usize;
}

/// The rules, the evaluation and the tablebases of one search.
///
/// The search is compiled once for each implementation, so what a path does not need costs it nothing.
pub trait GameTree: Sync {
    type State: Copy;
    type Edge: Edge;

    /// A turn may take several edges, and a side may have two turns in a row.
    const HAS_ATOMIC_ACTIONS: bool;

    fn root(position: &Position) -> Node<Self::State>;

    fn child(&self, node: &Node<Self::State>, edge: Self::Edge) -> Node<Self::State>;

    /// The node after a legal turn, or after the start of one.
    fn after_move(&self, node: &Node<Self::State>, played: Move) -> Node<Self::State>;

    /// How many edges lead from the root to the node.
    fn height(node: &Node<Self::State>) -> usize;

    /// The side to move, as 0 or 1.
    fn side(node: &Node<Self::State>) -> usize;

    /// How many men the side to move must remove before anything else happens.
    fn removals_owed(node: &Node<Self::State>) -> u8;

    /// A number that tells the node's position from every other with the same side to move.
    fn key(node: &Node<Self::State>) -> u64;

    /// The [`Self::key`] of a position in the game's history.
    fn key_of(state: &State) -> u64;

    /// A hash of the node's position whose high bits are evenly spread.
    fn hash(node: &Node<Self::State>) -> u64;

    /// The result for the side to move, if the game has ended other than by repetition or by count.
    fn terminal_result(&self, node: &Node<Self::State>) -> Option<Wdl>;

    /// The draw rules in force at the node.
    fn draw_rules(&self, node: &Node<Self::State>) -> DrawRules;

    /// The static evaluation for the side to move.
    fn evaluate(&self, cpu: impl Cpu, node: &Node<Self::State>) -> i32;

    /// A tablebase's result for the side to move, with no plies used: a win, a draw or a loss.
    fn probe_tablebase(&self, node: &Node<Self::State>) -> Option<Wdl>;

    /// Whether an edge from the transposition table may be played at the node.
    fn is_legal_tt_move(&self, node: &Node<Self::State>, edge: Self::Edge) -> bool;

    /// Adds the edges that take a man, or that earn a removal.
    fn add_captures(&self, node: &Node<Self::State>, edges: &mut EdgeList<Self::Edge>);

    /// Adds all the other edges.
    fn add_quiet_moves(&self, node: &Node<Self::State>, edges: &mut EdgeList<Self::Edge>);

    /// The points to fill and the men to take that would stop a mill of the other side's.
    fn defences(&self, node: &Node<Self::State>) -> Bitboard;

    /// How much earlier to try an edge, beyond what move ordering works out for itself. It is
    /// within 2,048 of zero.
    fn ordering_bonus(&self, node: &Node<Self::State>, edge: Self::Edge) -> i32;
}
