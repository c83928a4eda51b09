//! What moves do to the second ring, and which mills the third ring completes, as lookup tables.

use std::sync::OnceLock;

use crate::morris::rules::{Bitboard, Point, RingBoard, Wdl, ring_image, set_bits};
use crate::morris::tablebase::index::Shape;
use crate::morris::tablebase::ring::{KINDS, Pattern, QUOTIENTS, Ring, SYMMETRIES};

/// The lowest bit of each byte.
pub const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// No row has more tiles than this, even when it is padded to whole vectors.
pub const MAX_STRIDE: usize = 76;

/// The two sides of a plane, which holds positions that one of them wins. It is also an index into
/// a pair of men or of counts, where the winner's come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Winner,
    Loser,
}

impl Side {
    /// The winner aims for a win of either kind, and the loser for a draw or a blessed loss.
    pub fn aiming_for(result: Wdl) -> Self {
        if result > Wdl::Draw {
            Self::Winner
        } else {
            Self::Loser
        }
    }

    /// Puts this side's item and the other's in a plane's order, with the winner's first. It also does the reverse.
    #[inline(always)]
    pub fn reorder<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        match self {
            Self::Winner => [first, second],
            Self::Loser => [second, first],
        }
    }
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Winner => Self::Loser,
            Self::Loser => Self::Winner,
        }
    }
}

/// For each set of a ring's points, its image under each symmetry in a byte of its own.
pub static IMAGES: [u64; 256] = images(false);
/// The same for the inverse of each symmetry.
pub static PREIMAGES: [u64; 256] = images(true);

const fn images(inverts: bool) -> [u64; 256] {
    let mut images = [0; 256];
    let mut cell = 0;
    while cell < 256 * SYMMETRIES {
        let (set, byte) = (cell / SYMMETRIES, cell % SYMMETRIES);
        let symmetry = if inverts {
            QUOTIENTS[byte][0] as usize
        } else {
            byte
        };
        images[set] |= (ring_image(symmetry, set as u8) as u64) << (8 * byte);
        cell += 1;
    }
    images
}

/// What one move does to the canonical pattern of one row.
#[derive(Clone, Copy)]
pub struct RowMove {
    /// The bytes of a tile in which the move is possible. A spoke lines up with the base ring
    /// under only some of the symmetries.
    pub bytes: u64,
    pub row: u8,
    /// The row that it leads to, and the symmetry that takes that row's pattern to the new one.
    pub next_row: u8,
    pub symmetry: u8,
    pub ends: [MoveEnd; 2],
}

/// The ring before a move, or after it.
#[derive(Clone, Copy)]
pub struct MoveEnd {
    /// The moving side's men.
    pub men: u8,
    /// Where the man that moves is, if it is in this ring, and whether it is in a mill along the
    /// ring.
    pub point: u8,
    pub is_in_mill: bool,
}

/// Moves that all leave the same kind of pattern in the ring.
#[derive(Default)]
pub struct RowMoves {
    pub next_kind: u8,
    pub moves: Vec<RowMove>,
}

/// One side's moves from every row of one kind.
pub struct KindMoves {
    /// The ring stays as it is.
    pub unchanged: RowMoves,
    pub slides: RowMoves,
    pub flights: RowMoves,
    pub arrivals: RowMoves,
    pub departures: RowMoves,
    /// The slides into this ring from each point of the base ring, and those out of it to each
    /// point.
    pub spoke_arrivals: [RowMoves; 8],
    pub spoke_departures: [RowMoves; 8],
}

/// One side's men in every column of one kind.
pub struct Columns {
    /// For each point of the first two rings, the bits in which the side holds the third ring's
    /// point on the same spoke. A point of the second ring is named as in its canonical pattern.
    pub on_spoke: Box<[[u64; MAX_STRIDE]; 16]>,
    /// The [`IMAGES`] of its men, and of those that stand in no mill of the ring.
    pub men: Vec<[u64; 2]>,
}

pub struct RingMoves {
    /// The points of a ring whose spoke is a mill through three rings.
    pub spoke_mills: u8,
    board: &'static RingBoard,
    rings: [&'static Ring; 3],
    kinds: [[OnceLock<Box<KindMoves>>; KINDS]; 2],
    columns: [[OnceLock<Columns>; KINDS]; 2],
}

impl RingMoves {
    pub fn new(board: &'static RingBoard) -> Box<Self> {
        Box::new(Self {
            spoke_mills: if board.rings() == 3 {
                board.spoke_steps()
            } else {
                0
            },
            board,
            rings: Shape::rings_of(board),
            kinds: [const { [const { OnceLock::new() }; KINDS] }; 2],
            columns: [const { [const { OnceLock::new() }; KINDS] }; 2],
        })
    }

    #[inline]
    pub fn of_kind(&self, side: Side, kind: u8) -> &KindMoves {
        self.kinds[side as usize][usize::from(kind)]
            .get_or_init(|| Box::new(self.list_moves(side, kind)))
    }

    #[inline]
    pub fn columns(&self, side: Side, kind: u8) -> &Columns {
        self.columns[side as usize][usize::from(kind)].get_or_init(|| self.list_columns(side, kind))
    }

    /// Those of a square's `men` that stand in no mill along it.
    #[inline(always)]
    pub fn outside_mills(&self, men: u8) -> u8 {
        men & !self.board.in_mills(Bitboard(men.into())).0 as u8
    }

    fn list_moves(&self, side: Side, kind: u8) -> KindMoves {
        let ring = self.rings[1];
        // Given a pattern's men and its free points, `changes` lists the points that each move
        // empties or fills, with the bytes in which it is possible.
        let list = |changes: &dyn Fn(u8, u8) -> Vec<(u8, u64)>| {
            let mut listed = RowMoves::default();
            for (class, row) in ring.classes(kind).iter().zip(0..) {
                let (before, free) = (
                    class.canonical[side as usize],
                    free_points(ring, class.canonical),
                );
                for (changed, bytes) in changes(before, free)
                    .into_iter()
                    .filter(|&(_, bytes)| bytes != 0)
                {
                    let next = ring.place(changed_pattern(class.canonical, side, changed));
                    listed.next_kind = next.kind;
                    listed.moves.push(RowMove {
                        bytes,
                        row,
                        next_row: next.class,
                        symmetry: next.symmetry,
                        ends: [before, before ^ changed].map(|men| MoveEnd {
                            men,
                            point: (men & changed).trailing_zeros() as u8,
                            is_in_mill: men & changed & !self.outside_mills(men) != 0,
                        }),
                    });
                }
            }
            // In this order, the rows that the moves lead to are read sequentially.
            listed.moves.sort_by_key(|listed| listed.next_row);
            listed
        };
        let each = |points: u8, bytes: &dyn Fn(usize) -> u64| -> Vec<_> {
            set_bits(points.into())
                .map(|point| (1 << point, bytes(point)))
                .collect()
        };
        let within = |reach: &dyn Fn(usize) -> u8| {
            list(&|men, free| {
                let from = |from| {
                    set_bits((reach(from) & free).into())
                        .map(move |to| (1 << from | 1 << to, u64::MAX))
                };
                set_bits(men.into()).flat_map(from).collect()
            })
        };
        KindMoves {
            unchanged: list(&|_, _| vec![(0, u64::MAX)]),
            slides: within(&|from| self.neighbours_in_second_ring(8 + from)),
            flights: within(&|_| u8::MAX),
            arrivals: list(&|_, free| each(free, &|_| u64::MAX)),
            departures: list(&|men, _| each(men, &|_| u64::MAX)),
            spoke_arrivals: std::array::from_fn(|base| {
                list(&|_, free| each(free, &|point| self.aligned(base, point)))
            }),
            spoke_departures: std::array::from_fn(|base| {
                list(&|men, _| each(men, &|point| self.aligned(base, point)))
            }),
        }
    }

    fn neighbours_in_second_ring(&self, point: usize) -> u8 {
        (self.board.neighbours(Point(point as u8)).0 >> 8) as u8
    }

    /// The bytes whose symmetry takes a point of the second ring next to a point of the base ring.
    fn aligned(&self, base: usize, point: usize) -> u64 {
        let neighbours = self.neighbours_in_second_ring(base);
        u64::from_le_bytes(std::array::from_fn(|symmetry| {
            let [image, _] = self.rings[1].image(symmetry, [1 << point, 0]);
            if image & neighbours == 0 { 0 } else { u8::MAX }
        }))
    }

    fn list_columns(&self, side: Side, kind: u8) -> Columns {
        let sets = self.rings[2]
            .classes(kind)
            .iter()
            .map(|class| class.canonical[side as usize]);
        let on_spoke = |point: usize| {
            let mut tiles = sets.clone().map(|men| {
                let images = IMAGES[usize::from(men)].to_le_bytes();
                u64::from_le_bytes(std::array::from_fn(|symmetry| {
                    let step = if point < 8 {
                        1 << point
                    } else {
                        ring_image(symmetry, 1 << (point - 8))
                    };
                    let holds = |bit: usize| images[bit] & step & self.spoke_mills != 0;
                    (0..SYMMETRIES).map(|bit| u8::from(holds(bit)) << bit).sum()
                }))
            });
            std::array::from_fn(|_| tiles.next().unwrap_or(0))
        };
        let images = |men| [men, self.outside_mills(men)].map(|set| IMAGES[usize::from(set)]);
        Columns {
            on_spoke: Box::new(std::array::from_fn(on_spoke)),
            men: sets.clone().map(images).collect(),
        }
    }
}

#[inline(always)]
pub fn free_points(ring: &Ring, [first, second]: Pattern) -> u8 {
    ring.all_points() & !(first | second)
}

/// A pattern in which one side has left or entered the `changed` points.
#[inline(always)]
pub fn changed_pattern([winner, loser]: Pattern, side: Side, changed: u8) -> Pattern {
    match side {
        Side::Winner => [winner ^ changed, loser],
        Side::Loser => [winner, loser ^ changed],
    }
}
