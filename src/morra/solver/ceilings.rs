//! Proof of how much a seat can get by its best reply, when all the others keep to their mixes.
//!
//! A table is a ceiling on that if no hand raises any entry in expectation, and every entry from
//! which the seat can keep the game going for ever is worth a draw at least. Small steps prove
//! nothing, so the best reply is solved nearly, lifted by a margin, and then checked to be a ceiling.

use super::graph::{Graph, Scores};
use super::linear::{ROUNDING, dot, greatest};
use super::matrix::{Mix, hand_values, sum_odds};
use crate::morra::rules::{MAX_PLAYERS, SUMS};

/// Bound the time spent on one margin.
const MAX_UPDATES: usize = 50_000_000;
const MAX_SWEEPS: usize = 2_000;
const MIN_SWEEPS: usize = 200;

/// For each state and role, a score that no reply exceeds. The search starts from `table`, and
/// raises `margin` until the proof holds.
pub fn find(
    graph: &Graph,
    mixes: &[[Mix; 2]],
    mut table: Vec<Scores>,
    mut margin: f64,
) -> Vec<Scores> {
    let reply = BestReply::new(graph, mixes);
    let mut limit = graph.sweeps_within(MAX_UPDATES).min(MAX_SWEEPS);
    while margin < 1.0 {
        reply.settles(&mut table, margin / 100.0, limit);
        for &state in &graph.core {
            for score in &mut table[state][..graph.players] {
                *score = (*score + margin).min(1.0);
            }
        }
        if reply.settles(&mut table, ROUNDING, limit) {
            reply.sweep(&mut table, &graph.fringe);
            return table;
        }
        // A wider margin is proved in fewer sweeps.
        (margin, limit) = (4.0 * margin, (limit / 2).max(MIN_SWEEPS));
    }
    graph.table(1.0)
}

/// Whether no entry of `table` is more than `slack` short of what the rules for a ceiling ask.
pub fn nearly_hold(graph: &Graph, mixes: &[[Mix; 2]], table: &[Scores], slack: f64) -> bool {
    let reply = BestReply::new(graph, mixes);
    let holds = |state: usize, role: usize| {
        let ceiling = table[state][role] + slack;
        let best = reply.best(state, role, &graph.by_sum(table, state, role));
        best <= ceiling && (!reply.can_stall[state][role] || graph.draw() <= ceiling)
    };
    (0..graph.live_states()).all(|state| (0..graph.players).all(|role| holds(state, role)))
}

struct BestReply<'a> {
    graph: &'a Graph,
    mixes: &'a [[Mix; 2]],
    /// Whether the role can make sure of endless play.
    can_stall: Vec<[bool; MAX_PLAYERS]>,
}

impl<'a> BestReply<'a> {
    fn new(graph: &'a Graph, mixes: &'a [[Mix; 2]]) -> Self {
        let mut can_stall = vec![[true; MAX_PLAYERS]; graph.live_states()];
        can_stall.resize(graph.all_states(), [false; MAX_PLAYERS]);
        let mut reply = Self {
            graph,
            mixes,
            can_stall,
        };
        while reply.rule_out_stalls() {}
        reply
    }

    /// Strikes out each entry at which every hand may lead to one already struck out.
    fn rule_out_stalls(&mut self) -> bool {
        let mut changed = false;
        for state in self.graph.states() {
            for role in 0..self.graph.players {
                if self.can_stall[state][role] {
                    let later = self.graph.next_role(role);
                    let risk = |next: u32| -f64::from(!self.can_stall[next as usize][later]);
                    if self.best(state, role, &self.graph.next[state].map(risk)) < 0.0 {
                        self.can_stall[state][role] = false;
                        changed = true;
                    }
                }
            }
        }
        changed
    }

    /// Sweeps until no entry rises by more than `tolerance`, and says whether that happened.
    fn settles(&self, table: &mut [Scores], tolerance: f64, limit: usize) -> bool {
        (0..limit).any(|_| self.sweep(table, &self.graph.core) <= tolerance)
    }

    /// Replaces each entry by the worth of its best hand, and gives the greatest rise.
    fn sweep(&self, table: &mut [Scores], states: &[usize]) -> f64 {
        let mut rise = 0.0;
        for &state in states {
            for role in 0..self.graph.players {
                let mut best = self.best(state, role, &self.graph.by_sum(table, state, role));
                if self.can_stall[state][role] {
                    // Only part of a fall is taken, or values could chase each other round a cycle.
                    best = greatest([best, best.midpoint(table[state][role]), self.graph.draw()]);
                }
                rise = greatest([rise, best - table[state][role]]);
                table[state][role] = best;
            }
        }
        rise
    }

    /// The most that `role` can expect of this round.
    #[inline]
    fn best(&self, state: usize, role: usize, by_sum: &[f64; SUMS]) -> f64 {
        let mixes = &self.mixes[state];
        match role {
            0 | 1 => greatest(hand_values(by_sum, &mixes[1 - role])),
            _ => dot(by_sum, &sum_odds(mixes)),
        }
    }
}
