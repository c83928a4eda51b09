//! The tablebases that the engine and the subcommands play by: opened from a folder, or solved in
//! memory, when they are first needed.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fmt, thread};

use super::chooser::TablebasePair;
use super::{SearchResult, Searcher};
use crate::morris::rules::Game;
use crate::morris::search::{Info, Limits, Signals};
use crate::morris::solver::{InMemorySolve, SolveError};
use crate::morris::tablebase::{Dtz, Material, PlyLimit, TableError, TableRules, Tablebase};

/// Endgames of up to this many men a side are solved in memory.
const ENDGAME_MEN: u8 = 4;
/// That is done once the two sides together have no more men than this.
const MEN_NEAR_ENDGAMES: u32 = 11;
/// The smallest files, up to this many bytes in all, are checked whole when they are opened.
const BYTES_CHECKED_AT_ONCE: u64 = 4 << 20;
/// Each ply limit has its own solution of a game, so only the latest are kept.
const MAX_SOLUTIONS: usize = 16;

/// Finds the right tablebases for any game. Clones share them, and any thread may ask.
#[derive(Clone, Debug, Default)]
pub struct TablebaseCache {
    folder: Option<PathBuf>,
    slots: Arc<Mutex<CacheSlots>>,
}

/// The oldest comes first.
type CacheSlots = Vec<(TablebaseSource, Arc<CacheSlot>)>;

/// It is filled once, by whichever thread needs it first.
#[derive(Default)]
struct CacheSlot {
    tablebase: OnceLock<Arc<Tablebase>>,
    /// A solve that was interrupted. The thread that is filling the slot holds this lock.
    unfinished: Mutex<Option<InMemorySolve>>,
}

impl fmt::Debug for CacheSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tablebase.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TablebaseSource {
    /// A small game, solved in memory for exactly the ply limit in force.
    Solution(TableRules),
    Files(TableRules),
    /// The smallest endgames of a large game, solved in memory to guide the search.
    Endgames(TableRules),
}

/// What to do about a tablebase that has yet to be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BlockingMode {
    Wait,
    /// Go on without it, and solve it in the background for the next time.
    Background,
}

impl TablebaseCache {
    /// A cache that reads table files from `folder`.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            slots: Arc::default(),
        }
    }

    /// Opens and solves what the game needs, so that it is not done on the clock.
    pub fn prepare(&self, game: &Game) {
        self.tablebases(game, BlockingMode::Wait);
    }

    /// [`Searcher::search`], with the game's tablebases. A search with a limit on time does not
    /// wait for one to be solved.
    pub fn search(
        &self,
        searcher: &mut Searcher,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        mut on_info: impl FnMut(&Info),
    ) -> Option<SearchResult> {
        let mode = if limits.is_timed() {
            BlockingMode::Background
        } else {
            BlockingMode::Wait
        };
        let tablebases = || self.tablebases(game, mode);
        searcher.search_with(tablebases, game, limits, signals, &mut on_info)
    }

    /// The position's value for the side to move, as [`Tablebase::probe_game`] gives it. It waits
    /// for a small game to be solved.
    pub fn value(&self, game: &Game) -> Option<Dtz> {
        let tablebase = self.main_tablebase(game, BlockingMode::Wait)?;
        tablebase.probe_game(game).ok()
    }

    /// Whether a tablebase is being opened or solved at this moment.
    #[cfg(any(feature = "protocol", feature = "cooperative"))]
    pub fn is_loading(&self) -> bool {
        let slots = self.slots();
        (slots.iter()).any(|(_, slot)| slot.unfinished.try_lock().is_err())
    }

    /// The errors met in table files since the last call. Each file is named only once.
    pub fn take_errors(&self) -> Vec<TableError> {
        let slots = self.slots();
        let opened = slots.iter().filter_map(|(_, slot)| slot.tablebase.get());
        opened.flat_map(|opened| opened.take_unreported()).collect()
    }

    fn tablebases(&self, game: &Game, mode: BlockingMode) -> TablebasePair {
        let main = self.main_tablebase(game, mode);
        let has_endgames = main
            .as_ref()
            .is_some_and(|main| main.has(Material::moving(ENDGAME_MEN, ENDGAME_MEN)));
        let layout = game.position().layout();
        let is_near = layout.mover_men() + layout.other_men() <= MEN_NEAR_ENDGAMES;
        let endgames = TableRules::of(game.position().variant())
            .filter(|rules| !rules.is_small() && !rules.fast.first_mill_wins)
            .filter(|_| is_near && !has_endgames)
            .and_then(|rules| self.get(TablebaseSource::Endgames(rules), mode));
        TablebasePair { main, endgames }
    }

    fn main_tablebase(&self, game: &Game, mode: BlockingMode) -> Option<Arc<Tablebase>> {
        let usual = TableRules::of(game.position().variant())?;
        let in_force = usual.with_limit(PlyLimit::of(game.draw_rules().plies));
        if usual.is_small() {
            return self.get(TablebaseSource::Solution(in_force), mode);
        }
        // Files that were solved for exactly the limit in force are preferred, if they cover this
        // position.
        let files = |rules| self.get(TablebaseSource::Files(rules), BlockingMode::Wait);
        let exact = files(in_force)?;
        if in_force == usual {
            return Some(exact);
        }
        let reaches = |tablebase: &Tablebase| tablebase.dtz(game.position().layout()).is_ok();
        if reaches(&exact) {
            return Some(exact);
        }
        let usual = files(usual)?;
        Some(if exact.is_empty() || reaches(&usual) {
            usual
        } else {
            exact
        })
    }

    fn get(&self, source: TablebaseSource, mode: BlockingMode) -> Option<Arc<Tablebase>> {
        let slot = self.slot(source);
        match mode {
            _ if slot.tablebase.get().is_some() => {}
            BlockingMode::Wait => self.fill(&slot, source),
            BlockingMode::Background => self.load_in_background(source),
        }
        slot.tablebase.get().cloned()
    }

    /// The slot stays empty if its solve is interrupted.
    fn fill(&self, slot: &CacheSlot, source: TablebaseSource) {
        let mut unfinished = (slot.unfinished.lock()).unwrap_or_else(PoisonError::into_inner);
        if slot.tablebase.get().is_none()
            && let Some(tablebase) = self.load(source, &mut unfinished)
        {
            slot.tablebase.get_or_init(|| Arc::new(tablebase));
        }
    }

    fn slot(&self, source: TablebaseSource) -> Arc<CacheSlot> {
        let mut slots = self.slots();
        if let Some((_, slot)) = slots.iter().find(|(known, _)| *known == source) {
            return Arc::clone(slot);
        }
        let slot = Arc::<CacheSlot>::default();
        slots.push((source, Arc::clone(&slot)));
        let is_solution = |(source, _): &(_, Arc<CacheSlot>)| match source {
            TablebaseSource::Solution(_) => true,
            TablebaseSource::Files(rules) => rules.limit != PlyLimit::USUAL,
            TablebaseSource::Endgames(_) => false,
        };
        if slots.iter().filter(|slot| is_solution(slot)).count() > MAX_SOLUTIONS
            && let Some(oldest) = slots.iter().position(is_solution)
        {
            slots.remove(oldest);
        }
        slot
    }

    /// The process solves only one thing at a time in the background, so that quick changes of
    /// rules cannot pile up work. What is not started now is left for the next search.
    fn load_in_background(&self, source: TablebaseSource) {
        static IS_BUSY: AtomicBool = AtomicBool::new(false);
        if IS_BUSY.swap(true, Relaxed) {
            return;
        }
        let cache = self.clone();
        let started = thread::Builder::new().spawn(move || {
            cache.get(source, BlockingMode::Wait);
            IS_BUSY.store(false, Relaxed);
        });
        if started.is_err() {
            IS_BUSY.store(false, Relaxed);
        }
    }

    fn load(
        &self,
        source: TablebaseSource,
        unfinished: &mut Option<InMemorySolve>,
    ) -> Option<Tablebase> {
        let mut solve = |rules: TableRules, max_men| {
            let mut solve =
                (unfinished.take()).unwrap_or_else(|| InMemorySolve::new(rules, max_men));
            let solved = match solve.advance() {
                Err(SolveError::Interrupted) => {
                    *unfinished = Some(solve);
                    return None;
                }
                advanced => advanced.and_then(|()| solve.finish()),
            };
            Some(solved.unwrap_or_else(|error| {
                log::error!("cannot solve {rules}: {error}");
                Tablebase::empty(rules)
            }))
        };
        match (source, &self.folder) {
            (TablebaseSource::Solution(rules), _) => solve(rules, None),
            (TablebaseSource::Endgames(rules), _) => solve(rules, Some(ENDGAME_MEN)),
            #[cfg(feature = "fs")]
            (TablebaseSource::Files(rules), Some(folder)) => {
                let tablebase = Tablebase::open_folder(folder, rules);
                tablebase.check_smallest(BYTES_CHECKED_AT_ONCE);
                Some(tablebase)
            }
            (TablebaseSource::Files(rules), _) => Some(Tablebase::empty(rules)),
        }
    }

    fn slots(&self) -> MutexGuard<'_, CacheSlots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{BlockingMode, MAX_SOLUTIONS, TablebaseCache};
    use crate::morris::rules::tests::position;
    use crate::morris::rules::{DrawRules, Game};

    #[test]
    fn only_the_latest_solutions_are_kept() {
        let cache = TablebaseCache::default();
        let solution = |plies| {
            let rules = DrawRules {
                plies,
                ..DrawRules::USUAL
            };
            let game = Game::from_position(position("three .../.../... w 3 3"), rules);
            Arc::downgrade(&cache.main_tablebase(&game, BlockingMode::Wait).unwrap())
        };
        let solutions: Vec<_> = (1..=MAX_SOLUTIONS as u32 + 1).map(solution).collect();
        assert!(solutions[0].upgrade().is_none());
        assert!(solutions[1..].iter().all(|kept| kept.upgrade().is_some()));
        assert!(solution(2).ptr_eq(&solutions[1]));
    }
}
