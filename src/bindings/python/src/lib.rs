//! The native part of the Python package `moriarty`, which `spec/python.md` describes.
//!
//! Each file wraps one part of the core, and has no rule of its own. The doc comments of the
//! classes and their methods are their Python docstrings, and `_core.pyi` has their types.
#![allow(
    clippy::needless_pass_by_value,
    clippy::trivially_copy_pass_by_ref,
    reason = "PyO3 decides how arguments are passed"
)]
#![allow(clippy::doc_markdown, reason = "the doc comments are for Python")]

mod batch;
mod encoding;
mod errors;
mod game;
mod morra;
mod record;
mod search;
mod tablebase;
mod threads;
mod variant;

use pyo3::prelude::*;

/// The module that has the exceptions and the classes that only hold data.
const PACKAGE: &str = "moriarty";

/// The native part of the package, which exports all that is public in it.
#[pymodule]
mod _core {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        encoding::Encoding,
        game::{Game, Move},
        morra::{Solution, solve_matrix_game},
        record::{Record, read_records},
        search::Searcher,
        tablebase::{Tablebase, Value},
        variant::{Variant, variants},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `moriarty` command, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            _ = env_logger::try_init();
            let status = moriarty::bindings::run_with(arguments);
            // Only a Rust program does this by itself when it ends.
            _ = io::stdout().flush();
            status
        })
    }
}

/// Makes an instance of one of the package's data classes.
fn data_class<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl pyo3::call::PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import(PACKAGE)?.call_method1(name, fields)
}
