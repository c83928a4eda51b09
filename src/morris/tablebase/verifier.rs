//! The verifier: it checks that each position's value is the best that its moves lead to.
//!
//! It uses the engine's move generator and ordinary probes, and shares no code with the solver.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Dtz, Material, ProbeError, TableError, Tablebase};
use crate::morris::rules::{Layout, Position};

/// A sample is drawn this many positions at a time, so that a large one needs no more memory.
const SAMPLE_CHUNK: usize = 1 << 16;

/// Which positions of a table to verify.
#[derive(Clone, Copy, Debug)]
pub enum Coverage {
    Sample { positions: usize, seed: u64 },
    Full,
}

/// An error for each file that is missing, although a table that is present leads to it.
pub fn missing_tables(tablebase: &Tablebase) -> Vec<TableError> {
    let (mut open, mut seen) = (tablebase.present().collect::<Vec<_>>(), BTreeSet::new());
    while let Some(table) = open.pop() {
        let successors = table.successors(tablebase.rules);
        // A table that never has a file is probed through its own successors.
        open.extend(successors.filter(|&next| seen.insert(next) && !next.is_stored()));
    }
    seen.into_iter()
        .filter(|&table| table.is_stored() && !tablebase.has(table))
        .map(|table| tablebase.error(table, "it is missing, and other tables lead to it"))
        .collect()
}

/// Verifies one table against those that it leads to, and returns how many positions it tried.
pub fn verify(
    tablebase: &Tablebase,
    table: Material,
    coverage: Coverage,
) -> Result<usize, TableError> {
    let shape = tablebase.index.shape_of(table);
    let all = shape.slices * shape.positions;
    let verify_nth = |number: usize| {
        let (slice, rank) = (number / shape.positions, number % shape.positions);
        verify_layout(tablebase, tablebase.index.layout_at(table, slice, rank))
            .map_err(|cause| tablebase.error(table, cause))
    };
    match coverage {
        Coverage::Sample { positions, seed } if positions < all => {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            for first in (0..positions).step_by(SAMPLE_CHUNK) {
                let chunk = first..positions.min(first + SAMPLE_CHUNK);
                let numbers: Vec<_> = chunk.map(|_| rng.random_range(0..all)).collect();
                numbers.into_par_iter().try_for_each(verify_nth)?;
            }
            Ok(positions)
        }
        _ => {
            (0..all).into_par_iter().try_for_each(verify_nth)?;
            Ok(all)
        }
    }
}

fn verify_layout(tablebase: &Tablebase, layout: Layout) -> Result<(), String> {
    let (rules, table) = (tablebase.rules, Material::of(layout));
    if rules.terminal(layout).is_some() {
        return Ok(());
    }
    let (stored, best) = stored_and_best(tablebase, layout)
        .map_err(|_| "it cannot be proved, as a table that it leads to is missing or damaged")?;
    let is_same = match (stored, best) {
        // A file rounds the distance of a blessed loss.
        (Dtz::BlessedLoss(stored), Dtz::BlessedLoss(best)) => {
            tablebase.limit.encode(stored) == tablebase.limit.encode(best)
        }
        _ => stored == best,
    };
    let objection = match (stored, tablebase.max_dtz(table)) {
        _ if !is_same => format!("its best move makes it {best:?}"),
        // Probes under a stricter ply limit trust the header's greatest DTZ.
        (Dtz::Win(plies) | Dtz::Loss(plies), Some(max_dtz)) if max_dtz < plies => {
            format!("the header gives {max_dtz} as the longest distance")
        }
        _ => return Ok(()),
    };
    let position = Position::of_layout(rules, layout);
    Err(format!(
        "{position} is given as {stored:?}, but {objection}"
    ))
}

/// The value of a layout, and the value of its best move.
fn stored_and_best(tablebase: &Tablebase, layout: Layout) -> Result<(Dtz, Dtz), ProbeError> {
    let (stored, mut best) = (tablebase.dtz(layout)?, Dtz::Loss(0));
    // A probe finds a moving-phase win or draw by trying every move, so no move can be better.
    let is_upper_bound = !Material::of(layout).is_placing() && stored >= Dtz::Draw;
    for played in tablebase.rules.moves(layout) {
        best = best.max(tablebase.dtz_of_move(layout, played)?);
        if is_upper_bound && best >= stored {
            break;
        }
    }
    Ok((stored, best))
}
