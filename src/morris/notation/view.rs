//! What a GUI needs, ready to be written as JSON.

use serde::Serialize;

use super::parts::names;
use crate::morris::rules::{Board, Color, Game, Move, Reason, Variant, ones};

/// The answer to `query board`.
#[derive(Debug, Serialize)]
pub struct BoardView {
    variant: String,
    /// How many files, and how many ranks.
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
}

#[derive(Debug, Serialize)]
struct MoveView {
    #[serde(rename = "move")]
    token: String,
    from: Option<String>,
    to: Option<String>,
    took: Option<String>,
}

impl Variant {
    /// What a GUI draws.
    pub fn view(self) -> BoardView {
        let board = self.board;
        let point = |point| {
            let (x, y) = board.coordinates(point);
            PointView {
                name: board.name(point),
                x,
                y,
            }
        };
        let edges = ones(board.edges_between(board.all(), board.all()));
        BoardView {
            variant: self.to_string(),
            size: board.width(),
            men: self.men(),
            points: board.rows().flatten().map(point).collect(),
            lines: edges.map(|edge| names(board, board.ends(edge))).collect(),
            mills: board
                .mills()
                .into_iter()
                .map(|mill| names(board, mill))
                .collect(),
        }
    }
}

impl Game {
    /// What a GUI shows.
    pub fn view(&self) -> StateView {
        let (position, outcome) = (self.position(), self.outcome());
        let board = position.variant.board;
        let colors = [Color::White, Color::Black];
        StateView {
            variant: position.variant.to_string(),
            start: self.start().to_string(),
            moves: self.tokens(),
            position: position.to_string(),
            turn: position.turn as usize + 1,
            legal: self.legal_tokens(),
            last: self
                .history()
                .last()
                .map(|&(_, played)| MoveView::new(board, played)),
            result: outcome.map_or("none", |outcome| match outcome.winner {
                Some(Color::White) => "p1win",
                Some(Color::Black) => "p2win",
                None => "draw",
            }),
            reason: outcome.map(|outcome| outcome.reason.name()),
            men: colors.map(|color| names(board, position.men(color))),
            hands: colors.map(|color| position.hand(color)),
            capture_owed: position.owes_capture,
            clock: position.clock,
        }
    }
}

impl MoveView {
    fn new(board: &Board, played: Move) -> Self {
        let [from, to, took] = [played.from(), played.to(), played.taken()]
            .map(|point| point.map(|point| board.name(point)));
        Self {
            token: played.text(board),
            from,
            to,
            took,
        }
    }
}

impl Reason {
    pub fn name(self) -> &'static str {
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
