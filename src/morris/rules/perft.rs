//! Perft: counting the lines of play to a depth, which tests the move generators and times them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::bitboard::Bitboard;
use super::fast::{FastRules, Layout, MoveList};
use super::general::State;
use super::keys::Rules;
use super::moves::{Action, Move};
use super::position::Position;
use crate::morris::hardware::cpu::{Cpu, tuned, with_best_cpu};
use crate::yielding::yield_point;

/// The deepest count that may be asked for. It bounds the recursion.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// The number of lines of `depth` plies, 1 or more, that start with a legal move. There is no
/// answer if `stop` cuts the count short.
pub fn perft(position: &Position, first: Move, depth: u32, stop: &AtomicBool) -> Option<u64> {
    let next = position.after(first);
    match next.variant.fast_rules() {
        _ if depth <= 1 => Some(1),
        Some(rules) => with_best_cpu!(|cpu| count_fast(cpu, rules, next.layout(), depth - 1, stop)),
        None => general_perft(&next, depth - 1, stop),
    }
}

/// The number of lines of `depth` plies, 1 or more, by the general path whatever the variant.
pub fn general_perft(position: &Position, depth: u32, stop: &AtomicBool) -> Option<u64> {
    with_best_cpu!(|cpu| count_general(cpu, position.rules(), &position.state, depth, stop))
}

fn count_fast(
    cpu: impl Cpu,
    rules: FastRules,
    layout: Layout,
    depth: u32,
    stop: &AtomicBool,
) -> Option<u64> {
    tuned!(cpu, {
        if depth == 1 || rules.terminal(layout).is_some() {
            return Some(count_leaves(rules, layout));
        }
        yield_point();
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let mut total = 0;
        // The list is filled in place, because returning it would copy its whole capacity.
        let mut moves = MoveList::new();
        rules.add_mill_moves(layout, &mut moves);
        rules.add_quiet_moves(layout, &mut moves);
        for &played in &moves {
            let next = layout.after(played);
            total += match depth {
                2 => count_leaves(rules, next),
                _ => count_fast(cpu, rules, next, depth - 1, stop)?,
            };
        }
        Some(total)
    })
}

/// Bulk counting: the last ply's moves are counted without being made.
#[inline(always)]
fn count_leaves(rules: FastRules, layout: Layout) -> u64 {
    rules
        .terminal(layout)
        .map_or(rules.count_moves(layout).into(), |_| 0)
}

fn count_general(
    cpu: impl Cpu,
    rules: &Rules,
    state: &State,
    depth: u32,
    stop: &AtomicBool,
) -> Option<u64> {
    tuned!(cpu, {
        yield_point();
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        if depth == 1
            && let Some(leaves) = count_general_leaves(cpu, rules, state, stop)
        {
            return Some(leaves);
        }
        if rules.outcome(state).is_some() {
            return Some(0);
        }
        let mut total = Some(0);
        rules.for_each_action(
            state,
            #[inline(always)]
            |action| {
                let next = rules.after(state, action);
                let lines = match depth - u32::from(!next.continues_turn_of(state.turn)) {
                    0 => Some(1),
                    left => count_general(cpu, rules, &next, left, stop),
                };
                total = total.zip(lines).map(|(total, lines)| total + lines);
            },
        );
        total
    })
}

/// Bulk counting on the general path: only the actions that may lead to a removal are made. It
/// gives no count in the rare states that need every action made, or once it is stopped.
#[inline(always)]
fn count_general_leaves(
    cpu: impl Cpu,
    rules: &Rules,
    state: &State,
    stop: &AtomicBool,
) -> Option<u64> {
    let is_last_placement = state.hands[0] + state.hands[1] == 1;
    if state.owes_removal() || is_last_placement || rules.first_mill_wins || state.is_short_of_men()
    {
        return None;
    }
    let capturing = rules.capturing_points(state);
    let (mut total, mut reached) = (Some(0), Bitboard::EMPTY);
    rules.for_each_origin(
        state,
        #[inline(always)]
        |from, destinations| {
            reached |= destinations;
            total = total.map(|total| total + u64::from((destinations & !capturing).len()));
            for to in destinations & capturing {
                let next = rules.after(state, Action::step(from, to));
                let turns = if !next.continues_turn_of(state.turn) {
                    Some(1)
                } else if next.owed[state.turn as usize] == 1 && !next.ends_placing {
                    Some(rules.removable(&next).len().into())
                } else {
                    count_general(cpu, rules, &next, 1, stop)
                };
                total = total.zip(turns).map(|(total, turns)| total + turns);
            }
        },
    );
    total.filter(|_| !reached.is_empty())
}
