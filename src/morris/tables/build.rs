//! Making tables: into a folder, as a long job that may be cut short, or into memory.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::entry::Limit;
use super::file::EXTENSION;
use super::set::{Fault, Tables};
use super::solver::{self, Event, Kernels, Plan, Product, SolveError};
use crate::morris::hardware::memory;
use crate::morris::rules::{FEWEST_MEN, FastRules};
use crate::storage::{remove_drafts, write_whole};

const LOCK_FILE: &str = ".lock";

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(
        "solving {0} in full is beyond this solver, as its men may slide while others are in hand"
    )]
    SlidesWhilePlacing(FastRules),
    #[error("this solve does not fit")]
    NoRoom {
        need: Room,
        have: Room,
        /// The most men a side with which it would.
        fitting: Option<u8>,
    },
    #[error("{0}; a solve would replace it")]
    LaterFile(Fault),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// Bytes of memory and of disk.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub memory: u64,
    pub disk: u64,
}

/// What a build reports as it goes.
pub enum Milestone<'a> {
    /// Another solve is using the folder.
    Waiting,
    /// A file is there but cannot be used, and will be made again.
    Unusable(Fault),
    Planned(&'a Plan),
    Written(&'a Product),
    /// This much more of the plan's work is done.
    Progress(u64),
}

/// Adds to `folder` whatever it lacks of a variant, or of its endings with at most `max_men` a
/// side. It runs on the current thread pool, and returns the tables that are then there.
pub fn build(
    folder: &Path,
    variant: FastRules,
    max_men: Option<u8>,
    kernels: Kernels,
    report: &mut dyn FnMut(Milestone<'_>),
) -> Result<Tables, BuildError> {
    if max_men.is_none() && variant.slide_while_placing {
        return Err(BuildError::SlidesWhilePlacing(variant));
    }
    let failed = |path: &Path, source| BuildError::Write {
        path: path.to_owned(),
        source,
    };
    let _lock = claim(folder, report).map_err(|source| failed(folder, source))?;
    let existing = Tables::open(folder, variant);
    if let Some(fault) = existing.later_file {
        return Err(BuildError::LaterFile(fault));
    }
    existing.check_all();
    for fault in existing.take_faults() {
        report(Milestone::Unusable(fault));
    }

    let have = Room {
        memory: memory::available(u64::MAX),
        disk: fs4::available_space(folder).unwrap_or(u64::MAX),
    };
    let plan = plan_within(have, &existing, max_men)?;
    report(Milestone::Planned(&plan));
    solver::solve(&plan, &existing, kernels, &mut |event| {
        match event {
            Event::Progress(work) => report(Milestone::Progress(work)),
            Event::Table(product) => {
                let path = existing.path(product.material);
                write_whole(&path, |file| product.image.write_to(file))
                    .map_err(|source| failed(&path, source))?;
                report(Milestone::Written(&product));
            }
        }
        Ok::<_, BuildError>(())
    })?;
    Ok(Tables::open(folder, variant))
}

/// Takes the folder for this process, and clears away what a killed solve left half written.
fn claim(folder: &Path, report: &mut dyn FnMut(Milestone<'_>)) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join(LOCK_FILE))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            report(Milestone::Waiting);
            lock.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    remove_drafts(folder, |draft| draft.contains(&format!(".{EXTENSION}")))?;
    Ok(lock)
}

pub(super) fn plan_within(
    have: Room,
    existing: &Tables,
    max_men: Option<u8>,
) -> Result<Plan, BuildError> {
    let variant = existing.variant;
    let fits = |plan: &Plan| {
        plan.wanted.is_empty() || (plan.memory <= have.memory && plan.disk <= have.disk)
    };
    let plan = Plan::new(existing, max_men);
    if fits(&plan) {
        return Ok(plan);
    }
    let mut smaller = FEWEST_MEN as u8..=max_men.unwrap_or(u8::MAX).min(variant.men);
    let fitting = smaller.rfind(|&men| fits(&Plan::new(existing, Some(men))));
    Err(BuildError::NoRoom {
        need: Room {
            memory: plan.memory,
            disk: plan.disk,
        },
        have,
        fitting,
    })
}

/// Solves a variant, or its endings with at most `max_men` a side, into memory.
pub fn build_in_memory(
    variant: FastRules,
    limit: Limit,
    max_men: Option<u8>,
) -> Result<Tables, SolveError> {
    let mut tables = Tables::empty(variant, limit);
    let mut files = Vec::new();
    solver::solve(
        &Plan::new(&tables, max_men),
        &tables,
        Kernels::Best,
        &mut |event| {
            if let Event::Table(product) = event {
                files.push((product.material, product.image.to_bytes()));
            }
            Ok::<_, SolveError>(())
        },
    )?;
    for (table, file) in files {
        tables.insert_bytes(table, file.into())?;
    }
    Ok(tables)
}
