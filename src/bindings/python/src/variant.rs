//! `Variant`: all that a game is set up from.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use moriarty::bindings as any;
use moriarty::morra::{Board, BoardError};
use moriarty::morris::{self, VariantFileError, Variants};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::errors::{file_error, variant_error, within};

/// A variant of Morris, or Morra-board, with the settings that a game of it has.
///
/// `file` is a file of your own Morris variants, which `name` may then name. `board` is a Morra
/// board file. A limit of 0 on plies, repetitions or rounds is no limit.
#[pyclass(module = "moriarty", frozen, eq, hash)]
#[derive(Default)]
pub struct Variant(pub any::Rules);

/// The name and definition, the players and direction, and the three limits that draw a game.
type Pickled = (String, Option<String>, usize, String, [u32; 3]);

#[pymethods]
impl Variant {
    #[new]
    #[pyo3(signature = (
        name = "nine", *, file = None, board = None, players = None, direction = None,
        draw_plies = None, draw_repetitions = None, max_rounds = None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        name: &str,
        file: Option<PathBuf>,
        board: Option<PathBuf>,
        players: Option<i128>,
        direction: Option<&str>,
        draw_plies: Option<i128>,
        draw_repetitions: Option<i128>,
        max_rounds: Option<i128>,
    ) -> PyResult<Self> {
        let mut rules = any::Rules::default();
        if let Some(path) = file {
            rules.variants = read_variant_file(&path)?;
        }
        rules.variant = rules.variant_named(name).map_err(variant_error)?;
        let is_for_morra = board.is_some() || direction.is_some() || players > Some(2);
        if is_for_morra && rules.variant != any::Variant::Morra {
            let cause = "board, players and direction need the variant morra";
            return Err(variant_error(cause));
        }
        if let Some(path) = board {
            rules.board = read_board_file(&path)?.into();
        }
        if let Some(players) = players {
            rules.players = within("players", players, 2..=4)?;
        }
        if let Some(direction) = direction {
            rules.direction = direction.parse().map_err(variant_error)?;
        }
        if let Some(plies) = draw_plies {
            rules.draws.plies = within("draw_plies", plies, 0..=any::Rules::MAX_DRAW_PLIES)?;
        }
        if let Some(times) = draw_repetitions {
            rules.draws.repetitions = within(
                "draw_repetitions",
                times,
                0..=any::Rules::MAX_DRAW_REPETITIONS,
            )?;
        }
        if let Some(rounds) = max_rounds {
            rules.max_rounds = within("max_rounds", rounds, 0..=any::Rules::MAX_ROUND_LIMIT)?;
        }
        // Each game keeps only the settings that concern it.
        let kept = any::Game::new(&rules).map_err(variant_error)?.rules();
        let variants = rules.variants;
        Ok(Self(any::Rules { variants, ..kept }))
    }

    /// The name in positions and records, such as "nine".
    #[getter]
    fn name(&self) -> String {
        self.0.variant.to_string()
    }

    /// The name for people, such as "Nine Men's Morris".
    #[getter]
    fn title(&self) -> &str {
        self.0.variant.title()
    }

    /// The number of seats.
    #[getter]
    fn players(&self) -> usize {
        self.0.players
    }

    /// The names of the points in the order of a position's text, or of Morra's places from the
    /// outer ring to the centre.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.point_names())
    }

    fn __str__(&self) -> String {
        self.name()
    }

    fn __repr__(&self) -> String {
        format!("<Variant {}>", self.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Pickled,))> {
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        Ok((unpickle, (self.pickled(),)))
    }

    #[staticmethod]
    fn _unpickle(pickled: Pickled) -> PyResult<Self> {
        let (name, definition, players, direction, limits) = pickled;
        let rules = any::Rules::from_definition(&name, definition.as_deref());
        let mut rules = rules.map_err(variant_error)?;
        rules.players = players;
        rules.direction = direction.parse().map_err(variant_error)?;
        [rules.draws.plies, rules.draws.repetitions, rules.max_rounds] = limits;
        Ok(Self(rules))
    }
}

impl Variant {
    /// The Morris variant, for a `tool` that Morra does not have.
    pub fn morris(&self, tool: &str) -> PyResult<&morris::Variant> {
        match &self.0.variant {
            any::Variant::Morris(variant) => Ok(variant),
            any::Variant::Morra => Err(not_for_morra(tool)),
        }
    }

    fn pickled(&self) -> Pickled {
        let rules = &self.0;
        let limits = [rules.draws.plies, rules.draws.repetitions, rules.max_rounds];
        let (definition, direction) = (rules.definition(), rules.direction.to_string());
        (self.name(), definition, rules.players, direction, limits)
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        self.pickled() == other.pickled()
    }
}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

/// Wherever a variant is wanted, the name of a built-in one will do.
impl FromPyObject<'_, '_> for Variant {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(variant) = object.cast::<Self>() {
            return Ok(Self(variant.get().0.clone()));
        }
        let name = object.cast::<PyString>();
        let name = name.map_err(|_| PyTypeError::new_err("expected a str or a Variant"))?;
        Ok(Self(any::Rules {
            variant: name.to_string_lossy().parse().map_err(variant_error)?,
            ..any::Rules::default()
        }))
    }
}

/// The names of the built-in variants, with "morra" last.
#[pyfunction]
pub fn variants() -> Vec<String> {
    let built_in = Variants::default();
    let listed = any::Variant::listed(&built_in);
    listed.map(|variant| variant.to_string()).collect()
}

pub fn not_for_morra(tool: &str) -> PyErr {
    variant_error(format_args!(
        "{tool} is for Morris, and morra has a Solution"
    ))
}

fn read_variant_file(path: &Path) -> PyResult<Variants> {
    let read = File::open(path).map_err(VariantFileError::from);
    read.and_then(Variants::read).map_err(|error| match error {
        VariantFileError::Unreadable(cause) => file_error(path, &cause),
        _ => variant_error(format_args!("{}: {error}", path.display())),
    })
}

fn read_board_file(path: &Path) -> PyResult<Board> {
    let read = File::open(path).map_err(BoardError::from);
    read.and_then(Board::read).map_err(|error| match error {
        BoardError::Unreadable(cause) => file_error(path, &cause),
        _ => variant_error(format_args!("{}: {error}", path.display())),
    })
}
