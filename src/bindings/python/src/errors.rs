//! The core's errors as the package's exceptions, and the checks of plain arguments.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use moriarty::{bindings as any, morra};
use pyo3::exceptions::PyValueError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(moriarty, Error);
import_exception!(moriarty, VariantError);
import_exception!(moriarty, PositionError);
import_exception!(moriarty, IllegalMoveError);
import_exception!(moriarty, RecordError);
import_exception!(moriarty, ProbeError);
import_exception!(moriarty, MissingTableError);
import_exception!(moriarty, CorruptTableError);

pub fn variant_error(cause: impl Display) -> PyErr {
    VariantError::new_err(cause.to_string())
}

pub fn position_error(cause: impl Display) -> PyErr {
    PositionError::new_err(cause.to_string())
}

pub fn move_error(cause: any::Error) -> PyErr {
    IllegalMoveError::new_err(cause.to_string())
}

/// Why Morra's solver refused a game, or a question about one.
pub fn solution_error(cause: morra::Error) -> PyErr {
    match cause {
        morra::Error::OtherGame | morra::Error::TooLarge { .. } => variant_error(cause),
        // The core's messages count seats from 1.
        morra::Error::NoHand(seat) => {
            PyValueError::new_err(format!("seat {seat} has no hand in this round"))
        }
        _ => position_error(cause),
    }
}

/// The subclass of `OSError` that fits the cause, with the path in its message.
pub fn file_error(path: &Path, cause: &io::Error) -> PyErr {
    io::Error::new(cause.kind(), format!("{}: {cause}", path.display())).into()
}

/// An argument that must lie in a range, as the type that the core wants.
pub fn within<T>(name: &str, value: i128, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let checked = T::try_from(value).ok();
    checked.filter(|it| range.contains(it)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        PyValueError::new_err(format!("{name} must be {least} to {most}, not {value}"))
    })
}
