//! The ways in which an engine forfeits a game.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Crash,
    Hang,
    Flood,
    Time,
    IllegalMove,
    FalseSeal,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub detail: String,
}

/// Why an engine did not do what it was asked.
#[derive(Debug)]
pub enum Failure {
    Fault(Fault),
    Halt(Halt),
}

/// Why a game is given up with no engine to blame.
#[derive(Debug)]
pub enum Halt {
    /// The match was told to stop.
    Stopped,
    /// The system will not start an engine, or the engine does not take its options.
    CannotEnter(String),
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl Cause {
    pub const ALL: [Self; 6] = [
        Self::Crash,
        Self::Hang,
        Self::Flood,
        Self::Time,
        Self::IllegalMove,
        Self::FalseSeal,
    ];

    /// The name in records and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::FalseSeal => "false seal",
        }
    }

    /// The nearest of PGN's own values for the `Termination` tag.
    pub fn termination(self) -> &'static str {
        match self {
            Self::Crash | Self::Hang => "abandoned",
            Self::Time => "time forfeit",
            Self::Flood | Self::IllegalMove | Self::FalseSeal => "rules infraction",
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure::Fault(Fault {
            cause: self,
            detail: detail.into(),
        })
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.cause.name(), self.detail)
    }
}
