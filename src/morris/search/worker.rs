//! One thread's search of the tree: principal variation search, then captures.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::claims::Agenda;
use super::look_up;
use super::node::Node;
use super::ordering::{History, Picker};
use super::path::Path;
use super::score::{
    GREATEST_GUESS, INFINITE, MATE, MAX_PLY, is_decisive, mate_distance, seen_from,
};
use super::shared::Shared;
use super::transpositions::{Bound, Entry};
use super::tuning::TUNING;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{PackedMove, Wdl};

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 256;

/// The search was told to stop, so there is no score.
pub struct Stopped;

pub struct Worker<'a, C> {
    cpu: C,
    shared: &'a Shared<'a>,
    path: Path,
    history: History,
    /// The best line found from each ply of the path.
    pub lines: Vec<ArrayVec<PackedMove, MAX_PLY>>,
    logarithms: [f32; 64],
    /// Nodes not yet added to the shared count.
    uncounted: u64,
    pub deepest_ply: usize,
    pub may_stop: bool,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, shared: &'a Shared<'a>, path: Path) -> Self {
        Self {
            cpu,
            shared,
            path,
            history: History::new(),
            lines: vec![ArrayVec::new(); MAX_PLY + 1],
            logarithms: std::array::from_fn(|n| (n.max(1) as f32).ln()),
            uncounted: 0,
            deepest_ply: 0,
            may_stop: false,
        }
    }

    /// Searches a move's node: the first move in full, a later one by proving that it is no better.
    /// The window and the score are those of the side that moved.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        child: Node,
        depth: i32,
        reduction: Option<i32>,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        if let Some(reduction) = reduction {
            let mut score = -self.search(child, depth - reduction, -alpha - 1, -alpha)?;
            if score > alpha && reduction > 0 {
                score = -self.search(child, depth, -alpha - 1, -alpha)?;
            }
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.search(child, depth, -beta, -alpha)?)
    }

    /// The score of `node`: exact inside the window, a bound outside it.
    fn search(&mut self, node: Node, depth: i32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        tuned!(self.cpu, {
            self.visit(node)?;
            if let Some(score) = self.final_score(node) {
                Ok(score)
            } else if depth <= 0 || node.ply >= MAX_PLY - 1 {
                self.search_captures(node, depth, alpha, beta)
            } else {
                self.search_all(node, depth, alpha, beta)
            }
        })
    }

    #[inline(always)]
    fn visit(&mut self, node: Node) -> Result<(), Stopped> {
        self.lines[node.ply].clear();
        self.deepest_ply = self.deepest_ply.max(node.ply);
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
        let is_over = self.count_nodes() >= shared.node_limit
            || shared.is_finished.load(Relaxed)
            || shared.timer.must_stop();
        if is_over && self.may_stop {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// The nodes that all threads have searched.
    pub fn count_nodes(&mut self) -> u64 {
        let own = std::mem::take(&mut self.uncounted);
        self.shared.nodes.fetch_add(own, Relaxed) + own
    }

    #[inline(always)]
    fn final_score(&mut self, node: Node) -> Option<i32> {
        let Some((verdict, _)) = self.shared.variant.terminal(node.layout) else {
            let is_draw = self.path.repeats(node.ply, node.layout, node.clock)
                || self.shared.draw_rules.clock_has_run_out(node.clock);
            return is_draw.then_some(0);
        };
        Some(match verdict {
            Wdl::Win => MATE - node.ply as i32,
            Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss => 0,
            Wdl::Loss => node.ply as i32 - MATE,
        })
    }

    #[inline(always)]
    fn guess(&self, node: Node) -> i32 {
        self.shared
            .evaluation
            .score(self.cpu, self.shared.variant, node.layout)
            .clamp(-GREATEST_GUESS, GREATEST_GUESS)
    }

    /// Past the nominal depth, a side either closes a mill or lets the evaluation stand.
    #[inline(always)]
    fn search_captures(
        &mut self,
        node: Node,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let mut best = self.guess(node);
        if depth <= -TUNING.capture_plies || node.ply >= MAX_PLY - 1 {
            return Ok(best);
        }
        let mut picker = Picker::of_mills(node.layout);
        while best < beta
            && let Some(played) = picker.next(self.shared.variant, &self.history, node.ply)
        {
            let score =
                self.try_move(node.after(played), depth - 1, None, alpha.max(best), beta)?;
            if score > best.max(alpha) {
                self.extend_line(node.ply, played);
            }
            best = best.max(score);
        }
        Ok(best)
    }

    #[inline(always)]
    fn search_all(
        &mut self,
        node: Node,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let ply = node.ply as i32;
        // No line from here can beat a quicker end that is already known.
        if MATE - ply - 1 <= alpha || ply - MATE >= beta {
            return Ok((MATE - ply - 1).min(alpha).max(ply - MATE));
        }
        let entry = self.shared.transpositions.get(node.layout);
        let is_scout = beta - alpha == 1;
        if is_scout
            && let Some(entry) = entry
            && self.may_trust(entry, node, depth)
        {
            let score = seen_from(entry.score, -ply);
            if entry.settles(score, alpha, beta) {
                return Ok(score);
            }
        }
        // A closure here would not be compiled for the chosen processor.
        let guess = match entry {
            Some(entry) => entry.guess,
            None => self.guess(node),
        };
        let known = look_up::score(self.shared, node, depth);
        if let Some(score) = known {
            // Reading a file takes as long as many nodes.
            self.poll()?;
            let entry = look_up::entry(score, guess, node, depth);
            if entry.settles(score, alpha, beta) {
                self.shared.transpositions.put(node.layout, entry);
                return Ok(score);
            }
        } else if is_scout && self.is_far_ahead(guess, depth, beta) {
            return Ok(guess.midpoint(beta));
        }
        let hint = entry.and_then(|entry| entry.best);
        let (score, best) = self.search_moves(node, hint, depth, alpha, beta)?;
        if let Some(known) = known.filter(|_| mate_distance(score).is_none()) {
            return Ok(known);
        }
        let entry = Entry {
            best,
            score: seen_from(score, ply),
            guess,
            depth,
            bound: match best {
                None => Bound::Upper,
                Some(_) if score >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            },
        };
        self.shared.transpositions.put(node.layout, entry);
        Ok(score)
    }

    /// Entries do not record the clock, so none is used where the ply limit could change it.
    #[inline(always)]
    fn may_trust(&self, entry: Entry, node: Node, depth: i32) -> bool {
        let horizon = mate_distance(entry.score).unwrap_or(depth);
        let is_in_time = node.clock == 0
            || !self
                .shared
                .draw_rules
                .clock_has_run_out(node.clock.saturating_add(horizon as u32));
        entry.depth >= depth && is_in_time
    }

    /// There is no null move: in a game full of zugzwang, passing proves nothing.
    #[inline(always)]
    fn is_far_ahead(&self, guess: i32, depth: i32, beta: i32) -> bool {
        depth <= TUNING.futility_depth
            && guess - TUNING.futility_margin * depth >= beta
            && !is_decisive(beta)
            && !self.shared.is_exhaustive
    }

    /// The best score, and its move if that beats alpha.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: Node,
        hint: Option<PackedMove>,
        depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<(i32, Option<PackedMove>), Stopped> {
        let (mut best_score, mut best) = (-INFINITE, None);
        let mut failures = ArrayVec::<PackedMove, 32>::new();
        let claims = self
            .shared
            .claims
            .as_ref()
            .filter(|_| depth >= TUNING.sharing_depth);
        let mut agenda = Agenda::new(node, hint, claims);
        while let Some(task) = agenda.next(self.shared.variant, &self.history, node) {
            let (played, earlier) = (task.played, task.earlier);
            let child = node.after(played);
            if depth > 1 {
                self.shared.transpositions.prefetch(self.cpu, child.layout);
            }
            let reduction = (earlier > 0).then(|| self.reduction(depth, earlier));
            let score = self.try_move(child, depth - 1, reduction, alpha, beta)?;
            best_score = best_score.max(score);
            if score >= beta {
                self.history.learn(node.ply, depth, played, &failures);
                return Ok((score, Some(played)));
            }
            if score > alpha {
                (alpha, best) = (score, Some(played));
                self.extend_line(node.ply, played);
            }
            // Moves past the first few dozen are too late to learn from.
            let _ = failures.try_push(played);
        }
        Ok((best_score, best))
    }

    /// How much shallower to try a move that comes after `earlier` others.
    #[inline(always)]
    pub fn reduction(&self, depth: i32, earlier: usize) -> i32 {
        if depth < 3 || self.shared.is_exhaustive {
            return 0;
        }
        let logarithm = |n: usize| self.logarithms[n.min(self.logarithms.len() - 1)];
        let plies = logarithm(depth as usize) * logarithm(earlier + 1) * TUNING.reduction;
        (plies as i32).min(depth - 2)
    }

    fn extend_line(&mut self, ply: usize, played: PackedMove) {
        let (line, deeper) = self.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(played);
        line[0].extend(deeper[0].iter().copied());
    }
}
