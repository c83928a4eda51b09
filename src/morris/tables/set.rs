//! The tables of one variant: which are there, and which are sound.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::cache::{AMPLE_SLOTS, Cache, USUAL_SLOTS};
use super::entry::Limit;
use super::file::{Defect, EXTENSION, Identity, Part, TableFile};
use super::index::Index;
use super::material::Material;
use crate::morris::rules::FastRules;

/// A file that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("table file {}: {cause}", path.display())]
pub struct Fault {
    pub path: PathBuf,
    pub cause: String,
}

#[derive(Debug)]
pub struct Tables {
    pub variant: FastRules,
    pub limit: Limit,
    pub(super) index: Index,
    /// One of the files that a later Moriarty wrote, if the folder has any.
    pub(super) later_file: Option<Fault>,
    folder: PathBuf,
    files: BTreeMap<Material, Table>,
    cache: Cache,
    faults: Mutex<Vec<Fault>>,
}

#[derive(Debug)]
struct Table {
    file: TableFile,
    /// Cleared for good at the first defect.
    is_sound: AtomicBool,
}

impl Tables {
    pub fn empty(variant: FastRules, limit: Limit) -> Self {
        Self {
            variant,
            limit,
            index: Index::new(variant.board),
            later_file: None,
            folder: PathBuf::new(),
            files: BTreeMap::new(),
            cache: Cache::new(USUAL_SLOTS),
            faults: Mutex::default(),
        }
    }

    /// Reads the header of each of a variant's files in `folder`.
    pub fn open(folder: &Path, variant: FastRules) -> Self {
        let mut tables = Self {
            folder: folder.to_owned(),
            ..Self::empty(variant, Limit::USUAL)
        };
        // A folder that is closed to us is one fault, and not one for each file that it might hold.
        if let Err(error) = folder.join(".").metadata() {
            if let Defect::Unreadable(cause) = error.into() {
                tables.note(Fault {
                    path: folder.join(format!("{variant}.*.{EXTENSION}")),
                    cause: cause.to_string(),
                });
            }
            return tables;
        }
        for table in Material::stored(variant) {
            let (identity, shape) = (tables.identity(table), || tables.index.shape_of(table));
            match TableFile::open(&tables.path(table), &identity, shape) {
                Ok(file) => tables.insert(table, file),
                Err(Defect::Missing) => {}
                Err(defect) => {
                    let fault = tables.fault(table, &defect);
                    if let Defect::Later { .. } = defect {
                        tables.later_file = Some(fault.clone());
                    }
                    tables.note(fault);
                }
            }
        }
        tables
    }

    /// Keeps nearly every block that is read, for work that probes everywhere. That can take gigabytes.
    #[must_use]
    pub fn with_ample_cache(self) -> Self {
        Self {
            cache: Cache::new(AMPLE_SLOTS),
            ..self
        }
    }

    /// Adds a table whose file is in memory.
    pub fn insert_bytes(
        &mut self,
        table: Material,
        bytes: Cow<'static, [u8]>,
    ) -> Result<(), Fault> {
        let file = TableFile::from_bytes(bytes, &self.identity(table), self.index.shape_of(table));
        self.insert(table, file.map_err(|defect| self.fault(table, defect))?);
        Ok(())
    }

    fn insert(&mut self, table: Material, file: TableFile) {
        self.files.insert(
            table,
            Table {
                file,
                is_sound: AtomicBool::new(true),
            },
        );
    }

    pub(super) fn identity(&self, material: Material) -> Identity {
        Identity {
            variant: self.variant,
            material,
            limit: self.limit,
        }
    }

    pub(super) fn path(&self, table: Material) -> PathBuf {
        self.folder.join(self.identity(table).file_name())
    }

    fn file(&self, table: Material) -> Option<&TableFile> {
        let table = self.files.get(&table)?;
        table.is_sound.load(Relaxed).then_some(&table.file)
    }

    /// Whether a table has a file in which no defect has shown.
    pub fn has(&self, table: Material) -> bool {
        self.file(table).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The tables that it [`Self::has`].
    pub fn present(&self) -> impl Iterator<Item = Material> {
        self.files.keys().copied().filter(|&table| self.has(table))
    }

    /// The size of a table's file, in bytes.
    pub fn size(&self, table: Material) -> u64 {
        self.file(table).map_or(0, TableFile::size)
    }

    /// A table's longest distance within the limit.
    pub(super) fn longest(&self, table: Material) -> Option<u32> {
        self.file(table).map(TableFile::longest)
    }

    /// Checks a whole file now, and not block by block as it is used.
    fn check(&self, table: Material) {
        if let Some(Err(defect)) = self.file(table).map(TableFile::check) {
            self.condemn(table, &defect);
        }
    }

    pub fn check_all(&self) {
        self.files
            .par_iter()
            .for_each(|(&table, _)| self.check(table));
    }

    /// Checks the smallest files, as many as fit in `bytes`.
    pub fn check_smallest(&self, mut bytes: u64) {
        let mut tables: Vec<_> = self.present().collect();
        tables.sort_by_key(|&table| self.size(table));
        for table in tables {
            let Some(left) = bytes.checked_sub(self.size(table)) else {
                break;
            };
            self.check(table);
            bytes = left;
        }
    }

    pub(super) fn close(&self, table: Material) {
        self.file(table).inspect(|file| file.close());
    }

    /// The faults met since the last call. Each file is named once.
    pub fn take_faults(&self) -> Vec<Fault> {
        std::mem::take(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn fault(&self, table: Material, cause: impl Display) -> Fault {
        Fault {
            path: self.path(table),
            cause: cause.to_string(),
        }
    }

    fn note(&self, fault: Fault) {
        let mut faults = self.faults.lock().unwrap_or_else(PoisonError::into_inner);
        faults.push(fault);
    }

    /// Stops using a file, and lets go of it: on Windows a solve cannot replace one that is open.
    pub(super) fn condemn(&self, table: Material, defect: &Defect) -> Fault {
        let fault = self.fault(table, defect);
        if let Some(Table { file, is_sound }) = self.files.get(&table)
            && is_sound.swap(false, Relaxed)
        {
            file.close();
            self.note(fault.clone());
        }
        fault
    }

    /// Shows one part of a page to `look`, from the cache if it is there.
    pub(super) fn look<R>(
        &self,
        table: Material,
        page: usize,
        part: Part,
        look: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, Fault> {
        let load = || self.read(table, page, part);
        self.cache.with((table, page, part), load, look)
    }

    /// One part of a page, straight from the file.
    pub(super) fn read(&self, table: Material, page: usize, part: Part) -> Result<Vec<u8>, Fault> {
        self.with_file(table, |file| file.read(page, part))
    }

    /// A table's whole file.
    pub fn bytes(&self, table: Material) -> Result<Vec<u8>, Fault> {
        self.with_file(table, TableFile::bytes)
    }

    fn with_file<R>(
        &self,
        table: Material,
        read: impl FnOnce(&TableFile) -> Result<R, Defect>,
    ) -> Result<R, Fault> {
        let file = self
            .file(table)
            .ok_or_else(|| self.fault(table, "it is missing or damaged"))?;
        read(file).map_err(|defect| self.condemn(table, &defect))
    }
}
