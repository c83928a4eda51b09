//! A solved table in memory, as later tables need it: its wins and its losses.

use std::collections::HashMap;
use std::io;

use rayon::iter::{IndexedParallelIterator, ParallelIterator};
use rayon::slice::ParallelSlice;

use super::plane::{Plane, SparsePlane, TILES_PER_TASK};
use super::ring_moves::Side;
use crate::morris::tablebase::Material;
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::slices::choose;

/// The wins of a table, or its losses. The winner's men come first in either.
pub struct Decided {
    /// All of them, including the cursed wins or the blessed losses.
    pub all: Plane,
    /// The cursed wins or the blessed losses.
    pub cursed: SparsePlane,
    /// Under the re-mill ban, those that would be cursed or blessed if the ban's two plies were
    /// already on the clock.
    pub late: SparsePlane,
}

pub struct WdlTable {
    pub material: Material,
    pub wins: Decided,
    pub losses: Decided,
}

pub type WdlTables = HashMap<Material, WdlTable>;

/// The losses at each distance that has any.
pub type Distances = Vec<(u32, SparsePlane)>;

/// A table that has just been solved.
pub struct SolvedTable {
    pub wdl: WdlTable,
    /// It is empty if the table has no slides.
    pub distances: Distances,
    /// The greatest DTZ within the ply limit.
    pub max_dtz: u32,
}

/// How many positions have each WDL, from win to loss. Symmetric copies are all counted.
pub type Counts = [u64; 5];

impl WdlTable {
    /// What a move into this table must lead to, or avoid: the losses if the winner moves, and the
    /// wins if the loser does.
    pub fn after_move_of(&self, side: Side) -> &Decided {
        match side {
            Side::Winner => &self.losses,
            Side::Loser => &self.wins,
        }
    }

    pub fn count(&self) -> Counts {
        let points = self
            .wins
            .all
            .shape
            .rings
            .iter()
            .map(|ring| usize::from(ring.points))
            .sum();
        let (mover, other) = (self.material.mover.into(), self.material.other.into());
        let positions = choose(points, mover) as u64 * choose(points - mover, other) as u64;
        let ([wins, cursed], [losses, blessed]) = (self.wins.count(), self.losses.count());
        [
            wins - cursed,
            cursed,
            positions - wins - losses,
            blessed,
            losses - blessed,
        ]
    }
}

impl Decided {
    pub fn empty(shape: &'static Shape) -> io::Result<Self> {
        Ok(Self {
            all: Plane::empty(shape)?,
            cursed: SparsePlane::default(),
            late: SparsePlane::default(),
        })
    }

    /// How many there are in all, and how many are cursed.
    fn count(&self) -> [u64; 2] {
        let shape = self.all.shape;
        let chunks = self.all.tiles().par_chunks(TILES_PER_TASK).enumerate();
        let all = chunks.map(|(chunk, tiles)| {
            let (first, mut sum) = (chunk * TILES_PER_TASK, 0);
            shape.for_each_tile(first..first + tiles.len(), |number, tile| {
                sum += tile.weight() * u64::from(tiles[number - first].count_ones());
            });
            sum
        });
        let cursed = self.cursed.entries().iter();
        let cursed = cursed.map(|entry| {
            shape.tile(entry.tile as usize).weight() * u64::from(entry.bits.count_ones())
        });
        [all.sum::<u64>() / 64, cursed.sum::<u64>() / 64]
    }
}
