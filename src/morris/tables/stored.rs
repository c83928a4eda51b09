//! Reading what a file stores for one position.

use super::file::{Defect, PAGE_POSITIONS, Part};
use super::material::Material;
use super::set::Tables;
use crate::morris::rules::Layout;
use crate::morris::rules::Wdl;

/// One position's place in a file. A question about it has no answer if the file proves damaged.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    tables: &'a Tables,
    table: Material,
    page: usize,
    bit: usize,
}

impl<'a> Stored<'a> {
    /// Where a layout is stored, if its table is there.
    pub fn find(tables: &'a Tables, layout: Layout) -> Option<Self> {
        let table = Material::of(layout);
        let bit = tables.has(table).then(|| tables.index.locate(layout))?;
        Some(Self {
            tables,
            table,
            page: bit / PAGE_POSITIONS,
            bit: bit % PAGE_POSITIONS,
        })
    }

    fn look<R>(self, part: Part, look: impl FnOnce(&[u8]) -> R) -> Option<R> {
        self.tables.look(self.table, self.page, part, look).ok()
    }

    pub fn is(self, part: Part) -> Option<bool> {
        self.look(part, |bits| bits[self.bit / 8] >> (self.bit % 8) & 1 != 0)
    }

    /// The grade of a placing position.
    pub fn grade(self) -> Option<Wdl> {
        let (quick, slow) = if self.is(Part::Losses)? {
            (Wdl::Loss, Wdl::BlessedLoss)
        } else if self.is(Part::Wins)? {
            (Wdl::Win, Wdl::CursedWin)
        } else {
            return Some(Wdl::Draw);
        };
        Some(if self.is(Part::Slow)? { slow } else { quick })
    }

    /// The distance of a moving position that is lost, and in which the game is not over yet.
    pub fn distance(self) -> Option<u32> {
        let earlier_losses = self.look(Part::Losses, |bits| ones_before(bits, self.bit))?;
        let code = self.look(Part::Distances, |codes| codes.get(earlier_losses).copied())?;
        let code = code.filter(|&code| code > 0);
        if code.is_none() {
            self.tables
                .condemn(self.table, &Defect::Distances(self.page));
        }
        Some(self.tables.limit.decode(code?))
    }
}

fn ones_before(bits: &[u8], bit: usize) -> usize {
    let (words, _) = bits.as_chunks();
    let word = |index: usize| u64::from_le_bytes(words[index]);
    let whole: u32 = (0..bit / 64).map(|index| word(index).count_ones()).sum();
    let part = word(bit / 64) & !(u64::MAX << (bit % 64));
    (whole + part.count_ones()) as usize
}
