//! Sets of positions. A *plane* has one bit for each position, in the order of a [`Shape`]. A
//! sparse plane lists only the tiles that have a bit set.
//!
//! A symmetric position has several bits, which are called its *copies*. Both kinds of plane keep
//! all of them set.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::iter::{
    IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator,
};
use rayon::slice::{ParallelSlice, ParallelSliceMut};

use super::kernels::{MAX_WIDTH, transpose};
use crate::morris::hardware::memory::Words;
use crate::morris::rules::set_bits;
use crate::morris::tablebase::index::{Address, Men, Shape};

/// A thread takes this many tiles at a time.
pub const TILES_PER_TASK: usize = 1 << 14;

pub struct Plane {
    pub shape: &'static Shape,
    /// It may be longer than the shape needs.
    words: Words,
    /// Where the memory goes when the plane is dropped.
    pool: Option<Pool>,
}

/// A pool of memory for short-lived planes. Getting fresh pages from the system takes as long as a
/// whole pass over them.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Vec<Words>>>);

impl Pool {
    fn spare(&self) -> MutexGuard<'_, Vec<Words>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A plane that is not cleared, for a caller that overwrites all of it.
    pub fn plane(&self, shape: &'static Shape) -> io::Result<Plane> {
        let length = shape.tiles + MAX_WIDTH;
        let reused = self
            .spare()
            .pop()
            .filter(|words| words.get().len() >= length);
        Ok(Plane {
            shape,
            words: reused.map_or_else(|| Words::zeroed(length), Ok)?,
            pool: Some(self.clone()),
        })
    }

    pub fn empty(&self, shape: &'static Shape) -> io::Result<Plane> {
        let mut plane = self.plane(shape)?;
        plane
            .tiles_mut()
            .par_chunks_mut(TILES_PER_TASK)
            .for_each(|tiles| tiles.fill(0));
        Ok(plane)
    }

    pub fn copy(&self, plane: &Plane) -> io::Result<Plane> {
        let mut copy = self.plane(plane.shape)?;
        let chunks = copy.tiles_mut().par_chunks_mut(TILES_PER_TASK);
        chunks
            .zip(plane.tiles().par_chunks(TILES_PER_TASK))
            .for_each(|(to, from)| to.copy_from_slice(from));
        Ok(copy)
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            pool.spare().push(std::mem::take(&mut self.words));
        }
    }
}

impl Plane {
    pub fn empty(shape: &'static Shape) -> io::Result<Self> {
        let words = Words::zeroed(shape.tiles + MAX_WIDTH)?;
        Ok(Self {
            shape,
            words,
            pool: None,
        })
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[u64] {
        &self.words.get()[..self.shape.tiles]
    }

    /// The tiles and a few more words, so that a vector may read past the end of the last row.
    #[inline(always)]
    pub fn padded_tiles(&self) -> &[u64] {
        self.words.get()
    }

    pub fn tiles_mut(&mut self) -> &mut [u64] {
        &mut self.words.get_mut()[..self.shape.tiles]
    }

    #[inline(always)]
    pub fn contains(&self, address: Address) -> bool {
        self.padded_tiles()[address.tile as usize] >> address.bit & 1 != 0
    }

    pub fn complement(&mut self) {
        let chunks = self.tiles_mut().par_chunks_mut(TILES_PER_TASK);
        chunks.for_each(|tiles| tiles.iter_mut().for_each(|tile| *tile = !*tile));
    }

    /// Sets every copy of each position, in a plane that has only the bits that a file keeps.
    pub fn fill_in_copies(&mut self) {
        let (shape, mut rest) = (self.shape, self.tiles_mut());
        let groups = shape.groups.iter().map(|group| {
            let tiles;
            (tiles, rest) = std::mem::take(&mut rest).split_at_mut(group.tiles());
            (group, tiles)
        });
        groups
            .collect::<Vec<_>>()
            .into_par_iter()
            .for_each(|(group, tiles)| {
                shape.for_each_tile(group.start..group.start + tiles.len(), |number, tile| {
                    let number = number - group.start;
                    tiles[number] = match tile.earlier_twin() {
                        Some(distance) => transpose(tiles[number - distance]),
                        None => tile.with_copies(tiles[number]),
                    };
                });
            });
    }

    pub fn insert(&mut self, positions: &SparsePlane) {
        self.update_at(positions, |tile, bits| tile | bits);
    }

    pub fn remove(&mut self, positions: &SparsePlane) {
        self.update_at(positions, |tile, bits| tile & !bits);
    }

    fn update_at(&mut self, positions: &SparsePlane, combine: impl Fn(u64, u64) -> u64 + Sync) {
        let update = |(chunk, tiles): (usize, &mut [u64])| {
            let first = chunk * TILES_PER_TASK * 8;
            for entry in take_before(&mut positions.starting_at(first), first + tiles.len()) {
                let tile = &mut tiles[entry.tile as usize - first];
                *tile = combine(*tile, entry.bits);
            }
        };
        let tiles = self.tiles_mut();
        if positions.entries.len() < TILES_PER_TASK {
            update((0, tiles));
        } else {
            tiles
                .par_chunks_mut(TILES_PER_TASK * 8)
                .enumerate()
                .for_each(update);
        }
    }

    /// The positions that `select` picks from the same tile of this plane and of `other`.
    pub fn select(&self, other: &Self, select: impl Fn(u64, u64) -> u64 + Sync) -> SparsePlane {
        let chunks = self.tiles().par_chunks(TILES_PER_TASK);
        let chunks = chunks
            .zip(other.tiles().par_chunks(TILES_PER_TASK))
            .enumerate();
        let selected = chunks.map_init(Vec::new, |entries, (chunk, (tiles, others))| {
            entries.resize(tiles.len(), Entry::default());
            let (first, mut length) = ((chunk * TILES_PER_TASK) as u32, 0);
            // Every entry is written, and the empty ones are overwritten, since a branch would be
            // hard to predict.
            for ((&own, &other), tile) in tiles.iter().zip(others).zip(first..) {
                let bits = select(own, other);
                entries[length] = Entry { tile, bits };
                length += usize::from(bits != 0);
            }
            entries[..length].to_vec()
        });
        SparsePlane {
            entries: selected.collect::<Vec<_>>().concat(),
        }
    }
}

/// Some bits of one tile.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct Entry {
    pub tile: u32,
    pub bits: u64,
}

impl Entry {
    /// Adds the entries for every copy of one position.
    #[inline(always)]
    pub fn push_copies(shape: &Shape, address: Address, entries: &mut Vec<Self>) {
        let entry = |address: Address| Self {
            tile: address.tile,
            bits: shape.copies(address),
        };
        entries.push(entry(address));
        if let Some(twin) = shape.twin(address) {
            entries.push(entry(twin));
        }
    }
}

#[derive(Default)]
pub struct SparsePlane {
    /// In the order of their tiles, each of which comes once.
    entries: Vec<Entry>,
}

impl SparsePlane {
    /// The union of some lists of entries, which may be in any order.
    pub fn union(lists: &[impl AsRef<[Entry]>]) -> Self {
        let mut entries = sorted(lists.iter().map(AsRef::as_ref));
        entries.dedup_by(|later, earlier| {
            let is_same = later.tile == earlier.tile;
            earlier.bits |= later.bits & u64::from(is_same).wrapping_neg();
            is_same
        });
        entries.shrink_to_fit();
        Self { entries }
    }

    /// The union of two planes.
    pub fn merge(self, other: Self) -> Self {
        let (mut larger, smaller) = if self.len() < other.len() {
            (other, self)
        } else {
            (self, other)
        };
        let mut missing = Vec::new();
        let mut rest = &mut larger.entries[..];
        for entry in smaller.entries {
            let skipped = gallop(rest, entry.tile as usize);
            rest = &mut rest[skipped..];
            match rest.first_mut().filter(|found| found.tile == entry.tile) {
                Some(found) => found.bits |= entry.bits,
                None => missing.push(entry),
            }
        }
        if !missing.is_empty() {
            larger.entries.reserve_exact(missing.len());
            larger.entries.extend(missing);
            // This sort takes linear time on two sorted runs.
            larger.entries.sort_by_key(|entry| entry.tile);
        }
        larger
    }

    /// How many tiles it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn starting_at(&self, tile: usize) -> &[Entry] {
        &self.entries[self
            .entries
            .partition_point(|entry| (entry.tile as usize) < tile)..]
    }

    /// The positions that `select` picks from each entry and the same tile of `plane`.
    #[must_use]
    pub fn masked(&self, plane: &Plane, select: impl Fn(u64, u64) -> u64 + Sync) -> Self {
        let tiles = plane.tiles();
        let remaining = self.entries.par_iter().map(|entry| Entry {
            bits: select(entry.bits, tiles[entry.tile as usize]),
            ..*entry
        });
        Self {
            entries: remaining.filter(|entry| entry.bits != 0).collect(),
        }
    }

    /// The union of what `find` appends for each run of entries, on all threads.
    pub fn expand(&self, find: impl Fn(&[Entry], &mut Vec<Entry>) + Sync) -> Self {
        const ENTRIES_PER_TASK: usize = 1024;
        let runs: Vec<_> = self.entries.chunks(ENTRIES_PER_TASK).collect();
        let lists = runs.into_par_iter().map(|run| {
            let mut found = Vec::new();
            find(run, &mut found);
            found
        });
        Self::union(&lists.collect::<Vec<_>>())
    }
}

impl AsRef<[Entry]> for SparsePlane {
    fn as_ref(&self) -> &[Entry] {
        &self.entries
    }
}

/// An index that finds a position in a sparse plane in constant time. A binary search would miss
/// the cache many times.
pub struct SparseIndex<'a> {
    entries: &'a [Entry],
    /// For each 64 tiles, a bit for each that has an entry, and how many entries come before them.
    runs: Vec<(u64, u32)>,
}

impl<'a> SparseIndex<'a> {
    pub fn new(SparsePlane { entries }: &'a SparsePlane) -> Self {
        let mut runs = Vec::new();
        for (entry, earlier) in entries.iter().zip(0..) {
            let run = entry.tile as usize / 64;
            runs.resize(run + 1, (0, earlier));
            runs[run].0 |= 1 << (entry.tile % 64);
        }
        Self { entries, runs }
    }

    #[inline]
    pub fn contains(&self, address: Address) -> bool {
        let (occupied, earlier) = self
            .runs
            .get(address.tile as usize / 64)
            .copied()
            .unwrap_or_default();
        let own = 1 << (address.tile % 64);
        occupied & own != 0 && {
            let number = earlier + (occupied & (own - 1)).count_ones();
            self.entries[number as usize].bits >> address.bit & 1 != 0
        }
    }
}

/// All the entries of some lists, in the order of their tiles. It is a radix sort: one pass
/// distributes them into buckets by their high bits, and then each bucket is sorted within the
/// cache.
fn sorted<'a>(lists: impl Iterator<Item = &'a [Entry]> + Clone) -> Vec<Entry> {
    const FEW: usize = 512;
    const DIGIT_BITS: u32 = 8;
    let all = lists.flatten();
    let mut entries = vec![Entry::default(); all.clone().count()];
    if entries.len() < FEW {
        entries = all.copied().collect();
        entries.sort_unstable_by_key(|entry| entry.tile);
        return entries;
    }
    let sizes = counting_sort(all, 2 * DIGIT_BITS, &mut entries);
    let mut rest = &mut entries[..];
    let buckets = sizes.iter().filter_map(|&size| rest.split_off_mut(..size));
    buckets
        .collect::<Vec<_>>()
        .into_par_iter()
        .for_each(|bucket| {
            if bucket.len() < FEW / 8 {
                return bucket.sort_unstable_by_key(|entry| entry.tile);
            }
            let mut by_low_digit = bucket.to_vec();
            counting_sort(bucket.iter(), 0, &mut by_low_digit);
            counting_sort(by_low_digit.iter(), DIGIT_BITS, bucket);
        });
    entries
}

/// Sorts entries by one byte of their tiles' numbers, and returns how many have each value of it.
/// No plane has more than three bytes' worth of tiles.
fn counting_sort<'a>(
    entries: impl Iterator<Item = &'a Entry> + Clone,
    shift: u32,
    sorted: &mut [Entry],
) -> [usize; 256] {
    let digit = |entry: &Entry| usize::from((entry.tile >> shift) as u8);
    let (mut sizes, mut end) = ([0; 256], 0);
    entries.clone().for_each(|entry| sizes[digit(entry)] += 1);
    let mut places = sizes.map(|size| {
        end += size;
        end - size
    });
    entries.for_each(|entry| {
        let place = &mut places[digit(entry)];
        sorted[*place] = *entry;
        *place += 1;
    });
    sizes
}

/// The positions in some entries, each one once however many copies it has.
pub fn positions(shape: &Shape, entries: &[Entry]) -> impl Iterator<Item = Men> {
    entries.iter().flat_map(move |entry| {
        let tile = shape.tile(entry.tile as usize);
        set_bits(entry.bits & tile.stored_bits()).map(move |bit| tile.men(bit))
    })
}

/// How many entries come before `tile`. It is an exponential search, and so is quick if they are
/// few.
#[inline]
fn gallop(entries: &[Entry], tile: usize) -> usize {
    let is_before = |entry: &Entry| (entry.tile as usize) < tile;
    let mut bound = 1;
    while entries.get(bound - 1).is_some_and(is_before) {
        bound *= 2;
    }
    bound / 2 + entries[bound / 2..bound.min(entries.len())].partition_point(is_before)
}

/// Splits off the entries that come before `tile`.
#[inline]
pub fn take_before<'a>(entries: &mut &'a [Entry], tile: usize) -> &'a [Entry] {
    let (taken, rest) = entries.split_at(gallop(entries, tile));
    *entries = rest;
    taken
}
