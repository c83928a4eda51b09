//! The solver: it makes tables by retrograde analysis. `spec/solver.md` explains the method.
//!
//! A solve is a [`Plan`] of jobs. `retrograde` solves the tables of the moving phase in pairs, and
//! `lookahead` solves those of the placing phase in one pass each.

mod captures;
mod context;
#[cfg(feature = "fs")]
pub mod folder;
mod frontier;
mod lookahead;
mod membership;
mod packing;
mod plan;
mod plane;
mod retraction;
mod retrograde;
#[cfg(test)]
mod tests;
mod transpose;
mod undecided;
mod wdl_table;

use std::collections::HashMap;
use std::io;

pub use plan::{Plan, Resources};

use self::context::Context;
use self::plan::Job;
use self::wdl_table::{Counts, SolvedTable, WdlTable};
use super::hardware::cpu::{Cpu, Portable, Tuned};
use super::hardware::memory;
use super::rules::{FastRules, Variant};
use super::tablebase::file::FileImage;
use super::tablebase::{Material, PlyLimit, TableError, Tablebase, TablebaseError};

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(
        "solving {0} in full is beyond this solver, as its men may slide while others are in hand"
    )]
    SlidesWhilePlacing(FastRules),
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

/// Which version of the inner loops to run. Both write the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    /// The fastest that this processor supports.
    Best,
    Portable,
}

impl Kernels {
    /// The vector instructions to use, if any.
    fn tuned(self) -> Option<Tuned> {
        Tuned::detect().filter(|cpu| self == Self::Best && cpu.has_fast_extract())
    }
}

/// What a solve hands to its caller as it goes.
enum SolveEvent {
    /// One of the wanted tables is ready to be stored.
    Table(Box<PackedTable>),
    /// This much more of [`Plan::work`] is done.
    Progress(u64),
}

/// A solved table in the form of its file, with its statistics.
pub struct PackedTable {
    pub material: Material,
    pub image: FileImage,
    pub counts: Counts,
    /// The greatest DTZ within the ply limit.
    pub max_dtz: u8,
}

impl Tablebase {
    /// Solves `variant` in memory. It uses every core, or the rayon pool that it is called in.
    /// This needs the `solve` feature.
    ///
    /// `three` and `six` take under a second. A larger game takes minutes and gigabytes, so give
    /// `max_men` to solve only its endgames: the moving phase with at most that many men a side.
    ///
    /// # Errors
    ///
    /// If the solver does not handle the variant's rules, or there is too little free memory.
    pub fn solve(variant: &Variant, max_men: Option<u8>) -> Result<Self, TablebaseError> {
        let empty = Self::new(variant)?;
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
pub fn solve_in_memory(
    rules: FastRules,
    limit: PlyLimit,
    max_men: Option<u8>,
) -> Result<Tablebase, SolveError> {
    let empty = Tablebase::empty(rules, limit);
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
    emit: &mut dyn FnMut(SolveEvent) -> Result<(), E>,
) -> Result<(), E> {
    match kernels.tuned() {
        Some(cpu) => run(&Context::new(cpu, existing), plan, existing, emit),
        None => run(&Context::new(Portable, existing), plan, existing, emit),
    }
}

fn run<C: Cpu, E: From<SolveError>>(
    context: &Context<C>,
    plan: &Plan,
    existing: &Tablebase,
    emit: &mut dyn FnMut(SolveEvent) -> Result<(), E>,
) -> Result<(), E> {
    let mut in_memory = HashMap::new();
    for step in &plan.steps {
        for solved in do_job(context, step.job, &in_memory, existing)? {
            let material = solved.wdl.material;
            if plan.wanted.contains(&material) {
                let image = packing::pack(context, &existing.identity(material), &solved)
                    .map_err(SolveError::from)?;
                let (counts, max_dtz) = (solved.wdl.count(context), solved.max_dtz);
                emit(SolveEvent::Table(Box::new(PackedTable {
                    material,
                    image,
                    counts,
                    max_dtz,
                })))?;
            }
            in_memory.insert(material, solved.wdl);
        }
        in_memory.retain(|material, _| !step.last_use_of.contains(material));
        emit(SolveEvent::Progress(step.work))?;
    }
    Ok(())
}

fn do_job<C: Cpu>(
    context: &Context<C>,
    job: Job,
    in_memory: &HashMap<Material, WdlTable>,
    existing: &Tablebase,
) -> Result<Vec<SolvedTable>, SolveError> {
    let captured = |material: Material| {
        material
            .after_capture(context.rules)
            .map(|after| &in_memory[&after])
    };
    let wdl = match job {
        Job::Pair(_) => {
            let tables: Vec<_> = job
                .outputs()
                .into_iter()
                .map(|table| (table, captured(table)))
                .collect();
            return retrograde::solve_pair(context, &tables);
        }
        Job::Placing(table) => lookahead::solve_by_lookahead(
            context,
            table,
            &in_memory[&table.after_quiet_move()],
            captured(table),
        )?,
        Job::Restore(table) => packing::restore(context, table, existing)?,
    };
    Ok(vec![SolvedTable {
        wdl,
        distances: None,
        max_dtz: 1,
    }])
}
