//! What is known for certain about positions, and where that knowledge comes from.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use crate::morris::evaluation::Evaluation;
use crate::morris::rules::{FastRules, Game};
use crate::morris::tables::{Fault, Judge, Limit, Material, Tables, Value, build_in_memory};

/// Endings of up to this many men a side are solved in memory, once the two sides together have
/// no more than the second number.
const ENDING_MEN: u8 = 4;
const MEN_NEAR_ENDINGS: u32 = 11;
/// How much of the smallest files is checked whole when they are opened.
const BYTES_CHECKED_AT_ONCE: u64 = 4 << 20;
/// Each ply limit has its own solution of a small game, so only the latest are kept.
const MOST_SOLUTIONS: usize = 16;

/// Answers with exact values or not at all. Clones share what is known, and any thread may ask.
#[derive(Clone, Debug, Default)]
pub struct Oracle {
    folder: Option<PathBuf>,
    /// Oldest first.
    shelves: Arc<Mutex<Vec<(Source, Shelf)>>>,
}

/// Filled once, by whichever thread needs it first.
type Shelf = Arc<OnceLock<Arc<Tables>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// A small game, solved in memory for the very limit in force.
    Solution(FastRules, Limit),
    Files(FastRules),
    /// The smallest endings of a large game, solved in memory to guide the search.
    Endings(FastRules),
}

/// Whether a question may wait for tables to be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Patience {
    Wait,
    /// They are solved in the background, for the next time.
    GoWithout,
}

impl Oracle {
    /// An oracle that reads table files from `folder`, when they are first needed.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            shelves: Arc::default(),
        }
    }

    /// Does the slow work that `game`'s variant needs, so that it is not done on the clock.
    pub fn prepare(&self, game: &Game) {
        self.tables(game, Patience::Wait);
        self.endings(game, Patience::Wait);
        Evaluation::best_for(game.position().fast());
    }

    /// The value for the side to move. It waits for [`Self::prepare`] if need be.
    pub fn value(&self, game: &Game) -> Option<Value> {
        let tables = self.tables(game, Patience::Wait)?;
        Judge::new(&tables, game.draw_rules()).value_of(game.position())
    }

    /// The faults met in table files since the last call, each to be reported once.
    pub fn take_faults(&self) -> Vec<Fault> {
        let shelves = self.shelves();
        let opened = shelves.iter().filter_map(|(_, shelf)| shelf.get());
        opened.flat_map(|tables| tables.take_faults()).collect()
    }

    pub(super) fn tables(&self, game: &Game, patience: Patience) -> Option<Arc<Tables>> {
        let variant = game.position().fast();
        if !variant.board.is_small() {
            return self.fetch(Source::Files(variant), Patience::Wait);
        }
        let limit = u8::try_from(game.draw_rules().plies)
            .ok()
            .filter(|plies| (1..Limit::AMPLE.0).contains(plies));
        self.fetch(
            Source::Solution(variant, limit.map_or(Limit::AMPLE, Limit)),
            patience,
        )
    }

    /// The smallest endings, once they are near and unless files hold them.
    pub(super) fn endings(&self, game: &Game, patience: Patience) -> Option<Arc<Tables>> {
        let (variant, layout) = (game.position().fast(), game.position().layout());
        let is_near = layout.mover_men() + layout.other_men() <= MEN_NEAR_ENDINGS;
        let is_wanted = !variant.board.is_small() && !variant.first_mill_wins && is_near;
        let is_in_files = || {
            self.tables(game, patience)
                .is_some_and(|files| files.has(Material::moving(ENDING_MEN, ENDING_MEN)))
        };
        (is_wanted && !is_in_files()).then(|| self.fetch(Source::Endings(variant), patience))?
    }

    fn fetch(&self, source: Source, patience: Patience) -> Option<Arc<Tables>> {
        let shelf = self.shelf(source);
        match patience {
            Patience::Wait => _ = shelf.get_or_init(|| Arc::new(self.load(source))),
            Patience::GoWithout if shelf.get().is_none() => self.load_in_background(source),
            Patience::GoWithout => {}
        }
        shelf.get().cloned()
    }

    fn shelf(&self, source: Source) -> Shelf {
        let mut shelves = self.shelves();
        if let Some((_, shelf)) = shelves.iter().find(|(known, _)| *known == source) {
            return Arc::clone(shelf);
        }
        let shelf = Shelf::default();
        shelves.push((source, Arc::clone(&shelf)));
        let is_solution = |(source, _): &(Source, Shelf)| matches!(source, Source::Solution(..));
        if shelves.iter().filter(|shelf| is_solution(shelf)).count() > MOST_SOLUTIONS
            && let Some(oldest) = shelves.iter().position(is_solution)
        {
            shelves.remove(oldest);
        }
        shelf
    }

    /// The process solves one thing at a time in this way, so that quick changes of rules cannot
    /// pile up work. What is not started now is left to the next question.
    fn load_in_background(&self, source: Source) {
        static IS_BUSY: AtomicBool = AtomicBool::new(false);
        if IS_BUSY.swap(true, Relaxed) {
            return;
        }
        let oracle = self.clone();
        let started = thread::Builder::new().spawn(move || {
            oracle.fetch(source, Patience::Wait);
            IS_BUSY.store(false, Relaxed);
        });
        if started.is_err() {
            IS_BUSY.store(false, Relaxed);
        }
    }

    fn load(&self, source: Source) -> Tables {
        let solve = |variant, limit, max_men| {
            build_in_memory(variant, limit, max_men).unwrap_or_else(|error| {
                log::error!("cannot solve {variant}: {error}");
                Tables::empty(variant, limit)
            })
        };
        match (source, &self.folder) {
            (Source::Solution(variant, limit), _) => solve(variant, limit, None),
            (Source::Endings(variant), _) => solve(variant, Limit::USUAL, Some(ENDING_MEN)),
            (Source::Files(variant), None) => Tables::empty(variant, Limit::USUAL),
            (Source::Files(variant), Some(folder)) => {
                let tables = Tables::open(folder, variant);
                tables.check_smallest(BYTES_CHECKED_AT_ONCE);
                tables
            }
        }
    }

    fn shelves(&self) -> MutexGuard<'_, Vec<(Source, Shelf)>> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{MOST_SOLUTIONS, Oracle, Patience};
    use crate::morris::rules::tests::position;
    use crate::morris::rules::{DrawRules, Game};

    #[test]
    fn only_the_latest_solutions_are_kept() {
        let oracle = Oracle::default();
        let solution = |plies| {
            let rules = DrawRules {
                plies,
                ..DrawRules::USUAL
            };
            let game = Game::from_position(position("three .../.../... w 3 3"), rules);
            Arc::downgrade(&oracle.tables(&game, Patience::Wait).unwrap())
        };
        let solutions: Vec<_> = (1..=MOST_SOLUTIONS as u32 + 1).map(solution).collect();
        assert!(solutions[0].upgrade().is_none());
        assert!(solutions[1..].iter().all(|kept| kept.upgrade().is_some()));
        assert!(solution(2).ptr_eq(&solutions[1]));
    }
}
