//! Packing a solved table into the bytes of its file.

use std::ops::Range;

use super::kernels::with_simd;
use super::plane::{Entry, Plane, SparsePlane, take_before};
use super::wdl_table::{SolvedTable, WdlTable};
use super::{Context, SolveError};
use crate::morris::rules::set_bits;
use crate::morris::tablebase::file::{FileImage, Identity, PAGE_WORDS, Part};

pub fn pack(
    context: &Context,
    identity: &Identity,
    solved: &SolvedTable,
) -> Result<FileImage, SolveError> {
    let (limit, WdlTable { wins, losses, .. }) =
        (identity.rules.limit_in(identity.material), &solved.wdl);
    let longest = solved
        .distances
        .last()
        .map_or(0, |&(distance, _)| limit.encode(distance));
    if longest >> (8 * identity.distance_bytes()) != 0 {
        return Err(SolveError::TooDeep(identity.material));
    }
    let mut frontiers: Vec<_> = solved.distances.iter().collect();
    frontiers.sort_by_key(|(_, frontier)| frontier.len());
    let commonest = frontiers
        .pop()
        .map_or(0, |&(distance, _)| limit.encode(distance) as u16);
    let image = FileImage::compress(identity, solved.max_dtz as u16, |first| {
        let rest = frontiers.iter().map(|(distance, frontier)| {
            (limit.encode(*distance) as u16, frontier.starting_at(first))
        });
        let mut page = PagePacker {
            stored_bits: Vec::new(),
            stored: Vec::new(),
            frontiers: rest.collect(),
        };
        move |part, tiles, bytes: &mut Vec<u8>| {
            with_simd!(context.kernels, |_simd| match part {
                Part::Losses => page.add_plane(&losses.all, tiles, bytes),
                Part::Wins => page.add_plane(&wins.all, tiles, bytes),
                Part::BlessedLosses => page.add_sparse(&losses.cursed, tiles, bytes),
                Part::CursedWins => page.add_sparse(&wins.cursed, tiles, bytes),
                Part::LateWins => page.add_sparse(&wins.late, tiles, bytes),
                Part::Distances =>
                    page.add_distances(commonest, identity.distance_bytes(), tiles, bytes),
            });
        }
    });
    Ok(image?)
}

/// Makes the blocks of consecutive pages. A page's wins or losses must be added before the parts
/// that describe them further, such as the distances.
struct PagePacker<'a> {
    /// For each tile of the page that was last added from a plane, the bits that a file keeps.
    stored_bits: Vec<u64>,
    /// That page's tiles, with only those bits.
    stored: Vec<u64>,
    /// For each encoded distance, the losses that are yet to be packed. The most common distance is
    /// left out, because every block starts filled with it.
    frontiers: Vec<(u16, &'a [Entry])>,
}

impl PagePacker<'_> {
    #[inline(always)]
    fn add_plane(&mut self, plane: &Plane, tiles: Range<usize>, bytes: &mut Vec<u8>) {
        self.stored_bits.resize(tiles.len(), 0);
        plane.shape.for_each_tile(tiles.clone(), |number, tile| {
            self.stored_bits[number - tiles.start] = tile.stored_bits();
        });
        self.stored.clear();
        self.stored.extend(
            plane.tiles()[tiles]
                .iter()
                .zip(&self.stored_bits)
                .map(|(tile, stored)| tile & stored),
        );
        bytes.extend(self.stored.iter().flat_map(|tile| tile.to_le_bytes()));
    }

    #[inline(always)]
    fn add_sparse(&self, plane: &SparsePlane, tiles: Range<usize>, bytes: &mut Vec<u8>) {
        bytes.resize(tiles.len() * size_of::<u64>(), 0);
        let (words, _) = bytes.as_chunks_mut();
        for entry in take_before(&mut plane.starting_at(tiles.start), tiles.end) {
            let index = entry.tile as usize - tiles.start;
            words[index] = (entry.bits & self.stored_bits[index]).to_le_bytes();
        }
    }

    #[inline(always)]
    fn add_distances(
        &mut self,
        commonest: u16,
        width: usize,
        tiles: Range<usize>,
        bytes: &mut Vec<u8>,
    ) {
        let (mut earlier, mut count) = ([0; PAGE_WORDS], 0);
        for (earlier, losses) in earlier.iter_mut().zip(&self.stored) {
            *earlier = count;
            count += losses.count_ones() as usize;
        }
        for byte in 0..width {
            bytes.resize((byte + 1) * count, commonest.to_le_bytes()[byte]);
        }
        for (code, frontier) in &mut self.frontiers {
            let [low, high] = code.to_le_bytes();
            for entry in take_before(frontier, tiles.end) {
                let index = entry.tile as usize - tiles.start;
                let losses = self.stored[index];
                for bit in set_bits(entry.bits & losses) {
                    let nth = earlier[index] + (losses & ((1 << bit) - 1)).count_ones() as usize;
                    bytes[nth] = low;
                    if width > 1 {
                        bytes[count + nth] = high;
                    }
                }
            }
        }
    }
}
