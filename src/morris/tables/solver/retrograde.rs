//! Solving a pair of moving-phase tables together, one distance at a time.

use std::io;

use rayon::iter::{
    IndexedParallelIterator, IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator,
};
use rayon::slice::ParallelSliceMut;

use super::captures::Aftermath;
use super::context::{Context, PerThread};
use super::crossing::{Courier, Crossing, Destination};
use super::error::SolveError;
use super::grades::{Grades, LOSSES, Solved, WINS};
use super::membership::Membership;
use super::news::{self, News, SliceNews, Sparse};
use super::plane;
use super::undecided::{self, Decider, Late, Undecided};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::hardware::memory::Words;
use crate::morris::rules::{Bitboard, set_bits};
use crate::morris::tables::material::Material;

/// Working memory for each position, beyond its grade: a distance, two planes of undecided
/// positions, and two distances' news.
pub const WORKING_BITS: usize = 8 + undecided::PLANES + 2 * news::PLANES;
/// The most slices that a thread takes at a time.
const SHARE: usize = 512;

/// Solves the tables that quiet moves lead back and forth between: two, or one if the sides have
/// equally many men. Each comes with the table that its captures lead into.
pub fn solve_pair<C: Cpu>(
    context: &Context<C>,
    tables: &[(Material, Option<&Grades>)],
) -> Result<Vec<Solved>, SolveError> {
    let tools: Vec<_> = tables
        .iter()
        .map(|&(material, captured)| Tools::new(context, material, captured))
        .collect();
    let mut sides = tools
        .iter()
        .map(|tools| Side::new(context, tools))
        .collect::<io::Result<Vec<_>>>()?;
    // Each side writes news of its own table, and reads the other's.
    let news = || {
        tables
            .iter()
            .map(|&(material, _)| News::new(context.index.shape_of(material)))
            .collect::<io::Result<Vec<_>>>()
    };
    let (mut current, mut next) = (news()?, news()?);

    // On a full board nobody can move, and every position stays a draw.
    let (material, _) = tables[0];
    if !material.fills(context.board) {
        for ((side, current), next) in sides.iter_mut().zip(&mut current).zip(&mut next) {
            side.seed(current.expect(0), next.expect(usize::MAX));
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

/// What one side's threads share.
struct Tools<'a> {
    material: Material,
    membership: Membership,
    aftermath: Option<Aftermath<'a>>,
}

impl<'a> Tools<'a> {
    fn new<C: Cpu>(
        context: &'a Context<C>,
        material: Material,
        captured: Option<&'a Grades>,
    ) -> Self {
        let points = context.board.size() - usize::from(material.other);
        Self {
            material,
            membership: Membership::new(context, points, material.mover),
            aftermath: captured.map(|grades| Aftermath::new(context, grades)),
        }
    }
}

/// All that is sliced by one side's opponent: the positions that the side has yet to decide, and
/// the results of those that its quiet moves lead to.
struct Side<'a, C> {
    context: &'a Context<'a, C>,
    slices: &'a [Bitboard],
    solvers: PerThread<Solver<'a, C>>,
    crossing: Crossing<'a, C>,
    undecided: Words,
    late: Vec<Late>,
    reply: Solved,
    /// How many positions the last step decided.
    found: usize,
}

impl<'a, C: Cpu> Side<'a, C> {
    fn new(context: &'a Context<C>, tools: &'a Tools<'a>) -> io::Result<Self> {
        let grades = Grades::new(context, tools.material.after_quiet_move())?;
        let (shape, words) = (grades.shape, grades.shape.total_words());
        let decider = || {
            Decider::new(
                context,
                tools.material,
                &tools.membership,
                tools.aftermath.as_ref(),
            )
        };
        Ok(Self {
            context,
            slices: context.index.classes(tools.material.other),
            solvers: PerThread::new(|| Solver {
                decider: decider(),
                news: Default::default(),
            }),
            crossing: Crossing::new(context, tools.material),
            undecided: Words::zeroed(words * undecided::PLANES)?,
            late: vec![Late::default(); shape.slices],
            reply: Solved {
                grades,
                distances: Some(Words::zeroed(words * 8)?),
                longest: 0,
            },
            found: 0,
        })
    }

    /// Finds the positions that are lost already, and those that a capture decides.
    fn seed(&mut self, at_zero: Destination<'_>, at_one: Destination<'_>) {
        let slices =
            undecided_slices(&mut self.undecided, self.slices).zip(self.late.par_iter_mut());
        slices.with_max_len(SHARE).for_each_init(
            || {
                (
                    self.solvers.own(),
                    self.crossing.courier(at_zero),
                    self.crossing.courier(at_one),
                )
            },
            |(own, at_zero, at_one), (mut slice, late)| {
                let decider = &mut own.decider;
                *late = decider.win_by_capture(&mut slice);
                at_one.send(slice.fixed, &decider.found, WINS);
                let stuck = decider.lose_at_once(&mut slice);
                at_zero.send(slice.fixed, &stuck, LOSSES);
                at_one.send(slice.fixed, &decider.found, LOSSES);
            },
        );
    }

    /// Records the opponent's results at `distance`, and finds this side's at one ply more.
    fn advance(
        &mut self,
        distance: u32,
        theirs: &mut News,
        own: &mut News,
    ) -> Result<(), SolveError> {
        let (cpu, limit) = (self.context.cpu, self.context.limit);
        let code = limit
            .encode(distance)
            .ok_or(SolveError::TooDeep(self.reply.grades.material))?;
        let step = Step {
            code,
            is_slow: distance > limit.plies(),
        };
        // The seed has just filled the next distance's news, and the step after it is as busy.
        let to = own.expect(if distance == 1 {
            usize::MAX
        } else {
            self.found
        });
        let words = self.reply.grades.shape.words;
        let distances = self.reply.distances.as_mut();
        let distances = distances.map(Words::bytes_mut).unwrap_or_default();
        let results = self
            .reply
            .grades
            .slices_mut()
            .zip(distances.par_chunks_exact_mut(words * 64));
        let slices = undecided_slices(&mut self.undecided, self.slices)
            .zip(theirs.slices())
            .zip(results)
            .zip(&self.late);
        let counts = slices.with_max_len(SHARE).map_init(
            || (self.solvers.own(), self.crossing.courier(to)),
            |(own, to), (((mut slice, news), (grades, distances)), late)| {
                let late = Some(late).filter(|late| distance == limit.plies() && !late.is_empty());
                if news.is_empty() && late.is_none() {
                    return (0, 0);
                }
                let recorded = tuned!(cpu, step.record(news, &mut own.news, grades, distances));
                let all_wins = &grades[WINS * words..][..words];
                // A few positions touch most of a slice's lines, which come sooner all at once.
                if recorded * 64 > words {
                    for plane in [&*slice.open, slice.losable, all_wins] {
                        plane.iter().step_by(8).for_each(|word| cpu.prefetch(word));
                    }
                }
                (recorded, own.answer_news(&mut slice, all_wins, late, to))
            },
        );
        let (recorded, found) =
            counts.reduce(|| (0, 0), |sum, more| (sum.0 + more.0, sum.1 + more.1));
        if recorded > 0 && !step.is_slow {
            self.reply.longest = code;
        }
        self.found = found;
        Ok(())
    }
}

/// One thread's part in a side's work.
struct Solver<'a, C> {
    decider: Decider<'a, C>,
    /// The opponent's new wins and losses in the slice at hand.
    news: [Sparse; news::PLANES],
}

impl<C: Cpu> Solver<'_, C> {
    /// Decides what the news and any `late` captures allow, and sends it. It returns how many.
    fn answer_news(
        &mut self,
        slice: &mut Undecided<'_>,
        all_wins: &[u64],
        late: Option<&Late>,
        to: &mut Courier<'_, C>,
    ) -> usize {
        let Self { decider, news } = self;
        decider.win(slice, &news[LOSSES]);
        if let Some(late) = late {
            decider.win_late(slice, late);
        }
        to.send(slice.fixed, &decider.found, WINS);
        let wins = decider.found.len();
        decider.lose(slice, &news[WINS], all_wins);
        if let Some(late) = late {
            decider.lose_late(slice, late, all_wins);
        }
        to.send(slice.fixed, &decider.found, LOSSES);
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

/// One distance, as it is written down.
#[derive(Clone, Copy)]
struct Step {
    code: u8,
    is_slow: bool,
}

impl Step {
    /// Moves a slice's news into `lists` and into its results. It returns how many words held any.
    #[inline(always)]
    fn record(
        self,
        news: SliceNews<'_>,
        lists: &mut [Sparse; news::PLANES],
        grades: &mut [u64],
        distances: &mut [u8],
    ) -> usize {
        news.drain(lists);
        let [wins, losses, slow] = plane::split_mut(grades);
        for (plane, list) in [wins, losses].into_iter().zip(&*lists) {
            for &(index, word) in list {
                plane[index] |= word;
                if self.is_slow {
                    slow[index] |= word;
                }
            }
        }
        for &(index, word) in &lists[LOSSES] {
            set_bits(word).for_each(|bit| distances[index * 64 + bit] = self.code);
        }
        lists.iter().map(Vec::len).sum()
    }
}
