//! The root of the search: one iteration over the moves to choose among.

use std::cmp::Reverse;

use super::node::Node;
use super::score::{INFINITE, is_decisive, mate_distance};
use super::tuning::TUNING;
use super::worker::{Stopped, Worker};
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::PackedMove;

/// A move at the root, with the line and the score from its latest exact search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub pv: Vec<PackedMove>,
    pub score: i32,
    pub depth: u32,
}

impl Line {
    pub fn ends_game(&self) -> bool {
        mate_distance(self.score).is_some()
    }

    pub(super) fn unsearched(first: PackedMove) -> Self {
        Self {
            pv: vec![first],
            score: -INFINITE,
            depth: 0,
        }
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// Brings the best `wanted` lines to the front, in order. If it is stopped, the first line is
    /// still the best one known.
    pub fn iterate(
        &mut self,
        root: Node,
        lines: &mut [Line],
        wanted: usize,
        depth: u32,
    ) -> Result<(), Stopped> {
        for rank in 0..wanted {
            self.find_best(root, &mut lines[rank..], depth)?;
            lines[..=rank].sort_by_key(|line| Reverse(line.score));
        }
        Ok(())
    }

    /// Searches in a narrow window round the last score, and widens it until the score fits.
    fn find_best(&mut self, root: Node, lines: &mut [Line], depth: u32) -> Result<(), Stopped> {
        let expected = lines[0].score;
        let mut width = if depth < 4 || is_decisive(expected) {
            2 * INFINITE
        } else {
            TUNING.aspiration
        };
        let (mut alpha, mut beta) = (expected - width, expected + width);
        loop {
            let score =
                self.search_root(root, lines, depth, alpha.max(-INFINITE), beta.min(INFINITE))?;
            width *= 2;
            if score <= alpha {
                alpha = score - width;
            } else if score >= beta {
                beta = score + width;
            } else {
                return Ok(());
            }
        }
    }

    fn search_root(
        &mut self,
        root: Node,
        lines: &mut [Line],
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let mut best = -INFINITE;
        for index in 0..lines.len() {
            let first = lines[index].pv[0];
            let reduction = (index > 0).then(|| (self.reduction(depth as i32, index) - 1).max(0));
            let score =
                self.try_move(root.after(first), depth as i32 - 1, reduction, alpha, beta)?;
            best = best.max(score);
            if score > alpha {
                // A move that fails high is already known to be better, though its line is not.
                if score < beta || index > 0 {
                    let pv = std::iter::once(first)
                        .chain(self.lines[1].iter().copied())
                        .collect();
                    lines[index] = Line { pv, score, depth };
                }
                lines[..=index].rotate_right(1);
                alpha = score;
            }
            if score >= beta {
                break;
            }
        }
        Ok(best)
    }
}
