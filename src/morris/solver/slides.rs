//! Retracting quiet slides and flights one position at a time, for a frontier that is small.
//!
//! Nearly every lookup misses the cache. So they are made in batches: first all the addresses are
//! worked out and prefetched, and then all the bits are tested.

use super::kernels::with_simd;
use super::lookahead::Mover;
use super::plane::{Entry, Plane, positions};
use super::retraction::Step;
use crate::morris::hardware::cpu::Cpu;
use crate::morris::rules::{Bitboard, Protection, RingBoard, set_bits};
use crate::morris::tablebase::index::{Address, Shape};

/// A batch has at least this many positions.
const BATCH: usize = 256;

/// One side's slides or flights that take nothing.
#[derive(Clone, Copy)]
pub struct QuietSlides<'a> {
    mover: Mover<'a>,
    board: &'static RingBoard,
    shape: &'static Shape,
    flies: bool,
    /// Whether a mill can find no man to take.
    may_take_nothing: bool,
}

/// A position, and the bit that is to be tested for it.
#[derive(Clone, Copy, Default)]
struct Lookup {
    own: Bitboard,
    theirs: Bitboard,
    /// The steps that it has yet to try, as [`QuietSlides::steps`] numbers them.
    steps: u64,
    tile: u32,
    bit: u8,
    /// Whether the step that is being tried is quiet, or `None` if no step is left.
    may_escape: Option<bool>,
}

impl Lookup {
    #[inline(always)]
    fn is_in(&self, tiles: &[u64]) -> bool {
        tiles[self.tile as usize] >> self.bit & 1 != 0
    }
}

impl<'a> QuietSlides<'a> {
    pub fn of(mover: Mover<'a>) -> Self {
        let rules = mover.context.rules;
        Self {
            mover,
            board: rules.fast.board,
            may_take_nothing: rules.protection == Protection::Always
                || (mover.table.other == 0 && !rules.fast.first_mill_wins),
            shape: mover.shape(),
            flies: mover.slide() == Step::Fly,
        }
    }

    /// Adds to `found` the positions that are not `known`, and have a quiet slide to one of `losses`.
    pub fn new_wins(self, losses: &[Entry], known: &Plane, found: &mut Vec<Entry>) {
        with_simd!(self.mover.context.kernels, |cpu| {
            let (mut losses, mut batch) = (losses, Vec::new());
            while !losses.is_empty() {
                self.list_predecessors(cpu, &mut losses, known.tiles(), &mut batch);
                self.add_all(&batch, found);
            }
        });
    }

    /// Adds to `found` the positions that are not `safe`, have a quiet slide to one of `wins`, and
    /// have none that avoids `all_wins`.
    pub fn new_losses(
        self,
        wins: &[Entry],
        safe: &Plane,
        all_wins: &Plane,
        found: &mut Vec<Entry>,
    ) {
        with_simd!(self.mover.context.kernels, |cpu| {
            let (mut wins, mut batch) = (wins, Vec::new());
            while !wins.is_empty() {
                self.list_predecessors(cpu, &mut wins, safe.tiles(), &mut batch);
                self.add_lost(cpu, &mut batch, all_wins.tiles(), found);
            }
        });
    }

    /// Adds to `found` the `candidates` that have no quiet slide that avoids `all_wins`.
    pub fn losses_among(self, candidates: &[Entry], all_wins: &Plane, found: &mut Vec<Entry>) {
        let lookups = positions(self.shape, candidates).map(|men| {
            let [own, theirs] = self.mover.side.reorder(men);
            Lookup {
                own,
                theirs,
                ..Lookup::default()
            }
        });
        let mut batch = lookups.collect();
        with_simd!(self.mover.context.kernels, |cpu| self.add_lost(
            cpu,
            &mut batch,
            all_wins.tiles(),
            found
        ));
    }

    #[inline(always)]
    fn locate(self, own: Bitboard, theirs: Bitboard) -> Address {
        self.shape.locate(self.mover.side.reorder([own, theirs]))
    }

    /// The side's men that would have captured by arriving where they stand. The last move cannot
    /// have been a quiet move of theirs.
    #[inline(always)]
    fn capturing_men(self, own: Bitboard, theirs: Bitboard) -> Bitboard {
        let takes_nothing =
            self.may_take_nothing && self.mover.context.rules.removable(theirs).is_empty();
        if takes_nothing {
            Bitboard::EMPTY
        } else {
            self.board.in_mills(own)
        }
    }

    /// A bit for each step of one of the `movable` men. A slide has the number of its edge. A
    /// flight is numbered by the man's rank among `own`, and then by that of the free point that it
    /// goes to.
    #[inline(always)]
    fn steps(self, movable: Bitboard, own: Bitboard, theirs: Bitboard) -> u64 {
        let free = self.board.points() & !(own | theirs);
        if !self.flies {
            return self.board.edges_between(movable, free);
        }
        let ranks = own
            .into_iter()
            .zip(0..)
            .filter(|&(man, _)| movable.contains(man));
        ranks.fold(0, |steps, (_, rank)| {
            steps | ((1 << free.len()) - 1) << (free.len() * rank)
        })
    }

    /// The two points of a step.
    #[inline(always)]
    fn ends(self, step: usize, own: Bitboard, theirs: Bitboard) -> Bitboard {
        if !self.flies {
            return self.board.ends(step);
        }
        let nth = |set: Bitboard, rank| Bitboard::from_iter(set.into_iter().nth(rank));
        let free = self.board.points() & !(own | theirs);
        nth(own, step / free.len() as usize) | nth(free, step % free.len() as usize)
    }

    /// Takes entries off the front of `entries`, and fills `batch` with their predecessors that are
    /// not in `known`. A position may be listed more than once.
    #[inline(always)]
    fn list_predecessors(
        self,
        cpu: impl Cpu,
        entries: &mut &[Entry],
        known: &[u64],
        batch: &mut Vec<Lookup>,
    ) {
        batch.clear();
        while batch.len() < BATCH
            && let Some(entry) = entries.split_off_first()
        {
            let tile = self.shape.tile(entry.tile as usize);
            for bit in set_bits(entry.bits & tile.stored_bits()) {
                let [own, theirs] = self.mover.side.reorder(tile.men(bit));
                for step in
                    set_bits(self.steps(own & !self.capturing_men(own, theirs), own, theirs))
                {
                    let own = own ^ self.ends(step, own, theirs);
                    batch.push(Lookup {
                        own,
                        theirs,
                        ..Lookup::default()
                    });
                }
            }
        }
        for lookup in batch.iter_mut() {
            let address = self.locate(lookup.own, lookup.theirs);
            (lookup.tile, lookup.bit) = (address.tile, address.bit);
            cpu.prefetch(&known[address.tile as usize]);
        }
        keep(batch, |lookup| !lookup.is_in(known));
    }

    /// Adds to `found` those of `batch` whose quiet slides all lead to `wins`. Each round tries one
    /// more step of every position that has not yet found a way to avoid `wins`.
    #[inline(always)]
    fn add_lost(
        self,
        cpu: impl Cpu,
        batch: &mut Vec<Lookup>,
        wins: &[u64],
        found: &mut Vec<Entry>,
    ) {
        for lookup in batch.iter_mut() {
            lookup.steps = self.steps(lookup.own, lookup.own, lookup.theirs);
        }
        while !batch.is_empty() {
            for lookup in batch.iter_mut() {
                let Lookup {
                    own, theirs, steps, ..
                } = *lookup;
                if steps == 0 {
                    Entry::push_copies(self.shape, self.locate(own, theirs), found);
                    lookup.may_escape = None;
                    continue;
                }
                let ends = self.ends(steps.trailing_zeros() as usize, own, theirs);
                let address = self.locate(own ^ ends, theirs);
                cpu.prefetch(&wins[address.tile as usize]);
                (lookup.tile, lookup.bit, lookup.steps) =
                    (address.tile, address.bit, steps & (steps - 1));
                lookup.may_escape = Some(!self.capturing_men(own ^ ends, theirs).intersects(ends));
            }
            // A branch here would be hard to predict.
            let stays = |lookup: &Lookup| {
                let is_capture = lookup.may_escape == Some(false);
                lookup.may_escape.is_some() & (lookup.is_in(wins) | is_capture)
            };
            keep(batch, stays);
        }
    }

    #[inline(always)]
    fn add_all(self, batch: &[Lookup], found: &mut Vec<Entry>) {
        for lookup in batch {
            Entry::push_copies(self.shape, self.locate(lookup.own, lookup.theirs), found);
        }
    }
}

/// As [`Vec::retain`], but with no branch that depends on the answers.
#[inline(always)]
fn keep(batch: &mut Vec<Lookup>, is_kept: impl Fn(&Lookup) -> bool) {
    let mut length = 0;
    for index in 0..batch.len() {
        let lookup = batch[index];
        batch[length] = lookup;
        length += usize::from(is_kept(&lookup));
    }
    batch.truncate(length);
}
