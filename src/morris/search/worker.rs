//! One thread's search of the tree: principal variation search, and quiescence search at its leaves.
//!
//! It is a fail-soft negamax, in which the score is negated only when the mover changes. There is no
//! null move pruning, because Morris is full of zugzwang.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use arrayvec::ArrayVec;

use super::abdada::{BusyNodes, DeferringPicker};
use super::ordering::{MoveHistory, MovePicker};
use super::repetition::{DrawingPositions, KeyStack};
use super::score::{
    INFINITE, MATE, MAX_EVALUATION, MAX_PLY, TABLEBASE_WIN, is_decisive, mate_distance,
    score_from_tt, score_to_tt,
};
use super::time::Timer;
use super::transposition::{Bound, SharedTt, TtEntry, TtKey, scramble};
use super::tree::{Edge, GameTree, MAX_HEIGHT, Node};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Position, Wdl};
use crate::yielding::{YIELDS, yield_point};

/// Reverse futility pruning applies up to this depth, with this margin for each ply of it.
const FUTILITY_DEPTH: i32 = 6;
const FUTILITY_MARGIN: i32 = 40;
/// A late move reduction is `ln(depth) * ln(move number)` plies, times this.
const REDUCTION_FACTOR: f32 = 0.5;
/// How many plies of captures quiescence search may play.
const QUIESCENCE_PLIES: i32 = 2;
/// With less depth left, a search is quicker than a tablebase probe.
const PROBE_DEPTH: i32 = 3;
/// With this much depth left, threads defer the moves that another is searching.
const ABDADA_DEPTH: i32 = 4;
/// Within this many plies of the ply limit, the clock is part of a TT key.
pub const CLOCK_HORIZON: u32 = 16;
/// How many nodes are searched between two looks at the time.
const POLL_INTERVAL: u64 = 256;
/// A pruned search of this depth ends so soon that it need not yield.
const UNYIELDING_DEPTH: i32 = 2;

/// The search had to stop, so there is no score.
pub struct Stopped;

/// What all the threads of one search have in common.
pub struct Shared<'a, T> {
    /// The root.
    pub position: &'a Position,
    pub tree: T,
    pub drawing_positions: DrawingPositions,
    pub tt: SharedTt<'a>,
    pub timer: &'a Timer<'a>,
    pub node_limit: u64,
    /// Nothing is pruned or reduced, so that no mate within the depth is missed.
    pub is_exhaustive: bool,
    /// [`CLOCK_HORIZON`], or the whole depth of an exhaustive search if that is more.
    pub clock_horizon: u32,
    /// A lone thread has none.
    pub busy_nodes: Option<BusyNodes>,
    pub nodes: AtomicU64,
    /// The main thread is done, so the helpers must stop.
    pub is_finished: AtomicBool,
}

pub struct Worker<'a, C, T: GameTree> {
    cpu: C,
    pub shared: &'a Shared<'a, T>,
    keys: KeyStack,
    history: MoveHistory<T::Edge>,
    /// The triangular PV table: the best line from each node of the current line, by its height.
    pub pv_table: Vec<ArrayVec<T::Edge, MAX_HEIGHT>>,
    logarithms: [f32; 64],
    /// The nodes that are not yet in the shared count.
    uncounted: u64,
    /// Each poll should pass a yield point, but a shallow node cannot yield. This counts the yields
    /// that are waiting for a deeper node.
    yields_owed: u32,
    pub selective_depth: usize,
    pub may_stop: bool,
}

impl<'a, C: Cpu, T: GameTree> Worker<'a, C, T> {
    pub fn new(cpu: C, shared: &'a Shared<'a, T>) -> Self {
        Self {
            cpu,
            shared,
            keys: KeyStack::new(T::key(&T::root(shared.position))),
            history: MoveHistory::new(),
            pv_table: vec![ArrayVec::new(); MAX_HEIGHT + 1],
            logarithms: std::array::from_fn(|n| (n.max(1) as f32).ln()),
            uncounted: 0,
            yields_owed: 0,
            selective_depth: 0,
            may_stop: false,
        }
    }

    /// Principal variation search of one move. A move with a `reduction` first gets a null window,
    /// to show that it is no better than alpha, and is searched again only if that fails.
    ///
    /// The depth, the window and the score are those of `parent`.
    #[inline(always)]
    pub fn search_move(
        &mut self,
        parent: &Node<T::State>,
        child: Node<T::State>,
        depth: i32,
        reduction: Option<i32>,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        // A turn costs one ply of depth, however many actions it has.
        let depth = depth - i32::from(ends_turn::<T>(parent, &child));
        let keeps_mover = T::HAS_ATOMIC_ACTIONS && T::side(parent) == T::side(&child);
        if let Some(reduction) = reduction {
            let mut score =
                self.search_child(child, keeps_mover, depth - reduction, alpha, alpha + 1)?;
            if score > alpha && reduction > 0 {
                score = self.search_child(child, keeps_mover, depth, alpha, alpha + 1)?;
            }
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        self.search_child(child, keeps_mover, depth, alpha, beta)
    }

    /// Searches a node in its parent's window, and returns the score for the parent's mover.
    #[inline(always)]
    fn search_child(
        &mut self,
        child: Node<T::State>,
        keeps_mover: bool,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        if keeps_mover {
            self.search(child, depth, alpha, beta)
        } else {
            Ok(-self.search(child, depth, -beta, -alpha)?)
        }
    }

    /// The score of `node`, which is exact inside the window and a bound outside it.
    #[inline(always)]
    fn search(
        &mut self,
        node: Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        if !YIELDS {
            tuned!(self.cpu, self.search_node(&node, depth, alpha, beta))
        } else if depth <= UNYIELDING_DEPTH && !self.shared.is_exhaustive {
            self.search_without_yielding(&node, depth, alpha, beta)
        } else {
            self.yield_and_search(&node, depth, alpha, beta)
        }
    }

    #[inline(never)]
    fn yield_and_search(
        &mut self,
        node: &Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        for _ in 0..std::mem::take(&mut self.yields_owed) {
            yield_point();
        }
        self.search_node(node, depth, alpha, beta)
    }

    /// In WebAssembly, code that can yield is instrumented and so is slower. The build leaves this
    /// function out of that, by its name. So nothing that it calls may pass a yield point, and no
    /// child may have more depth than its parent.
    #[inline(never)]
    fn search_without_yielding(
        &mut self,
        node: &Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.search_node(node, depth, alpha, beta)
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        node: &Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.enter(node)?;
        if let Some(score) = self.terminal_score(node) {
            Ok(score)
        } else if depth <= 0 || node.ply >= MAX_PLY - 1 {
            self.quiescence_search(node, depth, alpha, beta)
        } else {
            self.main_search(node, depth, alpha, beta)
        }
    }

    #[inline(always)]
    fn enter(&mut self, node: &Node<T::State>) -> Result<(), Stopped> {
        self.pv_table[T::height(node)].clear();
        self.selective_depth = self.selective_depth.max(node.ply);
        self.uncounted += 1;
        let counted = self.shared.nodes.load(Relaxed);
        if self.uncounted >= POLL_INTERVAL || counted + self.uncounted >= self.shared.node_limit {
            return self.poll();
        }
        Ok(())
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        let shared = self.shared;
        self.yields_owed += u32::from(YIELDS);
        let is_over = self.count_nodes() >= shared.node_limit
            || shared.is_finished.load(Relaxed)
            || shared.timer.has_run_out();
        if is_over && self.may_stop {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// How many nodes all the threads have searched.
    pub fn count_nodes(&mut self) -> u64 {
        let own = std::mem::take(&mut self.uncounted);
        self.shared.nodes.fetch_add(own, Relaxed) + own
    }

    /// The score of a node at which the game is over.
    #[inline(always)]
    fn terminal_score(&mut self, node: &Node<T::State>) -> Option<i32> {
        if T::removals_owed(node) > 0 {
            return None;
        }
        match self.shared.tree.terminal_result(node) {
            Some(Wdl::Win) => Some(MATE - node.ply as i32),
            Some(Wdl::Loss) => Some(node.ply as i32 - MATE),
            Some(_) => Some(0),
            None => self.is_draw(node).then_some(0),
        }
    }

    /// Whether the game is drawn by repetition or by count.
    ///
    /// A cycle within the search gains nothing, so it counts as a draw too. That score depends on
    /// the line, and through the TT it could hide a mate in another line (the graph history
    /// interaction problem), so an exhaustive search plays on.
    #[inline(always)]
    fn is_draw(&mut self, node: &Node<T::State>) -> bool {
        let (shared, key) = (self.shared, T::key(node));
        (self.keys.push_and_find(node.ply, key, node.clock) && !shared.is_exhaustive)
            || (node.can_repeat_history() && shared.drawing_positions.contains(node.ply, key))
            || shared.tree.draw_rules(node).clock_has_run_out(node.clock)
    }

    #[inline(always)]
    fn static_evaluation(&self, node: &Node<T::State>) -> i32 {
        let evaluation = self.shared.tree.evaluate(self.cpu, node);
        evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Past the nominal depth, a side either captures or stands pat on the static evaluation.
    #[inline(always)]
    fn quiescence_search(
        &mut self,
        node: &Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let (tree, owed) = (&self.shared.tree, T::removals_owed(node));
        let is_too_deep = node.ply >= MAX_PLY - 1;
        // A side that owes a removal cannot stand pat.
        let mut best = -INFINITE;
        if owed == 0 || is_too_deep {
            best = self.static_evaluation(node);
            if depth <= -QUIESCENCE_PLIES || is_too_deep {
                return Ok(best);
            }
        }
        let mut picker = MovePicker::captures_only();
        while best < beta
            && let Some(edge) = picker.next(tree, &self.history, node)
        {
            let child = tree.child(node, edge);
            let score = self.search_move(node, child, depth, None, alpha.max(best), beta)?;
            if score > best.max(alpha) {
                self.update_pv(node, edge);
            }
            best = best.max(score);
            if owed > 1 {
                // Several removals have too many orders to try, and one order proves no loss.
                return Ok(best.max(-MAX_EVALUATION));
            }
        }
        Ok(best)
    }

    /// Searches a node that has depth left.
    #[inline(always)]
    fn main_search(
        &mut self,
        node: &Node<T::State>,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let (shared, ply) = (self.shared, node.ply as i32);
        // Mate distance pruning: no line from here can beat a quicker mate that is already known.
        if MATE - ply - 1 <= alpha || ply - MATE >= beta {
            return Ok((MATE - ply - 1).min(alpha).max(ply - MATE));
        }

        let is_non_pv = beta - alpha == 1;
        let key = self.tt_key(node);
        let tt_entry = shared.tt.probe(key);
        if is_non_pv
            && let Some(entry) = tt_entry
            && entry.depth >= depth
            && self.holds_at_this_clock(entry, node, depth)
        {
            let score = score_from_tt(entry.score, ply);
            if entry.bound.cuts_off(score, alpha, beta) {
                return Ok(score);
            }
        }

        let owes_removal = T::removals_owed(node) > 0;
        // A closure here would not be compiled for the chosen processor.
        let static_evaluation = match tt_entry {
            Some(entry) => entry.static_evaluation,
            None if owes_removal => 0,
            None => self.static_evaluation(node),
        };

        let probed = self.probe_tablebase(node, depth);
        if let Some((score, bound)) = probed {
            // Reading a file takes as long as many nodes.
            self.poll()?;
            if bound.cuts_off(score, alpha, beta) {
                let entry = TtEntry {
                    best_move: 0,
                    score: score_to_tt(score, ply),
                    static_evaluation,
                    depth: depth + PROBE_DEPTH,
                    bound,
                };
                shared.tt.store(key, entry);
                return Ok(score);
            }
        } else if is_non_pv && !owes_removal && self.is_futile(static_evaluation, depth, beta) {
            return Ok(static_evaluation.midpoint(beta));
        }

        let tt_move = tt_entry
            .and_then(|entry| T::Edge::from_bits(entry.best_move))
            .filter(|&edge| shared.tree.is_legal_tt_move(node, edge));
        let (score, best_move) = self.search_moves(node, tt_move, depth, alpha, beta)?;
        if let Some((probed, _)) = probed.filter(|_| mate_distance(score).is_none()) {
            return Ok(probed);
        }
        let entry = TtEntry {
            best_move: best_move.map_or(0, Edge::to_bits),
            score: score_to_tt(score, ply),
            static_evaluation,
            depth,
            bound: match best_move {
                None => Bound::Upper,
                Some(_) if score >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            },
        };
        shared.tt.store(key, entry);
        Ok(score)
    }

    /// The node's key, salted with all else that its score depends on.
    #[inline(always)]
    fn tt_key(&self, node: &Node<T::State>) -> TtKey {
        let mut key = TtKey {
            hash: T::hash(node),
            salted: T::key(node) ^ self.shared.tt.salt,
        };
        if node.can_repeat_history() {
            key.salted ^= self.shared.drawing_positions.salt(node.ply);
        }
        if self.is_clock_in_key(node) {
            let salt = scramble(node.clock.into());
            (key.hash, key.salted) = (key.hash ^ salt, key.salted ^ salt);
        }
        key
    }

    #[inline(always)]
    fn is_clock_in_key(&self, node: &Node<T::State>) -> bool {
        self.meets_ply_limit(node, self.shared.clock_horizon)
    }

    /// Whether the ply limit can end the game within the given number of `plies`.
    #[inline(always)]
    fn meets_ply_limit(&self, node: &Node<T::State>, plies: u32) -> bool {
        let draw_rules = self.shared.tree.draw_rules(node);
        draw_rules.clock_has_run_out(node.clock.saturating_add(plies))
    }

    /// An entry may have been stored with fewer plies on the clock. It then holds only if the ply
    /// limit lies beyond its mate, or beyond the depth.
    #[inline(always)]
    fn holds_at_this_clock(&self, entry: TtEntry, node: &Node<T::State>, depth: i32) -> bool {
        let horizon = mate_distance(entry.score).unwrap_or(depth);
        node.clock == 0 || !self.meets_ply_limit(node, horizon as u32) || self.is_clock_in_key(node)
    }

    /// A tablebase's score, just after a placement or a removal, when no clock or history can change
    /// it. A win or a loss is only a bound, because a search may yet find the mate.
    #[inline(always)]
    fn probe_tablebase(&self, node: &Node<T::State>, depth: i32) -> Option<(i32, Bound)> {
        if node.clock != 0 || (depth < PROBE_DEPTH && node.ply > 2) {
            return None;
        }
        let win = TABLEBASE_WIN - node.ply as i32;
        Some(match self.shared.tree.probe_tablebase(node)? {
            Wdl::Win => (win, Bound::Lower),
            Wdl::Loss => (-win, Bound::Upper),
            _ => (0, Bound::Exact),
        })
    }

    /// Reverse futility pruning: a shallow node whose static evaluation is far above beta is taken
    /// to fail high.
    #[inline(always)]
    fn is_futile(&self, static_evaluation: i32, depth: i32, beta: i32) -> bool {
        depth <= FUTILITY_DEPTH
            && static_evaluation - FUTILITY_MARGIN * depth >= beta
            && !is_decisive(beta)
            && !self.shared.is_exhaustive
    }

    /// The move loop. It returns the best score, and the best move if that beats alpha.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<T::State>,
        tt_move: Option<T::Edge>,
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(i32, Option<T::Edge>), Stopped> {
        let shared = self.shared;
        let (mut best_score, mut best_move) = (-INFINITE, None);
        let mut tried = ArrayVec::<T::Edge, 32>::new();
        let busy_nodes = shared.busy_nodes.as_ref().filter(|_| depth >= ABDADA_DEPTH);
        let mut picker = DeferringPicker::new(tt_move, busy_nodes);
        let mut first_unloaded = 1;
        while let Some(picked) = picker.next(&shared.tree, &self.history, node) {
            let (edge, index) = (picked.edge, picked.index);
            if self.is_late_removal(node, depth, index, best_score) {
                continue;
            }
            let child = shared.tree.child(node, edge);
            if depth > 1 {
                shared.tt.prefetch(self.cpu, T::hash(&child));
            }
            // A node that searches its second move usually searches them all, so their TT buckets
            // are loaded together.
            if cfg!(target_family = "wasm") && depth > 1 && index == first_unloaded {
                let edges = std::iter::once(edge).chain(picker.waiting());
                let hashes = edges.map(|edge| T::hash(&shared.tree.child(node, edge)));
                first_unloaded += shared.tt.load_together(hashes);
            }
            let reduction = (index > 0).then(|| self.late_move_reduction(depth, index));
            let score = self.search_move(node, child, depth, reduction, alpha, beta)?;
            best_score = best_score.max(score);
            if score >= beta {
                self.history.update(T::side(node), depth, edge, &tried);
                if edge.removed().is_none() && ends_turn::<T>(node, &child) {
                    self.history.set_killer(node.ply, edge);
                }
                return Ok((score, Some(edge)));
            }
            if score > alpha {
                (alpha, best_move) = (score, Some(edge));
                self.update_pv(node, edge);
            }
            // Moves past the first few dozen are not worth a penalty.
            let _ = tried.try_push(edge);
        }
        Ok((best_score, best_move))
    }

    /// Late move pruning, only where several removals are owed, since their orders multiply. While
    /// every move so far loses, none is pruned, so that a mate stays a proof.
    #[inline(always)]
    fn is_late_removal(&self, node: &Node<T::State>, depth: i32, index: usize, best: i32) -> bool {
        T::removals_owed(node) > 1
            && index > depth as usize
            && best >= -MAX_EVALUATION
            && !self.shared.is_exhaustive
    }

    /// Late move reductions: how much less deep to try the move at `index` of the ordering.
    #[inline(always)]
    pub fn late_move_reduction(&self, depth: i32, index: usize) -> i32 {
        if depth < 3 || self.shared.is_exhaustive {
            return 0;
        }
        let logarithm = |n: usize| self.logarithms[n.min(self.logarithms.len() - 1)];
        let plies = logarithm(depth as usize) * logarithm(index + 1) * REDUCTION_FACTOR;
        (plies as i32).min(depth - 2)
    }

    /// Makes the node's principal variation `edge`, followed by its child's.
    fn update_pv(&mut self, node: &Node<T::State>, edge: T::Edge) {
        let (own, deeper) = self.pv_table[T::height(node)..].split_at_mut(1);
        own[0].clear();
        own[0].push(edge);
        own[0].extend(deeper[0].iter().copied());
    }
}

#[inline(always)]
fn ends_turn<T: GameTree>(parent: &Node<T::State>, child: &Node<T::State>) -> bool {
    !T::HAS_ATOMIC_ACTIONS || child.ply > parent.ply
}
