//! Proving tables right: each value must be the best that the position's moves lead to.
//!
//! It uses the engine's move generator and its way of reading tables, and nothing of the solver's.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::entry::Entry;
use super::file::{EXTENSION, Identity};
use super::material::Material;
use super::set::{Fault, Tables};
use crate::morris::rules::{Layout, Position, Variant};

/// Which positions of a table to prove.
#[derive(Clone, Copy, Debug)]
pub enum Coverage {
    Sample { positions: usize, seed: u64 },
    Full,
}

/// The variants that have tables in a folder, and the table files there that are named for none.
pub fn survey(folder: &Path) -> io::Result<(Vec<Variant>, Vec<Fault>)> {
    let paths = folder
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    let mut strays: BTreeSet<_> = paths
        .into_iter()
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == EXTENSION)
        })
        .collect();
    let mut variants = Variant::all();
    variants.retain(|&variant| {
        let stored = Material::all(variant, None)
            .into_iter()
            .filter(|table| table.is_stored());
        let names = stored.map(|material| Identity::usual(variant, material).file_name());
        names
            .filter(|name| strays.remove(&folder.join(name)))
            .count()
            > 0
    });
    let stray = |path| Fault {
        path,
        cause: "its name is not that of any table".to_owned(),
    };
    Ok((variants, strays.into_iter().map(stray).collect()))
}

impl Tables {
    /// The files that are not there, though a table that is there leads to them.
    pub fn gaps(&self) -> Vec<Fault> {
        let (mut open, mut seen) = (self.present().collect::<Vec<_>>(), BTreeSet::new());
        while let Some(table) = open.pop() {
            let next = table.after_capture(self.variant).into_iter();
            let next = next.chain([table.after_quiet_move()]);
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
                let sample: Vec<_> = (0..positions).map(|_| dice.random_range(0..all)).collect();
                sample
                    .into_par_iter()
                    .try_for_each(prove)
                    .map(|()| positions)
            }
            _ => (0..all).into_par_iter().try_for_each(prove).map(|()| all),
        }
    }

    fn prove_layout(&self, layout: Layout) -> Result<(), String> {
        if self.variant.ending(layout).is_some() {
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
        if as_stored(stored) == as_stored(best) {
            return Ok(());
        }
        let position = Position::of_layout(self.variant, layout);
        Err(format!(
            "{position} is given as {stored:?}, but its best move makes it {best:?}"
        ))
    }
}
