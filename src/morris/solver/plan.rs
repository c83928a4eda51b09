//! The plan of a solve: which tables to solve or read back, in what order, and at what cost.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use super::retrograde::WORKING_BITS;
use super::wdl_table::PLANES;
use super::{Kernels, SolveError};
use crate::morris::rules::{FEWEST_MEN, FastRules};
use crate::morris::tablebase::Material;
use crate::morris::tablebase::Tablebase;
use crate::morris::tablebase::index::Index;

/// The memory for the lookup tables and the program itself.
const FIXED_MEMORY: u64 = 48 << 20;
/// The memory for a thread's stack and buffers.
const THREAD_MEMORY: u64 = 4 << 20;
/// No file takes less disk space than this.
const DISK_BLOCK: u64 = 4096;
/// One thread takes this long over a unit of work, on average over all of `nine`.
const NANOSECONDS_OF_WORK: u64 = 12;
const PORTABLE_SLOWDOWN: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// Solves a moving-phase table together with the one that its quiet moves lead to.
    Pair(Material),
    /// Solves a placing-phase table.
    Placing(Material),
    /// Reads back a table that an earlier solve finished.
    Restore(Material),
}

impl Job {
    pub fn outputs(self) -> Vec<Material> {
        match self {
            Self::Pair(table) if table.mover != table.other => {
                vec![table, table.after_quiet_move()]
            }
            Self::Pair(table) | Self::Placing(table) | Self::Restore(table) => vec![table],
        }
    }

    /// The tables that must be in memory first.
    fn inputs(self, rules: FastRules) -> Vec<Material> {
        let captured = |table: Material| table.after_capture(rules);
        match self {
            Self::Pair(_) => self.outputs().into_iter().filter_map(captured).collect(),
            Self::Placing(table) => table.successors(rules).collect(),
            Self::Restore(_) => Vec::new(),
        }
    }

    /// The relative time that it takes for each position.
    fn effort(self) -> u64 {
        match self {
            Self::Pair(_) => 4,
            Self::Placing(_) | Self::Restore(_) => 1,
        }
    }

    /// The working memory that it needs while it runs, in bits for each position.
    fn working_bits(self) -> usize {
        match self {
            // Two more bits allow for the compressed file.
            Self::Pair(_) => WORKING_BITS + 2,
            Self::Placing(_) => 1,
            Self::Restore(_) => 3 * PLANES,
        }
    }
}

#[derive(Debug)]
pub(super) struct Step {
    pub job: Job,
    pub work: u64,
    /// The tables that no later step needs.
    pub last_use_of: Vec<Material>,
}

/// Bytes of memory and of disk space.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub memory: u64,
    pub disk: u64,
}

#[derive(Debug)]
pub struct Plan {
    pub(super) steps: Vec<Step>,
    /// The tables that have no usable file yet.
    pub wanted: BTreeSet<Material>,
    /// The peak of memory in use, and a generous estimate of the size of the new files.
    pub needs: Resources,
}

impl Plan {
    /// Plans to add the tables that `existing` lacks, for the whole game or for its endgames with
    /// at most `max_men` a side. The estimates are for the current thread pool.
    pub fn new(existing: &Tablebase, max_men: Option<u8>) -> Self {
        let (rules, index) = (existing.rules, &existing.index);
        let all = Material::all(rules, max_men);
        let wanted: BTreeSet<_> = all
            .iter()
            .copied()
            .filter(|&table| table.is_stored() && !existing.has(table))
            .collect();
        let mut planner = Planner {
            existing,
            jobs: Vec::new(),
            planned: BTreeSet::new(),
        };
        for &table in all.iter().filter(|table| wanted.contains(table)) {
            planner.provide(table);
        }
        let steps = schedule(planner.jobs, rules, index);
        // The files of `nine` take 0.8 bits for each position. This allows 1.5, as other rules may
        // take more.
        let disk = wanted
            .iter()
            .map(|&table| DISK_BLOCK + bytes(index, table, 3) / 2)
            .sum();
        Self {
            needs: Resources {
                memory: peak_memory(&steps, index),
                disk,
            },
            steps,
            wanted,
        }
    }

    /// As [`Self::new`], but it refuses a solve that cannot be done with what is `available`.
    pub fn within(
        available: Resources,
        existing: &Tablebase,
        max_men: Option<u8>,
    ) -> Result<Self, SolveError> {
        let rules = existing.rules;
        Self::check_scope(rules, max_men)?;
        let fits = |Self { wanted, needs, .. }: &Self| {
            wanted.is_empty() || (needs.memory <= available.memory && needs.disk <= available.disk)
        };
        let plan = Self::new(existing, max_men);
        if fits(&plan) {
            return Ok(plan);
        }
        let mut smaller = FEWEST_MEN as u8..=max_men.unwrap_or(u8::MAX).min(rules.men);
        Err(SolveError::TooLarge {
            needed: plan.needs,
            available,
            max_men: smaller.rfind(|&men| fits(&Self::new(existing, Some(men)))),
        })
    }

    /// If men may slide while others are in hand, the solver handles only the endgames.
    pub fn check_scope(rules: FastRules, max_men: Option<u8>) -> Result<(), SolveError> {
        if max_men.is_none() && rules.slide_while_placing {
            return Err(SolveError::SlidesWhilePlacing(rules));
        }
        Ok(())
    }

    /// The total work, in units that are roughly proportional to time.
    pub fn work(&self) -> u64 {
        self.steps.iter().map(|step| step.work).sum()
    }

    /// A rough estimate of the time that it takes on the current thread pool.
    pub fn duration(&self, kernels: Kernels) -> Duration {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = rayon::current_num_threads().min(cores) as u64;
        let slowdown = kernels.tuned().map_or(PORTABLE_SLOWDOWN, |_| 1);
        Duration::from_nanos(self.work() * NANOSECONDS_OF_WORK * slowdown / threads)
    }
}

struct Planner<'a> {
    existing: &'a Tablebase,
    jobs: Vec<Job>,
    planned: BTreeSet<Material>,
}

impl Planner<'_> {
    /// Adds the jobs that bring `table` into memory, after those for the tables that it depends on.
    fn provide(&mut self, table: Material) {
        if self.planned.contains(&table) {
            return;
        }
        let job = match (self.can_restore(table), table.is_placing()) {
            (true, _) => Job::Restore(table),
            (false, true) => Job::Placing(table),
            (false, false) => Job::Pair(table),
        };
        for input in job.inputs(self.existing.rules) {
            self.provide(input);
        }
        self.planned.extend(job.outputs());
        self.jobs.push(job);
    }

    fn can_restore(&self, table: Material) -> bool {
        let mut successors = table.successors(self.existing.rules);
        self.existing.has(table)
            && (table.is_placing() || successors.all(|after| self.existing.has(after)))
    }
}

fn schedule(jobs: Vec<Job>, rules: FastRules, index: &Index) -> Vec<Step> {
    let mut last_uses = HashMap::new();
    for (number, job) in jobs.iter().enumerate() {
        last_uses.extend(
            job.inputs(rules)
                .into_iter()
                .chain(job.outputs())
                .map(|table| (table, number)),
        );
    }
    let work = |job: Job| {
        job.outputs()
            .into_iter()
            .map(|table| job.effort() * bytes(index, table, 8))
            .sum()
    };
    let mut steps: Vec<_> = jobs
        .into_iter()
        .map(|job| Step {
            job,
            work: work(job),
            last_use_of: Vec::new(),
        })
        .collect();
    for (table, number) in last_uses {
        steps[number].last_use_of.push(table);
    }
    steps
}

fn peak_memory(steps: &[Step], index: &Index) -> u64 {
    let total = |tables: &[Material], bits| {
        tables
            .iter()
            .map(|&table| bytes(index, table, bits))
            .sum::<u64>()
    };
    let (mut in_memory, mut peak) = (0, 0);
    for step in steps {
        let outputs = step.job.outputs();
        in_memory += total(&outputs, PLANES);
        peak = peak.max(in_memory + total(&outputs, step.job.working_bits()));
        in_memory -= total(&step.last_use_of, PLANES);
    }
    let threads = rayon::current_num_threads() as u64;
    FIXED_MEMORY + threads * THREAD_MEMORY + peak + peak / 32
}

/// The size in bytes of a table that has `bits` bits for each position.
fn bytes(index: &Index, table: Material, bits: usize) -> u64 {
    index.shape_of(table).total_words() as u64 * 8 * bits as u64
}
