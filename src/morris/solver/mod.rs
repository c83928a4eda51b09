//! The solver: it makes tables by retrograde analysis. `spec/solver.md` explains the method.
//!
//! It works on *planes*, which are sets of positions with one bit for each. Its main operation is
//! *retraction*: finding every position that has a move into a given plane. The layout of a plane,
//! with its *tiles*, *blocks* and *twins*, is explained in `tablebase::index`.
//!
//! | file | what it holds |
//! |---|---|
//! | `mod`, `folder` | carrying out a solve, in memory or into a folder |
//! | `plan` | the order of the tables, and the memory and time that they need |
//! | `lookahead` | valuing a table's placements and captures, from tables that are solved |
//! | `swings` | valuing its captures under the re-mill ban |
//! | `retrograde` | valuing its slides, one distance at a time |
//! | `retraction`, `gather` | retracting a whole plane, one block at a time |
//! | `kernels`, `ring_moves` | the inner loop of that, and its lookup tables |
//! | `slides` | retracting a few positions, one at a time |
//! | `plane`, `wdl_table` | sets of positions, and a solved table in memory |
//! | `packing`, `restore` | turning a solved table into its file, and back |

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
mod restore;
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
use crate::yielding;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("this solve needs more memory or disk space than is free")]
    TooLarge {
        needed: Resources,
        available: Resources,
        /// The greatest `max_men` with which the solve would fit.
        max_men: Option<u8>,
    },
    #[error("out of memory: {0}")]
    Memory(#[source] io::Error),
    #[error("the solve was interrupted")]
    Interrupted,
    #[error("a distance in table {0} is too long for the file format")]
    TooDeep(Material),
    #[error(transparent)]
    Corrupt(#[from] TableError),
}

impl From<io::Error> for SolveError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::Interrupted => Self::Interrupted,
            _ => Self::Memory(error),
        }
    }
}

/// Gives up the current job, if a session that shares this thread has more urgent work.
fn check_interrupt() -> io::Result<()> {
    if yielding::is_interrupted() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    Ok(())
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
        // The finished files stay in memory, so their size is subtracted from the free memory.
        let files = Plan::new(&empty, max_men).needs.disk;
        let available = Resources {
            memory: memory::available(u64::MAX).saturating_sub(files),
            disk: u64::MAX,
        };
        Plan::within(available, &empty, max_men)
            .and_then(|plan| InMemorySolve::by_plan(empty, plan).finish())
            .map_err(|error| TablebaseError::Solve(error.into()))
    }
}

/// A solve whose tables stay in memory.
pub struct InMemorySolve {
    tablebase: Tablebase,
    plan: Plan,
    checkpoint: Checkpoint,
    files: Vec<Vec<u8>>,
}

impl InMemorySolve {
    /// Plans to solve a small game, or a few endgames, under any ply limit. It does not check how
    /// much memory is free.
    pub fn new(rules: TableRules, max_men: Option<u8>) -> Self {
        let empty = Tablebase::empty(rules);
        let plan = Plan::new(&empty, max_men);
        Self::by_plan(empty, plan)
    }

    fn by_plan(empty: Tablebase, plan: Plan) -> Self {
        Self {
            tablebase: empty,
            plan,
            checkpoint: Checkpoint::default(),
            files: Vec::new(),
        }
    }

    /// Does the jobs that are left. After [`SolveError::Interrupted`] it may be called again.
    pub fn advance(&mut self) -> Result<(), SolveError> {
        let mut keep = |event: SolveEvent<'_>| {
            if let SolveEvent::Table(packed) = event {
                self.files.push(packed.image.to_bytes());
            }
            Ok(())
        };
        let checkpoint = &mut self.checkpoint;
        solve_from(
            checkpoint,
            &self.plan,
            &self.tablebase,
            Kernels::Best,
            &mut keep,
        )
    }

    pub fn finish(mut self) -> Result<Tablebase, SolveError> {
        self.advance()?;
        for file in self.files {
            self.tablebase.add_table(file)?;
        }
        Ok(self.tablebase)
    }
}

/// How far a plan has been carried out.
#[derive(Default)]
struct Checkpoint {
    steps_done: usize,
    /// The tables that later steps need.
    in_memory: WdlTables,
}

/// Carries out an [`InMemorySolve`] in one go.
#[cfg(any(test, feature = "cli"))]
pub fn solve_in_memory(rules: TableRules, max_men: Option<u8>) -> Result<Tablebase, SolveError> {
    InMemorySolve::new(rules, max_men).finish()
}

/// Carries out a plan on the current thread pool. `existing` holds the tables that it builds on.
#[cfg(any(test, feature = "fs"))]
fn solve<E: From<SolveError>>(
    plan: &Plan,
    existing: &Tablebase,
    kernels: Kernels,
    emit: &mut dyn FnMut(SolveEvent<'_>) -> Result<(), E>,
) -> Result<(), E> {
    solve_from(&mut Checkpoint::default(), plan, existing, kernels, emit)
}

fn solve_from<E: From<SolveError>>(
    checkpoint: &mut Checkpoint,
    plan: &Plan,
    existing: &Tablebase,
    kernels: Kernels,
    emit: &mut dyn FnMut(SolveEvent<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let context = Context::new(existing.rules, kernels);
    let in_memory = &mut checkpoint.in_memory;
    for step in &plan.steps[checkpoint.steps_done..] {
        log::debug!("{:?}, with work {}", step.job, step.work);
        for solved in do_job(&context, step.job, in_memory, existing)? {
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
        checkpoint.steps_done += 1;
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
        Job::Restore(table) => restore::restore(context, table, existing)?,
    };
    Ok(vec![SolvedTable {
        wdl,
        distances: Vec::new(),
        max_dtz: 1,
    }])
}
