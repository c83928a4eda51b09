//! Morra-board's `Solution`, and the solver for any matrix game.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use moriarty::bindings::{self as any, SolutionCache};
use moriarty::morra::{self, MatrixGame};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::data_class;
use crate::errors::{solution_error, variant_error, within};
use crate::game::{Game, Move};
use crate::threads::interruptible;
use crate::variant::Variant;

/// An equilibrium of Morra-board for one board, number of players and direction.
///
/// A win scores 1, a loss 0, and endless play is shared evenly. A slow solve is kept in `folder`,
/// if one is given, and is read from there the next time.
#[pyclass(module = "moriarty", frozen)]
pub struct Solution(Arc<morra::Solution>);

#[pymethods]
impl Solution {
    #[new]
    #[pyo3(signature = (variant = usual_morra(), folder = None))]
    #[pyo3(text_signature = "(variant='morra', folder=None)")]
    fn new(py: Python<'_>, variant: Variant, folder: Option<PathBuf>) -> PyResult<Self> {
        let game = any::Game::new(&variant.0).map_err(variant_error)?;
        let (game, stop) = (morra_game(&game)?, AtomicBool::new(false));
        let solve = || SolutionCache::new(folder).get_with(game, &stop, |_| {});
        let solved = interruptible(py, || stop.store(true, Relaxed), solve)?;
        solved.map(Self).map_err(solution_error)
    }

    /// A proven bound on what any seat can gain by leaving its strategy, from any position.
    #[getter]
    fn gap(&self) -> f64 {
        self.0.gap()
    }

    /// Whether the gap is at most 1e-6 for two players, or 0.01 for more.
    #[getter]
    fn is_certified(&self) -> bool {
        self.0.is_certified()
    }

    /// Each seat's expected score in a game's position.
    fn values(&self, game: &Game) -> PyResult<Vec<f64>> {
        self.0.values(morra_game(&game.0)?).map_err(solution_error)
    }

    /// The probabilities with which a seat should show 0, 1, 2 and 3 balls in this round.
    fn mixed_strategy(&self, game: &Game, seat: i128) -> PyResult<[f64; 4]> {
        let seat = within("seat", seat, 0..=game.0.seats() - 1)?;
        let strategy = self.0.mixed_strategy(morra_game(&game.0)?, seat);
        strategy.map_err(solution_error)
    }

    /// The best starting places for the seat that is to choose. They are all equally good.
    fn best_places(&self, game: &Game) -> PyResult<Vec<Move>> {
        let places = self.0.best_places(morra_game(&game.0)?);
        let starts = places.map_err(solution_error)?.into_iter();
        Ok(starts.map(morra::Move::Start).map(Move::morra).collect())
    }

    /// The owner's expected score after this round, in a row for each of its hands and a column
    /// for each of the rival's.
    fn payoffs(&self, game: &Game) -> PyResult<[[f64; 4]; 4]> {
        any::round_payoffs(&self.0, morra_game(&game.0)?).map_err(solution_error)
    }
}

fn usual_morra() -> Variant {
    Variant(any::Rules {
        variant: any::Variant::Morra,
        ..any::Rules::default()
    })
}

fn morra_game(game: &any::Game) -> PyResult<&morra::Game> {
    match game {
        any::Game::Morra(game) => Ok(game),
        any::Game::Morris(_) => Err(variant_error(
            "a Solution is for morra, and Morris has a Tablebase",
        )),
    }
}

/// Solves a two-player zero-sum game, given the row player's payoffs row by row.
#[pyfunction]
pub fn solve_matrix_game<'py>(payoffs: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = payoffs.py();
    let mut rows = Vec::new();
    for row in payoffs.try_iter()? {
        py.check_signals()?;
        rows.push(row?.extract::<Vec<f64>>()?);
    }
    let game = MatrixGame::new(rows).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    let stop = AtomicBool::new(false);
    let solve = || any::solve_matrix_game(&game, &stop);
    let solved = interruptible(py, || stop.store(true, Relaxed), solve)?;
    let fields = (
        solved.value,
        PyTuple::new(py, solved.row_strategy)?,
        PyTuple::new(py, solved.column_strategy)?,
        solved.gap,
    );
    data_class(py, "MatrixSolution", fields)
}
