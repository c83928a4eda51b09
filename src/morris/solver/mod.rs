//! The solver: it makes tables by retrograde analysis. `spec/solver.md` explains the method.
//!
//! A solve is a [`Plan`] of jobs. `lookahead` values the placements and captures of a table, and
//! `retrograde` goes on to its slides. Both work on whole `plane`s of positions, by `retraction`.

#[cfg(test)]
mod brute_force;
#[cfg(feature = "fs")]
pub mod folder;
mod gather;
mod kernels;
mod lookahead;
mod packing;
mod plan;
mod plane;
mod retraction;
mod retrograde;
mod ring_moves;
mod slides;
mod swings;
#[cfg(test)]
mod tests;
mod wdl_table;

use std::io;

pub use kernels::Kernels;
pub use plan::{Plan, Resources};

use self::plan::Job;
use self::plane::Pool;
use self::ring_moves::RingMoves;
use self::wdl_table::{Counts, SolvedTable, WdlTable, WdlTables};
use super::hardware::memory;
use super::rules::Variant;
use super::tablebase::file::FileImage;
use super::tablebase::{Material, TableError, TableRules, Tablebase, TablebaseError};

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("this solve needs more memory or disk space than is free")]
    TooLarge {
        needed: Resources,
        available: Resources,
        /// The most men a side with which it would fit.
        max_men: Option<u8>,
    },
    #[error("out of memory: {0}")]
    Memory(#[from] io::Error),
    #[error("a distance in table {0} is too long for the file format")]
    TooDeep(Material),
    #[error(transparent)]
    Corrupt(#[from] TableError),
}

/// What every step of a solve needs.
struct Context {
    rules: TableRules,
    kernels: Kernels,
    ring_moves: Box<RingMoves>,
    pool: Pool,
}

impl Context {
    fn new(rules: TableRules, kernels: Kernels) -> Self {
        Self {
            rules,
            kernels,
            ring_moves: RingMoves::new(rules.fast.board),
            pool: Pool::default(),
        }
    }
}

/// What a solve hands to its caller as it goes.
enum SolveEvent<'a> {
    /// One of the wanted tables is ready to be stored.
    Table(&'a PackedTable<'a>),
    /// This much more of [`Plan::work`] is done.
    Progress(u64),
}

/// A solved table in the form of its file, with its statistics.
pub struct PackedTable<'a> {
    pub material: Material,
    pub image: FileImage,
    /// The greatest DTZ within the ply limit.
    pub max_dtz: u32,
    wdl: &'a WdlTable,
}

impl PackedTable<'_> {
    pub fn counts(&self) -> Counts {
        self.wdl.count()
    }
}

impl Tablebase {
    /// Solves `variant` in memory. It uses every core, or the rayon pool that it is called in.
    /// This needs the `solve` feature.
    ///
    /// `three` and `six` take about a second at most. A larger game takes minutes and gigabytes, so give
    /// `max_men` to solve only its endgames: the moving phase with at most that many men a side.
    ///
    /// # Errors
    ///
    /// If the solver does not handle the variant's rules, or there is too little free memory.
    pub fn solve(variant: &Variant, max_men: Option<u8>) -> Result<Self, TablebaseError> {
        let empty = Self::empty(TableRules::to_solve(variant, max_men)?);
        // The finished files stay in memory, so they are set aside from what is free.
        let files = Plan::new(&empty, max_men).needs.disk;
        let available = Resources {
            memory: memory::available(u64::MAX).saturating_sub(files),
            disk: u64::MAX,
        };
        Plan::within(available, &empty, max_men)
            .and_then(|plan| solve_into(empty, &plan))
            .map_err(|error| TablebaseError::Solve(error.into()))
    }
}

/// Solves a small game, or a few endgames, for any ply limit. It does not check the free memory.
pub fn solve_in_memory(rules: TableRules, max_men: Option<u8>) -> Result<Tablebase, SolveError> {
    let empty = Tablebase::empty(rules);
    let plan = Plan::new(&empty, max_men);
    solve_into(empty, &plan)
}

fn solve_into(mut tablebase: Tablebase, plan: &Plan) -> Result<Tablebase, SolveError> {
    let mut files = Vec::new();
    solve(plan, &tablebase, Kernels::Best, &mut |event| {
        if let SolveEvent::Table(packed) = event {
            files.push(packed.image.to_bytes());
        }
        Ok::<_, SolveError>(())
    })?;
    for file in files {
        tablebase.add_table(file)?;
    }
    Ok(tablebase)
}

/// Carries out a plan on the current thread pool. `existing` holds the tables that it builds on.
fn solve<E: From<SolveError>>(
    plan: &Plan,
    existing: &Tablebase,
    kernels: Kernels,
    emit: &mut dyn FnMut(SolveEvent<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let context = Context::new(existing.rules, kernels);
    let mut in_memory = WdlTables::new();
    for step in &plan.steps {
        log::debug!("{:?}, with work {}", step.job, step.work);
        for solved in do_job(&context, step.job, &in_memory, existing)? {
            let material = solved.wdl.material;
            if plan.wanted.contains(&material) {
                emit(SolveEvent::Table(&PackedTable {
                    material,
                    image: packing::pack(&context, &existing.identity(material), &solved)?,
                    max_dtz: solved.max_dtz,
                    wdl: &solved.wdl,
                }))?;
            }
            in_memory.insert(material, solved.wdl);
        }
        for material in &step.last_use_of {
            in_memory.remove(material);
        }
        emit(SolveEvent::Progress(step.work))?;
    }
    Ok(())
}

fn do_job(
    context: &Context,
    job: Job,
    in_memory: &WdlTables,
    existing: &Tablebase,
) -> Result<Vec<SolvedTable>, SolveError> {
    let wdl = match job {
        Job::Pair(table) => return Ok(retrograde::solve_pair(context, table, in_memory)?),
        Job::Placing(table) => lookahead::solve_placing(context, table, in_memory)?,
        Job::Restore(table) => packing::restore(context, table, existing)?,
    };
    Ok(vec![SolvedTable {
        wdl,
        distances: Vec::new(),
        max_dtz: 1,
    }])
}
