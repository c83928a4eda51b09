//! Tablebases: the WDL and DTZ of every position, and the probes that read them.
//!
//! A table holds the positions with one [`Material`]. The files store only what a short search
//! cannot find, so one probe may read several tables. `spec/tables.md` describes the format.

mod cache;
mod dtz;
mod error;
pub mod file;
#[cfg(feature = "fs")]
pub mod folder;
pub mod index;
mod material;
#[cfg(all(test, feature = "solve"))]
mod tests;
#[cfg(feature = "solve")]
pub mod verifier;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use dtz::{Dtz, PlyLimit};
pub use error::{FileError, ProbeError, TableError, TablebaseError, solvable_rules};
pub use file::ReadAt;
pub use material::Material;

use self::cache::Cache;
use self::file::{Identity, PAGE_POSITIONS, Part, TableFile};
use self::index::Index;
use super::rules::{
    DrawRules, FastRules, Game, Layout, MoveList, PackedMove, Position, Variant, Wdl,
};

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
    pub(crate) rules: FastRules,
    pub(crate) limit: PlyLimit,
    pub(crate) index: Index,
    /// Where the files are, for error messages. It is empty if they did not come from a folder.
    folder: PathBuf,
    tables: BTreeMap<Material, Table>,
    cache: Cache,
    errors: Mutex<ErrorLog>,
}

#[derive(Debug)]
struct Table {
    /// This is `None` if the file was refused when it was opened.
    file: Option<TableFile>,
    is_corrupt: AtomicBool,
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
        Ok(Self::empty(solvable_rules(variant)?, PlyLimit::USUAL))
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
        if !Material::stored(self.rules).any(|stored| stored == table) {
            return Err(TableError::unnamed(FileError::OtherTable));
        }
        self.insert(table, source)
            .map_err(|cause| self.error(table, cause))
    }

    /// Win, draw or loss for the side to move. The position's clock counts against the default
    /// limit of 100 plies.
    ///
    /// # Errors
    ///
    /// If the position has other rules, or a table that it needs is missing or corrupt.
    pub fn probe_wdl(&self, position: &Position) -> Result<Wdl, ProbeError> {
        self.probe_dtz(position).map(Dtz::wdl)
    }

    /// The result of [`probe_wdl`](Self::probe_wdl), with the distance to the next placement or
    /// capture.
    ///
    /// # Errors
    ///
    /// If the position has other rules, or a table that it needs is missing or corrupt.
    pub fn probe_dtz(&self, position: &Position) -> Result<Dtz, ProbeError> {
        self.probe(position, DrawRules::USUAL)
    }

    /// The value of a game's current position under the game's own ply limit. It takes no account
    /// of repetitions of earlier positions.
    ///
    /// # Errors
    ///
    /// As for [`probe_dtz`](Self::probe_dtz), and if the tables cannot tell the value under that limit.
    pub fn probe_game(&self, game: &Game) -> Result<Dtz, ProbeError> {
        self.probe(game.position(), game.draw_rules())
    }

    /// What is wrong with each table that has been found corrupt so far. Such a table is not read
    /// again.
    #[must_use]
    pub fn errors(&self) -> Vec<TableError> {
        self.error_log().errors.clone()
    }

    // Probes of positions, which have a clock.

    fn probe(&self, position: &Position, draw_rules: DrawRules) -> Result<Dtz, ProbeError> {
        if position.variant().fast_rules() != Some(self.rules) {
            return Err(ProbeError::OtherRules);
        }
        let layout = position.layout();
        let dtz = if position.owes_capture() {
            let mut captures = position.legal_moves().into_iter();
            captures.try_fold(Dtz::Loss(0), |best, capture| {
                Ok(best.max(self.dtz_of_move(layout, capture.into())?))
            })
        } else {
            self.dtz(layout)
        };
        let dtz = dtz?.adjusted(position, draw_rules);
        let is_certain = self.is_certain(position, draw_rules, dtz);
        is_certain.then_some(dtz).ok_or(ProbeError::Uncertain)
    }

    /// Whether the [adjusted](Dtz::adjusted) value of a position, or of one of its moves, is true
    /// under a ply limit that may differ from the one that the tables were solved for.
    pub(crate) fn is_certain(&self, position: &Position, draw_rules: DrawRules, dtz: Dtz) -> bool {
        let (limit, solved_for) = (draw_rules.plies, self.limit.plies());
        match dtz {
            Dtz::Draw | Dtz::Win(0) | Dtz::Loss(0) => true,
            _ if limit == 0 => true,
            // A stricter limit may be reached after the next capture.
            Dtz::Win(_) | Dtz::Loss(_) if limit < solved_for => self
                .max_dtz_after(position.layout())
                .is_some_and(|max_dtz| max_dtz <= limit),
            Dtz::Win(_) | Dtz::Loss(_) => true,
            // A looser limit may allow a win that the tables call cursed.
            Dtz::CursedWin(_) | Dtz::BlessedLoss(_) => {
                limit <= solved_for || self.limit == PlyLimit::AMPLE
            }
        }
    }

    /// The greatest DTZ that can follow a placement or a capture, from this layout on.
    fn max_dtz_after(&self, layout: Layout) -> Option<u32> {
        let men = [layout.mover_men(), layout.other_men()].map(|men| men as u8);
        let (most, fewest) = (men[0].max(men[1]), men[0].min(men[1]));
        let can_follow = |table: &Material| {
            let is_within =
                table.mover.max(table.other) <= most && table.mover.min(table.other) <= fewest;
            is_within
                && (Material::of(layout).is_placing() || table.mover + table.other < most + fewest)
        };
        let tables = Material::all(self.rules, Some(most)).into_iter();
        tables
            .filter(can_follow)
            .try_fold(0, |max_dtz, table| Some(self.max_dtz(table)?.max(max_dtz)))
    }

    // Probes of layouts. These assume the tables' own ply limit and a clock of zero.

    /// A quick test of whether a probe can succeed: the layout's own table is there, or never has
    /// a file.
    #[inline]
    pub(crate) fn may_cover(&self, layout: Layout) -> bool {
        let table = Material::of(layout);
        if table.is_placing() {
            !self.rules.slide_while_placing && (!table.is_stored() || self.has(table))
        } else {
            self.has(table)
        }
    }

    pub(crate) fn dtz(&self, layout: Layout) -> Result<Dtz, ProbeError> {
        if let Some(dtz) = self.terminal_dtz(layout) {
            return Ok(dtz);
        }
        if Material::of(layout).is_placing() {
            return Ok(self.limit.zeroing(self.placing_wdl(layout)?));
        }
        match self.stored_loss(layout)? {
            Dtz::Draw => self.quickest_win(layout),
            loss => Ok(loss),
        }
    }

    /// The value of a move for the side that plays it.
    pub(crate) fn dtz_of_move(
        &self,
        layout: Layout,
        played: PackedMove,
    ) -> Result<Dtz, ProbeError> {
        Ok(self.limit.before(played, self.dtz(layout.after(played))?))
    }

    /// Whether the side to move can get `target` or better. This is cheaper than [`Self::dtz`].
    pub(crate) fn is_at_least(&self, layout: Layout, target: Wdl) -> Result<bool, ProbeError> {
        let table = Material::of(layout);
        let wdl = match self.terminal_dtz(layout) {
            Some(dtz) => dtz.wdl(),
            None if !self.may_cover(layout) => return Err(self.unavailable(table)),
            None if table.is_placing() && table.is_stored() => self.locate(layout)?.wdl()?,
            None if table.is_placing() => return self.has_move_reaching(layout, target),
            None if target == Wdl::Draw => return Ok(!self.locate(layout)?.is_in(Part::Losses)?),
            None if target < Wdl::Draw => self.stored_loss(layout)?.wdl(),
            None if self.locate(layout)?.is_in(Part::Losses)? => return Ok(false),
            None if target == Wdl::CursedWin => return self.has_move_reaching(layout, target),
            None => self.quickest_win(layout)?.wdl(),
        };
        Ok(wdl >= target)
    }

    fn terminal_dtz(&self, layout: Layout) -> Option<Dtz> {
        self.rules.terminal(layout).map(|(wdl, _)| match wdl {
            Wdl::Loss => Dtz::Loss(0),
            Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss => Dtz::Draw,
            Wdl::Win => Dtz::Win(0),
        })
    }

    /// The moving phase stores only losses, so this calls a win a draw unless the game is over.
    fn stored_loss(&self, layout: Layout) -> Result<Dtz, ProbeError> {
        if let Some(dtz) = self.terminal_dtz(layout) {
            return Ok(dtz);
        }
        let stored = self.locate(layout)?;
        Ok(if stored.is_in(Part::Losses)? {
            self.limit.loss(stored.distance()?)
        } else {
            Dtz::Draw
        })
    }

    /// The value of a moving-phase layout that is not lost, by a search of one ply.
    fn quickest_win(&self, layout: Layout) -> Result<Dtz, ProbeError> {
        let mut best = Dtz::Draw;
        for played in self.rules.moves(layout) {
            let after = self.stored_loss(layout.after(played))?;
            best = best.max(self.limit.before(played, after));
            if best == Dtz::Win(1) {
                break;
            }
        }
        Ok(best)
    }

    fn placing_wdl(&self, layout: Layout) -> Result<Wdl, ProbeError> {
        let table = Material::of(layout);
        if !self.may_cover(layout) {
            return Err(self.unavailable(table));
        }
        if table.is_stored() {
            return self.locate(layout)?.wdl();
        }
        Ok(if self.is_at_least(layout, Wdl::CursedWin)? {
            if self.is_at_least(layout, Wdl::Win)? {
                Wdl::Win
            } else {
                Wdl::CursedWin
            }
        } else if self.is_at_least(layout, Wdl::Draw)? {
            Wdl::Draw
        } else if self.is_at_least(layout, Wdl::BlessedLoss)? {
            Wdl::BlessedLoss
        } else {
            Wdl::Loss
        })
    }

    /// This ignores the ply that a move uses up, so the clock must have no bearing on `target`.
    fn has_move_reaching(&self, layout: Layout, target: Wdl) -> Result<bool, ProbeError> {
        let Some(refutation) = (-target).next() else {
            return Ok(true);
        };
        for played in self.ordered_moves(layout) {
            if !self.is_at_least(layout.after(played), refutation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Captures come first, and then the moves that block a mill.
    fn ordered_moves(&self, layout: Layout) -> MoveList {
        let threats = self.rules.board.closing_points(layout.other);
        let mut moves = self.rules.moves(layout);
        moves.sort_by_key(|played| {
            let blocks = played.to().is_some_and(|to| threats.contains(to));
            (played.taken().is_none(), !blocks)
        });
        moves
    }

    fn locate(&self, layout: Layout) -> Result<StoredPosition<'_>, ProbeError> {
        let table = Material::of(layout);
        if !self.has(table) {
            return Err(self.unavailable(table));
        }
        let bit = self.index.locate(layout);
        Ok(StoredPosition {
            tablebase: self,
            table,
            page: bit / PAGE_POSITIONS,
            bit: bit % PAGE_POSITIONS,
        })
    }

    /// Why a table cannot be probed.
    fn unavailable(&self, table: Material) -> ProbeError {
        match self.tables.get(&table) {
            Some(found) if found.is_corrupt.load(Relaxed) => ProbeError::Corrupt(table),
            _ => ProbeError::Missing(table),
        }
    }

    // The set of tables.

    pub(crate) fn empty(rules: FastRules, limit: PlyLimit) -> Self {
        Self {
            rules,
            limit,
            index: Index::new(rules.board),
            folder: PathBuf::new(),
            tables: BTreeMap::new(),
            cache: Cache::new(cache::DEFAULT_SLOTS),
            errors: Mutex::default(),
        }
    }

    /// Keeps nearly every block that is read, for work that probes everywhere. It can take gigabytes.
    #[must_use]
    pub(crate) fn with_large_cache(self) -> Self {
        let cache = Cache::new(cache::LARGE_SLOTS);
        Self { cache, ..self }
    }

    /// Adds a file that should hold `table`.
    pub(crate) fn insert(
        &mut self,
        table: Material,
        source: impl ReadAt + 'static,
    ) -> Result<(), FileError> {
        let shape = || self.index.shape_of(table);
        let added = Table {
            file: Some(TableFile::new(source, &self.identity(table), shape)?),
            is_corrupt: AtomicBool::new(false),
        };
        if self.tables.insert(table, added).is_some() {
            self.cache.clear();
        }
        Ok(())
    }

    pub(crate) fn identity(&self, material: Material) -> Identity {
        Identity {
            rules: self.rules,
            material,
            limit: self.limit,
        }
    }

    pub(crate) fn path(&self, table: Material) -> PathBuf {
        self.folder.join(self.identity(table).file_name())
    }

    /// A table's file, unless it is missing or has been found corrupt.
    pub(crate) fn file(&self, table: Material) -> Option<&TableFile> {
        let Table { file, is_corrupt } = self.tables.get(&table)?;
        file.as_ref().filter(|_| !is_corrupt.load(Relaxed))
    }

    pub(crate) fn has(&self, table: Material) -> bool {
        self.file(table).is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.present().next().is_none()
    }

    /// The tables that can be probed.
    pub(crate) fn present(&self) -> impl Iterator<Item = Material> {
        self.tables.keys().copied().filter(|&table| self.has(table))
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

    fn with_file<R>(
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
        tables.for_each(|(&table, _)| self.check(table));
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
        if let Some(Table { file, is_corrupt }) = self.tables.get(&table)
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

/// The place of one position in its table's file.
#[derive(Clone, Copy)]
struct StoredPosition<'a> {
    tablebase: &'a Tablebase,
    table: Material,
    page: usize,
    bit: usize,
}

impl StoredPosition<'_> {
    fn with_block<R>(self, part: Part, read: impl FnOnce(&[u8]) -> R) -> Result<R, ProbeError> {
        let load = || {
            let block = self.tablebase.read(self.table, self.page, part);
            block.map_err(|_| ProbeError::Corrupt(self.table))
        };
        let key = (self.table, self.page, part);
        self.tablebase.cache.with_block(key, load, read)
    }

    fn is_in(self, part: Part) -> Result<bool, ProbeError> {
        self.with_block(part, |bits| bits[self.bit / 8] >> (self.bit % 8) & 1 != 0)
    }

    /// The result of a placing-phase position.
    fn wdl(self) -> Result<Wdl, ProbeError> {
        let (plain, cursed) = if self.is_in(Part::Losses)? {
            (Wdl::Loss, Wdl::BlessedLoss)
        } else if self.is_in(Part::Wins)? {
            (Wdl::Win, Wdl::CursedWin)
        } else {
            return Ok(Wdl::Draw);
        };
        let is_cursed = self.is_in(Part::Cursed)?;
        Ok(if is_cursed { cursed } else { plain })
    }

    /// The distance of a moving-phase position that is lost, but not terminal.
    fn distance(self) -> Result<u32, ProbeError> {
        let earlier_losses = self.with_block(Part::Losses, |bits| ones_before(bits, self.bit))?;
        let code = self.with_block(Part::Distances, |codes| codes.get(earlier_losses).copied())?;
        if let Some(code @ 1..) = code {
            return Ok(self.tablebase.limit.decode(code));
        }
        let cause = FileError::Distances(self.page);
        self.tablebase.mark_corrupt(self.table, &cause);
        Err(ProbeError::Corrupt(self.table))
    }
}

fn ones_before(bits: &[u8], bit: usize) -> usize {
    let (words, _) = bits.as_chunks();
    let word = |index: usize| u64::from_le_bytes(words[index]);
    let whole: u32 = (0..bit / 64).map(|index| word(index).count_ones()).sum();
    let part = word(bit / 64) & !(u64::MAX << (bit % 64));
    (whole + part.count_ones()) as usize
}
