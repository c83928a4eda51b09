//! `Tablebase`, its probes in bulk, and the `Value` that a probe gives.

use std::path::PathBuf;
use std::sync::Arc;

use moriarty::bindings as any;
use moriarty::morris::{self, DrawRules, Dtz, Position, TablebaseError, Wdl};
use numpy::Element;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::batch::{Array, Batch};
use crate::errors::{
    CorruptTableError, Error, MissingTableError, ProbeError, file_error, variant_error,
};
use crate::game::{Game, Move};
use crate::threads::{abandonable, on_every_core};
use crate::variant::Variant;

const TOOL: &str = "a Tablebase";
/// Stands for a result that is not known, in an array of results.
const UNKNOWN: i8 = i8::MIN;

/// The true values of a Morris variant's positions. Several threads may probe it at once.
///
/// It reads the tables that `moriarty solve` wrote into `folder`, which by default is that
/// command's own. Three and six men need no files.
#[pyclass(module = "moriarty", frozen)]
pub struct Tablebase {
    core: Arc<morris::Tablebase>,
    variant: Variant,
    folder: Option<PathBuf>,
}

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(signature = (variant = Variant::default(), folder = None))]
    #[pyo3(text_signature = "(variant='nine', folder=None)")]
    fn new(py: Python<'_>, variant: Variant, folder: Option<PathBuf>) -> PyResult<Self> {
        let rules = variant.morris(TOOL)?.clone();
        // Files are opened as they are needed, by when the working directory may have changed.
        let folder = folder.map(std::path::absolute).transpose()?;
        let source = folder.clone();
        let open = move || on_every_core(|| any::open_tablebase(&rules, source.as_deref()));
        let core = abandonable(py, open)??.map_err(|error| match &error {
            TablebaseError::Folder { folder, source, .. } => file_error(folder, source),
            TablebaseError::Unsupported { .. } => variant_error(error),
            _ => Error::new_err(error.to_string()),
        })?;
        Ok(Self {
            core: core.into(),
            variant,
            folder,
        })
    }

    /// The value of a game's position for the side to move. Repetitions play no part.
    ///
    /// It raises MissingTableError or CorruptTableError if a table that it needs is either.
    fn probe(&self, py: Python<'_>, game: &Game) -> PyResult<Value> {
        let game = game.morris(TOOL)?;
        let probed = py.detach(|| self.core.probe_game(game));
        probed.map(Value).map_err(|error| self.error(error))
    }

    /// Each legal move's value for the side that plays it. It raises as `probe` does.
    fn move_values<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyDict>> {
        let game = game.morris(TOOL)?;
        let probed = py.detach(|| any::move_values(&self.core, game));
        let values = PyDict::new(py);
        for (played, dtz) in probed.map_err(|error| self.error(error))? {
            values.set_item(Move::morris(game.position().variant(), played), Value(dtz))?;
        }
        Ok(values)
    }

    /// The result of each position for its side to move, as int8: from -2 for a loss to 2 for a
    /// win, with 1 for a cursed win and -1 for a blessed loss. It is -128 where it is not known.
    fn wdl_many<'py>(&self, fens: &Bound<'py, PyAny>) -> PyResult<Array<'py, i8>> {
        self.batch(&[], UNKNOWN)?.run(fens, |game, cells| {
            cells[0] = self.wdl(game.position())?.map_or(UNKNOWN, number_of);
            Ok(())
        })
    }

    /// The distance of each position's value in plies, as int16. It is 0 for a draw, and -1 where
    /// it is not known.
    fn dtz_many<'py>(&self, fens: &Bound<'py, PyAny>) -> PyResult<Array<'py, i16>> {
        self.batch(&[], -1)?.run(fens, |game, cells| {
            if let Some(dtz) = self.if_known(self.core.probe_game(game))? {
                cells[0] = dtz.plies().unwrap_or(0) as i16;
            }
            Ok(())
        })
    }

    /// For each position, a row with each action's result for the side that takes it, as in
    /// `wdl_many`. The columns are the action numbers of Encoding, and an illegal one has -128.
    fn action_wdl_many<'py>(&self, fens: &Bound<'py, PyAny>) -> PyResult<Array<'py, i8>> {
        let encoding = any::Encoding::new(self.variant.morris(TOOL)?.clone());
        let shape = [encoding.action_count()];
        self.batch(&shape, UNKNOWN)?.run(fens, |game, cells| {
            let position = game.position();
            for (number, action) in encoding.legal_actions(game) {
                let mut next = position.clone();
                if next.play(action).is_ok()
                    && let Some(wdl) = self.wdl(&next)?
                {
                    let moves_again = next.turn() == position.turn();
                    cells[number] = number_of(if moves_again { wdl } else { -wdl });
                }
            }
            Ok(())
        })
    }

    fn __repr__(&self) -> String {
        format!("<Tablebase {}>", self.variant.0.variant)
    }

    fn __getnewargs__(&self) -> (Variant, Option<PathBuf>) {
        (Variant(self.variant.0.clone()), self.folder.clone())
    }
}

impl Tablebase {
    pub fn shared(&self) -> Arc<morris::Tablebase> {
        self.core.clone()
    }

    fn batch<'a, T: Element>(&'a self, shape: &'a [usize], blank: T) -> PyResult<Batch<'a, T>> {
        Ok(Batch {
            rules: &self.variant.0,
            variant: self.variant.morris(TOOL)?,
            shape,
            blank,
        })
    }

    /// A position's result under this variant's draw rules.
    fn wdl(&self, position: &Position) -> PyResult<Option<Wdl>> {
        let draws = self.variant.0.draws;
        self.if_known(if draws.plies == DrawRules::default().plies {
            // This is the quicker probe, as it need not find the distance.
            self.core.probe_wdl(position)
        } else {
            let game = morris::Game::from_position(position.clone(), draws);
            self.core.probe_game(&game).map(Dtz::wdl)
        })
    }

    /// In bulk, a value that the tables lack is no error. A corrupt table still is.
    fn if_known<T>(&self, probed: Result<T, morris::ProbeError>) -> PyResult<Option<T>> {
        match probed {
            Ok(value) => Ok(Some(value)),
            Err(morris::ProbeError::Missing(_) | morris::ProbeError::Uncertain) => Ok(None),
            Err(error) => Err(self.error(error)),
        }
    }

    fn error(&self, error: morris::ProbeError) -> PyErr {
        match error {
            morris::ProbeError::Missing(_) => MissingTableError::new_err(error.to_string()),
            morris::ProbeError::Corrupt(_) => {
                let causes: Vec<_> = self.core.errors().iter().map(ToString::to_string).collect();
                CorruptTableError::new_err(format!("{error}: {}", causes.join("; ")))
            }
            morris::ProbeError::OtherRules => variant_error(error),
            _ => ProbeError::new_err(error.to_string()),
        }
    }
}

/// Syzygy's number for a result.
fn number_of(wdl: Wdl) -> i8 {
    wdl as i8 - Wdl::Draw as i8
}

/// A result with best play, and its distance. A better value is greater, and `str(value)` has the
/// protocol's words, such as "win 3".
#[pyclass(module = "moriarty", frozen, eq, ord, hash, str = "{0}")]
#[derive(PartialEq, PartialOrd, Hash)]
pub struct Value(pub Dtz);

#[pymethods]
impl Value {
    /// 2 for a win, 1 for a cursed win, 0 for a draw, -1 for a blessed loss and -2 for a loss.
    #[getter]
    fn wdl(&self) -> i8 {
        number_of(self.0.wdl())
    }

    /// The plies to the next placement or capture, or to the end of the game. It is 0 for a draw.
    #[getter]
    fn dtz(&self) -> u32 {
        self.0.plies().unwrap_or(0)
    }

    fn __repr__(&self) -> String {
        format!("<Value {}>", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        (unpickle, (self.wdl(), self.dtz())).into_pyobject(py)
    }

    #[staticmethod]
    fn _unpickle(wdl: i8, dtz: u32) -> PyResult<Self> {
        let decided = [Dtz::Loss, Dtz::BlessedLoss, Dtz::CursedWin, Dtz::Win];
        let mut all = decided.iter().map(|make| make(dtz)).chain([Dtz::Draw]);
        let found = all.find(|value| number_of(value.wdl()) == wdl).map(Self);
        found.ok_or_else(|| PyValueError::new_err(format!("{wdl} is no result")))
    }
}
