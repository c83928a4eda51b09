//! Unpacked blocks, kept so that probes close together read and unpack once.

use std::sync::{Mutex, PoisonError};

use super::file::Part;
use super::material::Material;

/// A block has at most 32 KiB, so the cache stays under 128 MiB. Most blocks have 4 KiB.
pub const USUAL_SLOTS: usize = 4096;
/// Room for nearly every block of the largest set of tables that is trained on.
pub const AMPLE_SLOTS: usize = 1 << 22;

/// A table, a page of it, and a part of that.
pub type Key = (Material, usize, Part);

/// Each block has one slot that it may be in.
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

    /// Shows a block to `look`, after getting it from `load` if it is not here.
    pub fn with<R, E>(
        &self,
        key: Key,
        load: impl FnOnce() -> Result<Vec<u8>, E>,
        look: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, E> {
        let (table, page, part) = key;
        let table =
            u32::from_le_bytes([table.mover, table.other, table.mover_hand, table.other_hand]);
        let stirred = (u64::from(table) << 32 | (page as u64) << 2 | part as u64)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (((stirred >> 32) * self.0.len() as u64) >> 32) as usize;
        let mut slot = self.0[slot].lock().unwrap_or_else(PoisonError::into_inner);
        let block = match &mut *slot {
            Some(block) if block.key == key => block,
            slot => slot.insert(Block {
                key,
                bytes: load()?,
            }),
        };
        Ok(look(&block.bytes))
    }
}
