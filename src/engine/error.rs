//! Why the engine refuses something.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::echo;
use crate::{any, morra, morris};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no position, as the last one was refused")]
    NoPosition,
    #[error("the game is over")]
    GameOver,
    #[error("cannot undo {count} of the {played} moves played")]
    Undo { count: usize, played: usize },
    #[error("a game may have at most {0} moves")]
    GameTooLong(usize),
    #[error("'{0}' is for Morris only")]
    MorrisOnly(&'static str),
    #[error("'{0}' is for Morra only")]
    MorraOnly(&'static str),
    #[error("board file '{}': {cause}", file_name(path))]
    Board {
        path: PathBuf,
        cause: morra::BoardError,
    },
    #[error("tables folder '{}': {cause}", file_name(path))]
    TablePath { path: PathBuf, cause: io::Error },
    #[error("cannot start a search: {0}")]
    Search(io::Error),
    #[error("not enough memory for Hash: {0}")]
    Hash(io::Error),
    #[error("no room for {threads} Threads: {cause}")]
    Threads { threads: usize, cause: io::Error },
    #[error(transparent)]
    Game(any::Error),
}

/// Whatever either game refuses comes through [`any::Error`].
impl<E: Into<any::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Game(error.into())
    }
}

/// An echo is too short for most whole paths.
fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    echo(&name.to_string_lossy())
}

/// A table file that the engine goes on without.
#[derive(Debug, thiserror::Error)]
#[error("{0}; it is left unused")]
pub struct UnusedTable(pub(super) morris::tables::Fault);
