//! How a subcommand fails, and with which exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::text::printable;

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
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", path.display()))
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
            Self::Failed(error.to_string())
        }
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn remark(line: impl Display) {
    let _ = io::Write::write_all(
        &mut io::stderr(),
        format!("{}\n", printable(&line.to_string())).as_bytes(),
    );
}
