//! `Encoding`: Morris positions and moves as NumPy arrays and action numbers.

use moriarty::bindings as any;
use moriarty::morris;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::batch::{Array, Batch, array, check_rules};
use crate::errors::{IllegalMoveError, within};
use crate::game::{COLORS, Game, Move, MoveArgument};
use crate::variant::Variant;

const TOOL: &str = "an Encoding";

/// A Morris variant's positions as int8 arrays, and its actions as numbers.
///
/// An action is one placement, slide, removal or pass, so a turn that takes a man has two.
#[pyclass(module = "moriarty", frozen)]
pub struct Encoding {
    core: any::Encoding,
    rules: any::Rules,
}

#[pymethods]
impl Encoding {
    #[new]
    #[pyo3(signature = (variant = Variant::default()), text_signature = "(variant='nine')")]
    fn new(variant: Variant) -> PyResult<Self> {
        let core = any::Encoding::new(variant.morris(TOOL)?.clone());
        let rules = variant.0;
        Ok(Self { core, rules })
    }

    /// The names of an observation's columns. Its rows are the variant's `points`.
    #[getter]
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.core.plane_names())
    }

    /// How many action numbers there are.
    #[getter]
    fn num_actions(&self) -> usize {
        self.core.action_count()
    }

    /// What a seat sees of a game's position. By default it is the seat to move.
    #[pyo3(signature = (game, seat = None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        seat: Option<i128>,
    ) -> PyResult<Array<'py, i8>> {
        let position = self.checked(game)?.position();
        let side = match seat {
            Some(seat) => COLORS[within("seat", seat, 0..=1)?],
            None => position.turn(),
        };
        let shape = self.core.observation_shape();
        let mut cells = vec![0; shape.iter().product()];
        self.core.observe(position, side, &mut cells);
        array(py, cells, &shape)
    }

    /// What the side to move sees of each position.
    fn observation_many<'py>(&self, fens: &Bound<'py, PyAny>) -> PyResult<Array<'py, i8>> {
        let shape = self.core.observation_shape();
        self.batch(&shape).run(fens, |game, cells| {
            let position = game.position();
            self.core.observe(position, position.turn(), cells);
            Ok(())
        })
    }

    /// A 1 for each legal action of a game, and a 0 for each other.
    fn action_mask<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Array<'py, i8>> {
        let mut cells = vec![0; self.num_actions()];
        self.mark_legal(self.checked(game)?, &mut cells);
        array(py, cells, &[self.num_actions()])
    }

    /// The action mask of each position.
    fn action_mask_many<'py>(&self, fens: &Bound<'py, PyAny>) -> PyResult<Array<'py, i8>> {
        self.batch(&[self.num_actions()]).run(fens, |game, cells| {
            self.mark_legal(game, cells);
            Ok(())
        })
    }

    /// The numbers of a move's actions, in order.
    fn encode(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
        let variant = &self.rules.variant;
        Ok(
            match MoveArgument::read(r#move, variant)?.parsed(variant)? {
                any::Move::Morris(played) => self.core.actions(played).collect(),
                any::Move::Morra(_) => Vec::new(),
            },
        )
    }

    /// The action with this number, as a move for `Game.play`.
    fn decode(&self, action: i128) -> PyResult<Move> {
        let played = usize::try_from(action).ok();
        let played = played.and_then(|number| self.core.action(number));
        let played = played.ok_or_else(|| {
            let last = self.num_actions() - 1;
            IllegalMoveError::new_err(format!("an action is 0 to {last}, not {action}"))
        })?;
        Ok(Move::morris(self.core.variant(), played))
    }

    /// The board's symmetries, a row for each with the identity first, as two arrays of indices.
    ///
    /// With `points, actions = encoding.symmetries()`, `observation[points[s]]` and
    /// `mask[actions[s]]` describe one and the same image of a position.
    fn symmetries<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py, i64>, Array<'py, i64>)> {
        let points = self.core.point_symmetries();
        let actions = points.iter().map(|row| self.core.action_symmetry(row));
        let table = |rows: &[Vec<usize>]| {
            let cells = rows.iter().flatten().map(|&index| index as i64);
            array(py, cells.collect(), &[rows.len(), rows[0].len()])
        };
        Ok((table(&points)?, table(&actions.collect::<Vec<_>>())?))
    }

    fn __repr__(&self) -> String {
        format!("<Encoding {}>", self.rules.variant)
    }

    fn __getnewargs__(&self) -> (Variant,) {
        (Variant(self.rules.clone()),)
    }
}

impl Encoding {
    fn checked<'a>(&self, game: &'a Game) -> PyResult<&'a morris::Game> {
        let game = game.morris(TOOL)?;
        check_rules(game.position().variant(), self.core.variant())?;
        Ok(game)
    }

    fn batch<'a>(&'a self, shape: &'a [usize]) -> Batch<'a, i8> {
        Batch {
            rules: &self.rules,
            variant: self.core.variant(),
            shape,
            blank: 0,
        }
    }

    fn mark_legal(&self, game: &morris::Game, mask: &mut [i8]) {
        for (number, _) in self.core.legal_actions(game) {
            mask[number] = 1;
        }
    }
}
