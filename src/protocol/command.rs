//! What a line of input means.

use super::dialect::Dialect;
use super::error::LineError;
use super::options::Setting;
use crate::any::Seat;
use crate::morris::Limits;

#[derive(Debug, PartialEq)]
pub enum Command {
    Handshake(&'static Dialect),
    /// `debug` or `register`, which UCI has and this engine has no use for.
    Ignored,
    IsReady,
    SetOption(Setting),
    NewGame,
    /// The moves stay text until they are played, because reading one needs its position.
    Position {
        start: StartPosition,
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
    /// `query records`, of a file's bytes or else of the current game.
    Records(Option<Vec<u8>>),
    /// `d`, which draws the board.
    Display,
    Help,
    /// A line that could not be read. It keeps its place in the queue, as it is owed an answer.
    Malformed {
        kind: CommandKind,
        cause: LineError,
    },
}

/// Where the moves of a `position` command start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StartPosition {
    Initial,
    Fen(String),
    /// A Morris position as GBGP writes it.
    PieceLists(String),
    /// The end of the first game in these bytes, which are a file of records.
    Record(Vec<u8>),
    /// The start of Morra on the board in these bytes, which are a board file.
    Board(Vec<u8>),
}

/// The arguments of `go`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub limits: Limits,
    /// The words after `searchmoves`, which can be read only once the position is known.
    pub search_moves: String,
    /// In Morra, the seat that is to commit to a hand outside the three steps of a round.
    pub seat: Option<Seat>,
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
    Values,
    Matrix,
    Strategy(Seat),
    Variants,
    Levels,
    Rules,
}

/// What a refused command was, which decides the reply that must follow its error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandKind {
    IsReady,
    Position,
    Go,
    Query,
    Reveal,
    Other,
}

impl Command {
    pub fn kind(&self) -> CommandKind {
        match self {
            Self::IsReady => CommandKind::IsReady,
            Self::Position { .. } => CommandKind::Position,
            Self::Go(_) => CommandKind::Go,
            Self::Query(_) | Self::Records(_) => CommandKind::Query,
            Self::Reveal { .. } => CommandKind::Reveal,
            Self::Malformed { kind, .. } => *kind,
            _ => CommandKind::Other,
        }
    }

    /// Whether it cuts short every search sent before it.
    pub fn interrupts(&self) -> bool {
        matches!(self, Self::Stop | Self::Quit)
    }
}
