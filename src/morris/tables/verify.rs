//! Proving tables right: each value must be the best that the position's moves lead to.
//!
//! It uses the engine's move generator and its way of reading tables, and nothing of the solver's.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::entry::Entry;
use super::file::{EXTENSION, Identity};
use super::material::Material;
use super::set::{Fault, Tables};
use crate::morris::rules::{FastRules, Layout, Position};

/// How many positions of a sample are drawn at a time, so that its size costs no memory.
const BATCH: usize = 1 << 16;

/// Which positions of a table to prove.
#[derive(Clone, Copy, Debug)]
pub enum Coverage {
    Sample { positions: usize, seed: u64 },
    Full,
}

/// What a folder holds, going by the names of its files.
pub struct Survey {
    /// The variants that have tables there.
    pub variants: Vec<FastRules>,
    /// The table files that are named for no table, or that lead to no file.
    pub strays: Vec<Fault>,
}

impl Survey {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let mut paths = BTreeSet::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == EXTENSION) {
                paths.insert(path);
            }
        }
        let mut variants = FastRules::all().collect::<Vec<_>>();
        variants.retain(|&variant| {
            let before = paths.len();
            for table in Material::stored(variant) {
                let path = folder.join(Identity::usual(variant, table).file_name());
                if paths.contains(&path) && path.exists() {
                    paths.remove(&path);
                }
            }
            paths.len() < before
        });
        let stray = |path: PathBuf| {
            let cause = if path.exists() {
                "its name is not that of any table"
            } else {
                "it is a link that leads nowhere"
            };
            let cause = cause.to_owned();
            Fault { path, cause }
        };
        Ok(Self {
            variants,
            strays: paths.into_iter().map(stray).collect(),
        })
    }
}

impl Tables {
    /// The files that are not there, though a table that is there leads to them.
    pub fn gaps(&self) -> Vec<Fault> {
        let (mut open, mut seen) = (self.present().collect::<Vec<_>>(), BTreeSet::new());
        while let Some(table) = open.pop() {
            let next = table.successors(self.variant);
            // A table with no file of its own rests on those that it leads to.
            open.extend(next.filter(|&next| seen.insert(next) && !next.is_stored()));
        }
        seen.into_iter()
            .filter(|&table| table.is_stored() && !self.has(table))
            .map(|table| self.fault(table, "it is missing, and other tables lead to it"))
            .collect()
    }

    /// Proves one table, given the tables that it leads to. It returns how many positions it tried.
    pub fn prove(&self, table: Material, coverage: Coverage) -> Result<usize, Fault> {
        let shape = self.index.shape_of(table);
        let all = shape.slices * shape.positions;
        let prove = |number: usize| {
            let layout =
                self.index
                    .layout_at(table, number / shape.positions, number % shape.positions);
            self.prove_layout(layout)
                .map_err(|cause| self.fault(table, cause))
        };
        match coverage {
            Coverage::Sample { positions, seed } if positions < all => {
                let mut dice = ChaCha8Rng::seed_from_u64(seed);
                for first in (0..positions).step_by(BATCH) {
                    let draws = first..positions.min(first + BATCH);
                    let batch: Vec<_> = draws.map(|_| dice.random_range(0..all)).collect();
                    batch.into_par_iter().try_for_each(prove)?;
                }
                Ok(positions)
            }
            _ => (0..all).into_par_iter().try_for_each(prove).map(|()| all),
        }
    }

    fn prove_layout(&self, layout: Layout) -> Result<(), String> {
        if self.variant.terminal(layout).is_some() {
            return Ok(());
        }
        let unprovable = "it cannot be proved, as a table that it leads to is missing or damaged";
        let (stored, mut best) = (self.entry(layout).ok_or(unprovable)?, Entry::Loss(0));
        // A moving-phase win or draw is found by trying every move for a win, so none is better.
        let is_unbeatable = !Material::of(layout).is_placing() && stored >= Entry::Draw;
        for played in self.variant.moves(layout) {
            best = best.max(self.entry_of_move(layout, played).ok_or(unprovable)?);
            if is_unbeatable && best >= stored {
                break;
            }
        }
        let as_stored = |entry| match entry {
            Entry::Loss(distance) => {
                Entry::Loss(self.limit.encode(distance).map_or(u32::MAX, u32::from))
            }
            _ => entry,
        };
        let objection = if as_stored(stored) != as_stored(best) {
            format!("its best move makes it {best:?}")
        } else if let Some(longest) = self.longest_beaten_by(stored, Material::of(layout)) {
            format!("the header gives {longest} as the longest distance")
        } else {
            return Ok(());
        };
        let position = Position::of_layout(self.variant, layout);
        Err(format!(
            "{position} is given as {stored:?}, but {objection}"
        ))
    }

    /// Under a stricter ply limit, values rest on the longest distances that the headers give.
    fn longest_beaten_by(&self, entry: Entry, table: Material) -> Option<u32> {
        let distance = entry
            .distance()
            .filter(|&plies| plies <= self.limit.plies())?;
        self.longest(table).filter(|&longest| longest < distance)
    }
}
