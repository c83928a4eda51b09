//! What a GUI needs, ready to be written as JSON.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::morris::rules::{
    Color, Coordinates, DrawRules, Game, Move, Position, Reason, Variant, keys,
};

/// The answer to `query board`.
#[derive(Debug, Serialize)]
pub struct BoardView {
    variant: String,
    /// The number of files or of ranks, whichever is greater.
    size: u8,
    men: u8,
    points: Vec<PointView>,
    /// Each pair of neighbours.
    lines: Vec<Vec<String>>,
    mills: Vec<Vec<String>>,
}

/// A point, with `a1` at the origin and y upwards.
#[derive(Debug, Serialize)]
struct PointView {
    name: String,
    x: u8,
    y: u8,
}

/// The answer to `query state`. White is seat 1.
#[derive(Debug, Serialize)]
pub struct StateView {
    variant: String,
    start: String,
    moves: Vec<String>,
    position: String,
    turn: usize,
    legal: Vec<String>,
    last: Option<MoveView>,
    result: &'static str,
    reason: Option<&'static str>,
    /// The points that each seat's men are on.
    men: [Vec<String>; 2],
    hands: [u8; 2],
    capture_owed: bool,
    /// Plies since a placement or a capture.
    clock: u32,
    /// The points on which nobody may place.
    blocked: Vec<String>,
    /// How many men each seat has yet to remove.
    owed: [u8; 2],
}

#[derive(Debug, Serialize)]
struct MoveView {
    #[serde(rename = "move")]
    token: String,
    from: Option<String>,
    to: Option<String>,
    /// The first of `taken`.
    took: Option<String>,
    taken: Vec<String>,
}

impl Variant {
    /// What a GUI draws.
    pub(crate) fn view(&self) -> BoardView {
        let board = self.board();
        let point = |point| {
            let Coordinates { file: x, rank: y } = board.coordinates(point);
            PointView {
                name: board.name(point),
                x,
                y,
            }
        };
        let corner = board.top_right();
        BoardView {
            variant: self.to_string(),
            size: corner.file.max(corner.rank) + 1,
            men: self.rules().men,
            points: board.rows().flatten().copied().map(point).collect(),
            lines: board
                .edges()
                .into_iter()
                .map(|edge| board.names(edge))
                .collect(),
            mills: board
                .mills()
                .iter()
                .map(|&mill| board.names(mill))
                .collect(),
        }
    }

    /// The answer to `query rules`: every key of a variant file, and the rules in words.
    pub(crate) fn rules_view(&self, draws: DrawRules) -> Value {
        let mut view = Map::from_iter([("base".into(), self.base().into())]);
        view.extend(keys(self.rules()));
        view.insert("text".into(), self.rules_text(draws).join(" ").into());
        view.into()
    }
}

impl Game {
    /// What a GUI shows.
    pub(crate) fn view(&self) -> StateView {
        let (position, outcome) = (self.position(), self.outcome());
        let board = position.variant.board();
        StateView {
            variant: position.variant.to_string(),
            start: self.start_position().to_string(),
            moves: self.tokens(),
            position: position.to_string(),
            turn: position.turn() as usize + 1,
            legal: self.legal_tokens(),
            last: self
                .moves()
                .next_back()
                .map(|played| MoveView::new(position, played)),
            result: outcome.map_or("none", |outcome| match outcome.winner {
                Some(Color::White) => "p1win",
                Some(Color::Black) => "p2win",
                None => "draw",
            }),
            reason: outcome.map(|outcome| outcome.reason.name()),
            men: Color::BOTH.map(|color| board.names(position.men(color))),
            hands: Color::BOTH.map(|color| position.hand(color)),
            capture_owed: position.owes_capture(),
            clock: position.clock,
            blocked: board.names(position.blocked()),
            owed: position.state.owed,
        }
    }
}

impl MoveView {
    fn new(position: &Position, played: Move) -> Self {
        let name = |point| position.variant.board().name(point);
        let taken: Vec<_> = played.removals().iter().copied().map(name).collect();
        Self {
            token: position.format_move(played),
            from: played.from().map(name),
            to: played.to().map(name),
            took: taken.first().cloned(),
            taken,
        }
    }
}

impl Reason {
    /// Its word in `query state`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::TooFewMen => "too-few-men",
            Self::NoMoves => "no-moves",
            Self::FirstMill => "first-mill",
            Self::FullBoard => "full-board",
            Self::Repetition => "repetition",
            Self::PlyLimit => "draw-plies",
        }
    }
}
