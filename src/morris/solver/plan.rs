//! The plan of a solve: which tables to solve or read back, in what order, and at what cost.

use std::collections::{BTreeSet, HashMap};

use super::SolveError;
use super::restore::needed_to_restore;
use crate::morris::rules::FEWEST_MEN;
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::{Material, PlyLimit, TableRules, Tablebase};

/// The memory for the lookup tables and the program itself.
const FIXED_MEMORY: u64 = 48 << 20;
/// The memory for a thread's stack and buffers.
const THREAD_MEMORY: u64 = 4 << 20;
/// No file takes less disk space than this.
const DISK_BLOCK: u64 = 4096;
/// The most planes that the pool of working memory holds.
const POOLED_PLANES: u64 = 7;
/// The fixed cost of each block, as a number of tiles that take the same time.
const BLOCK_WORK: u64 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// Solves a table that has slides, together with the one that they lead to.
    Pair(Material),
    /// Solves a table in which men are only placed.
    Placing(Material),
    /// Reads back a table that an earlier solve finished.
    Restore(Material),
}

impl Job {
    fn outputs(self) -> Vec<Material> {
        match self {
            Self::Pair(table) if table != table.after_slide() => vec![table, table.after_slide()],
            Self::Pair(table) | Self::Placing(table) | Self::Restore(table) => vec![table],
        }
    }

    /// The tables that must be in memory first.
    fn inputs(self, rules: TableRules) -> Vec<Material> {
        let outputs = self.outputs();
        let inputs: Vec<_> = match self {
            // A ban can lead to a chain of captures, which may end in any smaller table.
            Self::Pair(table) if rules.remill_ban => {
                let smaller = Material::all(rules, Some(table.mover.max(table.other))).into_iter();
                smaller
                    .filter(|smaller| {
                        smaller.mover.min(smaller.other) <= table.mover.min(table.other)
                    })
                    .collect()
            }
            Self::Pair(_) | Self::Placing(_) => outputs
                .iter()
                .flat_map(|table| table.successors(rules))
                .collect(),
            Self::Restore(_) => Vec::new(),
        };
        inputs
            .into_iter()
            .filter(|input| !outputs.contains(input))
            .collect()
    }

    /// The job's relative time for each tile. Under the re-mill ban, many swings need a deep search
    /// once both sides have seven men.
    fn effort(self, rules: TableRules) -> u64 {
        match self {
            Self::Pair(table) if table.is_placing() => 2,
            Self::Pair(table) if rules.remill_ban && table.mover.min(table.other) >= 7 => 48,
            Self::Pair(_) if rules.remill_ban => 8,
            Self::Pair(_) => 4,
            Self::Placing(_) => 1,
            Self::Restore(_) => 2,
        }
    }

    /// How many planes of working memory the job needs, besides the pool.
    fn working_planes(self) -> u64 {
        match self {
            Self::Pair(_) => 11,
            Self::Placing(_) => 3,
            Self::Restore(_) => 12,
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
        let rules = existing.rules;
        let mut all = Material::all(rules, max_men);
        all.retain(|&table| table.is_stored(rules) && !existing.has(table));
        let wanted: BTreeSet<_> = all.iter().copied().collect();
        // Two orders are tried, and the one that needs less memory is used. One goes back through
        // the game ply by ply, and the other finishes each total of men before the next.
        let by_plies = Planner::steps(existing, &all);
        all.sort_by_key(|table| table.totals().iter().sum::<u8>());
        let orders = [by_plies, Planner::steps(existing, &all)]
            .map(|steps| (peak_memory(&steps, rules), steps));
        let [by_plies, by_men] = orders;
        let (memory, steps) = if by_men.0 < by_plies.0 {
            by_men
        } else {
            by_plies
        };
        // A file's size is estimated in thirds of a plane. As measured, most files take up to half
        // of a plane. They take a quarter if men slide while some are in hand, and nearly a whole
        // one under the re-mill ban.
        let thirds = |table: Material| match (table.has_slides(rules), table.is_placing()) {
            (true, true) => 1,
            (true, false) if rules.remill_ban => 3,
            _ => 2,
        };
        let file_bytes =
            |&table: &Material| DISK_BLOCK + plane_bytes(rules, table) * thirds(table) / 3;
        let disk = wanted.iter().map(file_bytes).sum();
        Self {
            needs: Resources { memory, disk },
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
        let fits = |Self { wanted, needs, .. }: &Self| {
            wanted.is_empty() || (needs.memory <= available.memory && needs.disk <= available.disk)
        };
        let plan = Self::new(existing, max_men);
        if fits(&plan) {
            return Ok(plan);
        }
        let mut smaller = FEWEST_MEN as u8..=max_men.unwrap_or(u8::MAX).min(rules.fast.men);
        Err(SolveError::TooLarge {
            needed: plan.needs,
            available,
            max_men: smaller.rfind(|&men| fits(&Self::new(existing, Some(men)))),
        })
    }

    /// The total work, in units that are roughly proportional to time.
    pub fn work(&self) -> u64 {
        self.steps.iter().map(|step| step.work).sum()
    }
}

struct Planner<'a> {
    existing: &'a Tablebase,
    jobs: Vec<Job>,
    planned: BTreeSet<Material>,
}

impl Planner<'_> {
    /// The steps that solve some tables in the given order, as far as their inputs allow.
    fn steps(existing: &Tablebase, wanted: &[Material]) -> Vec<Step> {
        let mut planner = Planner {
            existing,
            jobs: Vec::new(),
            planned: BTreeSet::new(),
        };
        for &table in wanted {
            planner.provide(table);
        }
        schedule(planner.jobs, existing.rules)
    }

    /// Adds the jobs that bring `table` into memory, after those for the tables that it depends on.
    fn provide(&mut self, table: Material) {
        if self.planned.contains(&table) {
            return;
        }
        let (existing, rules) = (self.existing, self.existing.rules);
        let job = if existing.has(table)
            && needed_to_restore(existing, table).all(|next| existing.has(next))
        {
            Job::Restore(table)
        } else if table.has_slides(rules) {
            Job::Pair(table)
        } else {
            Job::Placing(table)
        };
        for input in job.inputs(rules) {
            self.provide(input);
        }
        self.planned.extend(job.outputs());
        self.jobs.push(job);
    }
}

fn schedule(jobs: Vec<Job>, rules: TableRules) -> Vec<Step> {
    let mut last_uses = HashMap::new();
    for (number, job) in jobs.iter().enumerate() {
        let tables = job.inputs(rules).into_iter().chain(job.outputs());
        last_uses.extend(tables.map(|table| (table, number)));
    }
    let work = |table: Material| {
        let shape = shape(rules, table);
        shape.tiles as u64 + BLOCK_WORK * shape.blocks as u64
    };
    let step = |job: Job| Step {
        job,
        work: job.effort(rules) * job.outputs().into_iter().map(work).sum::<u64>(),
        last_use_of: Vec::new(),
    };
    let mut steps: Vec<_> = jobs.into_iter().map(step).collect();
    for (table, number) in last_uses {
        steps[number].last_use_of.push(table);
    }
    steps
}

fn peak_memory(steps: &[Step], rules: TableRules) -> u64 {
    // A table takes two planes and two lists of cursed results, which are counted here in eighths
    // of a plane. The lists are long only under a short ply limit.
    let has_short_limit = rules.limit.plies() < PlyLimit::USUAL.plies() / 2;
    let eighths = if has_short_limit { 32 } else { 17 };
    let planes = |tables: &[Material]| {
        tables
            .iter()
            .map(|&table| plane_bytes(rules, table))
            .sum::<u64>()
    };
    let (mut in_memory, mut largest, mut peak) = (0, 0, 0);
    for step in steps {
        let outputs = step.job.outputs();
        in_memory += planes(&outputs);
        let plane = planes(&outputs[..1]);
        largest = plane.max(largest);
        peak = peak.max(
            in_memory * eighths / 8 + largest * POOLED_PLANES + plane * step.job.working_planes(),
        );
        in_memory -= planes(&step.last_use_of);
    }
    FIXED_MEMORY + rayon::current_num_threads() as u64 * THREAD_MEMORY + peak
}

fn shape(rules: TableRules, table: Material) -> &'static Shape {
    Shape::of(rules.fast.board, [table.mover, table.other])
}

fn plane_bytes(rules: TableRules, table: Material) -> u64 {
    (shape(rules, table).tiles * size_of::<u64>()) as u64
}
