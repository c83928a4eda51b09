//! The flag that names the tables folder, for every subcommand that uses one.

use std::path::PathBuf;

use clap::Args;

use super::problem::Problem;
use crate::engine::{BlockingEngine, Setting};
use crate::storage::default_tables_folder;

#[derive(Args)]
pub struct TablesArg {
    /// The tables folder [default: $MORIARTY_TABLES, or else the user's data folder]
    #[arg(long, value_name = "DIR")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    tables: Option<PathBuf>,
}

impl TablesArg {
    /// An engine that reads these tables.
    pub fn engine(&self) -> Result<BlockingEngine, Problem> {
        let mut engine = BlockingEngine::new()?;
        if let Some(folder) = &self.tables {
            if !folder.is_dir() {
                return Err(Problem::in_file(folder, "there is no such folder"));
            }
            engine.set(Setting::TablePath(Some(folder.clone())))?;
        }
        Ok(engine)
    }

    pub fn folder(&self) -> Result<PathBuf, Problem> {
        let folder = self.tables.clone().or_else(default_tables_folder);
        folder
            .ok_or_else(|| Problem::Usage("there is no data folder; name one with --tables".into()))
    }
}

/// `1 table`, `2 tables`.
pub fn so_many_tables(count: usize) -> String {
    format!("{count} table{}", if count == 1 { "" } else { "s" })
}
