//! How a subcommand fails, and with which exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::engine::{self, Engine};
use crate::text::printable;

#[derive(Debug)]
pub enum Problem {
    /// The command line makes no sense.
    Usage(String),
    /// Bad input or a failed check.
    Failed(String),
    /// As `Failed`, and the user has been told why.
    Reported,
    /// By Ctrl-C or a request to end, with a message if work was left undone.
    Interrupted(Option<String>),
    /// Whoever was reading the output has gone, which is no fault.
    OutputClosed,
}

impl Problem {
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", path.display()))
    }

    /// Tells the user, and gives the exit status.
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

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::OutputClosed
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl From<engine::Error> for Problem {
    fn from(error: engine::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Tells of any table file that the engine has had to go on without.
pub fn warn_of_faults(engine: &Engine) {
    for fault in engine.take_faults() {
        remark(format_args!("warning: {fault}"));
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn remark(line: impl Display) {
    let _ = io::Write::write_all(
        &mut io::stderr(),
        format!("{}\n", printable(&line.to_string())).as_bytes(),
    );
}
