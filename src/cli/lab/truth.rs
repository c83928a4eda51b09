//! The tables as the lab needs them: there, and sound throughout.

use crate::cli::problem::Problem;
use crate::cli::tables::TablesArg;
use crate::morris::FastRules;
use crate::morris::tables::Tables;

pub fn open(tables: &TablesArg, variant: FastRules) -> Result<Tables, Problem> {
    let folder = tables.folder()?;
    let tables = Tables::open(&folder, variant);
    refuse_faults(&tables)?;
    if tables.is_empty() {
        let cause = format!("it has no tables of {variant}; 'moriarty solve' makes them");
        return Err(Problem::in_file(&folder, cause));
    }
    Ok(tables)
}

/// The engine goes on without a damaged file, but what is made without one would not repeat.
pub fn refuse_faults(tables: &Tables) -> Result<(), Problem> {
    match tables.take_faults().first() {
        Some(fault) => Err(Problem::Failed(fault.to_string())),
        None => Ok(()),
    }
}
