//! Table files in a folder. This is the only part of the tablebase that uses the file system.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::file::{EXTENSION, Identity, ReadAt};
use super::{
    FileError, Material, PlyLimit, Table, TableError, Tablebase, TablebaseError, solvable_rules,
};
use crate::morris::rules::{FastRules, Variant};

impl Tablebase {
    /// The tables for the rules of `variant` that `moriarty solve` wrote into `folder`. This needs
    /// the `fs` feature.
    ///
    /// It reads only their headers. A damaged file does not make it fail, but shows in
    /// [`errors`](Self::errors) and in the probes that need it.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or no tables can exist for those rules.
    pub fn open(folder: impl AsRef<Path>, variant: &Variant) -> Result<Self, TablebaseError> {
        let (folder, rules) = (folder.as_ref(), solvable_rules(variant)?);
        match check_access(folder) {
            Ok(()) => Ok(Self::open_folder(folder, rules)),
            Err(source) => Err(TablebaseError::Folder {
                folder: folder.to_owned(),
                source,
            }),
        }
    }

    /// As [`Self::open`], but a folder that is missing or unreadable gives an empty tablebase.
    pub(crate) fn open_folder(folder: &Path, rules: FastRules) -> Self {
        let mut tablebase = Self {
            folder: folder.to_owned(),
            ..Self::empty(rules, PlyLimit::USUAL)
        };
        // An unreadable folder is one error, and not one for each file that it might hold.
        if let Err(error) = check_access(folder) {
            if let FileError::Unreadable(cause) = error.into() {
                let error = TableError::new(folder.join(format!("{rules}.*.{EXTENSION}")), cause);
                tablebase.error_log().errors.push(error);
            }
            return tablebase;
        }
        for table in Material::stored(rules) {
            match tablebase.insert(table, LazyFile::new(tablebase.path(table))) {
                Ok(()) | Err(FileError::Missing) => {}
                Err(cause) => {
                    let error = TableError {
                        is_later_version: matches!(cause, FileError::LaterVersion { .. }),
                        ..tablebase.error(table, cause)
                    };
                    tablebase.error_log().errors.push(error);
                    let refused = Table {
                        file: None,
                        is_corrupt: true.into(),
                    };
                    tablebase.tables.insert(table, refused);
                }
            }
        }
        tablebase
    }
}

/// Looking up `.` inside a folder needs the same permission as opening a file in it.
fn check_access(folder: &Path) -> io::Result<()> {
    folder.join(".").metadata().map(drop)
}

/// A file that is opened on demand, since a folder can hold more tables than a process may keep open.
/// It is not mapped into memory, so a file that shrinks gives an error and not a crash.
struct LazyFile {
    path: PathBuf,
    handle: Mutex<Option<File>>,
}

impl LazyFile {
    fn new(path: PathBuf) -> Self {
        let handle = Mutex::default();
        Self { path, handle }
    }

    fn handle(&self) -> MutexGuard<'_, Option<File>> {
        self.handle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_open<R>(&self, work: impl FnOnce(&mut File) -> io::Result<R>) -> io::Result<R> {
        match &mut *self.handle() {
            Some(file) => work(file),
            closed if self.path.metadata()?.is_file() => {
                work(closed.insert(File::open(&self.path)?))
            }
            // Opening anything else, such as a named pipe, could block for ever.
            None => Err(io::Error::other(FileError::NotATable)),
        }
    }
}

impl ReadAt for LazyFile {
    fn size(&self) -> io::Result<u64> {
        self.with_open(|file| Ok(file.metadata()?.len()))
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.with_open(|file| {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(buffer)
        })
    }

    fn release(&self) {
        *self.handle() = None;
    }
}

/// What a folder holds, judging by the names of its files.
pub struct FolderListing {
    /// The rule sets that have tables there.
    pub rule_sets: Vec<FastRules>,
    /// The files that end like tables, but have no table's name or are broken links.
    pub errors: Vec<TableError>,
}

impl FolderListing {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut paths = BTreeSet::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.extension().is_some_and(|found| found == EXTENSION) {
                paths.insert(path);
            }
        }
        let mut rule_sets: Vec<_> = FastRules::all().collect();
        rule_sets.retain(|&rules| {
            let before = paths.len();
            for table in Material::stored(rules) {
                let path = folder.join(Identity::usual(rules, table).file_name());
                if paths.contains(&path) && path.exists() {
                    paths.remove(&path);
                }
            }
            paths.len() < before
        });
        let stray = |path: PathBuf| {
            let cause = if path.exists() {
                "its name is not that of any table"
            } else {
                "it is a link that leads nowhere"
            };
            TableError::new(path, cause)
        };
        let errors = paths.into_iter().map(stray).collect();
        Ok(Self { rule_sets, errors })
    }
}
