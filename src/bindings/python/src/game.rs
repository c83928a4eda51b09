//! `Game` and `Move`, of either game.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Mutex;

use moriarty::bindings::{self as any, PgnResult};
use moriarty::morra;
use moriarty::morris::{self, Color, Point};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::data_class;
use crate::errors::{move_error, position_error, variant_error, within};
use crate::variant::{Variant, not_for_morra};

/// A game of Morris or Morra-board: a start position and the moves played since.
///
/// Seats count from 0, and in Morris White is seat 0. `str(game)` draws the board.
#[pyclass(module = "moriarty")]
pub struct Game(pub any::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (variant = Variant::default()), text_signature = "(variant='nine')")]
    fn new(variant: Variant) -> PyResult<Self> {
        any::Game::new(&variant.0).map(Self).map_err(variant_error)
    }

    /// A game from a position. A variant that the text names overrides `variant`.
    #[staticmethod]
    #[pyo3(signature = (text, variant = Variant::default()))]
    #[pyo3(text_signature = "(text, variant='nine')")]
    fn from_fen(text: &Bound<'_, PyString>, variant: Variant) -> PyResult<Self> {
        let game = any::Game::from_fen(&variant.0, &text.to_string_lossy());
        game.map(Self).map_err(position_error)
    }

    /// The variant, with this game's settings.
    #[getter]
    fn variant(&self) -> Variant {
        Variant(self.0.rules())
    }

    /// The seat that gives the next move. In some variants a seat has two turns in a row.
    #[getter]
    fn turn(&self) -> usize {
        self.0.turn()
    }

    /// The legal moves, which are whole turns. There are none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        match &self.0 {
            any::Game::Morris(game) => morris_list(py, game, any::listed_moves(game).into_iter()),
            any::Game::Morra(game) => {
                PyList::new(py, game.legal_moves().into_iter().map(Move::morra))
            }
        }
    }

    /// Reads a legal move without playing it.
    fn parse_move(&mut self, text: &Bound<'_, PyString>) -> PyResult<Move> {
        let played = self.0.parse_move(&text.to_string_lossy());
        let played = played.map_err(move_error)?;
        if let any::Move::Morra(_) = played {
            // Morra checks a move only by playing it.
            self.0.play(played.clone()).map_err(move_error)?;
            self.0.undo();
        }
        let variant = self.0.variant();
        Ok(Move { variant, played })
    }

    /// Plays a move, or its text. A Morris turn may also come one action at a time.
    ///
    /// An illegal move raises IllegalMoveError, and changes nothing. Play may go on after a draw
    /// by repetition or by count, as it may in a record.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let played = match MoveArgument::read(r#move, &self.0.variant())? {
            MoveArgument::Typed(played) => self.0.play(played),
            MoveArgument::Text(text) if text.trim().is_empty() => self.0.play_token(""),
            MoveArgument::Text(text) => self.0.play_all(&text),
        };
        played.map_err(move_error)
    }

    /// Takes back the last of `moves()` and returns it. Raises IndexError if there is none.
    fn undo(&mut self) -> PyResult<Move> {
        let played = self.0.last_move();
        let played = played.ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        self.0.undo();
        let variant = self.0.variant();
        Ok(Move { variant, played })
    }

    /// The moves played. A Morris turn is one move, however it was given.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        match &self.0 {
            any::Game::Morris(game) => morris_list(py, game, game.moves()),
            any::Game::Morra(game) => PyList::new(py, game.moves().cloned().map(Move::morra)),
        }
    }

    /// The current position as text.
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// How the game ended, or None while it goes on.
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let wrap = |outcome: any::Outcome| {
            let result = PgnResult::of(outcome, self.0.seats()).to_string();
            let fields = (outcome.winner, outcome.reason.name(), result);
            data_class(py, "Outcome", fields)
        };
        self.0.outcome().map(wrap).transpose()
    }

    /// Whether the game has an outcome.
    fn is_game_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// Where a seat's pieces stand on the board, in alphabetical order.
    fn pieces(&self, seat: i128) -> PyResult<Vec<String>> {
        let seat = within("seat", seat, 0..=self.0.seats() - 1)?;
        let mut names: Vec<_> = match &self.0 {
            any::Game::Morris(game) => {
                let (position, men) = (game.position(), game.position().men(COLORS[seat]));
                let name = |man| position.variant().board().name(man);
                men.into_iter().map(name).collect()
            }
            any::Game::Morra(game) => {
                let piece = game.position().pieces().get(seat);
                piece.iter().map(ToString::to_string).collect()
            }
        };
        names.sort_unstable();
        Ok(names)
    }

    /// How many pieces a seat has yet to place.
    fn in_hand(&self, seat: i128) -> PyResult<u8> {
        let seat = within("seat", seat, 0..=self.0.seats() - 1)?;
        Ok(match &self.0 {
            any::Game::Morris(game) => game.position().hand(COLORS[seat]),
            any::Game::Morra(game) => (seat >= game.position().pieces().len()).into(),
        })
    }

    /// An independent game with the same history.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        _ = memo;
        self.copy()
    }

    fn __str__(&self) -> String {
        let diagram = self.0.diagram();
        let lines: Vec<_> = diagram.iter().map(|line| line.trim_end()).collect();
        lines.join("\n")
    }

    fn __repr__(&self) -> String {
        format!("<Game {}>", self.0.fen())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let from_fen = py.get_type::<Self>().getattr("from_fen")?;
        let start = (self.0.start_fen(), self.variant());
        (from_fen, start, self.0.tokens().join(" ")).into_pyobject(py)
    }

    #[pyo3(signature = (moves, /))]
    fn __setstate__(&mut self, moves: &str) -> PyResult<()> {
        self.0.play_all(moves).map_err(move_error)
    }
}

/// The sides of Morris, by seat.
pub const COLORS: [Color; 2] = [Color::White, Color::Black];

impl Game {
    /// The Morris game, for a `tool` that Morra does not have.
    pub fn morris(&self, tool: &str) -> PyResult<&morris::Game> {
        match &self.0 {
            any::Game::Morris(game) => Ok(game),
            any::Game::Morra(_) => Err(not_for_morra(tool)),
        }
    }
}

/// Morris moves as a list of objects.
///
/// Making and freeing those would take most of the time of random play. So the latest object for
/// each move that takes no more than one man is kept, and is given out again.
fn morris_list<'py>(
    py: Python<'py>,
    game: &morris::Game,
    moves: impl ExactSizeIterator<Item = morris::Move>,
) -> PyResult<Bound<'py, PyList>> {
    /// The most points of a board, and one for none.
    const ENDS: usize = 33;
    type Slots = [Option<Py<Move>>; ENDS.pow(3)];
    static LATEST: Mutex<Slots> = Mutex::new([const { None }; _]);

    // A thread that waited here would hold the interpreter lock, which the other one may need.
    let mut latest = LATEST.try_lock().ok();
    let variant = game.position().variant();
    let is_current =
        |kept: &Move| matches!(&kept.variant, any::Variant::Morris(it) if it == variant);
    let end = |point: Option<Point>| point.map_or(0, |point| point.index() + 1);
    let mut objects = Vec::with_capacity(moves.len());
    for played in moves {
        let slot = match (played.removals(), &mut latest) {
            (taken @ ([] | [_]), Some(latest)) => {
                let step = end(played.from()) * ENDS + end(played.to());
                &mut latest[end(taken.first().copied()) * ENDS * ENDS + step]
            }
            _ => &mut None,
        };
        let object = match slot {
            Some(kept) if is_current(kept.get()) => kept,
            _ => slot.insert(Py::new(py, Move::morris(variant, played))?),
        };
        objects.push(object.bind(py).clone());
    }
    PyList::new(py, objects)
}

/// A move of either game. `str(move)` is its notation, such as "d2-d3xg7" or "2+1".
#[pyclass(module = "moriarty", frozen, eq, hash, str)]
pub struct Move {
    /// Its board gives the points their names.
    variant: any::Variant,
    played: any::Move,
}

#[pymethods]
impl Move {
    /// The point that a man leaves, if one does.
    #[getter]
    #[expect(clippy::wrong_self_convention, reason = "it is python-chess's name")]
    fn from_point(&self) -> Option<String> {
        self.names(|played| played.from().into_iter().collect())
            .pop()
    }

    /// The point or the starting place that a piece is put on, if one is.
    #[getter]
    fn to_point(&self) -> Option<String> {
        match &self.played {
            any::Move::Morra(morra::Move::Start(place)) => Some(place.to_string()),
            _ => self.names(|played| played.to().into_iter().collect()).pop(),
        }
    }

    /// The points of the men that it removes, in order.
    #[getter]
    fn removals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.names(|played| played.removals().to_vec()))
    }

    /// The owner's and the rival's balls, if it is a whole round of Morra.
    #[getter]
    fn hands(&self) -> Option<(u8, u8)> {
        match self.played {
            any::Move::Morra(morra::Move::Round(hands)) => Some((hands.owner, hands.rival)),
            _ => None,
        }
    }

    fn __repr__(&self) -> String {
        format!("<Move {self}>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let variant = Variant(any::Rules {
            variant: self.variant.clone(),
            ..any::Rules::default()
        });
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        (unpickle, (variant, self.to_string())).into_pyobject(py)
    }

    #[staticmethod]
    fn _unpickle(variant: Variant, text: &str) -> PyResult<Self> {
        let variant = variant.0.variant;
        let played = MoveArgument::Text(text.into()).parsed(&variant)?;
        Ok(Self { variant, played })
    }
}

impl Move {
    pub fn morris(variant: &morris::Variant, played: morris::Move) -> Self {
        Self {
            variant: any::Variant::Morris(variant.clone()),
            played: any::Move::Morris(played),
        }
    }

    pub fn morra(played: morra::Move) -> Self {
        Self {
            variant: any::Variant::Morra,
            played: any::Move::Morra(played),
        }
    }

    /// The names of some points of a Morris move.
    fn names(&self, points: impl Fn(morris::Move) -> Vec<Point>) -> Vec<String> {
        let (any::Variant::Morris(variant), &any::Move::Morris(played)) =
            (&self.variant, &self.played)
        else {
            return Vec::new();
        };
        let name = |point| variant.board().name(point);
        points(played).into_iter().map(name).collect()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.variant.format_move(&self.played))
    }
}

/// Each board numbers its points in its own way, so moves are equal if their notation is.
impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        if self.variant == other.variant {
            self.played == other.played
        } else {
            self.to_string() == other.to_string()
        }
    }
}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}

/// A move as Python gives it: a `Move` or its text.
pub enum MoveArgument<'a> {
    Typed(any::Move),
    Text(Cow<'a, str>),
}

impl<'a> MoveArgument<'a> {
    /// A move that came from another variant stands for its notation.
    pub fn read(object: &'a Bound<'_, PyAny>, variant: &any::Variant) -> PyResult<Self> {
        match object.cast::<Move>().map(Bound::get) {
            Ok(given) if given.variant == *variant => Ok(Self::Typed(given.played.clone())),
            Ok(given) => Ok(Self::Text(given.to_string().into())),
            Err(_) => match object.cast::<PyString>() {
                Ok(text) => Ok(Self::Text(text.to_string_lossy())),
                Err(_) => Err(PyTypeError::new_err("expected a Move or a str")),
            },
        }
    }

    /// The move on the variant's board, whether or not any position allows it.
    pub fn parsed(self, variant: &any::Variant) -> PyResult<any::Move> {
        match self {
            Self::Typed(played) => Ok(played),
            Self::Text(text) => variant.parse_move(&text).map_err(move_error),
        }
    }
}
