//! Tablebases: the WDL and DTZ of every position, and the probes that read them.
//!
//! A table holds the positions with one [`Material`]. The files store only what a short search
//! cannot find, so one probe may read several tables. `spec/tables.md` describes the format.
//!
//! This file keeps the set of tables. `probe` finds values with them, and `table` reads a single
//! position from one of them.

pub mod ban;
mod cache;
mod dtz;
mod error;
pub mod file;
#[cfg(feature = "fs")]
pub mod folder;
pub mod index;
mod material;
mod probe;
pub mod ring;
mod rules;
pub mod slices;
mod table;
#[cfg(all(test, feature = "solve"))]
mod tests;
#[cfg(feature = "solve")]
pub mod verifier;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ban::ProbeState;
pub use dtz::{Dtz, PlyLimit};
pub use error::{FileError, ProbeError, TableError, TablebaseError};
pub use file::ReadAt;
pub use material::Material;
pub use rules::TableRules;

use self::cache::{Cache, LossFreeTiles, ResidentBlocks};
use self::file::{Identity, Part, TableFile};
use self::table::{OpenTable, Table};
use super::rules::Variant;

/// The size of the block cache for work that probes all over the tables.
const LARGE_CACHE_BYTES: usize = 1 << 30;

/// The true values of the positions of one rule set. Several threads may probe it at once.
///
/// Tables belong to rules and not to a name, so a tablebase serves every variant that has its rules.
///
/// ```
/// use moriarty::morris::{Dtz, Position, ProbeError, Tablebase, Variant, Wdl};
///
/// let three: Variant = "three".parse()?;
/// let tablebase = Tablebase::solve(&three, None)?;
/// assert_eq!(tablebase.probe_wdl(&Position::start(three))?, Wdl::Win);
///
/// let position: Position = "three WB./.WB/BW. w 0 0".parse()?;
/// assert_eq!(tablebase.probe_dtz(&position)?, Dtz::Win(1));
///
/// let nine = Position::start(Variant::default());
/// assert_eq!(tablebase.probe_wdl(&nine), Err(ProbeError::OtherRules));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Tablebase {
    pub(crate) rules: TableRules,
    /// Where the files are, for error messages. It is empty if they did not come from a folder.
    folder: PathBuf,
    /// In the order of their materials.
    tables: Vec<Table>,
    cache: Cache,
    errors: Mutex<ErrorLog>,
}

#[derive(Debug, Default)]
struct ErrorLog {
    errors: Vec<TableError>,
    /// How many of them [`Tablebase::take_unreported`] has returned.
    reported: usize,
}

impl Tablebase {
    /// A tablebase for the rules of `variant`, with no tables yet.
    ///
    /// # Errors
    ///
    /// If no tables can exist for those rules. The error names the keys or the board at fault.
    pub fn new(variant: &Variant) -> Result<Self, TablebaseError> {
        Ok(Self::empty(TableRules::solvable(variant)?))
    }

    /// Adds the table that `source` holds, in place of any earlier copy of it. This reads only
    /// the header. The rest is read and checked as probes need it.
    ///
    /// ```
    /// use moriarty::morris::{Position, ProbeError, Tablebase, Variant};
    ///
    /// let mut tablebase = Tablebase::new(&Variant::default())?;
    /// let position: Position = "nine WW./B../.../B....W/.../.../..B w 0 0".parse()?;
    /// assert!(matches!(tablebase.probe_wdl(&position), Err(ProbeError::Missing(_))));
    ///
    /// tablebase.add_table(std::fs::read("tests/fixtures/tables-v1/nine.3v3.mtb")?)?;
    /// assert_eq!(tablebase.probe_dtz(&position)?.to_string(), "win 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it cannot be read, has a damaged header, or holds no table of these rules.
    pub fn add_table(&mut self, source: impl ReadAt + 'static) -> Result<(), TableError> {
        let table = file::material_of(&source).map_err(TableError::unnamed)?;
        if !(table.belongs_to(self.rules) && table.is_stored(self.rules)) {
            return Err(TableError::unnamed(FileError::OtherTable));
        }
        self.insert(table, source)
            .map_err(|cause| self.error(table, cause))
    }

    /// What is wrong with each table that has been found corrupt so far. Such a table is not read
    /// again.
    #[must_use]
    pub fn errors(&self) -> Vec<TableError> {
        self.error_log().errors.clone()
    }

    /// Whether a variant has tables, and they take so little time to solve that it needs no files.
    pub(crate) fn is_solved_in_memory(variant: &Variant) -> bool {
        TableRules::of(variant).is_some_and(TableRules::is_small)
    }

    pub(crate) fn empty(rules: TableRules) -> Self {
        Self {
            rules,
            folder: PathBuf::new(),
            tables: Vec::new(),
            cache: Cache::default(),
            errors: Mutex::default(),
        }
    }

    /// Keeps up to a gigabyte of the blocks that are read, for work that probes everywhere.
    #[must_use]
    pub(crate) fn with_large_cache(self) -> Self {
        let cache = Cache::new(LARGE_CACHE_BYTES);
        Self { cache, ..self }
    }

    /// Whether its tables are those of `variant`.
    #[inline]
    pub(crate) fn serves(&self, variant: &Variant) -> bool {
        TableRules::of(variant) == Some(self.rules.with_limit(PlyLimit::USUAL))
    }

    /// Adds a file that should hold `table`.
    pub(crate) fn insert(
        &mut self,
        table: Material,
        source: impl ReadAt + 'static,
    ) -> Result<(), FileError> {
        let file = TableFile::new(source, self.identity(table))?;
        self.put(table, self.rules, Some(file));
        Ok(())
    }

    /// Adds a table, which is corrupt if it has no file.
    fn put(&mut self, material: Material, named_after: TableRules, file: Option<TableFile>) {
        let table = Table {
            material,
            named_after,
            is_corrupt: file.is_none().into(),
            file,
            blocks: ResidentBlocks::default(),
            loss_free: LossFreeTiles::default(),
        };
        match self.find(material) {
            Ok(index) => {
                self.tables[index] = table;
                self.cache.clear_slots();
            }
            Err(index) => self.tables.insert(index, table),
        }
    }

    #[inline]
    fn find(&self, material: Material) -> Result<usize, usize> {
        let key = |material: Material| u32::from_be_bytes(material.to_bytes());
        self.tables
            .binary_search_by_key(&key(material), |table| key(table.material))
    }

    #[inline]
    fn table(&self, material: Material) -> Option<&Table> {
        self.find(material).ok().map(|index| &self.tables[index])
    }

    pub(crate) fn identity(&self, material: Material) -> Identity {
        let rules = self.rules;
        Identity { rules, material }
    }

    /// Where a table's file is, or where a solve would write it.
    pub(crate) fn path(&self, material: Material) -> PathBuf {
        let rules = self
            .table(material)
            .map_or(self.rules, |table| table.named_after);
        self.folder.join(Identity { rules, material }.file_name())
    }

    /// A table that is ready to be probed, or why it is not.
    #[inline]
    fn open_table(&self, material: Material) -> Result<OpenTable<'_>, ProbeError> {
        let table = self.table(material).ok_or(ProbeError::Missing(material))?;
        let file = table
            .file
            .as_ref()
            .filter(|_| !table.is_corrupt.load(Relaxed));
        Ok(OpenTable {
            tablebase: self,
            table,
            file: file.ok_or(ProbeError::Corrupt(material))?,
        })
    }

    /// A table's file, unless it is missing or has been found corrupt.
    #[inline]
    pub(crate) fn file(&self, table: Material) -> Option<&TableFile> {
        self.open_table(table).ok().map(|table| table.file)
    }

    #[inline]
    pub(crate) fn has(&self, table: Material) -> bool {
        self.file(table).is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.present().next().is_none()
    }

    /// The tables that can be probed.
    pub(crate) fn present(&self) -> impl Iterator<Item = Material> {
        let materials = self.tables.iter().map(|table| table.material);
        materials.filter(|&table| self.has(table))
    }

    /// The size of a table's file in bytes.
    pub(crate) fn size(&self, table: Material) -> u64 {
        self.file(table).map_or(0, TableFile::size)
    }

    /// The greatest DTZ of a table's wins and losses, leaving out the cursed and the blessed.
    pub(crate) fn max_dtz(&self, table: Material) -> Option<u32> {
        self.file(table).map(TableFile::max_dtz)
    }

    /// Decompresses one part of a page, without using the cache.
    pub(crate) fn read(
        &self,
        table: Material,
        page: usize,
        part: Part,
    ) -> Result<Vec<u8>, TableError> {
        self.with_file(table, |file| file.read(page, part))
    }

    /// A table's whole file.
    pub(crate) fn bytes(&self, table: Material) -> Result<Vec<u8>, TableError> {
        self.with_file(table, TableFile::bytes)
    }

    pub(crate) fn with_file<R>(
        &self,
        table: Material,
        read: impl FnOnce(&TableFile) -> Result<R, FileError>,
    ) -> Result<R, TableError> {
        let file = self.file(table);
        let file = file.ok_or_else(|| self.error(table, "it is missing or damaged"))?;
        read(file).map_err(|cause| self.mark_corrupt(table, &cause))
    }

    // Corrupt tables.

    /// Tests all of a file's checksums now, and marks it corrupt if one fails.
    fn check(&self, table: Material) {
        if let Some(Err(cause)) = self.file(table).map(TableFile::check) {
            self.mark_corrupt(table, &cause);
        }
    }

    /// Checks every file, on the current thread pool.
    #[cfg(feature = "parallel")]
    pub(crate) fn check_all(&self) {
        use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
        let tables = self.tables.par_iter();
        tables.for_each(|table| self.check(table.material));
    }

    /// Checks the smallest files, as many as fit in `bytes`.
    pub(crate) fn check_smallest(&self, mut bytes: u64) {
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

    /// Stops using a table. Its file is closed, since Windows cannot replace a file that is open.
    pub(crate) fn mark_corrupt(&self, table: Material, cause: &FileError) -> TableError {
        let error = self.error(table, cause);
        if let Some(Table {
            file, is_corrupt, ..
        }) = self.table(table)
            && !is_corrupt.swap(true, Relaxed)
        {
            file.iter().for_each(TableFile::release);
            self.error_log().errors.push(error.clone());
        }
        error
    }

    /// The [errors](Self::errors) that are new since the last call. A search thread can therefore
    /// drop its [`ProbeError`], and the engine still reports each file exactly once.
    pub(crate) fn take_unreported(&self) -> Vec<TableError> {
        let ErrorLog { errors, reported } = &mut *self.error_log();
        errors[std::mem::replace(reported, errors.len())..].to_vec()
    }

    fn error(&self, table: Material, cause: impl Display) -> TableError {
        TableError::new(self.path(table), cause)
    }

    fn error_log(&self) -> MutexGuard<'_, ErrorLog> {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
