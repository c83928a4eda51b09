//! Retraction: finding every position that has a move into a plane, a whole row of tiles at a time.
//!
//! `gather` finds the moves within the first two rings. A move that touches the third ring is such a
//! move in the block's twin, so the two results are merged by a transpose.

use std::cell::RefCell;
use std::io;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::gather::{Block, Gatherer, Rows};
use super::kernels::{transpose, with_simd};
use super::plane::{Plane, TILES_PER_TASK};
use super::ring_moves::{MAX_STRIDE, Side};
use super::{Context, check_interrupt};
use crate::morris::tablebase::index::{Group, Shape};

/// A plane that moves lead into.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub plane: &'a Plane,
    pub twins: &'a Twins,
}

/// The twin blocks that a plane leaves out. With them the plane can be read by rows, whichever ring
/// a move is in.
pub struct Twins {
    /// The twin of each of the plane's blocks, at that block's offset.
    plane: Plane,
    /// For each block and for its twin, a bit for each row that holds a position. Empty rows are
    /// never read.
    occupied: Vec<[u128; 2]>,
    /// All ones if the source stands for the positions that are not in its plane.
    complement: u64,
}

/// One block of a source.
#[derive(Clone, Copy)]
pub struct SourceBlock<'a> {
    /// Its tiles and all that follow them in the plane, so that a vector may read past a row's end.
    pub tiles: &'a [u64],
    pub length: usize,
    pub occupied_rows: u128,
    pub complement: u64,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub fn block(self, [base, second, third]: [u8; 3], base_class: u8) -> SourceBlock<'a> {
        let (shape, class) = (self.plane.shape, usize::from(base_class));
        let is_twin = shape.has_twins() && second > third;
        let (plane, kind) = if is_twin {
            (&self.twins.plane, third)
        } else {
            (self.plane, second)
        };
        let length = shape.rings[1].classes(second).len() * shape.rings[2].classes(third).len();
        SourceBlock {
            tiles: &plane.padded_tiles()[shape.start(base, kind) + class * length..],
            length,
            occupied_rows: self.twins.occupied[shape.first_block(base, kind) + class]
                [usize::from(is_twin)],
            complement: self.twins.complement,
        }
    }
}

impl Twins {
    /// Room for the twins of a plane of this shape.
    pub fn new(context: &Context, shape: &'static Shape) -> io::Result<Self> {
        Ok(Self {
            plane: context.pool.plane(shape)?,
            occupied: vec![[u128::MAX; 2]; shape.blocks],
            complement: 0,
        })
    }

    #[inline(always)]
    pub fn is_complement(&self) -> bool {
        self.complement != 0
    }

    /// Makes these the twins of `plane`, or of its complement.
    pub fn fill(&mut self, context: &Context, plane: &Plane, is_complement: bool) {
        let (shape, complement) = (plane.shape, u64::from(is_complement).wrapping_neg());
        let runs = map_runs(shape, self.plane.tiles_mut(), |run, twins, _| {
            let (size, [_, rows, columns]) =
                (run.group.block_tiles(), run.group.classes.map(<[_]>::len));
            let blocks = plane.tiles()[run.group.start + run.first * size..].chunks_exact(size);
            let has_other_twin = shape.has_twins() && run.group.kinds[1] != run.group.kinds[2];
            let mut occupied = Vec::with_capacity(twins.len() / size);
            with_simd!(context.kernels, |_simd| {
                for (twin, block) in twins.chunks_exact_mut(size).zip(blocks) {
                    let lines = if shape.has_twins() {
                        occupied_lines(block, columns, complement)
                    } else {
                        // These rows have one tile each, so it is quicker to add one than to test
                        // it.
                        [u128::from(block.iter().any(|&tile| tile != complement)).wrapping_neg(); 2]
                    };
                    if has_other_twin && lines[0] != 0 {
                        transpose_block(block, columns, rows, twin);
                    }
                    occupied.push(lines);
                }
            });
            occupied
        });
        (self.occupied, self.complement) = (runs.concat(), complement);
    }
}

/// The rows of a block that have a tile other than `empty`, and the columns that do.
#[inline(always)]
fn occupied_lines(block: &[u64], columns: usize, empty: u64) -> [u128; 2] {
    let (mut rows, mut unions) = (0, [0; MAX_STRIDE]);
    for row in block.chunks_exact(columns).rev() {
        let mut any = 0;
        for (union, tile) in unions.iter_mut().zip(row) {
            *union |= tile ^ empty;
            any |= tile ^ empty;
        }
        rows = rows << 1 | u128::from(any != 0);
    }
    let unions = unions[..columns].iter().rev();
    [
        rows,
        unions.fold(0, |columns, &union| columns << 1 | u128::from(union != 0)),
    ]
}

/// What a move does to one side's men.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Place,
    Slide,
    Fly,
    Remove,
    /// The two halves of a flight from the second ring to the third, each seen in the second ring.
    TakeOff,
    Land,
}

/// Which moves count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    All,
    /// The man closes no mill.
    Quiet,
    /// The man closes a mill.
    Closing,
    /// The man closes a mill, and does not leave one.
    ClosingWithoutSwing,
    /// The man does not leave a mill. For a removal, that means that it is not protected.
    Unprotected,
    /// Any move counts, as long as all of the given side's men stand in mills before it.
    AllInMills(Side),
}

/// One term of a union: the positions that have a `step` that passes the `filter` and leads into
/// the `source`.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub step: Step,
    pub filter: Filter,
    pub source: Source<'a>,
}

/// Fills `before` with the positions in which `side` has a move in one of the `terms`.
pub fn retract(
    context: &Context,
    side: Side,
    terms: &[Term<'_>],
    before: &mut Plane,
) -> io::Result<()> {
    check_interrupt()?;
    let shape = before.shape;
    let flights = terms
        .iter()
        .filter(|term| term.step == Step::Fly && shape.has_twins());
    let landings = flights
        .map(|&term| Ok((term.filter, landings(context, side, term, shape)?)))
        .collect::<io::Result<Vec<_>>>()?;
    let take_offs = landings.iter().map(|(filter, (plane, twins))| Term {
        step: Step::TakeOff,
        filter: filter.on_take_off(),
        source: Source { plane, twins },
    });
    let terms: Vec<_> = terms.iter().copied().chain(take_offs).collect();
    map_runs(shape, before.tiles_mut(), |run, tiles, [own, twin]| {
        with_simd!(context.kernels, |simd| {
            let mut gatherer = Gatherer::new(simd, context, side);
            for (block, tiles) in run.blocks(shape, tiles) {
                let has_own = gatherer.gather(block, &terms, true, own);
                let twin = match shape.has_twins() {
                    true if block.kinds[1] == block.kinds[2] => has_own.then_some(&*own),
                    true => gatherer
                        .gather(block.twin(), &terms, false, twin)
                        .then_some(&*twin),
                    false => None,
                };
                store_transposed(twin, tiles);
                if has_own {
                    for (merged, own) in tiles
                        .chunks_exact_mut(own.size[1])
                        .zip(own.tiles.chunks_exact(own.stride))
                    {
                        merged
                            .iter_mut()
                            .zip(own)
                            .for_each(|(merged, own)| *merged |= own);
                    }
                }
            }
        });
    });
    Ok(())
}

/// Retracts the second half of each flight from the second ring to the third.
///
/// Such a flight changes both rings, so it does not map rows to rows in a block or in its twin. It
/// is therefore split into a take-off and a landing. The result holds the positions, with the man
/// off the board, from which a landing in the third ring leads into the source. That set changes
/// when the two rings are swapped, so its twins are gathered and not transposed.
fn landings(
    context: &Context,
    side: Side,
    term: Term<'_>,
    shape: &Shape,
) -> io::Result<(Plane, Twins)> {
    let mut men = shape.men;
    men[side as usize] -= 1;
    let shape = Shape::of(context.rules.fast.board, men);
    let (mut plane, mut twins) = (context.pool.plane(shape)?, Twins::new(context, shape)?);
    let terms = [Term {
        step: Step::Land,
        filter: term.filter.on_landing(),
        ..term
    }];
    for (plane, is_own) in [(&mut plane, true), (&mut twins.plane, false)] {
        map_runs(shape, plane.tiles_mut(), |run, tiles, [rows, _]| {
            with_simd!(context.kernels, |simd| {
                let mut gatherer = Gatherer::new(simd, context, side);
                for (block, tiles) in run.blocks(shape, tiles) {
                    let twin = if is_own { block.twin() } else { block };
                    let has_any = gatherer.gather(twin, &terms, false, rows);
                    store_transposed(has_any.then_some(rows), tiles);
                }
            });
        });
    }
    Ok((plane, twins))
}

impl Filter {
    /// The part of the filter that concerns where the man arrives.
    fn on_landing(self) -> Self {
        match self {
            Self::ClosingWithoutSwing => Self::Closing,
            Self::Unprotected | Self::AllInMills(_) => Self::All,
            same => same,
        }
    }

    /// The part of the filter that concerns where the man comes from.
    fn on_take_off(self) -> Self {
        match self {
            Self::ClosingWithoutSwing => Self::Unprotected,
            Self::Quiet | Self::Closing => Self::All,
            same => same,
        }
    }
}

/// Fills a block's `tiles` with the transpose of its gathered twin, or clears them if that is empty.
#[inline(always)]
fn store_transposed(twin: Option<&Rows>, tiles: &mut [u64]) {
    match twin {
        Some(twin) => transpose_block(&twin.tiles, twin.stride, twin.size[0], tiles),
        None => tiles.fill(0),
    }
}

/// Transposes a matrix of `rows` rows, which lie `stride` tiles apart, and each of its tiles.
#[inline(always)]
fn transpose_block(matrix: &[u64], stride: usize, rows: usize, transposed: &mut [u64]) {
    const BAND: usize = 4;
    let columns = transposed.len() / rows;
    // A sequential write brings the block into the cache much faster than the scattered writes
    // below would.
    transposed.fill(0);
    let row = |row: usize| &matrix[row * stride..][..columns];
    if rows < BAND {
        for index in 0..rows {
            let places = transposed[index..].iter_mut().step_by(rows);
            places
                .zip(row(index))
                .for_each(|(place, &tile)| *place = tile);
        }
    } else {
        // The last band may overlap the one before it.
        for first in (0..rows).step_by(BAND).map(|first| first.min(rows - BAND)) {
            let band = [row(first), row(first + 1), row(first + 2), row(first + 3)];
            for column in 0..columns {
                let tiles = [
                    band[0][column],
                    band[1][column],
                    band[2][column],
                    band[3][column],
                ];
                transposed[column * rows + first..][..BAND].copy_from_slice(&tiles);
            }
        }
    }
    for tile in transposed {
        *tile = transpose(*tile);
    }
}

/// Some consecutive blocks of one group.
struct Run<'a> {
    group: &'a Group,
    first: usize,
}

impl Run<'_> {
    /// Each block, with its share of the run's `tiles`.
    #[inline(always)]
    fn blocks<'t>(
        &self,
        shape: &Shape,
        tiles: &'t mut [u64],
    ) -> impl Iterator<Item = (Block, &'t mut [u64])> {
        let (kinds, rings) = (self.group.kinds, shape.rings);
        let classes = self.group.classes[0][self.first..].iter();
        let blocks = classes.map(move |class| Block {
            rings,
            base: class.canonical,
            kinds,
        });
        blocks.zip(tiles.chunks_exact_mut(self.group.block_tiles()))
    }
}

/// Visits each run of a plane's blocks with its tiles and two buffers, on all threads.
fn map_runs<R: Send>(
    shape: &Shape,
    mut tiles: &mut [u64],
    visit: impl Fn(&Run<'_>, &mut [u64], &mut [Rows; 2]) -> R + Sync,
) -> Vec<R> {
    thread_local!(static SCRATCH: RefCell<[Rows; 2]> = RefCell::default());
    let mut runs = Vec::new();
    for group in &shape.groups {
        let own;
        (own, tiles) = tiles.split_at_mut(group.tiles());
        let blocks = TILES_PER_TASK.div_ceil(group.block_tiles());
        let chunks = own
            .chunks_mut(blocks * group.block_tiles())
            .zip((0..).step_by(blocks));
        runs.extend(chunks.map(|(tiles, first)| (Run { group, first }, tiles)));
    }
    runs.into_par_iter()
        .map(|(run, tiles)| SCRATCH.with_borrow_mut(|scratch| visit(&run, tiles, scratch)))
        .collect()
}
