//! `Searcher`, which chooses Morris moves.

use std::sync::{Arc, Mutex, PoisonError, TryLockError};
use std::time::Duration;

use moriarty::bindings::{self as any, MAX_THREADS};
use moriarty::morris::{self, Info, Limits, Position, SearchOptions, Signals, Skill};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{move_error, position_error, within};
use crate::game::{Game, Move, MoveArgument};
use crate::tablebase::{Tablebase, Value};
use crate::threads::interruptible;
use crate::{PACKAGE, data_class};

/// Chooses moves in any Morris game, and keeps what it learns from one search to the next.
///
/// It plays perfectly wherever `tablebase` reaches. `skill` is 0 to 20. With a `seed`, one thread
/// and no limit on time, the same calls give the same results.
#[pyclass(module = "moriarty", frozen)]
pub struct Searcher {
    core: Mutex<morris::Searcher>,
    options: SearchOptions,
    /// Those of the latest search.
    signals: Mutex<Arc<Signals>>,
}

#[pymethods]
impl Searcher {
    #[new]
    #[pyo3(signature = (
        *, tablebase = None, hash_mb = 16, threads = 1, skill = 20, own_book = true, seed = None,
    ))]
    fn new(
        py: Python<'_>,
        tablebase: Option<&Tablebase>,
        hash_mb: i128,
        threads: i128,
        skill: i128,
        own_book: bool,
        seed: Option<i128>,
    ) -> PyResult<Self> {
        let mut options = SearchOptions::default();
        options.threads = within("threads", threads, 1..=MAX_THREADS.into())?;
        options.skill = Skill(within("skill", skill, 0..=Skill::FULL.0)?);
        options.own_book = own_book;
        let hash_mb = within("hash_mb", hash_mb, 1..=65_536)?;
        let seed = match seed {
            Some(seed) => within("seed", seed, 0..=u64::MAX)?,
            None => (py.import("secrets")?.call_method1("randbits", (64,))?).extract()?,
        };
        let made = py.detach(|| {
            // Only a change of size checks that the memory is free.
            let mut core = morris::Searcher::with_hash(1)?;
            core.set_hash(hash_mb).map(|()| core)
        });
        let mut core = made.map_err(|cause| PyMemoryError::new_err(cause.to_string()))?;
        core.set_seed(seed);
        core.set_tablebase(tablebase.map(Tablebase::shared));
        Ok(Self {
            core: core.into(),
            options,
            signals: Mutex::default(),
        })
    }

    /// Chooses a move, among `root_moves` if they are given. The game is not changed.
    #[pyo3(signature = (game, limit, *, root_moves = None))]
    fn play<'py>(
        &self,
        game: &Bound<'py, Game>,
        limit: &Bound<'py, PyAny>,
        root_moves: Option<Vec<Bound<'py, PyAny>>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = game.py();
        let (game, limits) = read_request(game, limit, root_moves)?;
        let best = &self.search(py, &game, &limits, self.options)?[0];
        let wrap = |&played| Move::morris(game.position().variant(), played);
        let (played, ponder) = (best.pv.first().map(wrap), best.pv.get(1).map(wrap));
        let info = wrap_info(py, game.position(), best)?;
        data_class(py, "PlayResult", (played, ponder, info))
    }

    /// The best `multipv` lines, best first. It uses full skill, whatever `skill` is.
    #[pyo3(signature = (game, limit, *, multipv = 1, root_moves = None))]
    fn analyse<'py>(
        &self,
        game: &Bound<'py, Game>,
        limit: &Bound<'py, PyAny>,
        multipv: i128,
        root_moves: Option<Vec<Bound<'py, PyAny>>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let py = game.py();
        let (game, limits) = read_request(game, limit, root_moves)?;
        let mut options = self.options;
        options.multi_pv = within("multipv", multipv, 1..=u32::MAX as usize)?;
        (options.skill, options.own_book) = (Skill::FULL, false);
        let lines = self.search(py, &game, &limits, options)?;
        let wrap = |info| wrap_info(py, game.position(), info);
        lines.iter().map(wrap).collect()
    }

    /// Makes the search that another thread is running return its best so far.
    fn stop(&self) {
        let signals = self.signals.lock();
        signals.unwrap_or_else(PoisonError::into_inner).stop();
    }
}

impl Searcher {
    /// The last report on each line, by rank. There is at least one.
    fn search(
        &self,
        py: Python<'_>,
        game: &morris::Game,
        limits: &Limits,
        options: SearchOptions,
    ) -> PyResult<Vec<Info>> {
        let mut guard = match self.core.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                let message = "this Searcher is busy: give each thread one of its own";
                return Err(PyRuntimeError::new_err(message));
            }
        };
        let (core, signals) = (&mut *guard, Arc::<Signals>::default());
        *self.signals.lock().unwrap_or_else(PoisonError::into_inner) = signals.clone();
        *core.options_mut() = options;
        let mut lines = Vec::new();
        let keep = |info: &Info| {
            lines.truncate(info.multi_pv - 1);
            lines.push(info.clone());
        };
        let search = || core.search(game, limits, &signals, keep);
        match interruptible(py, || signals.stop(), search)? {
            Some(_) => Ok(lines),
            None => Err(position_error("the game is over")),
        }
    }
}

/// The search gets a copy of the game, which other threads may change while it runs.
fn read_request(
    game: &Bound<'_, Game>,
    limit: &Bound<'_, PyAny>,
    root_moves: Option<Vec<Bound<'_, PyAny>>>,
) -> PyResult<(morris::Game, Limits)> {
    let game = game.try_borrow()?.morris("a Searcher")?.clone();
    let mut limits = read_limit(limit)?;
    let variant = any::Variant::Morris(game.position().variant().clone());
    if root_moves.as_ref().is_some_and(Vec::is_empty) {
        return Err(PyValueError::new_err("root_moves is empty"));
    }
    for given in root_moves.unwrap_or_default() {
        if let any::Move::Morris(played) = MoveArgument::read(&given, &variant)?.parsed(&variant)? {
            let checked = game.position().clone().play(played);
            checked.map_err(|cause| move_error(cause.into()))?;
            limits.search_moves.push(played);
        }
    }
    Ok((game, limits))
}

fn read_limit(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
    if !limit.is_instance(&limit.py().import(PACKAGE)?.getattr("Limit")?)? {
        return Err(PyTypeError::new_err("limit must be a moriarty.Limit"));
    }
    let count = |name: &str, most: u64| {
        let given: Option<i128> = limit.getattr(name)?.extract()?;
        given.map(|it| within(name, it, 0..=most)).transpose()
    };
    let small_count = |name| PyResult::Ok(count(name, u32::MAX.into())?.map(|it| it as u32));
    let time = |name: &str| match limit.getattr(name)?.extract::<Option<f64>>()? {
        Some(seconds) if seconds.is_nan() => {
            Err(PyValueError::new_err(format!("{name} is not a number")))
        }
        // A clock that has run below 0 has no time left.
        given => Ok(given
            .map(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))),
    };
    let mut limits = Limits::default();
    limits.move_time = time("time")?;
    limits.depth = small_count("depth")?;
    limits.nodes = count("nodes", u64::MAX)?;
    limits.mate = small_count("mate")?;
    limits.time = [time("white_clock")?, time("black_clock")?];
    limits.increment = [time("white_inc")?, time("black_inc")?].map(Option::unwrap_or_default);
    limits.moves_to_go = small_count("remaining_moves")?;
    Ok(limits)
}

fn wrap_info<'py>(
    py: Python<'py>,
    position: &Position,
    info: &Info,
) -> PyResult<Bound<'py, PyAny>> {
    let wrap = |&played| Move::morris(position.variant(), played);
    let fields = (
        PyTuple::new(py, info.pv.iter().map(wrap))?,
        info.score.centipawns(),
        info.score.mate_in_moves(position),
        info.value.map(Value),
        info.depth,
        info.nodes,
        info.time.as_secs_f64(),
    );
    data_class(py, "Info", fields)
}
