//! SHIM: use `super::error::{CliError, remark}`.

pub use super::error::{CliError as Problem, remark};
use crate::engine::{self, Engine};

impl From<engine::Error> for Problem {
    fn from(error: engine::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

pub fn warn_of_faults(engine: &Engine) {
    for fault in engine.take_faults() {
        remark(format_args!("warning: {fault}"));
    }
}
