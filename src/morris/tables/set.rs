//! The tables of one variant: which are there, which are sound, and what they store.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::cache::{Cache, USUAL_SLOTS};
use super::entry::{Grade, Limit};
use super::file::{Defect, Identity, PAGE_POSITIONS, Part, TableFile};
use super::index::Index;
use super::material::Material;
use crate::morris::rules::{Layout, Variant};

/// A file that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("table file {}: {cause}", path.display())]
pub struct Fault {
    pub path: PathBuf,
    pub cause: String,
}

#[derive(Debug)]
pub struct Tables {
    pub variant: Variant,
    pub limit: Limit,
    pub(super) index: Index,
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
    pub fn empty(variant: Variant, limit: Limit) -> Self {
        Self {
            variant,
            limit,
            index: Index::new(variant.board),
            folder: PathBuf::new(),
            files: BTreeMap::new(),
            cache: Cache::new(USUAL_SLOTS),
            faults: Mutex::default(),
        }
    }

    /// Reads the header of each of a variant's files in `folder`.
    pub fn open(folder: &Path, variant: Variant) -> Self {
        let mut tables = Self {
            folder: folder.to_owned(),
            ..Self::empty(variant, Limit::USUAL)
        };
        for table in Material::all(variant, None)
            .into_iter()
            .filter(|table| table.is_stored())
        {
            let path = tables.path(table);
            let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
            if path.metadata().is_err_and(|error| is_absent(error.kind())) {
                continue;
            }
            match TableFile::open(&path, &tables.identity(table), tables.index.shape_of(table)) {
                Ok(file) => tables.insert(table, file),
                Err(defect) => drop(tables.condemn(table, &defect)),
            }
        }
        tables
    }

    /// Keeps nearly every block that is read, for work that probes everywhere. That can take gigabytes.
    #[must_use]
    pub fn with_ample_cache(self) -> Self {
        Self {
            cache: Cache::new(1 << 22),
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

    fn condemn(&self, table: Material, defect: &Defect) -> Fault {
        let fault = self.fault(table, defect);
        if self
            .files
            .get(&table)
            .is_none_or(|table| table.is_sound.swap(false, Relaxed))
        {
            self.faults
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(fault.clone());
        }
        fault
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

    /// Where a layout is stored, if its table is there.
    pub(super) fn find(&self, layout: Layout) -> Option<Stored<'_>> {
        let table = Material::of(layout);
        let bit = self.has(table).then(|| self.index.locate(layout))?;
        Some(Stored {
            tables: self,
            table,
            page: bit / PAGE_POSITIONS,
            bit: bit % PAGE_POSITIONS,
        })
    }
}

/// One position's place in a file. A question about it has no answer if the file proves damaged.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    tables: &'a Tables,
    table: Material,
    page: usize,
    bit: usize,
}

impl Stored<'_> {
    fn look<R>(self, part: Part, look: impl FnOnce(&[u8]) -> R) -> Option<R> {
        let load = || self.tables.read(self.table, self.page, part);
        self.tables
            .cache
            .with((self.table, self.page, part), load, look)
            .ok()
    }

    pub fn is(self, part: Part) -> Option<bool> {
        self.look(part, |bits| bits[self.bit / 8] >> (self.bit % 8) & 1 != 0)
    }

    /// The grade of a placing position.
    pub fn grade(self) -> Option<Grade> {
        let is_loss = self.is(Part::Losses)?;
        let is_win = !is_loss && self.is(Part::Wins)?;
        Some(Grade::from_bits(
            is_win,
            is_loss,
            (is_win || is_loss) && self.is(Part::Slow)?,
        ))
    }

    /// The distance of a moving position that is lost.
    pub fn distance(self) -> Option<u32> {
        let earlier_losses = self.look(Part::Losses, |bits| {
            let (words, _) = bits.as_chunks();
            let word = |index: usize| u64::from_le_bytes(words[index]);
            let whole: u32 = (0..self.bit / 64)
                .map(|index| word(index).count_ones())
                .sum();
            whole + (word(self.bit / 64) & !(u64::MAX << (self.bit % 64))).count_ones()
        })?;
        let code = self.look(Part::Distances, |codes| {
            codes.get(earlier_losses as usize).copied()
        })?;
        if code.is_none() {
            self.tables
                .condemn(self.table, &Defect::Distances(self.page));
        }
        Some(self.tables.limit.decode(code?))
    }
}
