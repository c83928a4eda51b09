//! The verifier: it checks that each position's value is the best that its moves lead to.
//!
//! It uses the engine's move generator and ordinary probes. All that it shares with the solver is
//! the index, and the search that values a re-mill ban.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::ban::{BAN_PLIES, BanFreeResults};
use super::{Dtz, Material, ProbeError, TableError, Tablebase};
use crate::morris::rules::{Layout, Position, Wdl};

/// A sample is drawn this many positions at a time, so that a large one needs no more memory.
const SAMPLE_CHUNK: usize = 1 << 16;

const UNPROVABLE: &str = "it cannot be proved, as a table that it leads to is missing or damaged";

/// Which positions of a table to verify.
#[derive(Clone, Copy, Debug)]
pub enum Coverage {
    Sample { positions: usize, seed: u64 },
    Full,
}

/// An error for each file that is missing, although a table that is present leads to it.
pub fn missing_tables(tablebase: &Tablebase) -> Vec<TableError> {
    let rules = tablebase.rules;
    let (mut open, mut seen) = (tablebase.present().collect::<Vec<_>>(), BTreeSet::new());
    while let Some(table) = open.pop() {
        let successors = table.successors(rules);
        // A table that never has a file is probed through its own successors.
        open.extend(successors.filter(|&next| seen.insert(next) && !next.is_stored(rules)));
    }
    seen.into_iter()
        .filter(|&table| table.is_stored(rules) && !tablebase.has(table))
        .map(|table| tablebase.error(table, "it is missing, and other tables lead to it"))
        .collect()
}

/// Verifies one table against those that it leads to, and returns how many positions it tried.
pub fn verify(
    tablebase: &Tablebase,
    table: Material,
    coverage: Coverage,
) -> Result<usize, TableError> {
    let file = tablebase.file(table);
    let order = file
        .ok_or_else(|| tablebase.error(table, UNPROVABLE))?
        .order();
    let (bits, layout_at) = (order.words() * 64, |bit| order.layout_at(table, bit));
    let check =
        |layout| verify_layout(tablebase, layout).map_err(|cause| tablebase.error(table, cause));
    match coverage {
        Coverage::Sample { positions, seed }
            if (0..bits).filter_map(layout_at).nth(positions).is_some() =>
        {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let random_bits = std::iter::repeat_with(|| rng.random_range(0..bits));
            let mut sample = random_bits.filter_map(layout_at).take(positions).peekable();
            while sample.peek().is_some() {
                let chunk: Vec<_> = sample.by_ref().take(SAMPLE_CHUNK).collect();
                chunk.into_par_iter().try_for_each(check)?;
            }
            Ok(positions)
        }
        _ => {
            let layouts = (0..bits).into_par_iter().filter_map(layout_at);
            layouts.map(|layout| check(layout).map(|()| 1)).sum()
        }
    }
}

fn verify_layout(tablebase: &Tablebase, layout: Layout) -> Result<(), String> {
    if tablebase.rules.fast.terminal(layout).is_some() {
        return Ok(());
    }
    let Some((stored, discrepancy)) = discrepancy(tablebase, layout).map_err(|_| UNPROVABLE)?
    else {
        return Ok(());
    };
    let position = Position::of_layout(tablebase.rules.variant(), layout);
    Err(format!(
        "{position} is given as {stored:?}, but {discrepancy}"
    ))
}

/// A layout's value and what is wrong with it, if anything is.
fn discrepancy(tablebase: &Tablebase, layout: Layout) -> Result<Option<(Dtz, String)>, ProbeError> {
    let (rules, table) = (tablebase.rules, Material::of(layout));
    let (limit, stored) = (rules.limit_in(table), tablebase.dtz(layout)?);
    let best = best_move(tablebase, layout, stored)?;
    let is_same = match (stored, best) {
        // A file rounds the distance of a blessed loss.
        (Dtz::BlessedLoss(stored), Dtz::BlessedLoss(best)) => {
            limit.encode(stored) == limit.encode(best)
        }
        _ => stored == best,
    };
    let discrepancy = match (stored, tablebase.max_dtz(table)) {
        _ if !is_same => format!("its best move makes it {best:?}"),
        // Probes under a stricter ply limit trust the header's greatest DTZ.
        (Dtz::Win(plies) | Dtz::Loss(plies), Some(max_dtz)) if max_dtz < plies => {
            format!("the header gives {max_dtz} as the longest distance")
        }
        _ if !wins_agree(tablebase, layout, stored)? => "the file's wins disagree".to_owned(),
        _ => return Ok(None),
    };
    Ok(Some((stored, discrepancy)))
}

/// The value of a layout's best move.
fn best_move(tablebase: &Tablebase, layout: Layout, stored: Dtz) -> Result<Dtz, ProbeError> {
    let mut best = Dtz::Loss(0);
    // Where men slide, a probe finds a win or a draw by trying every move, so none can be better.
    let is_upper_bound = Material::of(layout).has_slides(tablebase.rules) && stored >= Dtz::Draw;
    for played in tablebase.rules.moves(layout) {
        best = best.max(tablebase.dtz_of_move(layout, played)?);
        if best == Dtz::Win(1) || (is_upper_bound && best >= stored) {
            break;
        }
    }
    Ok(best)
}

/// Whether all the parts of a file agree with a layout's `value`, which a probe reads from only
/// some of them.
fn wins_agree(tablebase: &Tablebase, layout: Layout, value: Dtz) -> Result<bool, ProbeError> {
    let (rules, table) = (tablebase.rules, Material::of(layout));
    if table.has_slides(rules) && !rules.remill_ban {
        return Ok(true);
    }
    let is_early =
        matches!(value, Dtz::Win(plies) if plies + BAN_PLIES <= rules.limit_in(table).plies());
    Ok(
        tablebase.is_at_least(layout, Wdl::CursedWin)? == (value > Dtz::Draw)
            && tablebase.is_at_least(layout, Wdl::Win)? == (value.wdl() == Wdl::Win)
            && (!table.has_slides(rules)
                || tablebase.probe_unbanned(layout, true, Wdl::Win)? == is_early),
    )
}
