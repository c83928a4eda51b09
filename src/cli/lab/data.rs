//! `moriarty lab train` and `moriarty lab book`

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::truth;
use crate::cli::problem::{Problem, remark};
use crate::cli::tables::TablesArg;
use crate::morris::training::{self, Round};
use crate::morris::{FastRules, Variant, book};
use crate::storage::write_whole;

/// Every exact label is kept in memory, which takes up to a kilobyte for each game.
const MOST_GAMES: u64 = 10_000_000;

/// Train an evaluation network from the tables and self-play
#[derive(Args)]
pub struct Train {
    /// nine, twelve or lasker. lasker learns its moving phase from the tables of nine
    variant: Variant,
    /// Where to write the weights
    file: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    #[command(flatten)]
    tables: TablesArg,
}

impl Train {
    pub fn run(self) -> Result<(), Problem> {
        let teacher = match self.variant.fast_rules() {
            Some(FastRules::NINE | FastRules::LASKER) => FastRules::NINE,
            Some(FastRules::TWELVE) => FastRules::TWELVE,
            _ => {
                return Err(Problem::Usage(format!(
                    "{} plays without a network",
                    self.variant
                )));
            }
        };
        let tables = truth::open(&self.tables, teacher)?.with_ample_cache();
        let weights = training::train(
            self.variant.fast_rules().expect("SHIM"),
            &tables,
            self.games,
            &mut |round| {
                let Round {
                    games,
                    exact_share,
                    error,
                } = round;
                remark(format_args!(
                    "{games} games; {:.0}% of labels exact, with an error of {error:.3}",
                    100.0 * exact_share
                ));
            },
        )?;
        truth::refuse_faults(&tables)?;
        save(&self.file, &weights)
    }
}

/// Make the opening book from the full tables of nine
#[derive(Args)]
pub struct Book {
    /// Where to write the book
    file: PathBuf,
    #[command(flatten)]
    tables: TablesArg,
}

impl Book {
    pub fn run(self) -> Result<(), Problem> {
        let tables = truth::open(&self.tables, FastRules::NINE)?;
        let book = book::make(&tables).map_err(|fault| Problem::Failed(fault.to_string()))?;
        save(&self.file, &book)
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    write_whole(path, |file| file.write_all(bytes)).map_err(|error| Problem::in_file(path, error))
}
