//! What the tables of true values tell a search.

use super::node::Node;
use super::score::{TABLE_WIN, seen_from};
use super::shared::Shared;
use super::transpositions::{Bound, Entry};
use super::tuning::TUNING;
use crate::morris::rules::Wdl;

/// The score by the tables, just after a move that may have entered them.
#[inline(always)]
pub fn score(shared: &Shared<'_>, node: Node, depth: i32) -> Option<i32> {
    let is_worth_it = node.clock == 0 && (depth >= TUNING.look_up_depth || node.ply <= 2);
    if !is_worth_it {
        return None;
    }
    let mut sets = shared.tables.iter();
    let tables = sets.find(|tables| tables.may_cover(node.layout))?;
    let (win, draw) = if shared.draw_rules.plies == 0 {
        (Wdl::CursedWin, Wdl::Draw)
    } else {
        (Wdl::Win, Wdl::BlessedLoss)
    };
    let decisive = TABLE_WIN - node.ply as i32;
    if !tables.reaches(node.layout, draw)? {
        return Some(-decisive);
    }
    Some(decisive * i32::from(tables.reaches(node.layout, win)?))
}

/// Such a score as a transposition. A win or a loss is only a bound, as a search may yet find the
/// end of the game.
#[inline(always)]
pub fn entry(score: i32, guess: i32, node: Node, depth: i32) -> Entry {
    Entry {
        best: None,
        score: seen_from(score, node.ply as i32),
        guess,
        depth: depth + TUNING.look_up_depth,
        bound: match score {
            ..0 => Bound::Upper,
            0 => Bound::Exact,
            1.. => Bound::Lower,
        },
    }
}
