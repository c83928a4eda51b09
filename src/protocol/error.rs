//! What an error line can say.

use std::fmt;

use crate::engine;
use crate::text::echo;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error(transparent)]
    Table(engine::UnusedTable),
    #[error("perft was cut short")]
    PerftCutShort,
}

/// Why a line is no command.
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
