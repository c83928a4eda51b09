//! The index: where a position lies in a plane of one bit for each position.
//!
//! A position is a pattern of men on each of three rings. `ring` sorts the patterns into *classes*
//! under the symmetries of the square, and the classes into *kinds* by their counts of men.
//!
//! The board is first rotated or reflected so that the base ring's pattern is canonical. The three
//! rings' classes then name a *tile* of 64 bits. Within it, the second ring's symmetry picks the
//! byte and the third ring's picks the bit. The tiles that share a base class and the other two
//! kinds form a matrix, called a *block*. It has a row for each class of the second ring, and a
//! column for each class of the third.
//!
//! On three squares, swapping the second and the third ring is a symmetry too. It maps a block to
//! its transpose, which is called its *twin*. Only one of the two is kept.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use super::ring::{
    CENTRE, Class, KINDS, MISSING, PRODUCTS, Pattern, Place, QUOTIENTS, Ring, SQUARE, SYMMETRIES,
};
use crate::morris::rules::{Bitboard, RingBoard, set_bits};

/// One more than the most men that a side has.
pub const COUNTS: usize = RingBoard::MAX_POINTS / 2 + 1;

/// This is a power of two, so that a cheap mask can replace each bounds check.
const KIND_SLOTS: usize = KINDS.next_power_of_two();

/// The men of the winner and of the loser. A plane of wins puts the side to move first, and a
/// plane of losses puts it second.
pub type Men = [Bitboard; 2];

/// The layout of a plane for two counts of men.
#[derive(Debug)]
pub struct Shape {
    pub men: [u8; 2],
    pub rings: [&'static Ring; 3],
    pub groups: Vec<Group>,
    pub tiles: usize,
    pub blocks: usize,
    /// The first tile and the first block of each group, by the kinds of its first two rings.
    starts: Box<[[[u32; KIND_SLOTS]; KIND_SLOTS]; 2]>,
}

/// The blocks whose rings have the same three kinds. There is one for each base class.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub start: usize,
    pub kinds: [u8; 3],
    pub classes: [&'static [Class]; 3],
}

impl Group {
    pub fn block_tiles(&self) -> usize {
        self.classes[1].len() * self.classes[2].len()
    }

    pub fn tiles(&self) -> usize {
        self.classes[0].len() * self.block_tiles()
    }
}

/// A bit that stands for a position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Address {
    pub tile: u32,
    pub bit: u8,
    places: [Place; 3],
}

impl Shape {
    pub fn of(board: &RingBoard, men: [u8; 2]) -> &'static Self {
        static SHAPES: [[[OnceLock<Shape>; COUNTS]; COUNTS]; 3] =
            [const { [const { [const { OnceLock::new() }; COUNTS] }; COUNTS] }; 3];
        let [first, second] = men.map(usize::from);
        SHAPES[board.rings() - 1][first][second].get_or_init(|| Self::new(board, men))
    }

    pub fn rings_of(board: &RingBoard) -> [&'static Ring; 3] {
        match board.rings() {
            1 => [&SQUARE, &CENTRE, &MISSING],
            2 => [&SQUARE, &SQUARE, &MISSING],
            _ => [&SQUARE, &SQUARE, &SQUARE],
        }
    }

    #[expect(
        clippy::large_stack_arrays,
        reason = "it is 32 KiB, and goes straight into a box"
    )]
    fn new(board: &RingBoard, men: [u8; 2]) -> Self {
        let rings = Self::rings_of(board);
        let mut shape = Self {
            men,
            rings,
            groups: Vec::new(),
            tiles: 0,
            blocks: 0,
            starts: Box::new([[[0; KIND_SLOTS]; KIND_SLOTS]; 2]),
        };
        let kinds = |ring: usize| rings[ring].kinds.iter().zip(0_u8..);
        for (base, base_kind) in kinds(0) {
            for (second, second_kind) in kinds(1) {
                let rest =
                    [0, 1].map(|side| men[side].wrapping_sub(base.men[side] + second.men[side]));
                let Some((third, third_kind)) = kinds(2).find(|(kind, _)| kind.men == rest) else {
                    continue;
                };
                if shape.has_twins() && second_kind > third_kind {
                    continue;
                }
                let group = Group {
                    start: shape.tiles,
                    kinds: [base_kind, second_kind, third_kind],
                    classes: [&base.classes, &second.classes, &third.classes],
                };
                for (starts, start) in shape.starts.iter_mut().zip([shape.tiles, shape.blocks]) {
                    starts[usize::from(base_kind)][usize::from(second_kind)] = start as u32;
                }
                shape.blocks += base.classes.len();
                shape.tiles += group.tiles();
                shape.groups.push(group);
            }
        }
        shape
    }

    /// Whether a symmetry swaps the second and the third ring.
    #[inline(always)]
    pub fn has_twins(&self) -> bool {
        self.rings[2].points > 0
    }

    /// The first tile of the group whose first two rings have these kinds.
    #[inline(always)]
    pub fn start(&self, base_kind: u8, second_kind: u8) -> usize {
        self.starts[0][usize::from(base_kind) % KIND_SLOTS][usize::from(second_kind) % KIND_SLOTS]
            as usize
    }

    /// The number of that group's first block.
    #[cfg(feature = "solve")]
    #[inline(always)]
    pub fn first_block(&self, base_kind: u8, second_kind: u8) -> usize {
        self.starts[1][usize::from(base_kind)][usize::from(second_kind)] as usize
    }

    #[inline(always)]
    pub fn locate(&self, men: Men) -> Address {
        let pattern = |ring: usize| {
            [
                (men[0].0 >> (8 * ring)) as u8,
                (men[1].0 >> (8 * ring)) as u8,
            ]
        };
        let place = |ring: usize| self.rings[ring].place(pattern(ring));
        let (base, second, third) = (place(0), place(1), place(2));
        let order = |place: Place| u16::from(place.kind) << 8 | u16::from(place.class);
        let swaps = self.has_twins() & (order(second) > order(third));
        self.address([
            base,
            std::hint::select_unpredictable(swaps, third, second),
            std::hint::select_unpredictable(swaps, second, third),
        ])
    }

    #[inline(always)]
    fn address(&self, places: [Place; 3]) -> Address {
        let [base, second, third] = places;
        let row = u32::from(base.class) * u32::from(second.classes) + u32::from(second.class);
        let within = row * u32::from(third.classes) + u32::from(third.class);
        let turned = &QUOTIENTS[usize::from(base.symmetry) % SYMMETRIES];
        let turn = |place: Place| turned[usize::from(place.symmetry) % SYMMETRIES];
        Address {
            tile: self.start(base.kind, second.kind) as u32 + within,
            bit: turn(second) * 8 + turn(third),
            places,
        }
    }

    /// The bits of an address's tile that stand for the same position. There are several if a
    /// ring's pattern is symmetric.
    #[inline(always)]
    pub fn copies(&self, address: Address) -> u64 {
        let stabiliser = |ring: usize| {
            let place = address.places[ring];
            self.rings[ring].classes(place.kind)[usize::from(place.class)].stabiliser
        };
        copies([stabiliser(0), stabiliser(1), stabiliser(2)], address.bit)
    }

    /// The position's second address, if it has one. A block whose second and third kinds are the
    /// same is its own twin, and so holds each position twice.
    #[inline(always)]
    pub fn twin(&self, address: Address) -> Option<Address> {
        let [base, second, third] = address.places;
        (self.has_twins() && second.kind == third.kind).then(|| self.address([base, third, second]))
    }

    /// The one bit of the plane that a file keeps for a position.
    #[inline]
    pub fn stored_bit(&self, men: Men) -> usize {
        let address = self.locate(men);
        address.tile as usize * 64 + self.copies(address).trailing_zeros() as usize
    }

    #[inline(always)]
    pub fn tile(&self, number: usize) -> Tile<'_> {
        let group = &self.groups[self.groups.partition_point(|group| group.start <= number) - 1];
        let [_, rows, columns] = group.classes.map(|classes| classes.len() as u32);
        let within = (number - group.start) as u32;
        let row = within / columns;
        Tile {
            shape: self,
            group,
            indices: [row / rows, row % rows, within % columns].map(|index| index as usize),
        }
    }

    /// Visits a range of tiles, in order.
    #[inline(always)]
    pub fn for_each_tile(&self, tiles: Range<usize>, mut visit: impl FnMut(usize, Tile<'_>)) {
        let mut number = tiles.start;
        while number < tiles.end {
            let mut tile = self.tile(number);
            let [_, rows, columns] = tile.group.classes.map(<[Class]>::len);
            let end = tiles.end.min(tile.group.start + tile.group.tiles());
            while number < end {
                let [base, row, first] = tile.indices;
                for column in first..columns.min(first + end - number) {
                    tile.indices[2] = column;
                    visit(number, tile);
                    number += 1;
                }
                tile.indices = if row + 1 < rows {
                    [base, row + 1, 0]
                } else {
                    [base + 1, 0, 0]
                };
            }
        }
    }
}

/// One tile of a plane.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    shape: &'a Shape,
    group: &'a Group,
    /// Its block within the group, its row and its column.
    indices: [usize; 3],
}

impl Tile<'_> {
    #[inline(always)]
    fn class(self, ring: usize) -> Class {
        self.group.classes[ring][self.indices[ring]]
    }

    #[inline(always)]
    fn is_in_own_twin(self) -> bool {
        self.shape.has_twins() && self.group.kinds[1] == self.group.kinds[2]
    }

    /// The position that a bit stands for.
    #[inline(always)]
    pub fn men(self, bit: usize) -> Men {
        let turned = |ring: usize, symmetry| -> Pattern {
            self.shape.rings[ring].image(symmetry, self.class(ring).canonical)
        };
        let (base, second, third) = (
            self.class(0).canonical,
            turned(1, bit / 8),
            turned(2, bit % 8),
        );
        let side = |side: usize| {
            Bitboard(u32::from_le_bytes([
                base[side],
                second[side],
                third[side],
                0,
            ]))
        };
        [side(0), side(1)]
    }

    /// The bits that a file keeps: the lowest copy of each position, and none in a tile whose twin
    /// comes earlier.
    #[inline(always)]
    pub fn stored_bits(self) -> u64 {
        let group =
            |ring: usize| usize::from(SUBGROUPS.1[usize::from(self.class(ring).stabiliser)]);
        let is_kept = self.earlier_twin().is_none();
        LOWEST_COPIES[group(0)][group(1)][group(2)] & u64::from(is_kept).wrapping_neg()
    }

    /// If the tile's transpose comes earlier in its block, this says by how many tiles.
    #[inline(always)]
    pub fn earlier_twin(self) -> Option<usize> {
        let [_, row, column] = self.indices;
        (self.is_in_own_twin() && row > column)
            .then(|| (row - column) * (self.group.classes[2].len() - 1))
    }

    /// Some of the tile's bits, and the others that stand for the same positions.
    #[cfg(feature = "solve")]
    #[inline(always)]
    pub fn with_copies(self, bits: u64) -> u64 {
        let stabilisers = [
            self.class(0).stabiliser,
            self.class(1).stabiliser,
            self.class(2).stabiliser,
        ];
        if stabilisers == [1; 3] {
            return bits;
        }
        set_bits(bits).fold(0, |all, bit| all | copies(stabilisers, bit as u8))
    }

    /// How many positions each bit stands for, in 64ths, when all symmetric images are counted.
    #[cfg(feature = "solve")]
    #[inline(always)]
    pub fn weight(self) -> u64 {
        let halvings = |ring: usize| self.class(ring).stabiliser.count_ones().trailing_zeros();
        let has_other_twin = self.shape.has_twins() && !self.is_in_own_twin();
        512 << u32::from(has_other_twin) >> (halvings(0) + halvings(1) + halvings(2))
    }
}

/// The bits of a tile that are equivalent to `bit`, given the stabilisers of its three classes.
#[inline(always)]
fn copies([base, second, third]: [u8; 3], bit: u8) -> u64 {
    let mut copies = 0;
    for turn in set_bits(base.into()) {
        let coset = |stabiliser: u8, symmetry: u8| {
            let turned = PRODUCTS[turn % SYMMETRIES][usize::from(symmetry) % SYMMETRIES];
            COSETS[usize::from(stabiliser)][usize::from(turned) % SYMMETRIES]
        };
        copies |= spread(coset(second, bit / 8)) * u64::from(coset(third, bit % 8));
    }
    copies
}

/// Moves each bit of `bits` to the lowest bit of a byte of its own.
#[inline(always)]
const fn spread(bits: u8) -> u64 {
    let own_bits = (bits as u64 * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    (own_bits + 0x7F7F_7F7F_7F7F_7F7F) >> 7 & 0x0101_0101_0101_0101
}

/// `COSETS[set][last]` is the set of symmetries that apply a member of `set` and then `last`.
static COSETS: [[u8; SYMMETRIES]; 256] = {
    let mut cosets = [[0; SYMMETRIES]; 256];
    let mut cell = 0;
    while cell < 256 * 64 {
        let (set, last, first) = (cell / 64, cell / 8 % 8, cell % 8);
        cosets[set][last] |= ((set >> first & 1) as u8) << PRODUCTS[last][first];
        cell += 1;
    }
    cosets
};

/// The symmetries of the square have this many subgroups.
const SUBGROUP_COUNT: usize = 10;

/// Each subgroup as a set, and the number of each set that is one.
static SUBGROUPS: ([u8; SUBGROUP_COUNT], [u8; 256]) = {
    let (mut sets, mut numbers) = ([0; SUBGROUP_COUNT], [0; 256]);
    let (mut set, mut found) = (1, 0);
    while set < 256 {
        let (mut member, mut is_closed) = (0, true);
        while member < SYMMETRIES {
            is_closed &= set >> member & 1 == 0 || COSETS[set][member] as usize == set;
            member += 1;
        }
        if is_closed {
            (sets[found], numbers[set]) = (set as u8, found as u8);
            found += 1;
        }
        set += 1;
    }
    (sets, numbers)
};

type BySubgroup<T> = [T; SUBGROUP_COUNT];

/// For the stabilisers of a tile's three classes, the lowest copy of each position.
static LOWEST_COPIES: LazyLock<BySubgroup<BySubgroup<BySubgroup<u64>>>> = LazyLock::new(|| {
    let lowest = |stabilisers| {
        (0..64).fold(0, |kept, bit| {
            kept | 1 << copies(stabilisers, bit).trailing_zeros()
        })
    };
    let sets = SUBGROUPS.0;
    sets.map(|base| sets.map(|second| sets.map(|third| lowest([base, second, third]))))
});

#[cfg(all(test, feature = "solve"))]
mod tests {
    use super::{RingBoard, Shape, set_bits};
    use crate::morris::tablebase::slices::choose;

    #[test]
    fn a_plane_stores_each_position_where_its_images_are_found() {
        for (board, men) in [
            (RingBoard::GRID, [3, 2]),
            (RingBoard::TWO_SQUARES, [2, 3]),
            (RingBoard::THREE_SQUARES, [2, 2]),
        ] {
            let (shape, mut weight) = (Shape::of(board, men), 0);
            shape.for_each_tile(0..shape.tiles, |number, tile| {
                weight += 64 * tile.weight();
                for bit in set_bits(tile.stored_bits()) {
                    assert_eq!(shape.tile(number).men(bit), tile.men(bit));
                    for symmetry in 0..8 {
                        let image = tile.men(bit).map(|men| board.image(symmetry, men));
                        assert_eq!(shape.stored_bit(image), number * 64 + bit);
                    }
                }
            });
            let [first, second] = men.map(usize::from);
            let positions = choose(board.size(), first) * choose(board.size() - first, second);
            assert_eq!(weight, 64 * positions as u64);
        }
    }
}
