//! `moriarty lab`: the commands that make the engine's built-in data, and measure its strength.

mod adaptive;
mod critical;
mod data;
mod openings;
mod wdl;

use std::path::Path;

use clap::{Args, Subcommand};

use super::error::CliError;
use super::tables::TablesArg;
use crate::morris::{Tablebase, Variant};
use crate::storage::write_whole;

const EXAMPLES: &str = "\
These are tools for work on the engine itself. Playing and analysing need none of them.

Examples:
  moriarty lab openings --count 200 > openings.txt
  moriarty lab critical games.pgn > critical.tsv
  moriarty exam critical.tsv --engine cmd=moriarty movetime=100";

/// Make the built-in weights and book, and measure strength
#[derive(Args)]
#[command(hide = true, after_help = EXAMPLES)]
pub struct Lab {
    #[command(subcommand)]
    task: LabCommand,
}

#[derive(Subcommand)]
enum LabCommand {
    Train(data::Train),
    Book(data::Book),
    Wdl(wdl::FitWdl),
    Openings(openings::Openings),
    Critical(critical::Critical),
    /// The same as 'moriarty exam'
    Exam(super::exam::Exam),
    Adaptive(adaptive::Adaptive),
}

impl Lab {
    pub fn run(self) -> Result<(), CliError> {
        match self.task {
            LabCommand::Train(task) => task.run(),
            LabCommand::Book(task) => task.run(),
            LabCommand::Wdl(task) => task.run(),
            LabCommand::Openings(task) => task.run(),
            LabCommand::Critical(task) => task.run(),
            LabCommand::Exam(task) => task.run(),
            LabCommand::Adaptive(task) => task.run(),
        }
    }
}

/// Opens the tablebase of a variant, which must have tables, and no bad file among them.
fn open_tablebase(tables: &TablesArg, variant: &Variant) -> Result<Tablebase, CliError> {
    let folder = tables.folder()?;
    let tablebase = Tablebase::open(&folder, variant);
    let tablebase = tablebase.map_err(CliError::failed)?;
    check_tablebase(&tablebase)?;
    if tablebase.is_empty() {
        let cause = format!("it has no tables of {variant}; 'moriarty solve' makes them");
        return Err(CliError::in_file(&folder, cause));
    }
    Ok(tablebase)
}

/// Fails if a table has been found corrupt. Data that was made without it could not be made again.
fn check_tablebase(tablebase: &Tablebase) -> Result<(), CliError> {
    match tablebase.errors().first() {
        Some(error) => Err(CliError::failed(error)),
        None => Ok(()),
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), CliError> {
    write_whole(path, |file| file.write_all(bytes)).map_err(|error| CliError::in_file(path, error))
}
