//! `moriarty lab train` and `moriarty lab book`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::problem::{Problem, remark};
use crate::cli::tables::TablesArg;
use crate::morris::tables::Tables;
use crate::morris::training::{self, Round};
use crate::morris::{Variant, book};
use crate::storage::write_whole;

/// Train an evaluation network from the tables and self-play
#[derive(Args)]
pub struct Train {
    /// nine, twelve or lasker. lasker learns its moving phase from the tables of nine
    variant: Variant,
    /// Where to write the weights
    file: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N")]
    games: u64,
    #[command(flatten)]
    tables: TablesArg,
}

impl Train {
    pub fn run(self) -> Result<(), Problem> {
        let teacher = match self.variant {
            Variant::NINE | Variant::LASKER => Variant::NINE,
            Variant::TWELVE => Variant::TWELVE,
            other => return Err(Problem::Usage(format!("{other} plays without a network"))),
        };
        let tables = Tables::open(&self.tables.folder()?, teacher).with_ample_cache();
        if tables.is_empty() {
            return Err(Problem::Failed(format!(
                "there are no tables for {teacher} to learn from"
            )));
        }
        let weights = training::train(self.variant, &tables, self.games, &mut |round| {
            let Round {
                games,
                exact_share,
                error,
            } = round;
            remark(format_args!(
                "{games} games; {:.0}% of labels exact, with an error of {error:.3}",
                100.0 * exact_share
            ));
        })?;
        match tables.take_faults().first() {
            Some(fault) => Err(Problem::Failed(fault.to_string())),
            None => save(&self.file, &weights),
        }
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
        let book = book::make(&Tables::open(&self.tables.folder()?, Variant::NINE));
        save(
            &self.file,
            &book.map_err(|fault| Problem::Failed(fault.to_string()))?,
        )
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    write_whole(path, |file| file.write_all(bytes)).map_err(|error| Problem::in_file(path, error))
}
