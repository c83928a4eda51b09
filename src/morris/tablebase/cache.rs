//! A cache of decompressed blocks, so that nearby probes read and decompress a block only once.
//!
//! The first blocks to be read are *resident*: they are never evicted, and are found without a
//! lock. Once they have used up their share of memory, later blocks go into a direct-mapped cache
//! with a fixed number of slots.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::file::PAGE_WORDS;
use super::material::Material;

/// The memory for the resident blocks. It holds all of `six`.
const USUAL_BYTES: usize = 24 << 20;
/// Most blocks have 4 KiB, and none more than 64 KiB.
const SLOTS: usize = 4096;
/// What the allocator adds to a block.
const BLOCK_OVERHEAD: usize = 16;

type Bytes = Box<[u8]>;

/// The resident blocks of one table, by their numbers.
#[derive(Debug, Default)]
pub struct ResidentBlocks(OnceLock<Box<[OnceLock<Bytes>]>>);

/// A bit for each tile of a table, which is set once the tile is known to hold no loss. Few tiles
/// hold any, and these bits fit in the processor's cache where the blocks do not.
#[derive(Debug, Default)]
pub struct LossFreeTiles(OnceLock<Box<[AtomicU64]>>);

impl LossFreeTiles {
    #[inline(always)]
    pub fn contains(&self, tile: usize) -> bool {
        let words = self.0.get();
        words.is_some_and(|words| words[tile / 64].load(Relaxed) >> (tile % 64) & 1 != 0)
    }
}

/// Names a block, for [`Cache::with_block`].
#[derive(Clone, Copy)]
pub struct BlockId<'a> {
    pub table: Material,
    pub resident: &'a ResidentBlocks,
    pub number: usize,
    /// How many blocks the table has.
    pub blocks: usize,
}

#[derive(Debug)]
pub struct Cache {
    /// How many more bytes may become resident.
    room: AtomicUsize,
    /// A block can be in only one cache slot, which has its own lock.
    slots: OnceLock<Vec<Mutex<Option<Block>>>>,
}

#[derive(Debug)]
struct Block {
    key: u64,
    bytes: Vec<u8>,
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(USUAL_BYTES)
    }
}

impl Cache {
    pub fn new(resident_bytes: usize) -> Self {
        Self {
            room: resident_bytes.into(),
            slots: OnceLock::new(),
        }
    }

    pub fn clear_slots(&mut self) {
        self.slots.take();
    }

    /// Calls `read` on a block. If the block is not in the cache, `load` fetches it first.
    #[inline]
    pub fn with_block<R, E>(
        &self,
        id: BlockId<'_>,
        load: impl FnOnce() -> Result<Vec<u8>, E>,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, E> {
        match id
            .resident
            .0
            .get()
            .and_then(|blocks| blocks[id.number].get())
        {
            Some(bytes) => Ok(read(bytes)),
            None => self.with_other_block(id, load, read),
        }
    }

    #[inline(never)]
    fn with_other_block<R, E>(
        &self,
        id: BlockId<'_>,
        load: impl FnOnce() -> Result<Vec<u8>, E>,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, E> {
        if self.room.load(Relaxed) > 0 {
            let blocks = id.resident.0.get_or_init(|| {
                self.spend(id.blocks * size_of::<OnceLock<Bytes>>());
                (0..id.blocks).map(|_| OnceLock::new()).collect()
            });
            let bytes = load()?;
            self.spend(bytes.len() + BLOCK_OVERHEAD);
            return Ok(read(blocks[id.number].get_or_init(|| bytes.into())));
        }
        let key = u64::from(u32::from_le_bytes(id.table.to_bytes())) << 32 | id.number as u64;
        let slots = self
            .slots
            .get_or_init(|| (0..SLOTS).map(|_| Mutex::default()).collect());
        let slot = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2());
        let mut slot = slots[slot as usize]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let block = match &mut *slot {
            Some(block) if block.key == key => block,
            slot => slot.insert(Block {
                key,
                bytes: load()?,
            }),
        };
        Ok(read(&block.bytes))
    }

    /// Records which tiles are empty in one page of `losses`, if there is room. `tiles` is the
    /// number in the whole table.
    pub fn note_losses(&self, known: &LossFreeTiles, tiles: usize, page: usize, losses: &[u8]) {
        if known.0.get().is_none() && self.room.load(Relaxed) == 0 {
            return;
        }
        let words = known.0.get_or_init(|| {
            self.spend(tiles / 8);
            (0..tiles.div_ceil(64)).map(|_| 0.into()).collect()
        });
        let runs = losses.as_chunks::<8>().0.chunks(64);
        for (word, run) in words[page * PAGE_WORDS / 64..].iter().zip(runs) {
            let is_free = run.iter().map(|&tile| u64::from(tile == [0; 8]));
            word.store(is_free.rfold(0, |bits, bit| bits << 1 | bit), Relaxed);
        }
    }

    fn spend(&self, bytes: usize) {
        self.room
            .update(Relaxed, Relaxed, |room| room.saturating_sub(bytes));
    }
}
