//! Why the engine refuses something.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::echo;
use crate::{game, morra, morris};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no position, as the last one was refused")]
    NoPosition,
    #[error("the game is over")]
    GameOver,
    #[error("cannot undo {count} of the {played} moves played")]
    Undo { count: usize, played: usize },
    #[error("'{0}' is for Morris only")]
    MorrisOnly(&'static str),
    #[error("'{0}' is for Morra only")]
    MorraOnly(&'static str),
    #[error("board file '{}': {cause}", file_name(path))]
    Board {
        path: PathBuf,
        cause: morra::BoardError,
    },
    #[error("cannot start a search: {0}")]
    Thread(io::Error),
    #[error("not enough memory for Hash: {0}")]
    Hash(io::Error),
    #[error(transparent)]
    Game(#[from] game::Error),
    #[error(transparent)]
    MorrisPosition(#[from] morris::PositionError),
    #[error(transparent)]
    MorrisMove(#[from] morris::MoveError),
    #[error(transparent)]
    Morra(#[from] morra::Error),
}

/// An echo is too short for most whole paths.
fn file_name(path: &Path) -> String {
    echo(
        &path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy(),
    )
}
