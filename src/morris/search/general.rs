//! The game tree of the general path, where each edge is one atomic action.
//!
//! A placement or a slide that earns removals leads to a node with the same mover and the same ply.

use super::tree::{Edge, EdgeList, GameTree, Node};
use crate::morris::evaluation::{GeneralEvaluator, evaluate_state};
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::{
    Action, ActionKind, Bitboard, DrawRules, Move, PlacingMill, Point, Position, Rules, State, Wdl,
};
use crate::morris::tablebase::{ProbeState, Tablebase};

pub struct GeneralTree<'a> {
    pub rules: &'a Rules,
    pub draw_rules: DrawRules,
    pub evaluator: GeneralEvaluator,
    pub tablebases: &'a [&'a Tablebase],
}

/// A state with its key and its height in the tree, which the search needs again and again.
#[derive(Clone, Copy)]
pub struct KeyedState {
    inner: State,
    key: u64,
    height: u8,
}

type GeneralNode = Node<KeyedState>;

impl Edge for Action {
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
        match self.kind() {
            ActionKind::Remove(man) => Some(man),
            _ => None,
        }
    }

    #[inline(always)]
    fn destination(self) -> Option<Point> {
        match self.kind() {
            ActionKind::Place(to) | ActionKind::Slide(_, to) => Some(to),
            _ => None,
        }
    }

    #[inline(always)]
    fn step_index(self) -> usize {
        // No slide ends where it starts, so those numbers are free for placements.
        let index = |from: Point, to: Point| from.index() * Point::MAX_COUNT + to.index();
        match self.kind() {
            ActionKind::Place(to) => index(to, to),
            ActionKind::Slide(from, to) => index(from, to),
            _ => 0,
        }
    }
}

impl GeneralTree<'_> {
    /// The `candidates` at which a man from `from` would take another man or earn a removal. `from`
    /// is `None` for a man in hand.
    #[inline(always)]
    fn capturing(&self, state: &State, from: Option<Point>, candidates: Bitboard) -> Bitboard {
        let (board, mover) = (&self.rules.board, state.turn as usize);
        let staying = state.men[mover] & !from.map_or(Bitboard::EMPTY, Point::bitboard);
        let mills_take = from.is_some() || self.rules.placing_mill != PlacingMill::CountsAtEnd;
        let mut capturing = Bitboard::EMPTY;
        for to in candidates {
            let mut mills = board.mills_at(to, staying | to.bitboard());
            let closes_mill =
                mills_take && mills.any(|mill| !mill.is_subset_of(state.spent[mover]));
            let intervenes =
                self.rules.intervention && board.flanking_pair(to, state.men[1 - mover]).is_some();
            if closes_mill || intervenes {
                capturing |= to.bitboard();
            }
        }
        capturing
    }
}

impl GameTree for GeneralTree<'_> {
    type State = KeyedState;
    type Edge = Action;

    const HAS_ATOMIC_ACTIONS: bool = true;

    fn root(position: &Position) -> GeneralNode {
        Node {
            state: KeyedState {
                inner: position.state,
                key: position.state.key(),
                height: 0,
            },
            clock: position.clock(),
            ply: 0,
        }
    }

    // This and `evaluate` stay out of line in WebAssembly, like `MovePicker::next`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn child(&self, node: &GeneralNode, action: Action) -> GeneralNode {
        let inner = self.rules.after(&node.state.inner, action);
        let ends_turn = !inner.continues_turn_of(node.state.inner.turn);
        Node {
            state: KeyedState {
                inner,
                key: inner.key(),
                height: node.state.height + 1,
            },
            // A removal that is owed is sure to restart the clock.
            clock: if action.is_zeroing() || inner.owes_removal() {
                0
            } else {
                node.clock.saturating_add(1)
            },
            ply: node.ply + usize::from(ends_turn),
        }
    }

    fn after_move(&self, node: &GeneralNode, played: Move) -> GeneralNode {
        let actions = played.actions();
        actions.fold(*node, |node, action| self.child(&node, action))
    }

    #[inline(always)]
    fn height(node: &GeneralNode) -> usize {
        node.state.height.into()
    }

    #[inline(always)]
    fn side(node: &GeneralNode) -> usize {
        node.state.inner.turn as usize
    }

    #[inline(always)]
    fn removals_owed(node: &GeneralNode) -> u8 {
        node.state.inner.owed[Self::side(node)]
    }

    #[inline(always)]
    fn key(node: &GeneralNode) -> u64 {
        node.state.key
    }

    fn key_of(state: &State) -> u64 {
        state.key()
    }

    #[inline(always)]
    fn hash(node: &GeneralNode) -> u64 {
        node.state.key
    }

    #[inline(always)]
    fn terminal_result(&self, node: &GeneralNode) -> Option<Wdl> {
        let state = &node.state.inner;
        Some(self.rules.outcome(state)?.wdl_for(state.turn))
    }

    #[inline(always)]
    fn draw_rules(&self, node: &GeneralNode) -> DrawRules {
        self.draw_rules.in_force(self.rules, &node.state.inner)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn evaluate(&self, cpu: impl Cpu, node: &GeneralNode) -> i32 {
        self.evaluator.evaluate(cpu, self.rules, &node.state.inner)
    }

    #[inline(always)]
    fn probe_tablebase(&self, node: &GeneralNode) -> Option<Wdl> {
        let state = &node.state.inner;
        let mut tablebases = self.tablebases.iter();
        let tablebase = tablebases.find(|tablebase| tablebase.may_cover(state.layout()))?;
        tablebase.wdl_in_search(ProbeState::of(state)?, self.draw_rules)
    }

    /// A key is only a hash of the state, so the move may have been stored for another.
    #[inline(always)]
    fn is_legal_tt_move(&self, node: &GeneralNode, action: Action) -> bool {
        let (rules, state) = (self.rules, &node.state.inner);
        let free = rules.free_points(state);
        match action.kind() {
            ActionKind::Remove(man) => state.owes_removal() && rules.removable(state).contains(man),
            _ if state.owes_removal() => false,
            ActionKind::Place(to) => state.hands[Self::side(node)] > 0 && free.contains(to),
            ActionKind::Slide(from, to) => {
                rules.may_slide(state)
                    && state.men[Self::side(node)].contains(from)
                    && free.contains(to)
                    && (rules.may_fly(state) || rules.board.neighbours(from).contains(to))
                    && state.banned[Self::side(node)] != Some(action)
            }
            ActionKind::Pass => !rules.can_move(state),
        }
    }

    #[inline(always)]
    fn add_captures(&self, node: &GeneralNode, actions: &mut EdgeList<Action>) {
        let (rules, state) = (self.rules, &node.state.inner);
        if state.owes_removal() {
            return actions.extend(rules.removable(state).into_iter().map(Action::remove));
        }
        let candidates = rules.capturing_points(state) & rules.free_points(state);
        if candidates.is_empty() {
            return;
        }
        rules.for_each_origin(
            state,
            #[inline(always)]
            |from, destinations| {
                for to in self.capturing(state, from, destinations & candidates) {
                    actions.push(Action::step(from, to));
                }
            },
        );
    }

    #[inline(always)]
    fn add_quiet_moves(&self, node: &GeneralNode, actions: &mut EdgeList<Action>) {
        let (rules, state) = (self.rules, &node.state.inner);
        if state.owes_removal() {
            return;
        }
        let (candidates, mut reached) = (rules.capturing_points(state), Bitboard::EMPTY);
        rules.for_each_origin(
            state,
            #[inline(always)]
            |from, destinations| {
                reached |= destinations;
                for to in destinations & !self.capturing(state, from, destinations & candidates) {
                    actions.push(Action::step(from, to));
                }
            },
        );
        if reached.is_empty() {
            actions.push(Action::PASS);
        }
    }

    #[inline(always)]
    fn defences(&self, node: &GeneralNode) -> Bitboard {
        let (board, state) = (&self.rules.board, &node.state.inner);
        let men = state.men[1 - Self::side(node)];
        let gaps = board.closing_points(men) & self.rules.free_points(state);
        if state.owes_removal() {
            board.in_mills(men | gaps)
        } else {
            gaps
        }
    }

    /// Only the first few of several removals are searched, so they are ordered by the evaluation.
    #[inline(always)]
    fn ordering_bonus(&self, node: &GeneralNode, action: Action) -> i32 {
        if Self::removals_owed(node) < 2 {
            return 0;
        }
        let state = &node.state.inner;
        let after = self.rules.after(state, action);
        let evaluate = |state| evaluate_state(self.rules, state);
        let sign = if after.turn == state.turn { 1 } else { -1 };
        (16 * (sign * evaluate(&after) - evaluate(state))).clamp(-2048, 2048)
    }
}
