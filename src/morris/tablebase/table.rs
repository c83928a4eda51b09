//! One table of a tablebase, and reading single positions from its file through the cache.

use std::sync::atomic::AtomicBool;

use super::cache::{BlockId, LossFreeTiles, ResidentBlocks};
use super::file::{Order, PAGE_POSITIONS, Part, TableFile};
use super::index::Shape;
use super::{Dtz, FileError, Material, ProbeError, TableRules, Tablebase};
use crate::morris::hardware::cpu::{Cpu, tuned, with_best_cpu};
use crate::morris::rules::Layout;

#[derive(Debug)]
pub struct Table {
    pub material: Material,
    /// The rules that its file is named after, which may be others that share it.
    pub named_after: TableRules,
    /// This is `None` if the file was refused when it was opened.
    pub file: Option<TableFile>,
    pub is_corrupt: AtomicBool,
    pub blocks: ResidentBlocks,
    pub loss_free: LossFreeTiles,
}

/// A table whose file has not been found corrupt.
#[derive(Clone, Copy)]
pub struct OpenTable<'a> {
    pub tablebase: &'a Tablebase,
    pub table: &'a Table,
    pub file: &'a TableFile,
}

impl OpenTable<'_> {
    /// A layout's page, and its bit in that page's block as the cache holds it.
    #[inline]
    fn locate(self, layout: Layout, part: Part) -> (usize, usize) {
        let order = self.file.order();
        let bit = order.locate(layout, part);
        (
            bit / PAGE_POSITIONS,
            (bit % PAGE_POSITIONS) >> order.spacing().ilog2(),
        )
    }

    /// The shape of the table's losses, if it keeps [`LossFreeTiles`] for them. Only boards of
    /// three rings have tables that are large enough to gain from that.
    #[inline]
    pub fn summarised_shape(self) -> Option<&'static Shape> {
        match self.file.order() {
            Order::Tiles([losses, _]) if losses.has_twins() => Some(losses),
            _ => None,
        }
    }

    /// Calls `read` on one part of a page, through the cache. Bits that the order never uses are left out.
    #[inline]
    fn with_block<R>(
        self,
        page: usize,
        part: Part,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, ProbeError> {
        let id = BlockId {
            table: self.table.material,
            resident: &self.table.blocks,
            number: self.file.block_number(page, part),
            blocks: self.file.blocks(),
        };
        let load = || {
            let block = self
                .file
                .read(page, part)
                .map_err(|cause| self.corrupt(&cause))?;
            if let (Part::Losses, Some(shape)) = (part, self.summarised_shape()) {
                (self.tablebase.cache).note_losses(
                    &self.table.loss_free,
                    shape.tiles,
                    page,
                    &block,
                );
            }
            let pack = |bytes: &[u8]| {
                bytes
                    .iter()
                    .rev()
                    .fold(0, |bits, byte| bits << 1 | byte & 1)
            };
            Ok(
                if part != Part::Distances && self.file.order().spacing() > 1 {
                    block.chunks(8).map(pack).collect()
                } else {
                    block
                },
            )
        };
        self.tablebase.cache.with_block(id, load, read)
    }

    #[cold]
    fn corrupt(self, cause: &FileError) -> ProbeError {
        self.tablebase.mark_corrupt(self.table.material, cause);
        ProbeError::Corrupt(self.table.material)
    }

    #[inline]
    fn has_bit(self, (page, bit): (usize, usize), part: Part) -> Result<bool, ProbeError> {
        self.with_block(page, part, |bits| bits[bit / 8] >> (bit % 8) & 1 != 0)
    }

    #[inline]
    pub fn contains(self, layout: Layout, part: Part) -> Result<bool, ProbeError> {
        self.has_bit(self.locate(layout, part), part)
    }

    /// Whether the layout's whole tile is known to hold no loss, not even by a blocked side. This
    /// is quick, and true of most layouts. `shape` comes from [`Self::summarised_shape`].
    #[inline(always)]
    pub fn rules_out_loss(self, shape: &Shape, layout: Layout) -> bool {
        let tile = shape.locate([layout.other, layout.mover]).tile;
        self.table.loss_free.contains(tile as usize)
    }

    /// The value of a lost layout, or [`Dtz::Draw`] for one that is drawn or won. The layout must
    /// have slides and not be terminal.
    #[inline]
    pub fn loss(self, layout: Layout) -> Result<Dtz, ProbeError> {
        if (self.summarised_shape()).is_some_and(|shape| self.rules_out_loss(shape, layout)) {
            return Ok(Dtz::Draw);
        }
        let (page, bit) = self.locate(layout, Part::Losses);
        if !self.has_bit((page, bit), Part::Losses)? {
            return Ok(Dtz::Draw);
        }
        let earlier = self.with_block(page, Part::Losses, |bits| {
            with_best_cpu!(|cpu| tuned!(cpu, ones_before(bits, bit)))
        })?;
        let identity = self.tablebase.identity(self.table.material);
        let code = self.with_block(page, Part::Distances, |codes| {
            identity.distance(codes, earlier)
        })?;
        let limit = identity.rules.limit_in(identity.material);
        match code {
            Some(code @ 1..) => Ok(limit.loss(limit.decode(code))),
            _ => Err(self.corrupt(&FileError::Distances(page))),
        }
    }
}

#[inline(always)]
fn ones_before(bits: &[u8], bit: usize) -> usize {
    let (words, bytes) = bits[..bit / 8].as_chunks();
    let in_words: u32 = words
        .iter()
        .map(|&word| u64::from_le_bytes(word).count_ones())
        .sum();
    let in_bytes: u32 = bytes.iter().map(|byte| byte.count_ones()).sum();
    let in_last = (bits[bit / 8] & !(u8::MAX << (bit % 8))).count_ones();
    (in_words + in_bytes + in_last) as usize
}
