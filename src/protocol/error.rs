//! Everything that an `info string error` line can say.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::morris::tablebase::TableError;
use crate::record::RecordError;
use crate::text::echo;
use crate::{any, morra, morris};

/// Why a command was refused, or what went wrong while it ran.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Game(#[from] any::Error),
    #[error(transparent)]
    Morra(#[from] morra::Error),
    #[error(transparent)]
    MorraPlayer(#[from] morra::PlayerError),
    #[error("there is no position, as the last one was refused")]
    NoPosition,
    #[error("cannot undo {count} of the {played} moves played")]
    Undo { count: usize, played: usize },
    #[error("a game may have at most {0} moves")]
    GameTooLong(usize),
    #[error("'{0}' is for Morris only")]
    MorrisOnly(&'static str),
    #[error("'{0}' is for Morra only")]
    MorraOnly(&'static str),
    #[error("board file '{}': {cause}", file_name(path))]
    BoardFile {
        path: PathBuf,
        cause: morra::BoardError,
    },
    #[error("board: {0}")]
    Board(#[from] morra::BoardError),
    #[error("{}", .0.without_flag())]
    Record(#[from] RecordError),
    #[error("the text holds no game")]
    NoRecord,
    #[error("a text may hold at most {0} games")]
    TooManyRecords(usize),
    #[error("variant file '{}': {cause}", file_name(path))]
    VariantFile {
        path: PathBuf,
        cause: morris::VariantFileError,
    },
    #[error("tables folder '{}': {cause}", file_name(path))]
    TablesFolder { path: PathBuf, cause: io::Error },
    #[error("{0}; it is left unused")]
    UnusedTable(TableError),
    #[error("not enough memory for Hash: {0}")]
    Hash(io::Error),
    #[error("no room for {threads} Threads: {cause}")]
    Threads { threads: usize, cause: io::Error },
    #[error("cannot start a search: {0}")]
    SearchThread(io::Error),
    #[error("perft was cut short")]
    PerftStopped,
}

/// Most whole paths are too long to echo.
fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    echo(&name.to_string_lossy())
}

/// Why a line could not be read as a command.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("the line '{0}' is over 1 MiB")]
    TooLong(Echo),
    #[error("'{0}' is not valid UTF-8")]
    NotUtf8(Echo),
    #[error("unknown command '{0}'")]
    UnknownCommand(Echo),
    #[error("expected {expected} after '{previous}'")]
    MissingWord {
        expected: &'static str,
        previous: Echo,
    },
    #[error("expected {expected} after '{previous}', not '{found}'")]
    WrongWord {
        expected: &'static str,
        previous: Echo,
        found: Echo,
    },
    #[error("unknown option '{0}'")]
    UnknownOption(Echo),
    #[error("{option} takes {expected}, not '{found}'")]
    WrongValue {
        option: &'static str,
        expected: String,
        found: Echo,
    },
}

/// The sender's own words, made short and safe to repeat.
#[derive(Debug, PartialEq, Eq)]
pub struct Echo(String);

impl From<&str> for Echo {
    fn from(words: &str) -> Self {
        Self(echo(words))
    }
}

impl fmt::Display for Echo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
