//! The game tree of the fast path, where each edge is a whole turn and the sides alternate.

use super::tree::{Edge, GameTree, Node};
use crate::morris::evaluation::FastEvaluator;
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::{
    Bitboard, DrawRules, FastRules, Layout, Move, MoveList, PackedMove, Point, Position, State, Wdl,
};
use crate::morris::tablebase::Tablebase;

pub struct FastTree<'a> {
    pub rules: FastRules,
    pub draw_rules: DrawRules,
    pub evaluator: FastEvaluator,
    pub tablebases: &'a [&'a Tablebase],
}

impl Edge for PackedMove {
    #[inline(always)]
    fn to_bits(self) -> u16 {
        self.to_bits()
    }

    #[inline(always)]
    fn from_bits(bits: u16) -> Option<Self> {
        Self::from_bits(bits)
    }

    #[inline(always)]
    fn removed(self) -> Option<Point> {
        self.taken()
    }

    #[inline(always)]
    fn destination(self) -> Option<Point> {
        self.to()
    }

    #[inline(always)]
    fn step_index(self) -> usize {
        self.step_index()
    }
}

impl GameTree for FastTree<'_> {
    type State = Layout;
    type Edge = PackedMove;

    const HAS_ATOMIC_ACTIONS: bool = false;

    fn root(position: &Position) -> Node<Layout> {
        Node {
            state: position.layout(),
            clock: position.clock(),
            ply: 0,
        }
    }

    #[inline(always)]
    fn child(&self, node: &Node<Layout>, edge: PackedMove) -> Node<Layout> {
        Node {
            state: node.state.after(edge),
            clock: if edge.is_zeroing() {
                0
            } else {
                node.clock.saturating_add(1)
            },
            ply: node.ply + 1,
        }
    }

    fn after_move(&self, node: &Node<Layout>, played: Move) -> Node<Layout> {
        self.child(node, played.into())
    }

    #[inline(always)]
    fn height(node: &Node<Layout>) -> usize {
        node.ply
    }

    #[inline(always)]
    fn side(node: &Node<Layout>) -> usize {
        node.ply % 2
    }

    /// Only the root can owe a removal, and its moves come from elsewhere.
    #[inline(always)]
    fn removals_owed(_: &Node<Layout>) -> u8 {
        0
    }

    #[inline(always)]
    fn key(node: &Node<Layout>) -> u64 {
        node.state.key()
    }

    fn key_of(state: &State) -> u64 {
        state.layout().key()
    }

    #[inline(always)]
    fn hash(node: &Node<Layout>) -> u64 {
        node.state.hash()
    }

    #[inline(always)]
    fn terminal_result(&self, node: &Node<Layout>) -> Option<Wdl> {
        self.rules.terminal(node.state).map(|(result, _)| result)
    }

    #[inline(always)]
    fn draw_rules(&self, _: &Node<Layout>) -> DrawRules {
        self.draw_rules
    }

    #[inline(always)]
    fn evaluate(&self, cpu: impl Cpu, node: &Node<Layout>) -> i32 {
        self.evaluator.evaluate(cpu, self.rules, node.state)
    }

    #[inline(always)]
    fn probe_tablebase(&self, node: &Node<Layout>) -> Option<Wdl> {
        let layout = node.state;
        let mut tablebases = self.tablebases.iter();
        let tablebase = tablebases.find(|tablebase| tablebase.may_cover(layout))?;
        tablebase.wdl_in_search(layout.into(), self.draw_rules)
    }

    /// A key holds the whole layout, so the move was stored for this very position.
    #[inline(always)]
    fn is_legal_tt_move(&self, _: &Node<Layout>, _: PackedMove) -> bool {
        true
    }

    #[inline(always)]
    fn add_captures(&self, node: &Node<Layout>, edges: &mut MoveList) {
        self.rules.add_mill_moves(node.state, edges);
    }

    #[inline(always)]
    fn add_quiet_moves(&self, node: &Node<Layout>, edges: &mut MoveList) {
        self.rules.add_quiet_moves(node.state, edges);
    }

    #[inline(always)]
    fn defences(&self, node: &Node<Layout>) -> Bitboard {
        let mut gaps = Bitboard::EMPTY;
        self.rules
            .for_each_closing_step(node.state.swapped(), |step| gaps |= step.changed_points());
        if gaps.is_empty() {
            gaps
        } else {
            gaps | self.rules.board.in_mills(node.state.other | gaps)
        }
    }

    #[inline(always)]
    fn ordering_bonus(&self, _: &Node<Layout>, _: PackedMove) -> i32 {
        0
    }
}
