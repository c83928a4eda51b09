//! The [`Searcher`], which chooses a move: by a tablebase or the book where they cover the
//! position, and otherwise by alpha-beta search.

mod book;
#[cfg(feature = "lab")]
mod book_maker;
#[cfg(feature = "solve")]
mod cache;
mod chooser;
mod extension;
mod opponent;
#[cfg(all(test, feature = "lab"))]
mod perfect_play_tests;
#[cfg(all(test, feature = "fs", feature = "solve"))]
mod proof_tests;
mod ranking;
mod skill;
#[cfg(all(test, feature = "fs", feature = "solve"))]
mod tests;
mod traps;
mod values;
mod win_rate;

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

#[cfg(feature = "lab")]
pub use book_maker::make_book;
#[cfg(feature = "solve")]
pub use cache::TablebaseCache;
pub use skill::Skill;
pub use values::{MoveValues, position_value};
pub use win_rate::{WinRateFeatures, WinRateModel, WinRateModels, win_rates};

use self::book::Book;
use self::chooser::{MoveChooser, TablebasePair};
use super::evaluation::NearestNetwork;
use super::rules::{Game, Move};
use super::search::{
    Info, Limits, Signals, TimeSource, Timer, TranspositionTable, default_time_source,
};
use super::tablebase::Tablebase;

const DEFAULT_HASH_MEGABYTES: usize = 16;

/// How a [`Searcher`] plays. These are the engine's options of the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// How many of the best moves to report. The default is 1.
    pub multi_pv: usize,
    /// How many threads search, up to 256. The default is 1, and without the `parallel` feature
    /// there is only one.
    pub threads: usize,
    /// How well to play. The default is full strength.
    pub skill: Skill,
    /// Whether to play by the book, which varies the opening among the moves that keep the result.
    /// Analysis uses the book either way. The default is true.
    pub own_book: bool,
    /// Whether to search the moves that keep a tablebase's result for the hardest to answer, rather
    /// than take a random best one at once. The default is true.
    pub traps: bool,
    /// The time that each move loses outside the search, when a game is on a clock. The default is 10 ms.
    pub move_overhead: Duration,
    /// The search is for analysing a finished game, which needs neither deep traps nor long lines.
    pub(crate) is_reviewing: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            threads: 1,
            skill: Skill::FULL,
            own_book: true,
            traps: true,
            move_overhead: Duration::from_millis(10),
            is_reviewing: false,
        }
    }
}

/// What a search has decided.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play: a whole turn, or the rest of one that has begun.
    pub best_move: Move,
    /// The move that is expected next, if the search got that far. Where a side has two turns
    /// running, it is the mover's own.
    pub ponder_move: Option<Move>,
    /// The last report on the line that starts with the best move.
    pub info: Info,
}

/// Chooses moves in any Morris game, and keeps what it learns from one search to the next.
///
/// A search runs on the caller's thread, and reads no files. With one thread and no limit on time,
/// the same calls always give the same results. The search recurses deeply, so give its thread a few
/// megabytes of stack; the engine gives it 4 MB.
///
/// ```
/// use moriarty::morris::{DrawRules, Game, Limits, Score, Searcher, Signals};
///
/// let position = "nine-nofly BBB/W../.../W....W/.../.W./... w 0 0".parse()?;
/// let game = Game::from_position(position, DrawRules::default());
///
/// let mut searcher = Searcher::new();
/// let result = searcher.search(&game, &Limits::depth(4), &Signals::default(), |info| {
///     println!("depth {}: {:?}", info.depth, info.score);
/// });
/// let result = result.expect("the game is not over");
/// assert_eq!(game.position().format_move(result.best_move), "b6-d6");
/// assert_eq!(result.info.score, Score::Mate { plies: 1 });
/// # Ok::<(), moriarty::morris::PositionError>(())
/// ```
pub struct Searcher {
    options: SearchOptions,
    tt: TranspositionTable,
    tablebase: Option<Arc<Tablebase>>,
    time_source: Arc<dyn TimeSource>,
    seed: u64,
    rng: ChaCha8Rng,
}

impl Searcher {
    /// A searcher with the default options, a transposition table of 16 MB, and the seed 0.
    ///
    /// # Panics
    ///
    /// If there is no memory for the table. [`Self::with_hash`] returns that error.
    #[must_use]
    pub fn new() -> Self {
        Self::with_hash(DEFAULT_HASH_MEGABYTES).expect("memory for the transposition table")
    }

    /// Like [`Self::new`], with a transposition table of the given size.
    ///
    /// # Errors
    ///
    /// If there is no memory for the table.
    pub fn with_hash(megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            options: SearchOptions::default(),
            tt: TranspositionTable::new(megabytes)?,
            tablebase: None,
            time_source: default_time_source(),
            seed: 0,
            rng: ChaCha8Rng::seed_from_u64(0),
        })
    }

    /// Replaces the transposition table with an empty one of the given size.
    ///
    /// # Errors
    ///
    /// If there is no memory for it. The old table is then kept.
    pub fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        self.tt.resize(megabytes)
    }

    /// How it plays.
    #[must_use]
    pub fn options(&self) -> &SearchOptions {
        &self.options
    }

    /// Changes how it plays, from the next search on.
    pub fn options_mut(&mut self) -> &mut SearchOptions {
        &mut self.options
    }

    /// Seeds its random choices, now and at each [`Self::new_game`]. For games that differ, give
    /// each a seed of its own.
    pub fn set_seed(&mut self, seed: u64) {
        (self.seed, self.rng) = (seed, ChaCha8Rng::seed_from_u64(seed));
    }

    /// Sets the tablebase to play by. It is ignored in games with other rules. The searcher goes on
    /// without any table that is missing or corrupt, and [`Tablebase::errors`] names the corrupt
    /// ones.
    pub fn set_tablebase(&mut self, tablebase: Option<Arc<Tablebase>>) {
        self.tablebase = tablebase;
        self.tt.invalidate();
    }

    /// Replaces the system's clock as the source of time. On `wasm32-unknown-unknown` there is no
    /// such clock, so limits on time need this.
    pub fn set_time_source(&mut self, source: impl TimeSource + 'static) {
        self.time_source = Arc::new(source);
    }

    /// Does now what would otherwise slow down the first search of this game.
    pub fn prepare(&mut self, game: &Game) {
        self.tt.touch();
        NearestNetwork::to(game.position().rules());
        Book::of(game.position().variant());
    }

    /// Forgets all earlier searches and returns to the seed, so that a game does not depend on
    /// those before it. Calling it is never needed for correct results.
    pub fn new_game(&mut self) {
        self.set_seed(self.seed);
        self.tt.clear();
    }

    /// Chooses a move, or returns `None` if the game is over. `on_info` gets each line as it is found.
    ///
    /// It returns when a limit is met, when `signals` stops it, or when it has nothing more to learn.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        mut on_info: impl FnMut(&Info),
    ) -> Option<SearchResult> {
        let tablebase = self.tablebase.clone();
        let tablebases = || TablebasePair {
            main: tablebase.filter(|tablebase| tablebase.serves(game.position().variant())),
            endgames: None,
        };
        self.search_with(tablebases, game, limits, signals, &mut on_info)
    }

    /// The time that it takes to get the `tablebases` counts as part of the search.
    fn search_with(
        &mut self,
        tablebases: impl FnOnce() -> TablebasePair,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        on_info: &mut dyn FnMut(&Info),
    ) -> Option<SearchResult> {
        let (mover, overhead) = (game.position().turn(), self.options.move_overhead);
        let timer = Timer::start(&*self.time_source, signals, limits, mover, overhead);
        if game.outcome().is_some() {
            return None;
        }
        let chooser = MoveChooser {
            game,
            limits,
            options: self.options,
            book: Book::of(game.position().variant()),
            timer: &timer,
            tt: &mut self.tt,
            rng: &mut self.rng,
        };
        let mut best = None;
        chooser.choose(tablebases, &mut |info| {
            on_info(&info);
            if info.multi_pv == 1 {
                best = Some(info);
            }
        });
        let info = best?;
        Some(SearchResult {
            best_move: *info.pv.first()?,
            ponder_move: info.pv.get(1).copied(),
            info,
        })
    }
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("options", &self.options)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
