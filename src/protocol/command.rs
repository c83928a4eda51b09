//! What a line of input means.

use super::dialect::Dialect;
use super::error::LineError;
use crate::any::Seat;
use crate::engine::{Go, Setting, Start};

#[derive(Debug, PartialEq)]
pub enum Command {
    Handshake(&'static Dialect),
    /// `debug` or `register`, which UCI has and this engine has no use for.
    Ignored,
    IsReady,
    SetOption(Setting),
    NewGame,
    /// Move lists stay one string, as they are resent in full before every turn.
    Position {
        start: Start,
        moves: String,
    },
    Move(String),
    Undo(usize),
    Go(Box<Go>),
    Perft(u32),
    Reveal {
        seat: Option<Seat>,
        other_hand: Option<u8>,
    },
    Stop,
    PonderHit,
    Quit,
    Query(Query),
    Draw,
    Help,
    /// A line that could not be read. It keeps its place in the order, as it is owed an answer.
    Malformed {
        kind: Kind,
        cause: LineError,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    P1Turn,
    Turn,
    GameOver,
    Result,
    Fen,
    Moves,
    State,
    Board,
    Value,
    Strategy(Seat),
}

/// What a command is, as far as refusing it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    IsReady,
    Position,
    Go,
    Query,
    Reveal,
    Other,
}

impl Command {
    pub fn kind(&self) -> Kind {
        match self {
            Self::IsReady => Kind::IsReady,
            Self::Position { .. } => Kind::Position,
            Self::Go(_) => Kind::Go,
            Self::Query(_) => Kind::Query,
            Self::Reveal { .. } => Kind::Reveal,
            Self::Malformed { kind, .. } => *kind,
            _ => Kind::Other,
        }
    }

    /// Whether it can be answered beside a search that would otherwise never end.
    pub fn leaves_search_running(&self) -> bool {
        matches!(
            self,
            Self::Query(_)
                | Self::Draw
                | Self::Help
                | Self::Malformed {
                    kind: Kind::IsReady | Kind::Query | Kind::Other,
                    ..
                }
        )
    }

    /// Whether it cuts short every search sent before it.
    pub fn interrupts(&self) -> bool {
        matches!(self, Self::Stop | Self::Quit)
    }
}
