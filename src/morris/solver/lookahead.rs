//! Solving a table by one ply of lookahead, once all the tables that its moves lead to are solved.
//! Every table of the placing phase is solved in this way.

use std::io;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::captures::{CaptureTable, Captures};
use super::context::{Context, PerThread};
use super::membership::Membership;
use super::plane;
use super::retraction::{Phase, Retraction};
use super::transpose::{Destination, Transpose};
use super::wdl_table::{
    BLESSED_LOSS, CURSED, CURSED_WIN, DRAW, LOSSES, PLANES, TARGETS, WIN, WINS, WdlTable,
    targets_met,
};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::Bitboard;
use crate::morris::tablebase::Material;

/// About this many slices are sampled to find the most common result.
const SAMPLE: usize = 24;
/// A slice's results have a plane of draws after the three planes of a WDL table.
const DRAWS: usize = PLANES;

/// Solves `material`, given the tables that a quiet move and a capture lead into.
pub fn solve_by_lookahead<C: Cpu>(
    context: &Context<C>,
    material: Material,
    quiet: &WdlTable,
    captured: Option<&WdlTable>,
) -> io::Result<WdlTable> {
    let points = context.board.size() - usize::from(material.other);
    let membership = Membership::new(context, points, quiet.material.other);
    let capture_table = captured.map(|wdl| CaptureTable::new(context, wdl));
    let transpose = Transpose::new(context, material);
    let evaluators = PerThread::new(|| {
        Evaluator::new(
            context,
            material,
            &membership,
            quiet,
            capture_table.as_ref(),
        )
    });
    let slices = context.index.classes(material.other);

    // Transposing is the expensive step, so skip the most common result and fill it in afterwards.
    // If that is the wins or the losses, their plane carries the draws meanwhile.
    let most_common = evaluators.own().most_common(slices);
    let mut wdl = WdlTable::new(context, material)?;
    let to = Destination {
        words: wdl.words.share(),
        planes: PLANES,
        dirty: None,
    };
    slices
        .par_iter()
        .enumerate()
        .with_max_len(512)
        .for_each_init(
            || (evaluators.own(), transpose.scatter_buffer(to), Vec::new()),
            |(evaluator, scatter_buffer, ranks), (slice, &fixed)| {
                let results = evaluator.evaluate(slice, fixed);
                for plane in [WINS, LOSSES, CURSED] {
                    ranks.clear();
                    tuned!(
                        context.cpu,
                        plane::list(
                            &results[if plane == most_common { DRAWS } else { plane }],
                            ranks
                        )
                    );
                    scatter_buffer.push(fixed, ranks, plane);
                }
            },
        );
    if most_common != DRAWS {
        turn_draws_into(most_common, &mut wdl);
    }
    Ok(wdl)
}

/// The plane of `result` holds the draws. This replaces them with the positions that are neither
/// drawn nor in the opposite plane.
fn turn_draws_into(result: usize, wdl: &mut WdlTable) {
    let shape = wdl.shape;
    wdl.slices_mut().for_each(|slice| {
        let [wins, losses, _] = plane::split_mut(slice);
        let (draws, opposite) = if result == WINS {
            (wins, losses)
        } else {
            (losses, wins)
        };
        plane::update(draws, opposite, |draws, opposite| !(draws | opposite));
        draws[shape.words - 1] &= shape.last_word();
    });
}

/// One thread's buffers for finding the results of a slice.
struct Evaluator<'a, C> {
    cpu: C,
    quiet: &'a WdlTable,
    last_word: u64,
    retraction: Retraction<'a, C>,
    /// This is `None` if there is no man to take, so that a mill changes nothing.
    captures: Option<Captures<'a, C>>,
    /// For each target, the positions of the next table that meet it if a quiet move leads there.
    met_after: [Vec<u64>; TARGETS],
    /// For each target, the positions with a move that meets it.
    met: [Vec<u64>; TARGETS],
    results: [Vec<u64>; PLANES + 1],
}

impl<'a, C: Cpu> Evaluator<'a, C> {
    fn new(
        context: &'a Context<C>,
        material: Material,
        membership: &'a Membership,
        quiet: &'a WdlTable,
        capture_table: Option<&'a CaptureTable<'a>>,
    ) -> Self {
        let shape = context.index.shape(material.other, material.mover);
        let planes = |words| std::array::from_fn(|_| vec![0; words]);
        let mills_matter = capture_table.is_some() || material.mill_ends_game(context.rules);
        Self {
            cpu: context.cpu,
            quiet,
            last_word: shape.last_word(),
            retraction: Retraction::new(context, membership, Phase::of(context, material)),
            captures: mills_matter
                .then(|| Captures::new(context, capture_table, quiet.shape.words)),
            met_after: planes(quiet.shape.words),
            met: planes(shape.words),
            results: planes(shape.words),
        }
    }

    fn most_common(&mut self, slices: &[Bitboard]) -> usize {
        let mut counts = [0; PLANES + 1];
        for (slice, &fixed) in slices
            .iter()
            .enumerate()
            .step_by((slices.len() / SAMPLE).max(SAMPLE))
        {
            let results = self.evaluate(slice, fixed);
            counts
                .iter_mut()
                .zip(results)
                .for_each(|(count, plane)| *count += plane::count(plane));
        }
        [WINS, LOSSES, DRAWS]
            .into_iter()
            .max_by_key(|&result| counts[result])
            .unwrap_or(DRAWS)
    }

    /// The results of the slice in which the waiting side has the men `fixed`.
    fn evaluate(&mut self, slice: usize, fixed: Bitboard) -> &[Vec<u64>; PLANES + 1] {
        self.retraction.enter(fixed);
        self.read_quiet_moves(slice);
        if let Some(captures) = &mut self.captures {
            captures.evaluate(fixed, &self.retraction.with_mill);
        }
        let (quiet, closing) = (
            &self.met_after,
            self.captures
                .as_ref()
                .map_or(&self.met_after, |captures| &captures.met),
        );
        for target in 0..TARGETS {
            // Few slices lead to a cursed win or a blessed loss, so a target often has the same
            // answer as the one before.
            if target > 0
                && quiet[target] == quiet[target - 1]
                && closing[target] == closing[target - 1]
            {
                let (earlier, later) = self.met.split_at_mut(target);
                later[0].copy_from_slice(&earlier[target - 1]);
            } else {
                self.retraction
                    .retract(&quiet[target], &closing[target], &mut self.met[target]);
            }
        }
        self.write_results();
        &self.results
    }

    fn read_quiet_moves(&mut self, slice: usize) {
        let [wins, losses, cursed] = self.quiet.slice(slice);
        tuned!(self.cpu, {
            for (target, met) in self.met_after.iter_mut().enumerate() {
                for (((met, &wins), &losses), &cursed) in
                    met.iter_mut().zip(wins).zip(losses).zip(cursed)
                {
                    *met = targets_met([wins, losses, cursed])[target];
                }
                met[wins.len() - 1] &= self.quiet.shape.last_word();
            }
        });
    }

    fn write_results(&mut self) {
        let (met, [wins, losses, cursed, draws]) = (&self.met, &mut self.results);
        tuned!(self.cpu, {
            wins.copy_from_slice(&met[CURSED_WIN]);
            plane::update(losses, &met[DRAW], |_, safe| !safe);
            losses[wins.len() - 1] &= self.last_word;
            plane::combine(draws, &met[DRAW], wins, |safe, wins| safe & !wins);
            // Each target includes the better ones. So a position that is neither a plain win nor a
            // plain loss is cursed or blessed, unless it is a draw.
            plane::combine(cursed, &met[BLESSED_LOSS], &met[WIN], |spared, won| {
                spared & !won
            });
            plane::update(cursed, draws, |undecided, draws| undecided & !draws);
        });
    }
}
