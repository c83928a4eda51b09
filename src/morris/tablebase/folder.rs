//! Table files in a folder. This is the only part of the tablebase that uses the file system.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::file::{EXTENSION, Identity, ReadAt, TableFile};
use super::{FileError, Material, TableError, TableRules, Tablebase, TablebaseError};
use crate::morris::rules::Variant;

impl Tablebase {
    /// The tables for the rules of `variant` that `moriarty solve` wrote into `folder`. This needs
    /// the `fs` feature.
    ///
    /// It opens those for the default limit of 100 plies, and reads only their headers.
    /// A damaged file does not make it fail, but shows in
    /// [`errors`](Self::errors) and in the probes that need it.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or no tables can exist for those rules.
    pub fn open(folder: impl AsRef<Path>, variant: &Variant) -> Result<Self, TablebaseError> {
        let (folder, rules) = (folder.as_ref(), TableRules::solvable(variant)?);
        match check_access(folder) {
            Ok(()) => Ok(Self::open_folder(folder, rules)),
            Err(source) => Err(TablebaseError::Folder {
                folder: folder.to_owned(),
                source,
            }),
        }
    }

    /// As [`Self::open`], but a folder that is missing or unreadable gives an empty tablebase.
    pub(crate) fn open_folder(folder: &Path, rules: TableRules) -> Self {
        let mut tablebase = Self {
            folder: folder.to_owned(),
            ..Self::empty(rules)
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
            tablebase.open_file(table);
        }
        tablebase
    }

    /// Opens the first file that is named for a table, under its own rules or others that share it.
    fn open_file(&mut self, material: Material) {
        for rules in self.rules.sharing(material) {
            let path = self.folder.join(Identity { rules, material }.file_name());
            match TableFile::new(LazyFile::new(path), self.identity(material)) {
                Err(FileError::Missing) => continue,
                Ok(file) => self.put(material, rules, Some(file)),
                Err(cause) => {
                    self.put(material, rules, None);
                    let error = TableError {
                        is_later_version: matches!(cause, FileError::LaterVersion { .. }),
                        ..self.error(material, cause)
                    };
                    self.error_log().errors.push(error);
                }
            }
            return;
        }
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
    pub rule_sets: Vec<TableRules>,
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
        let stem = |path: &PathBuf| Some(path.file_name()?.to_str()?.split_once('.')?.0.to_owned());
        let stems: BTreeSet<_> = paths.iter().filter_map(stem).collect();
        let named = stems.iter().filter_map(|stem| stem.parse().ok());
        let rule_sets = named
            .filter_map(|rules| claim_files(folder, rules, &mut paths))
            .collect();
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

/// Takes the files that are named after `rules` out of `paths`. If there are any, it returns the
/// rules with enough men for them all, since a variant with more men than usual has the same name.
fn claim_files(
    folder: &Path,
    rules: TableRules,
    paths: &mut BTreeSet<PathBuf>,
) -> Option<TableRules> {
    let with_men = |men| {
        let mut rules = rules;
        rules.fast.men = men;
        rules
    };
    let (name, most_men) = (rules.to_string(), rules.fast.board.size() as u8 / 2);
    let namesakes = (rules.fast.men..=most_men).map(with_men);
    let largest = namesakes
        .take_while(|larger| larger.to_string() == name)
        .last()?;
    let claimed = Material::stored(largest).filter(|&material| {
        let path = folder.join(Identity { rules, material }.file_name());
        paths.contains(&path) && path.exists() && paths.remove(&path)
    });
    let men = claimed.flat_map(Material::totals).max()?;
    Some(with_men(men.max(rules.fast.men)))
}
