//! A solved table in memory, as later tables need it: the WDL of each position, in three bit
//! planes.

use std::io;

use rayon::iter::{
    IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator,
};
use rayon::slice::{ChunksExactMut, ParallelSlice, ParallelSliceMut};

use super::context::Context;
use super::plane;
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::hardware::memory::Words;
use crate::morris::tablebase::Material;
use crate::morris::tablebase::index::Shape;

/// The planes of each slice. A cursed win is set in both `WINS` and `CURSED`, and a blessed loss in
/// both `LOSSES` and `CURSED`.
pub const WINS: usize = 0;
pub const LOSSES: usize = 1;
pub const CURSED: usize = 2;
pub const PLANES: usize = 3;

/// The *targets*: results that a move may secure, best first. A move that meets one meets all later
/// ones.
pub const WIN: usize = 0;
pub const CURSED_WIN: usize = 1;
pub const DRAW: usize = 2;
pub const BLESSED_LOSS: usize = 3;
pub const TARGETS: usize = 4;

/// For each target, the positions that a move must lead to in order to meet it. It takes one word
/// of each plane.
#[inline(always)]
pub fn targets_met([wins, losses, cursed]: [u64; PLANES]) -> [u64; TARGETS] {
    [losses & !cursed, losses, !wins, !wins | cursed]
}

/// The table is sliced by the side to move.
pub struct WdlTable {
    pub material: Material,
    pub shape: Shape,
    pub words: Words,
}

/// A table that has just been solved, sliced by the side to move.
pub struct SolvedTable {
    pub wdl: WdlTable,
    /// In the moving phase, a byte for each position, which holds the encoded distance of a loss.
    pub distances: Option<Words>,
    /// The greatest DTZ within the ply limit.
    pub max_dtz: u8,
}

/// How many positions have each WDL, from win to loss. Symmetric copies are all counted.
pub type Counts = [u64; 5];

impl WdlTable {
    /// A table in which every position is a draw.
    pub fn new<C>(context: &Context<C>, material: Material) -> io::Result<Self> {
        let shape = context.index.shape_of(material);
        Ok(Self {
            material,
            shape,
            words: Words::zeroed(shape.total_words() * PLANES)?,
        })
    }

    #[inline(always)]
    pub fn slice(&self, slice: usize) -> [&[u64]; PLANES] {
        let length = self.shape.words * PLANES;
        plane::split(&self.words.get()[slice * length..][..length])
    }

    pub fn slices_mut(&mut self) -> ChunksExactMut<'_, u64> {
        self.words
            .get_mut()
            .par_chunks_exact_mut(self.shape.words * PLANES)
    }

    /// Whether some position is both won and lost, which only a corrupt file can cause.
    pub fn is_contradictory(&self) -> bool {
        (0..self.shape.slices).into_par_iter().any(|slice| {
            let [wins, losses, _] = self.slice(slice);
            wins.iter().zip(losses).any(|(won, lost)| won & lost != 0)
        })
    }

    pub fn count<C: Cpu>(&self, context: &Context<C>) -> Counts {
        let board = context.board;
        let slices = self.words.get().par_chunks_exact(self.shape.words * PLANES);
        let counts = slices
            .zip(context.index.classes(self.material.mover).par_iter())
            .map(|(words, &men)| {
                let images = board.symmetries() / board.stabiliser(men).count_ones() as usize;
                tuned!(context.cpu, self.count_slice(plane::split(words)))
                    .map(|count| (count * images) as u64)
            });
        counts.reduce(Counts::default, |sum, more| {
            std::array::from_fn(|result| sum[result] + more[result])
        })
    }

    #[inline(always)]
    fn count_slice(&self, [wins, losses, cursed]: [&[u64]; PLANES]) -> [usize; 5] {
        let cursed_wins = wins
            .iter()
            .zip(cursed)
            .map(|(win, cursed)| (win & cursed).count_ones() as usize)
            .sum();
        let (wins, losses, blessed) = (
            plane::count(wins),
            plane::count(losses),
            plane::count(cursed) - cursed_wins,
        );
        [
            wins - cursed_wins,
            cursed_wins,
            self.shape.positions - wins - losses,
            blessed,
            losses - blessed,
        ]
    }
}
