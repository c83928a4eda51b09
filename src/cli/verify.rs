//! `moriarty verify`

use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::Args;
use indicatif::ProgressBar;

use super::error::CliError;
use super::tables::{TablesArg, so_many_tables};
use crate::morris::tablebase::folder::FolderListing;
use crate::morris::tablebase::verifier::{Coverage, missing_tables, verify};
use crate::morris::{TableError, Tablebase};
use crate::stdio::stdout;

const EXAMPLES: &str = "\
Examples:
  moriarty verify
  moriarty verify --tables ./tables --full";

/// Check the table files' checksums, and verify their values against the rules
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[command(flatten)]
    tables: TablesArg,
    /// Verify every position, and not just a sample
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    full: bool,
    /// How many positions of each table to verify
    #[arg(long, value_name = "N", default_value = "1000")]
    sample: NonZeroUsize,
    /// Chooses the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Verify {
    pub fn run(self) -> Result<(), CliError> {
        let folder = self.tables.folder()?;
        let FolderListing {
            rule_sets,
            mut errors,
        } = FolderListing::read(&folder).map_err(|error| {
            CliError::Failed(format!("cannot read {}: {error}", folder.display()))
        })?;
        if rule_sets.is_empty() && errors.is_empty() {
            return Err(CliError::Failed(format!(
                "{} holds no tables",
                folder.display()
            )));
        }
        for rules in rule_sets {
            // Rule sets can share a file, which is named only once.
            for error in self.verify(&Tablebase::open_folder(&folder, rules))? {
                if !errors.contains(&error) {
                    errors.push(error);
                }
            }
        }
        for error in &errors {
            CliError::failed(error).report();
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(CliError::Reported)
        }
    }

    fn verify(&self, tablebase: &Tablebase) -> io::Result<Vec<TableError>> {
        tablebase.check_all();
        let mut errors = tablebase.take_unreported();
        if errors.is_empty() {
            errors = missing_tables(tablebase);
        }
        if !errors.is_empty() {
            return Ok(errors);
        }
        let coverage = if self.full {
            Coverage::Full
        } else {
            Coverage::Sample {
                positions: self.sample.get(),
                seed: self.seed,
            }
        };
        let (present, mut positions) = (tablebase.present().collect::<Vec<_>>(), 0);
        let bar = ProgressBar::new(present.len() as u64);
        for &table in bar.wrap_iter(present.iter()) {
            match verify(tablebase, table, coverage) {
                Ok(verified) => positions += verified,
                Err(error) => errors.push(error),
            }
        }
        bar.finish_and_clear();
        errors.extend(tablebase.take_unreported());
        if errors.is_empty() {
            writeln!(
                stdout(),
                "{}: {} checked, {positions} positions proved",
                tablebase.rules,
                so_many_tables(present.len())
            )?;
        }
        Ok(errors)
    }
}
