//! Bulk work: from the texts of many Morris positions to one NumPy array.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use moriarty::bindings as any;
use moriarty::morris::{self, Game, Position};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::prelude::*;

use crate::errors::{position_error, variant_error};
use crate::threads::{interruptible, on_every_core};

/// The positions that a thread takes at a time. No thread is started for fewer.
const CHUNK: usize = 256;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// A NumPy array that takes over `cells`.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    cells: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    // The `numpy` crate would panic if this import failed.
    py.import("numpy")?;
    PyArray1::from_vec(py, cells).reshape(shape)
}

/// How the texts of a batch are read, and what the array has for each.
pub struct Batch<'a, T> {
    pub rules: &'a any::Rules,
    /// The variant of `rules`, which a text that names none is of.
    pub variant: &'a morris::Variant,
    /// The shape of one position's cells.
    pub shape: &'a [usize],
    /// What a cell holds unless it is filled.
    pub blank: T,
}

impl<T: Element + Copy> Batch<'_, T> {
    /// Calls `fill` on each position and its cells. If any fail, the error is that of the first.
    pub fn run<'py>(
        &self,
        fens: &Bound<'py, PyAny>,
        fill: impl Fn(&Game, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<Array<'py, T>> {
        let py = fens.py();
        let strings = strings(fens)?;
        let texts: Vec<_> = strings.iter().map(|text| text.to_string_lossy()).collect();
        let width: usize = self.shape.iter().product();
        let mut cells = Vec::new();
        let length = texts.len().saturating_mul(width);
        (cells.try_reserve_exact(length)).map_err(|it| PyMemoryError::new_err(it.to_string()))?;

        let stop = AtomicBool::new(false);
        let do_chunk = |chunk: usize, texts: &[Cow<'_, str>], cells: &mut [T]| {
            let variant = any::unshared(self.variant);
            let rows = (chunk * CHUNK..).zip(texts.iter().zip(cells.chunks_mut(width)));
            rows.take_while(|_| !stop.load(Relaxed))
                .find_map(|(index, (text, cells))| {
                    let filled = self
                        .game(text, &variant)
                        .and_then(|game| fill(&game, cells));
                    Some((index, filled.err()?))
                })
        };
        let failure = if texts.len() <= CHUNK {
            cells.resize(length, self.blank);
            py.detach(|| do_chunk(0, &texts, &mut cells))
        } else {
            let work = || {
                cells.par_extend(rayon::iter::repeat_n(self.blank, length));
                let chunks = (texts.par_chunks(CHUNK)).zip(cells.par_chunks_mut(CHUNK * width));
                (chunks.enumerate())
                    .find_map_first(|(chunk, (texts, cells))| do_chunk(chunk, texts, cells))
            };
            interruptible(py, || stop.store(true, Relaxed), || on_every_core(work))??
        };
        if let Some((index, error)) = failure {
            let message = format!("fens[{index}]: {}", error.value(py));
            return Err(PyErr::from_type(error.get_type(py), message));
        }
        array(py, cells, &[&[texts.len()], self.shape].concat())
    }

    fn game(&self, text: &str, variant: &morris::Variant) -> PyResult<Game> {
        let position = Position::parse(text, variant, &self.rules.variants);
        let position = position.map_err(position_error)?;
        check_rules(position.variant(), variant)?;
        Ok(Game::from_position(position, self.rules.draws))
    }
}

/// Refuses a variant that does not have the `expected` rules. Its name plays no part.
pub fn check_rules(found: &morris::Variant, expected: &morris::Variant) -> PyResult<()> {
    if found.rules() == expected.rules() {
        return Ok(());
    }
    Err(variant_error(format_args!(
        "expected the rules of {expected}, not those of {found}"
    )))
}

fn strings<'py>(fens: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyString>>> {
    if fens.is_instance_of::<PyString>() {
        let message = "fens must be an iterable of positions, not one str";
        return Err(PyTypeError::new_err(message));
    }
    let mut strings = Vec::new();
    for (index, item) in fens.try_iter()?.enumerate() {
        if index % CHUNK == 0 {
            fens.py().check_signals()?;
        }
        let string = item?.cast_into();
        strings.push(string.map_err(|it| PyTypeError::new_err(format!("fens[{index}]: {it}")))?);
    }
    Ok(strings)
}
