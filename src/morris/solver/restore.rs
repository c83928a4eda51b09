//! Reading a table back from its file into planes, so that a solve can resume or build on it.

use std::ops::Range;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rayon::slice::ParallelSliceMut;

use super::lookahead::{Goal, Mover};
use super::plane::{Entry, Plane, SparsePlane, positions};
use super::ring_moves::Side;
use super::wdl_table::{Decided, WdlTable, WdlTables};
use super::{Context, SolveError};
use crate::morris::rules::{Wdl, set_bits};
use crate::morris::tablebase::ban::BAN_PLIES;
use crate::morris::tablebase::file::{Order, PAGE_POSITIONS, PAGE_WORDS, Part};
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::ring::SYMMETRIES;
use crate::morris::tablebase::{FileError, Material, TableError, Tablebase};

/// A restored table is checked for positions that are both lost and won, in a sample of this many
/// tiles.
const SPOT_CHECKS: usize = 4096;
/// Pages are read back this many at a time, which bounds the memory for their positions.
const PAGES_AT_ONCE: usize = 128;

/// The other tables whose files are needed to [`restore`] `table`.
pub fn needed_to_restore(existing: &Tablebase, table: Material) -> impl Iterator<Item = Material> {
    let stores_wins = existing.identity(table).parts().contains(&Part::Wins);
    table
        .successors(existing.rules)
        .filter(move |_| !stores_wins)
}

/// Rebuilds the WDL table of a file that an earlier solve wrote.
pub fn restore(
    context: &Context,
    table: Material,
    existing: &Tablebase,
) -> Result<WdlTable, SolveError> {
    let reader = Reader { existing, table };
    let losses = reader.losses()?;
    let wins = if existing.identity(table).parts().contains(&Part::Wins) {
        let all = reader.plane(Part::Wins)?;
        let late = if table.has_slides(context.rules) {
            reader.sparse(Part::LateWins, &all)?
        } else {
            SparsePlane::default()
        };
        Decided {
            cursed: reader.sparse(Part::CursedWins, &all)?,
            late,
            all,
        }
    } else {
        find_wins(context, table, existing)?
    };
    let (shape, lost) = (losses.all.shape, losses.all.tiles());
    let spots = (0..shape.tiles).step_by(shape.tiles.div_ceil(SPOT_CHECKS));
    let spots: Vec<_> = spots
        .map(|tile| Entry {
            tile: tile as u32,
            bits: lost[tile],
        })
        .collect();
    if positions(shape, &spots)
        .any(|[other, mover]| wins.all.contains(wins.all.shape.locate([mover, other])))
    {
        return Err(existing
            .mark_corrupt(table, &FileError::Contradiction)
            .into());
    }
    Ok(WdlTable {
        material: table,
        wins,
        losses,
    })
}

/// Finds the wins that a file leaves out, from the losses that moves lead to.
fn find_wins(
    context: &Context,
    table: Material,
    existing: &Tablebase,
) -> Result<Decided, SolveError> {
    let mover = Mover {
        context,
        table,
        side: Side::Winner,
    };
    let mut tables = WdlTables::new();
    for material in table
        .successors(context.rules)
        .filter(|&next| next != table.after_slide())
    {
        // The winner's moves lead only into losses, so these tables' wins can stay empty.
        let wins = Decided::empty(mover.shape())?;
        let losses = Reader {
            existing,
            table: material,
        }
        .losses()?;
        tables.insert(
            material,
            WdlTable {
                material,
                wins,
                losses,
            },
        );
    }
    let reply = Reader {
        existing,
        table: table.after_slide(),
    };
    let losses = reply.plane(Part::Losses)?;
    // The slide itself uses up one ply of the limit.
    let too_slow = reply.losses_beyond(context.rules.limit_in(table).plies() - 1)?;
    let reaching = |target, ignored: &[&SparsePlane]| {
        mover.reaching(
            &tables,
            target,
            Some(&Goal::of(context, mover.side, &losses, ignored)?),
        )
    };
    let mut all = reaching(Wdl::Win, &[&too_slow])?;
    let cursed = reaching(Wdl::CursedWin, &[])?.select(&all, |cursed, plain| cursed & !plain);
    all.insert(&cursed);
    Ok(Decided {
        all,
        cursed,
        late: SparsePlane::default(),
    })
}

/// Reads one file, of either version, into planes.
#[derive(Clone, Copy)]
struct Reader<'a> {
    existing: &'a Tablebase,
    table: Material,
}

impl Reader<'_> {
    fn losses(self) -> Result<Decided, SolveError> {
        let (rules, all) = (self.existing.rules, self.plane(Part::Losses)?);
        let limit = rules.limit_in(self.table).plies();
        let mut late = SparsePlane::default();
        let cursed = if self.table.has_slides(rules) {
            if rules.remill_ban {
                late = self.losses_beyond(limit.saturating_sub(BAN_PLIES))?;
            }
            self.losses_beyond(limit)?
        } else {
            self.sparse(Part::BlessedLosses, &all)?
        };
        Ok(Decided { all, cursed, late })
    }

    fn shape(self, part: Part) -> &'static Shape {
        self.existing.identity(self.table).shapes()[usize::from(part.is_of_wins())]
    }

    fn order(self) -> Result<Order, TableError> {
        self.existing.with_file(self.table, |file| Ok(file.order()))
    }

    fn words(self, page: usize, part: Part) -> Result<Vec<u64>, TableError> {
        let bytes = self.existing.read(self.table, page, part)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u64::from_le_bytes)
            .collect())
    }

    fn plane(self, part: Part) -> Result<Plane, SolveError> {
        let (order, mut plane) = (self.order()?, Plane::empty(self.shape(part))?);
        if let Order::Tiles(_) = order {
            let pages = plane.tiles_mut().par_chunks_mut(PAGE_WORDS).enumerate();
            pages.try_for_each(|(page, tiles)| {
                tiles.copy_from_slice(&self.words(page, part)?);
                Ok::<_, TableError>(())
            })?;
            plane.fill_in_copies();
        } else {
            let pages = order.words().div_ceil(PAGE_WORDS);
            for first in (0..pages).step_by(PAGES_AT_ONCE) {
                let pages = first..pages.min(first + PAGES_AT_ONCE);
                let lists = self.entries(part, pages, |page| self.words(page, part))?;
                let tiles = plane.tiles_mut();
                lists
                    .iter()
                    .flatten()
                    .for_each(|entry| tiles[entry.tile as usize] |= entry.bits);
            }
        }
        Ok(plane)
    }

    /// Reads a part that holds few positions. Version 1 has one part for cursed wins and for
    /// blessed losses, so this keeps only those that are `among` the wins or the losses.
    fn sparse(self, part: Part, among: &Plane) -> Result<SparsePlane, SolveError> {
        let positions = self.all_entries(part, |page| self.words(page, part))?;
        Ok(positions.masked(among, |bits, among| bits & among))
    }

    /// The losses whose distance is over `plies`.
    fn losses_beyond(self, plies: u32) -> Result<SparsePlane, SolveError> {
        let identity = self.existing.identity(self.table);
        self.all_entries(Part::Losses, |page| {
            let (mut words, codes) = (
                self.words(page, Part::Losses)?,
                self.existing.read(self.table, page, Part::Distances)?,
            );
            let losses: u32 = words.iter().map(|word| word.count_ones()).sum();
            if codes.len() != losses as usize * identity.distance_bytes() {
                return Err(self
                    .existing
                    .mark_corrupt(self.table, &FileError::Distances(page)));
            }
            if identity.distance_bytes() == 1
                && u32::from(codes.iter().fold(0, |most, &code| code.max(most))) <= plies
            {
                return Ok(Vec::new());
            }
            let mut is_beyond = (0..).map(|nth| identity.distance(&codes, nth) > Some(plies));
            for word in &mut words {
                let bits = set_bits(*word).zip(&mut is_beyond);
                *word = bits.fold(0, |beyond, (bit, is_beyond)| {
                    beyond | u64::from(is_beyond) << bit
                });
            }
            Ok(words)
        })
    }

    fn all_entries(
        self,
        part: Part,
        words: impl Fn(usize) -> Result<Vec<u64>, TableError> + Sync,
    ) -> Result<SparsePlane, SolveError> {
        let pages = self.order()?.words().div_ceil(PAGE_WORDS);
        Ok(SparsePlane::union(&self.entries(part, 0..pages, words)?))
    }

    /// For each of some pages, the positions whose bits are set in its `words`.
    fn entries(
        self,
        part: Part,
        pages: Range<usize>,
        words: impl Fn(usize) -> Result<Vec<u64>, TableError> + Sync,
    ) -> Result<Vec<Vec<Entry>>, TableError> {
        let (order, shape) = (self.order()?, self.shape(part));
        // On two squares, only version 1 uses the symmetry that swaps them.
        let board = self.existing.rules.fast.board;
        let stands_for_two = board.rings() == 2 && matches!(order, Order::Slices(_));
        let men_at = |bit: usize| match order {
            Order::Tiles(_) => Some(shape.tile(bit / 64).men(bit % 64)),
            Order::Slices(slices) => slices.layout_at(bit).map(|layout| {
                if part.is_of_wins() {
                    [layout.mover, layout.other]
                } else {
                    [layout.other, layout.mover]
                }
            }),
        };
        let lists = pages.into_par_iter().map(|page| {
            let mut entries = Vec::new();
            for (word, first) in words(page)?
                .into_iter()
                .zip((page * PAGE_POSITIONS..).step_by(64))
            {
                for men in set_bits(word).filter_map(|bit| men_at(first + bit)) {
                    Entry::push_copies(shape, shape.locate(men), &mut entries);
                    if stands_for_two {
                        let swapped = men.map(|men| board.image(SYMMETRIES, men));
                        Entry::push_copies(shape, shape.locate(swapped), &mut entries);
                    }
                }
            }
            Ok(entries)
        });
        let lists = lists.collect();
        self.existing
            .file(self.table)
            .inspect(|file| file.release());
        lists
    }
}
