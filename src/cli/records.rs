//! Going through the games of a file, for the subcommands that read them.

use std::io;
use std::path::Path;

use super::error::{CliError, remark, warn};
use super::files::check_is_not_the_output;
use crate::any::Rules;
use crate::record::{self, InputFormat, Location, ReadResult, Record, RecordError};
use crate::storage;

/// Why one game of a file was not used.
pub enum VisitError {
    /// The game is reported, and the others are still read.
    BadGame(String),
    Output(io::Error),
}

impl From<io::Error> for VisitError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Hands each good game of a file to `each` and reports each bad one, and then fails if there was any.
pub fn for_each_game(
    path: &Path,
    rules: &Rules,
    mut each: impl FnMut(Location, Record) -> Result<(), VisitError>,
) -> Result<(), CliError> {
    check_is_not_the_output(path)?;
    let (mut is_empty, mut has_bad_games, mut has_output_failed) = (true, false, false);
    let take = |parsed: ReadResult| {
        is_empty = false;
        let bad = match parsed {
            Err(bad) => bad,
            Ok((location, record)) => match each(location, record) {
                Ok(()) => return Ok(()),
                Err(VisitError::BadGame(cause)) => RecordError::new(location, cause),
                Err(VisitError::Output(error)) => {
                    has_output_failed = true;
                    return Err(error);
                }
            },
        };
        has_bad_games = true;
        remark(format_args!("error: {}: {bad}", path.display()));
        Ok(())
    };
    match storage::open(path)
        .and_then(|source| record::read(source, rules, InputFormat::Free, take))
    {
        Err(error) if has_output_failed => Err(CliError::in_output(error)),
        Err(error) => Err(CliError::in_file(path, error)),
        Ok(()) if has_bad_games => Err(CliError::Reported),
        Ok(()) if is_empty => {
            let file = path.display();
            warn(format_args!("{file}: it holds no game"));
            Ok(())
        }
        Ok(()) => Ok(()),
    }
}
