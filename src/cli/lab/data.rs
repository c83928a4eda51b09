//! `moriarty lab train` and `moriarty lab book`

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::{check_tablebase, open_tablebase};
use crate::cli::error::{CliError, remark};
use crate::cli::tables::TablesArg;
use crate::morris::training;
use crate::morris::{FastRules, Variant, make_book};
use crate::storage::write_whole;

/// Every exact label is kept in memory, which takes up to a kilobyte for each game.
const MAX_GAMES: u64 = 10_000_000;

/// Train an evaluation network from the tables and self-play
#[derive(Args)]
pub struct Train {
    /// nine, twelve or lasker. lasker learns its moving phase from the tables of nine
    variant: Variant,
    /// Where to write the weights
    file: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    #[command(flatten)]
    tables: TablesArg,
}

impl Train {
    pub fn run(self) -> Result<(), CliError> {
        let (rules, tablebase_rules) = match self.variant.fast_rules() {
            Some(rules @ (FastRules::NINE | FastRules::TWELVE)) => (rules, rules),
            Some(rules @ FastRules::LASKER) => (rules, FastRules::NINE),
            _ => {
                let cause = format!("{} has no network of its own", self.variant);
                return Err(CliError::Usage(cause));
            }
        };
        let tablebase = open_tablebase(&self.tables, tablebase_rules)?.with_large_cache();
        let weights = training::train(rules, &tablebase, self.games, &mut |progress| {
            remark(format_args!(
                "{} games; {:.0}% of labels exact, with an error of {:.3}",
                progress.games,
                100.0 * progress.exact_share,
                progress.error
            ));
        })?;
        check_tablebase(&tablebase)?;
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
    pub fn run(self) -> Result<(), CliError> {
        let tablebase = open_tablebase(&self.tables, FastRules::NINE)?;
        let book = make_book(&tablebase).map_err(|error| CliError::Failed(error.to_string()))?;
        save(&self.file, &book)
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), CliError> {
    write_whole(path, |file| file.write_all(bytes)).map_err(|error| CliError::in_file(path, error))
}
