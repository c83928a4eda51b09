//! `moriarty verify`

use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::Args;
use indicatif::ProgressBar;

use super::problem::Problem;
use super::tables::{TablesArg, so_many_tables};
use crate::morris::tables::{Coverage, Fault, Survey, Tables};

const EXAMPLES: &str = "\
Examples:
  moriarty verify
  moriarty verify --tables ./tables --full";

/// Check the table files' checksums, then prove their values
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[command(flatten)]
    tables: TablesArg,
    /// Prove every position, not a sample
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    full: bool,
    /// How many positions of each table to prove
    #[arg(long, value_name = "N", default_value = "1000")]
    sample: NonZeroUsize,
    /// Chooses the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Verify {
    pub fn run(self) -> Result<(), Problem> {
        let folder = self.tables.folder()?;
        let Survey {
            variants,
            strays: mut faults,
        } = Survey::of(&folder).map_err(|error| {
            Problem::Failed(format!("cannot read {}: {error}", folder.display()))
        })?;
        if variants.is_empty() && faults.is_empty() {
            return Err(Problem::Failed(format!(
                "{} holds no tables",
                folder.display()
            )));
        }
        for variant in variants {
            faults.extend(self.verify(&Tables::open(&folder, variant))?);
        }
        for fault in &faults {
            Problem::Failed(fault.to_string()).report();
        }
        if faults.is_empty() {
            Ok(())
        } else {
            Err(Problem::Reported)
        }
    }

    fn verify(&self, tables: &Tables) -> io::Result<Vec<Fault>> {
        tables.check_all();
        let mut faults = tables.take_faults();
        if faults.is_empty() {
            faults = tables.gaps();
        }
        if !faults.is_empty() {
            return Ok(faults);
        }
        let coverage = if self.full {
            Coverage::Full
        } else {
            Coverage::Sample {
                positions: self.sample.get(),
                seed: self.seed,
            }
        };
        let (present, mut positions) = (tables.present().collect::<Vec<_>>(), 0);
        let bar = ProgressBar::new(present.len() as u64);
        for &table in bar.wrap_iter(present.iter()) {
            match tables.prove(table, coverage) {
                Ok(proved) => positions += proved,
                Err(fault) => faults.push(fault),
            }
        }
        bar.finish_and_clear();
        faults.extend(tables.take_faults());
        if faults.is_empty() {
            writeln!(
                io::stdout(),
                "{}: {} checked, {positions} positions proved",
                tables.variant,
                so_many_tables(present.len())
            )?;
        }
        Ok(faults)
    }
}
