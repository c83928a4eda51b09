//! What a subcommand writes to stderr, and the exit status with which it fails.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::morra::SolveStatus;
use crate::morris::TablebaseCache;
use crate::text::printable;
use crate::{any, morra, stdio};

/// A solve that takes longer than this is announced.
const SLOW_SOLVE: Duration = Duration::from_secs(1);

/// Why a subcommand ended early.
#[derive(Debug)]
pub enum CliError {
    /// The command line is invalid.
    Usage(String),
    /// The input was bad, or a check failed.
    Failed(String),
    /// It failed, and the user has already been told why.
    Reported,
    /// Ctrl-C or a signal ended it. The message says what was left undone.
    Interrupted(Option<String>),
    /// The reader of the output has gone, as `head` does. That is not a failure.
    OutputClosed,
}

impl CliError {
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", path.display()))
    }

    /// Says that it was stdout that failed, and not a file that is being read.
    pub fn in_output(error: io::Error) -> Self {
        match Self::from(error) {
            Self::Failed(cause) => Self::Failed(format!("cannot write the output: {cause}")),
            other => other,
        }
    }

    /// Prints the message, if there is one, and returns the exit status.
    pub fn report(&self) -> u8 {
        let (status, message) = match self {
            Self::Usage(message) => (2, Some(message)),
            Self::Failed(message) => (1, Some(message)),
            Self::Reported => (1, None),
            Self::Interrupted(message) => (130, message.as_ref()),
            Self::OutputClosed => (0, None),
        };
        if let Some(message) = message {
            remark(format_args!("error: {message}"));
        }
        status
    }
}

impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::OutputClosed
        } else {
            Self::failed(error)
        }
    }
}

impl From<any::Error> for CliError {
    fn from(error: any::Error) -> Self {
        Self::failed(error)
    }
}

impl From<morra::Error> for CliError {
    fn from(error: morra::Error) -> Self {
        Self::failed(error)
    }
}

impl From<morra::PlayerError> for CliError {
    fn from(error: morra::PlayerError) -> Self {
        Self::failed(error)
    }
}

/// Warns, once for each, of the table files that a search has had to go on without.
pub fn warn_of_unused_tables(tablebases: &TablebaseCache) {
    for error in tablebases.take_errors() {
        warn(format_args!("{error}; it is left unused"));
    }
}

/// A callback for a Morra solve, which tells the user what they are waiting for.
pub fn solve_notices() -> impl FnMut(SolveStatus) + Send {
    let mut announce_after = Some(Instant::now() + SLOW_SOLVE);
    move |status| match status {
        SolveStatus::WaitingForLock => {
            remark("Waiting for another process, which is solving this board...");
        }
        SolveStatus::Solving(_) => {
            if (announce_after.take_if(|time| Instant::now() >= *time)).is_some() {
                remark("Solving this board, which may take a minute...");
            }
        }
    }
}

pub fn warn(warning: impl Display) {
    remark(format_args!("warning: {warning}"));
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn remark(line: impl Display) {
    let line = format!("{}\n", printable(&line.to_string()));
    let _ = stdio::stderr().write_all(line.as_bytes());
}
