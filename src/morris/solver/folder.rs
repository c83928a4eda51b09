//! Solving into a folder. This can be a long job, so it resumes from the files that are there.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::{Kernels, PackedTable, Plan, Resources, SolveError, SolveEvent, solve};
use crate::morris::hardware::memory;
use crate::morris::tablebase::file::EXTENSION;
use crate::morris::tablebase::{TableError, TableRules, Tablebase};
use crate::storage::{create_folder, remove_drafts, write_whole};

const LOCK_FILE: &str = ".lock";

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{0}; a solve would replace it")]
    LaterVersion(TableError),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// What a solve into a folder reports as it goes.
pub enum FolderEvent<'a> {
    /// Another solve is using the folder.
    WaitingForLock,
    /// A file cannot be used, and will be solved again.
    Corrupt(TableError),
    Planned(&'a Plan),
    Written(&'a PackedTable<'a>),
    /// This much more of [`Plan::work`] is done.
    Progress(u64),
}

/// Adds the tables that `folder` lacks, for the whole game or for its endgames with at most
/// `max_men` a side. It runs on the current thread pool, and returns all that the folder then holds.
pub fn solve_into_folder(
    folder: &Path,
    rules: TableRules,
    max_men: Option<u8>,
    kernels: Kernels,
    report: &mut dyn FnMut(FolderEvent<'_>),
) -> Result<Tablebase, FolderError> {
    let write_error = |path: &Path, source| FolderError::Write {
        path: path.to_owned(),
        source,
    };
    let _lock = lock_folder(folder, report).map_err(|source| write_error(folder, source))?;
    let existing = Tablebase::open_folder(folder, rules);
    let mut errors = existing.errors().into_iter();
    if let Some(error) = errors.rfind(|error| error.is_later_version) {
        return Err(FolderError::LaterVersion(error));
    }
    existing.check_all();
    for error in existing.errors() {
        report(FolderEvent::Corrupt(error));
    }

    let available = Resources {
        memory: memory::available(u64::MAX),
        disk: fs4::available_space(folder).unwrap_or(u64::MAX),
    };
    let plan = Plan::within(available, &existing, max_men)?;
    report(FolderEvent::Planned(&plan));
    solve(&plan, &existing, kernels, &mut |event| {
        match event {
            SolveEvent::Progress(work) => report(FolderEvent::Progress(work)),
            SolveEvent::Table(packed) => {
                let path = existing.path(packed.material);
                write_whole(&path, |file| packed.image.write_to(file))
                    .map_err(|source| write_error(&path, source))?;
                report(FolderEvent::Written(packed));
            }
        }
        Ok::<_, FolderError>(())
    })?;
    Ok(Tablebase::open_folder(folder, rules))
}

/// Locks the folder against other solves, and removes the half-written files of a killed one.
fn lock_folder(folder: &Path, report: &mut dyn FnMut(FolderEvent<'_>)) -> io::Result<File> {
    create_folder(folder)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join(LOCK_FILE))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            report(FolderEvent::WaitingForLock);
            lock.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    remove_drafts(folder, |draft| draft.contains(&format!(".{EXTENSION}")))?;
    Ok(lock)
}
