//! The flag that names the tables folder, for every subcommand that uses one.

use std::path::{Path, PathBuf};

use clap::Args;

use super::error::CliError;
use crate::storage::default_tables_folder;
use crate::text::so_many;

#[derive(Args)]
pub struct TablesArg {
    /// The tables folder [default: $MORIARTY_TABLES, or else the user's data folder]
    #[arg(long, value_name = "DIR")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    tables: Option<PathBuf>,
}

impl TablesArg {
    /// The folder that the flag names, if it was given.
    pub fn named(&self) -> Option<&Path> {
        self.tables.as_deref()
    }

    /// The folder for a subcommand that only reads tables. One that the flag names must exist.
    pub fn folder_to_read(&self) -> Result<Option<PathBuf>, CliError> {
        match &self.tables {
            Some(folder) if !folder.is_dir() => {
                Err(CliError::in_file(folder, "there is no such folder"))
            }
            named => Ok(named.clone().or_else(default_tables_folder)),
        }
    }

    /// The folder for a subcommand that cannot do without one.
    pub fn folder(&self) -> Result<PathBuf, CliError> {
        let folder = self.tables.clone().or_else(default_tables_folder);
        folder.ok_or_else(|| {
            CliError::Usage("there is no data folder; name one with --tables".into())
        })
    }
}

pub fn so_many_tables(count: usize) -> String {
    so_many(count, "table")
}
