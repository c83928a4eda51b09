//! A cache of decompressed blocks, so that nearby probes read and decompress a block only once.

use std::sync::{Mutex, PoisonError};

use super::file::Part;
use super::material::Material;

/// A block has at most 32 KiB, so the cache stays under 128 MiB. Most blocks have 4 KiB.
pub const DEFAULT_SLOTS: usize = 4096;
/// This is enough for nearly every block of the largest tablebase that training uses.
pub const LARGE_SLOTS: usize = 1 << 22;

/// A table, a page of it, and a part of that.
pub type Key = (Material, usize, Part);

/// The cache is direct-mapped: a block can be in only one cache slot, which has its own lock.
#[derive(Debug)]
pub struct Cache(Vec<Mutex<Option<Block>>>);

#[derive(Debug)]
struct Block {
    key: Key,
    bytes: Vec<u8>,
}

impl Cache {
    pub fn new(slots: usize) -> Self {
        Self((0..slots).map(|_| Mutex::default()).collect())
    }

    pub fn clear(&mut self) {
        self.0.fill_with(Mutex::default);
    }

    /// Calls `read` on a block. If the block is not in the cache, `load` fetches it first.
    pub fn with_block<R, E>(
        &self,
        key: Key,
        load: impl FnOnce() -> Result<Vec<u8>, E>,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, E> {
        let (table, page, part) = key;
        let table =
            u32::from_le_bytes([table.mover, table.other, table.mover_hand, table.other_hand]);
        let hash = (u64::from(table) << 32 | (page as u64) << 2 | part as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (((hash >> 32) * self.0.len() as u64) >> 32) as usize;
        let mut slot = self.0[slot].lock().unwrap_or_else(PoisonError::into_inner);
        let block = match &mut *slot {
            Some(block) if block.key == key => block,
            slot => slot.insert(Block {
                key,
                bytes: load()?,
            }),
        };
        Ok(read(&block.bytes))
    }
}
