//! Why a solve cannot go on.

use std::io;

use crate::morris::tables::material::Material;
use crate::morris::tables::set::Fault;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("out of memory: {0}")]
    Memory(#[from] io::Error),
    #[error("a distance in table {0} is too long for the file format")]
    TooDeep(Material),
    #[error(transparent)]
    Unusable(#[from] Fault),
}
