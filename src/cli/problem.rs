//! SHIM: use `super::error::{CliError, remark}`.

pub use super::error::{CliError as Problem, remark};
