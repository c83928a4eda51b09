//! Deciding the positions of one moving-phase slice, in which the waiting side's men are fixed.
//!
//! A dense frontier is retracted a plane at a time, and a sparse one a position at a time.

use super::captures::{CaptureTable, Captures};
use super::context::{Context, Sets};
use super::frontier::Sparse;
use super::membership::Membership;
use super::plane;
use super::retraction::{Phase, Retraction};
use super::wdl_table::{BLESSED_LOSS, CURSED_WIN, DRAW, WIN};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::{Bitboard, set_bits};
use crate::morris::tablebase::Material;

/// With more frontier positions than this for each word, it is faster to retract the whole plane.
const DENSE_LOSSES_PER_WORD: f32 = 0.8;
const DENSE_WINS_PER_WORD: f32 = 0.4;

pub const PLANES: usize = 2;

/// The positions of a slice that have no result yet.
pub struct Undecided<'a> {
    pub fixed: Bitboard,
    pub open: &'a mut [u64],
    /// The open positions that no capture saves from a loss.
    pub losable: &'a mut [u64],
}

/// Positions whose best capture leads to a cursed win or a blessed loss. They are set aside until
/// the distance passes the ply limit.
#[derive(Clone, Default)]
pub struct DeferredCaptures {
    cursed: Vec<u32>,
    blessed: Vec<u32>,
}

impl DeferredCaptures {
    pub fn is_empty(&self) -> bool {
        self.cursed.is_empty() && self.blessed.is_empty()
    }
}

/// One thread's buffers for deciding slices. Each method leaves the positions that it decides in
/// `found`.
pub struct Decider<'a, C> {
    context: &'a Context<'a, C>,
    sets: &'a Sets,
    phase: Phase,
    all: &'a [u64],
    retraction: Retraction<'a, C>,
    captures: Captures<'a, C>,
    nothing: Vec<u64>,
    after: Vec<u64>,
    before: Vec<u64>,
    predecessors: Vec<Bitboard>,
    candidates: Vec<u32>,
    pub found: Vec<u32>,
}

impl<'a, C: Cpu> Decider<'a, C> {
    pub fn new(
        context: &'a Context<C>,
        material: Material,
        membership: &'a Membership,
        capture_table: Option<&'a CaptureTable<'a>>,
    ) -> Self {
        let (phase, all) = (Phase::of(context, material), &membership.holders().all);
        let nothing = vec![0; all.len()];
        Self {
            context,
            sets: context.sets(material.mover),
            phase,
            all,
            retraction: Retraction::new(context, membership, phase),
            captures: Captures::new(context, capture_table, all.len()),
            after: nothing.clone(),
            before: nothing.clone(),
            nothing,
            predecessors: Vec::new(),
            candidates: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Starts a slice, and finds the positions that a capture wins.
    pub fn win_by_capture(&mut self, slice: &mut Undecided<'_>) -> DeferredCaptures {
        self.retraction.enter(slice.fixed);
        self.captures
            .evaluate(slice.fixed, &self.retraction.with_mill);
        slice.open.copy_from_slice(self.all);
        slice.losable.copy_from_slice(self.all);
        let (met, mut deferred) = (&self.captures.met, DeferredCaptures::default());
        self.found.clear();
        for target in [WIN, CURSED_WIN, DRAW, BLESSED_LOSS] {
            if target != WIN && met[target] == met[target - 1] {
                continue;
            }
            self.retraction
                .retract(&self.nothing, &met[target], &mut self.before);
            tuned!(self.context.cpu, {
                plane::update(&mut self.before, slice.losable, |met, losable| {
                    met & losable
                });
                plane::update(slice.losable, &self.before, |losable, met| losable & !met);
                match target {
                    WIN => plane::list(&self.before, &mut self.found),
                    CURSED_WIN => plane::list(&self.before, &mut deferred.cursed),
                    BLESSED_LOSS => plane::list(&self.before, &mut deferred.blessed),
                    _ => {}
                }
            });
            if target == WIN {
                slice.open.copy_from_slice(slice.losable);
            }
        }
        deferred
    }

    /// Finds the positions that have no quiet move and no capture that avoids a loss. It must
    /// directly follow [`Self::win_by_capture`]. Those with no move at all are returned, and not
    /// left in `found`.
    pub fn lose_at_once(&mut self, slice: &mut Undecided<'_>) -> Vec<u32> {
        self.found.clear();
        // A flying side always has a quiet move.
        if self.phase == Phase::Sliding && !plane::is_empty(slice.losable) {
            self.before.copy_from_slice(slice.losable);
            self.retraction.discard_mobile(&mut self.before);
            self.candidates.clear();
            plane::list(&self.before, &mut self.candidates);
            let no_wins = std::mem::take(&mut self.nothing);
            tuned!(self.context.cpu, self.lose_candidates(slice, &no_wins));
            self.nothing = no_wins;
        }
        let (board, fixed) = (self.context.board, slice.fixed);
        let mut found = std::mem::take(&mut self.found);
        let is_blocked = |rank: &mut u32| {
            let men = self.men(*rank as usize, fixed);
            board.edges_between(men, board.points() & !(men | fixed)) == 0
        };
        let blocked = found.extract_if(.., is_blocked).collect();
        self.found = found;
        blocked
    }

    /// Finds the positions with a quiet move into one of the other side's new `losses`.
    pub fn win(&mut self, slice: &mut Undecided<'_>, losses: &Sparse) {
        self.found.clear();
        tuned!(self.context.cpu, {
            if !self.is_dense(losses, DENSE_LOSSES_PER_WORD) {
                self.list_predecessors(slice.fixed, losses, slice.open);
                for &rank in &self.candidates {
                    if plane::is_set(slice.open, rank as usize) {
                        slice.close(rank, &mut self.found);
                    }
                }
            } else if !plane::is_empty(slice.open) {
                self.after.fill(0);
                for &(index, word) in losses {
                    self.after[index] = word;
                }
                self.retraction.enter(slice.fixed);
                self.retraction
                    .retract(&self.after, &self.nothing, &mut self.before);
                plane::update(&mut self.before, slice.open, |won, open| won & open);
                slice.close_all(&self.before, &mut self.found);
            }
        });
    }

    /// Finds the positions that are now lost, since their last safe move led to one of the other
    /// side's new `wins`.
    pub fn lose(&mut self, slice: &mut Undecided<'_>, wins: &Sparse, all_wins: &[u64]) {
        self.found.clear();
        tuned!(self.context.cpu, {
            if self.is_dense(wins, DENSE_WINS_PER_WORD) {
                self.lose_any(slice, all_wins);
            } else {
                self.list_predecessors(slice.fixed, wins, slice.losable);
                self.lose_candidates(slice, all_wins);
            }
        });
    }

    /// Adds to `found` the positions that only a cursed capture wins.
    pub fn win_deferred(&mut self, slice: &mut Undecided<'_>, deferred: &DeferredCaptures) {
        for &rank in &deferred.cursed {
            if plane::is_set(slice.open, rank as usize) {
                slice.close(rank, &mut self.found);
            }
        }
    }

    /// Past the ply limit, a capture into a blessed loss no longer counts as an escape. This adds
    /// to `found` the positions that have no other.
    pub fn lose_deferred(
        &mut self,
        slice: &mut Undecided<'_>,
        deferred: &DeferredCaptures,
        all_wins: &[u64],
    ) {
        for &rank in &deferred.blessed {
            if plane::is_set(slice.open, rank as usize) {
                plane::set(slice.losable, rank as usize);
            }
        }
        if !deferred.blessed.is_empty() {
            self.lose_any(slice, all_wins);
        }
    }

    /// Adds to `found` every position whose quiet moves all lead to `all_wins`.
    fn lose_any(&mut self, slice: &mut Undecided<'_>, all_wins: &[u64]) {
        tuned!(self.context.cpu, {
            if self.phase == Phase::Sliding && plane::count(slice.losable) < 2 * self.all.len() {
                self.candidates.clear();
                plane::list(slice.losable, &mut self.candidates);
                self.lose_candidates(slice, all_wins);
            } else if !plane::is_empty(slice.losable) {
                plane::combine(&mut self.after, self.all, all_wins, |all, wins| all & !wins);
                self.retraction.enter(slice.fixed);
                self.retraction
                    .retract(&self.after, &self.nothing, &mut self.before);
                plane::update(&mut self.before, slice.losable, |escapes, losable| {
                    losable & !escapes
                });
                slice.close_all(&self.before, &mut self.found);
            }
        });
    }

    /// A flying side has so many moves and such short slices that whole planes are always faster.
    #[inline(always)]
    fn is_dense(&self, frontier: &Sparse, per_word: f32) -> bool {
        let count: u32 = frontier.iter().map(|(_, word)| word.count_ones()).sum();
        count > 0
            && (self.phase == Phase::Flying || count as f32 > per_word * self.all.len() as f32)
    }

    #[inline(always)]
    fn men(&self, rank: usize, fixed: Bitboard) -> Bitboard {
        Bitboard(
            self.context
                .cpu
                .deposit(self.sets.in_order[rank].into(), (!fixed).into()) as u32,
        )
    }

    #[inline(always)]
    fn rank(&self, men: Bitboard, fixed: Bitboard) -> usize {
        self.sets
            .rank(self.context.cpu.extract(men.into(), (!fixed).into()))
    }

    /// Lists as candidates the positions in `among` that have a quiet slide into `frontier`. The
    /// list may have duplicates.
    #[inline(always)]
    fn list_predecessors(&mut self, fixed: Bitboard, frontier: &Sparse, among: &[u64]) {
        let board = self.context.board;
        let mut predecessors = std::mem::take(&mut self.predecessors);
        predecessors.clear();
        for &(index, word) in frontier {
            for bit in set_bits(word) {
                let men = self.men(index * 64 + bit, fixed);
                let edges = board
                    .edges_between(men & !board.in_mills(men), board.points() & !(men | fixed));
                let mut each_edge = set_bits(edges);
                predecessors.extend(
                    (0..edges.count_ones())
                        .map(|_| men ^ board.ends(each_edge.next().unwrap_or(0))),
                );
            }
        }
        // The lookups of a chunk have no branch between them, so their cache misses overlap.
        self.candidates.clear();
        for chunk in predecessors.chunks(64) {
            let (mut ranks, mut wanted) = ([0; 64], 0);
            for (index, (rank, &men)) in ranks.iter_mut().zip(chunk).enumerate() {
                *rank = self.rank(men, fixed) as u32;
                wanted |= u64::from(plane::is_set(among, *rank as usize)) << index;
            }
            self.candidates
                .extend(set_bits(wanted).map(|index| ranks[index]));
        }
        self.predecessors = predecessors;
    }

    #[inline(always)]
    fn lose_candidates(&mut self, slice: &mut Undecided<'_>, all_wins: &[u64]) {
        for &rank in &self.candidates {
            if !self.has_escape(rank, slice.fixed, all_wins)
                && plane::is_set(slice.losable, rank as usize)
            {
                slice.close(rank, &mut self.found);
            }
        }
    }

    #[inline(always)]
    fn has_escape(&self, rank: u32, fixed: Bitboard, all_wins: &[u64]) -> bool {
        let (board, men) = (self.context.board, self.men(rank as usize, fixed));
        for edge in set_bits(board.edges_between(men, board.points() & !(men | fixed))) {
            let after = men ^ board.ends(edge);
            if !plane::is_set(all_wins, self.rank(after, fixed))
                && board.in_mills(after).is_subset_of(men)
            {
                return true;
            }
        }
        false
    }
}

impl Undecided<'_> {
    #[inline(always)]
    fn close(&mut self, rank: u32, found: &mut Vec<u32>) {
        plane::clear(self.open, rank as usize);
        plane::clear(self.losable, rank as usize);
        found.push(rank);
    }

    #[inline(always)]
    fn close_all(&mut self, decided: &[u64], found: &mut Vec<u32>) {
        plane::update(self.open, decided, |open, decided| open & !decided);
        plane::update(self.losable, decided, |losable, decided| losable & !decided);
        plane::list(decided, found);
    }
}
