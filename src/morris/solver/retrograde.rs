//! Retrograde analysis of a pair of moving-phase tables, one distance at a time.

use std::io;

use rayon::iter::{
    IndexedParallelIterator, IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator,
};
use rayon::slice::ParallelSliceMut;

use super::SolveError;
use super::captures::CaptureTable;
use super::context::{Context, PerThread};
use super::frontier::{self, Frontier, FrontierSlice, Sparse};
use super::membership::Membership;
use super::plane;
use super::transpose::{Destination, ScatterBuffer, Transpose};
use super::undecided::{self, Decider, DeferredCaptures, Undecided};
use super::wdl_table::{LOSSES, SolvedTable, WINS, WdlTable};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::hardware::memory::Words;
use crate::morris::rules::{Bitboard, set_bits};
use crate::morris::tablebase::Material;

/// The working memory for each position, besides its WDL: a byte for the distance, the planes of
/// undecided positions, and the current and the next frontier.
pub const WORKING_BITS: usize = 8 + undecided::PLANES + 2 * frontier::PLANES;
/// The most slices that a thread takes at a time.
const SLICES_PER_TASK: usize = 512;

/// Solves the tables that quiet moves lead back and forth between. There are two, or one if the
/// sides have equally many men. Each comes with the table that its captures lead into.
pub fn solve_pair<C: Cpu>(
    context: &Context<C>,
    tables: &[(Material, Option<&WdlTable>)],
) -> Result<Vec<SolvedTable>, SolveError> {
    let shared: Vec<_> = tables
        .iter()
        .map(|&(material, captured)| SideTables::new(context, material, captured))
        .collect();
    let mut sides = shared
        .iter()
        .map(|shared| Side::new(context, shared))
        .collect::<io::Result<Vec<_>>>()?;
    // Each side writes the frontier of its own table, and reads that of the other.
    let frontier = || {
        tables
            .iter()
            .map(|&(material, _)| Frontier::new(context.index.shape_of(material)))
            .collect::<io::Result<Vec<_>>>()
    };
    let (mut current, mut next) = (frontier()?, frontier()?);

    // On a full board nobody can move, and every position stays a draw.
    let (material, _) = tables[0];
    if !material.fills(context.board) {
        for ((side, current), next) in sides.iter_mut().zip(&mut current).zip(&mut next) {
            side.seed(current.destination(0), next.destination(usize::MAX));
        }
        let mut distance = 0;
        while distance <= context.limit.plies().max(1) || sides.iter().any(|side| side.found > 0) {
            for ((side, theirs), own) in sides
                .iter_mut()
                .zip(current.iter_mut().rev())
                .zip(&mut next)
            {
                side.advance(distance, theirs, own)?;
            }
            std::mem::swap(&mut current, &mut next);
            distance += 1;
        }
    }
    Ok(sides.into_iter().map(|side| side.reply).collect())
}

/// The lookup tables that all the threads share for one side.
struct SideTables<'a> {
    material: Material,
    membership: Membership,
    capture_table: Option<CaptureTable<'a>>,
}

impl<'a> SideTables<'a> {
    fn new<C: Cpu>(
        context: &'a Context<C>,
        material: Material,
        captured: Option<&'a WdlTable>,
    ) -> Self {
        let points = context.board.size() - usize::from(material.other);
        Self {
            material,
            membership: Membership::new(context, points, material.mover),
            capture_table: captured.map(|wdl| CaptureTable::new(context, wdl)),
        }
    }
}

/// The work of one side, all sliced by its opponent's men. It has the positions that the side has
/// yet to decide, and in `reply` the results of the table that its quiet moves lead to.
struct Side<'a, C> {
    context: &'a Context<'a, C>,
    slices: &'a [Bitboard],
    workers: PerThread<SideWorker<'a, C>>,
    transpose: Transpose<'a, C>,
    undecided: Words,
    deferred: Vec<DeferredCaptures>,
    reply: SolvedTable,
    /// How many positions the last step decided.
    found: usize,
}

impl<'a, C: Cpu> Side<'a, C> {
    fn new(context: &'a Context<C>, shared: &'a SideTables<'a>) -> io::Result<Self> {
        let wdl = WdlTable::new(context, shared.material.after_quiet_move())?;
        let (shape, words) = (wdl.shape, wdl.shape.total_words());
        let decider = || {
            Decider::new(
                context,
                shared.material,
                &shared.membership,
                shared.capture_table.as_ref(),
            )
        };
        Ok(Self {
            context,
            slices: context.index.classes(shared.material.other),
            workers: PerThread::new(|| SideWorker {
                decider: decider(),
                frontier: Default::default(),
            }),
            transpose: Transpose::new(context, shared.material),
            undecided: Words::zeroed(words * undecided::PLANES)?,
            deferred: vec![DeferredCaptures::default(); shape.slices],
            reply: SolvedTable {
                wdl,
                distances: Some(Words::zeroed(words * 8)?),
                max_dtz: 0,
            },
            found: 0,
        })
    }

    /// Starts the first two frontiers, with the positions that are already lost and those that a
    /// capture decides.
    fn seed(&mut self, at_zero: Destination<'_>, at_one: Destination<'_>) {
        let slices =
            undecided_slices(&mut self.undecided, self.slices).zip(self.deferred.par_iter_mut());
        slices.with_max_len(SLICES_PER_TASK).for_each_init(
            || {
                (
                    self.workers.own(),
                    self.transpose.scatter_buffer(at_zero),
                    self.transpose.scatter_buffer(at_one),
                )
            },
            |(own, at_zero, at_one), (mut slice, deferred)| {
                let decider = &mut own.decider;
                *deferred = decider.win_by_capture(&mut slice);
                at_one.push(slice.fixed, &decider.found, WINS);
                let blocked = decider.lose_at_once(&mut slice);
                at_zero.push(slice.fixed, &blocked, LOSSES);
                at_one.push(slice.fixed, &decider.found, LOSSES);
            },
        );
    }

    /// Records the opponent's frontier at `distance`, and retracts it to find this side's at one
    /// ply more.
    fn advance(
        &mut self,
        distance: u32,
        theirs: &mut Frontier,
        own: &mut Frontier,
    ) -> Result<(), SolveError> {
        let (cpu, limit) = (self.context.cpu, self.context.limit);
        let code = limit
            .encode(distance)
            .ok_or(SolveError::TooDeep(self.reply.wdl.material))?;
        let current = Distance {
            code,
            is_cursed: distance > limit.plies(),
        };
        // The step at distance 1 retracts all that captures decide, so its frontier is dense too.
        let to = own.destination(if distance == 1 {
            usize::MAX
        } else {
            self.found
        });
        let words = self.reply.wdl.shape.words;
        let distances = self.reply.distances.as_mut();
        let distances = distances.map(Words::bytes_mut).unwrap_or_default();
        let results = self
            .reply
            .wdl
            .slices_mut()
            .zip(distances.par_chunks_exact_mut(words * 64));
        let slices = undecided_slices(&mut self.undecided, self.slices)
            .zip(theirs.slices())
            .zip(results)
            .zip(&self.deferred);
        let counts = slices.with_max_len(SLICES_PER_TASK).map_init(
            || (self.workers.own(), self.transpose.scatter_buffer(to)),
            |(own, to), (((mut slice, frontier), (wdl, distances)), deferred)| {
                let deferred = Some(deferred)
                    .filter(|deferred| distance == limit.plies() && !deferred.is_empty());
                if frontier.is_empty() && deferred.is_none() {
                    return (0, 0);
                }
                let recorded = tuned!(
                    cpu,
                    current.record(frontier, &mut own.frontier, wdl, distances)
                );
                let all_wins = &wdl[WINS * words..][..words];
                // Even a few positions touch most of a slice's cache lines, so it is faster to
                // prefetch them all.
                if recorded * 64 > words {
                    for plane in [&*slice.open, slice.losable, all_wins] {
                        plane.iter().step_by(8).for_each(|word| cpu.prefetch(word));
                    }
                }
                (
                    recorded,
                    own.retract_frontier(&mut slice, all_wins, deferred, to),
                )
            },
        );
        let (recorded, found) =
            counts.reduce(|| (0, 0), |sum, more| (sum.0 + more.0, sum.1 + more.1));
        if recorded > 0 && !current.is_cursed {
            self.reply.max_dtz = code;
        }
        self.found = found;
        Ok(())
    }
}

/// One thread's working state for a side.
struct SideWorker<'a, C> {
    decider: Decider<'a, C>,
    /// The opponent's new wins and losses in the current slice.
    frontier: [Sparse; frontier::PLANES],
}

impl<C: Cpu> SideWorker<'_, C> {
    /// Decides the positions that follow from the frontier and from any `deferred` captures, and
    /// pushes them to the next frontier. It returns how many there are.
    fn retract_frontier(
        &mut self,
        slice: &mut Undecided<'_>,
        all_wins: &[u64],
        deferred: Option<&DeferredCaptures>,
        to: &mut ScatterBuffer<'_, C>,
    ) -> usize {
        let Self { decider, frontier } = self;
        decider.win(slice, &frontier[LOSSES]);
        if let Some(deferred) = deferred {
            decider.win_deferred(slice, deferred);
        }
        to.push(slice.fixed, &decider.found, WINS);
        let wins = decider.found.len();
        decider.lose(slice, &frontier[WINS], all_wins);
        if let Some(deferred) = deferred {
            decider.lose_deferred(slice, deferred, all_wins);
        }
        to.push(slice.fixed, &decider.found, LOSSES);
        wins + decider.found.len()
    }
}

fn undecided_slices<'a>(
    words: &'a mut Words,
    slices: &'a [Bitboard],
) -> impl IndexedParallelIterator<Item = Undecided<'a>> {
    let words = words.get_mut();
    words
        .par_chunks_exact_mut(words.len() / slices.len())
        .zip(slices.par_iter())
        .map(|(words, &fixed)| {
            let [open, losable] = plane::split_mut(words);
            Undecided {
                fixed,
                open,
                losable,
            }
        })
}

/// A distance in the form in which it is stored.
#[derive(Clone, Copy)]
struct Distance {
    code: u8,
    is_cursed: bool,
}

impl Distance {
    /// Drains a slice's frontier into `lists`, and adds it to the slice's results. It returns how
    /// many words were not empty.
    #[inline(always)]
    fn record(
        self,
        frontier: FrontierSlice<'_>,
        lists: &mut [Sparse; frontier::PLANES],
        wdl: &mut [u64],
        distances: &mut [u8],
    ) -> usize {
        frontier.drain(lists);
        let [wins, losses, cursed] = plane::split_mut(wdl);
        for (plane, list) in [wins, losses].into_iter().zip(&*lists) {
            for &(index, word) in list {
                plane[index] |= word;
                if self.is_cursed {
                    cursed[index] |= word;
                }
            }
        }
        for &(index, word) in &lists[LOSSES] {
            set_bits(word).for_each(|bit| distances[index * 64 + bit] = self.code);
        }
        lists.iter().map(Vec::len).sum()
    }
}
