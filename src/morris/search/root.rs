//! The root of the search: the moves to choose among, and one iteration over them.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::score::{INFINITE, is_decisive, mate_distance};
use super::tree::GameTree;
use super::worker::{Stopped, Worker};
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::{Action, Move, Position, Rules, State};

/// Half the width of the first aspiration window.
const ASPIRATION_MARGIN: i32 = 16;
/// The most states that are listed on the way through the root's removals.
const MAX_LISTED_STATES: usize = 512;

/// A root move, with the line and the score from its latest search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootLine {
    /// The move as [`root_moves`] gave it.
    root_move: Move,
    /// The principal variation as whole turns, which is empty until the move has been searched.
    pub pv: Vec<Move>,
    pub score: i32,
    pub depth: u32,
}

impl RootLine {
    pub fn is_mate(&self) -> bool {
        mate_distance(self.score).is_some()
    }

    pub(super) fn unsearched(root_move: Move) -> Self {
        Self {
            root_move,
            pv: Vec::new(),
            score: -INFINITE,
            depth: 0,
        }
    }
}

/// The moves that a search chooses among: those that begin with one of `wanted`, or else all.
///
/// They are whole turns, and if several orders of removals lead to the same state, only one is
/// listed. Where even that would be too many, they are only the starts of turns, and the search
/// finishes each.
pub fn root_moves(position: &Position, wanted: &[Move]) -> Vec<Move> {
    let mut seen = HashSet::new();
    let mut starts = wanted.to_vec();
    starts.retain(|&start| seen.insert(start) && position.check(start).is_ok());
    if position.variant().fast_rules().is_some() {
        let mut moves = position.legal_moves();
        moves.retain(|&turn| starts.is_empty() || starts.iter().any(|&start| begins(start, turn)));
        return moves;
    }
    if starts.is_empty() {
        starts = position.legal_actions();
    }
    distinct_turns(position, &starts).unwrap_or(starts)
}

fn begins(start: Move, turn: Move) -> bool {
    (start.from(), start.to()) == (turn.from(), turn.to())
        && turn.removals().starts_with(start.removals())
}

/// A whole turn for each state that `starts` can lead to, unless there are too many.
fn distinct_turns(position: &Position, starts: &[Move]) -> Option<Vec<Move>> {
    let mut turns: Vec<_> = starts
        .iter()
        .map(|&start| (start, position.after(start).state))
        .collect();
    let mut seen: HashSet<State> = turns.iter().map(|&(_, state)| state).collect();
    let is_unfinished = |state: &State| state.continues_turn_of(position.turn());
    let mut next = 0;
    while let Some(&(start, state)) = turns.get(next) {
        next += 1;
        if !is_unfinished(&state) {
            continue;
        }
        for man in position.rules().removable(&state) {
            let after = position.rules().after(&state, Action::remove(man));
            if seen.insert(after) {
                turns.push((start.taking(man), after));
            }
        }
        if turns.len() > starts.len() + MAX_LISTED_STATES {
            return None;
        }
    }
    turns.retain(|(_, state)| !is_unfinished(state));
    Some(turns.into_iter().map(|(turn, _)| turn).collect())
}

/// Joins a line of actions into whole turns. An unfinished turn at its end is dropped, unless it is
/// the first, which is finished with any legal removals.
fn whole_turns(
    rules: &Rules,
    mut state: State,
    mut actions: impl Iterator<Item = Action>,
) -> Vec<Move> {
    let (mut turns, mut turn) = (Vec::new(), Move::PASS);
    loop {
        let action = match actions.next() {
            Some(action) => action,
            None if turns.is_empty() => Action::remove(rules.removable(&state).lowest()),
            None => return turns,
        };
        let mover = state.turn;
        (state, turn) = (rules.after(&state, action), turn.then(action));
        if !state.continues_turn_of(mover) {
            turns.push(std::mem::replace(&mut turn, Move::PASS));
        }
    }
}

impl<C: Cpu, T: GameTree> Worker<'_, C, T> {
    /// One iteration with multi-PV: brings the best `wanted` lines to the front, in order. If it is
    /// stopped, the first line is still the best one known.
    pub fn iterate(
        &mut self,
        lines: &mut [RootLine],
        wanted: usize,
        depth: u32,
    ) -> Result<(), Stopped> {
        for rank in 0..wanted {
            let previous = lines[rank].clone();
            if let Err(stopped) = self.search_with_aspiration(&mut lines[rank..], depth) {
                if rank == 0 {
                    withdraw_unproven_loss(lines, previous);
                }
                return Err(stopped);
            }
            lines[..=rank].sort_by_key(|line| Reverse(line.score));
        }
        Ok(())
    }

    /// Aspiration windows: searches in a narrow window round the last iteration's score, and widens
    /// it until the score falls inside.
    fn search_with_aspiration(
        &mut self,
        lines: &mut [RootLine],
        depth: u32,
    ) -> Result<(), Stopped> {
        let expected = lines[0].score;
        let mut margin = if depth < 4 || is_decisive(expected) {
            2 * INFINITE
        } else {
            ASPIRATION_MARGIN
        };
        let (mut alpha, mut beta) = (expected - margin, expected + margin);
        loop {
            let score = self.search_root(lines, depth, alpha.max(-INFINITE), beta.min(INFINITE))?;
            margin *= 2;
            if score <= alpha {
                alpha = score - margin;
            } else if score >= beta {
                beta = score + margin;
            } else {
                return Ok(());
            }
        }
    }

    /// Searches each root move once, and moves each new best one to the front.
    fn search_root(
        &mut self,
        lines: &mut [RootLine],
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let position = self.shared.position;
        let (root, mut best) = (T::root(position), -INFINITE);
        for index in 0..lines.len() {
            let root_move = lines[index].root_move;
            let child = self.shared.tree.after_move(&root, root_move);
            let reduction =
                (index > 0).then(|| (self.late_move_reduction(depth as i32, index) - 1).max(0));
            let score = self.search_move(&root, child, depth as i32, reduction, alpha, beta)?;
            best = best.max(score);
            if score >= beta && child.ply == root.ply {
                // A fail high leaves no line, so the rest of this turn is not known yet.
                break;
            }
            if score > alpha {
                // A later move that fails high is known to be better, though its line is not known.
                if score < beta || index > 0 {
                    let rest = self.pv_table[T::height(&child)].iter();
                    let parts = std::iter::once(root_move).chain(rest.map(|&edge| edge.into()));
                    let actions = parts.flat_map(Move::actions);
                    lines[index] = RootLine {
                        root_move,
                        pv: whole_turns(position.rules(), position.state, actions),
                        score,
                        depth,
                    };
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

/// A position is lost only if every move loses, which an unfinished iteration has not shown. So if
/// its best line is a mate for the other side, the previous iteration's line takes its place.
fn withdraw_unproven_loss(lines: &mut [RootLine], previous: RootLine) {
    let is_previous = |line: &RootLine| line.root_move == previous.root_move;
    if lines[0].score < 0
        && lines[0].is_mate()
        && let Some(index) = lines.iter().position(is_previous)
    {
        lines[index] = previous;
        lines[..=index].rotate_right(1);
    }
}
