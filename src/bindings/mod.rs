//! What the crates in this folder need beyond the public library.
//!
//! None of it is stable: it changes together with those crates, which are its only users.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;

pub use crate::any::{Error, Game, Move, Outcome, Rules, Variant};
pub use crate::cli::run_with;
pub use crate::morra::store::SolutionCache;
pub use crate::morris::notation::Encoding;
pub use crate::record::{
    Annotation, InputFormat, PgnResult, ReadResult, Record, is_tag_name, read as read_records,
};
pub use crate::storage::open as open_records;

use crate::morra::{HANDS, MatrixGame, MatrixSolution, MatrixView};
use crate::morris::{self, Dtz, MoveValues, ProbeError, Tablebase, TablebaseError};
use crate::text::echo;
use crate::{morra, storage};

/// The stack that a thread needs for a search.
pub const STACK_BYTES: usize = morris::STACK_BYTES;
pub const MAX_THREADS: u16 = morris::MAX_THREADS;

/// The tables of a variant in `folder`, which must exist, or else in the usual tables folder,
/// which need not. A small game with no files there is solved in memory, as the engine does.
pub fn open_tablebase(
    variant: &morris::Variant,
    folder: Option<&Path>,
) -> Result<Tablebase, TablebaseError> {
    let usual = storage::default_tables_folder().filter(|usual| usual.exists());
    let mut tablebase = match folder.or(usual.as_deref()) {
        Some(folder) => Tablebase::open(folder, variant)?,
        None => Tablebase::new(variant)?,
    };
    if Tablebase::is_solved_in_memory(variant)
        && tablebase.is_empty()
        && tablebase.errors().is_empty()
    {
        tablebase = Tablebase::solve(variant, None)?;
    }
    Ok(tablebase.with_large_cache())
}

/// A copy of a variant that one thread can clone without slowing down the others.
pub fn unshared(variant: &morris::Variant) -> morris::Variant {
    variant.unshared()
}

/// [`Game::legal_moves`] for Morris, without the cost of wrapping each move.
pub fn listed_moves(game: &morris::Game) -> Vec<morris::Move> {
    game.listed_moves()
}

/// Each legal move with its value for the mover, if the tablebase knows the position and them all.
pub fn move_values(
    tablebase: &Tablebase,
    game: &morris::Game,
) -> Result<Vec<(morris::Move, Dtz)>, ProbeError> {
    tablebase.probe_game(game)?;
    let failure = Cell::new(ProbeError::Uncertain);
    let probe = |game: &morris::Game| {
        let probed = tablebase.probe_game(game);
        probed.map_err(|error| failure.set(error)).ok()
    };
    let values = MoveValues::new(game, probe).values.into_iter();
    let known = |(played, value): (_, Option<_>)| Ok((played, value.ok_or(failure.get())?));
    values.map(known).collect()
}

/// The owner's expected score after a round of Morra, by its own hand and then the rival's.
pub fn round_payoffs(
    solution: &morra::Solution,
    game: &morra::Game,
) -> Result<[[f64; HANDS]; HANDS], morra::Error> {
    Ok(MatrixView::new(game, solution)?.payoffs)
}

/// [`MatrixGame::solve`], which returns early, with a wide gap, once `stop` is set.
pub fn solve_matrix_game(game: &MatrixGame, stop: &AtomicBool) -> MatrixSolution {
    game.solve_until(stop)
}

impl Rules {
    /// The names of the board's points in the order of a position's text, or of its places from
    /// the outer ring to the centre.
    pub fn point_names(&self) -> Vec<String> {
        match &self.variant {
            Variant::Morris(variant) => {
                let points = variant.board().rows().flatten();
                points.map(|&point| variant.board().name(point)).collect()
            }
            Variant::Morra => {
                let places = self.board.places().chain([morra::Place::CENTRE]);
                places.map(|place| place.to_string()).collect()
            }
        }
    }

    /// What the variant's name does not say: the rules of a user's variant, or Morra's board.
    pub fn definition(&self) -> Option<String> {
        match &self.variant {
            Variant::Morris(variant) => (!variant.is_built_in()).then(|| variant.definition()),
            Variant::Morra => Some(self.board.to_toml()),
        }
    }

    /// The default rules, with the variant that has this name and [`Self::definition`].
    pub fn from_definition(name: &str, definition: Option<&str>) -> io::Result<Self> {
        let mut rules = Self::default();
        match (name.parse(), definition) {
            (named, None) => rules.variant = named.map_err(io::Error::other)?,
            (Ok(Variant::Morra), Some(board)) => {
                rules.variant = Variant::Morra;
                rules.board = morra::Board::parse(board).map_err(io::Error::other)?.into();
            }
            (_, Some(definition)) => {
                let variant = morris::Variant::from_definition(name, definition);
                rules.variant = Variant::Morris(variant.map_err(io::Error::other)?);
            }
        }
        Ok(rules)
    }
}

impl Variant {
    /// Reads a move of this variant, whether or not any position allows it.
    pub fn parse_move(&self, token: &str) -> Result<Move, Error> {
        Ok(match self {
            Self::Morris(variant) => {
                let played = morris::Move::parse(token, variant.board());
                let token = echo(token);
                Move::Morris(played.map_err(|cause| morris::MoveError { token, cause })?)
            }
            Self::Morra => Move::Morra(token.parse()?),
        })
    }

    /// Writes one of this variant's moves in its notation.
    pub fn format_move(&self, played: &Move) -> String {
        match (self, played) {
            (Self::Morris(variant), &Move::Morris(played)) => {
                morris::Position::start(variant.clone()).format_move(played)
            }
            (Self::Morra, Move::Morris(played)) => format!("{played:?}"),
            (_, Move::Morra(played)) => played.to_string(),
        }
    }
}
