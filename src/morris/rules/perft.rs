//! Counting the lines of play to a depth, which tests the rules and times the move generator.

use std::sync::atomic::{AtomicBool, Ordering};

use super::layout::Layout;
use super::moves::{Move, MoveList};
use super::position::Position;
use super::variant::Variant;
use crate::morris::hardware::cpu::{Cpu, tuned, with_best_cpu};

/// The deepest count that may be asked for. It bounds the recursion.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// Each legal move with the number of lines of `depth` plies (1 or more) that start with it.
/// There is no answer if `stop` cuts the count short.
pub fn perft(position: &Position, depth: u32, stop: &AtomicBool) -> Option<Vec<(Move, u64)>> {
    let below = |layout| match depth {
        0 | 1 => Some(1),
        _ => with_best_cpu!(|cpu| count(cpu, position.variant, layout, depth - 1, stop)),
    };
    let moves = position.legal_moves();
    moves
        .into_iter()
        .map(|first| Some((first, below(position.layout.after(first))?)))
        .collect()
}

fn count(
    cpu: impl Cpu,
    variant: Variant,
    layout: Layout,
    depth: u32,
    stop: &AtomicBool,
) -> Option<u64> {
    tuned!(cpu, {
        if depth == 1 || variant.ending(layout).is_some() {
            return Some(count_leaves(variant, layout));
        }
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let mut total = 0;
        // Filled in place: returning a list would copy all of its room.
        let mut moves = MoveList::new();
        variant.add_mill_moves(layout, &mut moves);
        variant.add_quiet_moves(layout, &mut moves);
        for &played in &moves {
            let next = layout.after(played);
            total += match depth {
                2 => count_leaves(variant, next),
                _ => count(cpu, variant, next, depth - 1, stop)?,
            };
        }
        Some(total)
    })
}

#[inline(always)]
fn count_leaves(variant: Variant, layout: Layout) -> u64 {
    variant
        .ending(layout)
        .map_or(variant.count_moves(layout).into(), |_| 0)
}
