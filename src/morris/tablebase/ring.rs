//! The patterns of men on one ring of a board, sorted into classes under the symmetries of the square.
//!
//! A ring has only 6,561 patterns, so everything about them is looked up.

use std::sync::LazyLock;

use crate::morris::rules::ring_image;

/// The four rotations, and then the four reflections.
pub const SYMMETRIES: usize = 8;
/// How many ways there are to choose two counts of men for one ring.
pub const KINDS: usize = 45;

/// There is room for each pattern of a ring. It is a power of two, so that a cheap mask can replace
/// each bounds check.
const PLACES: usize = 3_usize.pow(8).next_power_of_two();

/// `PRODUCTS[a][b]` is the symmetry that applies `b` and then `a`.
pub static PRODUCTS: [[u8; SYMMETRIES]; SYMMETRIES] = multiplication_table(false);
/// `QUOTIENTS[a][b]` is the symmetry that applies `b` and then undoes `a`.
pub static QUOTIENTS: [[u8; SYMMETRIES]; SYMMETRIES] = multiplication_table(true);

const fn multiplication_table(divides: bool) -> [[u8; SYMMETRIES]; SYMMETRIES] {
    // Each symmetry takes this pair of points somewhere else, so its image tells them apart.
    const PAIR: u8 = 0b11;
    let mut table = [[0; SYMMETRIES]; SYMMETRIES];
    let mut cell = 0;
    while cell < SYMMETRIES.pow(3) {
        let (a, b, product) = (cell / 64, cell / 8 % 8, cell % 8);
        if ring_image(a, ring_image(b, PAIR)) == ring_image(product, PAIR) {
            if divides {
                table[a][product] = b as u8;
            } else {
                table[a][b] = product as u8;
            }
        }
        cell += 1;
    }
    table
}

/// The points of a ring that each of the two sides holds.
pub type Pattern = [u8; 2];

/// The patterns that the symmetries map to each other.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// The smallest of them.
    pub canonical: Pattern,
    /// The symmetries that leave the canonical pattern as it is, one bit each.
    pub stabiliser: u8,
}

/// The classes that have the same two counts of men, in ascending order.
#[derive(Debug)]
pub struct Kind {
    pub men: [u8; 2],
    pub classes: Vec<Class>,
}

/// Where a pattern belongs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
pub struct Place {
    pub kind: u8,
    pub class: u8,
    /// How many classes its kind has.
    pub classes: u8,
    /// A symmetry that takes the canonical pattern to this one.
    pub symmetry: u8,
}

#[derive(Debug)]
pub struct Ring {
    /// A square has eight points, and the centre of the 3x3 board one. A missing ring has none.
    pub points: u8,
    /// The kinds with fewer classes come first.
    pub kinds: Vec<Kind>,
    places: Box<[Place; PLACES]>,
}

pub static SQUARE: LazyLock<Ring> = LazyLock::new(|| Ring::new(8));
pub static CENTRE: LazyLock<Ring> = LazyLock::new(|| Ring::new(1));
pub static MISSING: LazyLock<Ring> = LazyLock::new(|| Ring::new(0));

/// A set of points, read as the digits of a number in base 3.
static TERNARY: [u16; 256] = {
    let mut numbers = [0; 256];
    let mut set = 1;
    while set < 256 {
        numbers[set] = numbers[set / 2] * 3 + set as u16 % 2;
        set += 1;
    }
    numbers
};

#[inline(always)]
fn number([first, second]: Pattern) -> usize {
    usize::from(TERNARY[usize::from(first)] + 2 * TERNARY[usize::from(second)]) % PLACES
}

impl Ring {
    #[expect(
        clippy::large_stack_arrays,
        reason = "it is 32 KiB, and goes straight into a box"
    )]
    fn new(points: u8) -> Self {
        let counts =
            (0..=points).flat_map(|first| (0..=points - first).map(move |men| [first, men]));
        let mut ring = Self {
            points,
            kinds: Vec::new(),
            places: Box::new([Place::default(); PLACES]),
        };
        let mut kinds: Vec<_> = counts.map(|men| ring.kind_with(men)).collect();
        kinds.sort_by_key(|kind| (kind.classes.len(), kind.men));
        for (Kind { classes, .. }, kind) in kinds.iter().zip(0..) {
            for (Class { canonical, .. }, class) in classes.iter().zip(0..) {
                for symmetry in (0..SYMMETRIES).rev() {
                    let pattern = ring.image(symmetry, *canonical);
                    ring.places[number(pattern)] = Place {
                        kind,
                        class,
                        classes: classes.len() as u8,
                        symmetry: symmetry as u8,
                    };
                }
            }
        }
        Self { kinds, ..ring }
    }

    fn kind_with(&self, men: [u8; 2]) -> Kind {
        let [firsts, seconds] = men.map(|men| {
            let sets = (0..=self.all_points()).filter(|set| set.count_ones() == u32::from(men));
            sets.collect::<Vec<_>>()
        });
        let mut classes = Vec::new();
        for &first in &firsts {
            for &second in seconds.iter().filter(|&second| first & second == 0) {
                let canonical = [first, second];
                let images = (0..SYMMETRIES).map(|symmetry| self.image(symmetry, canonical));
                if images.clone().all(|image| image >= canonical) {
                    let bits = images
                        .zip(0..)
                        .map(|(image, bit)| u8::from(image == canonical) << bit);
                    classes.push(Class {
                        canonical,
                        stabiliser: bits.sum(),
                    });
                }
            }
        }
        Kind { men, classes }
    }

    pub fn all_points(&self) -> u8 {
        ((1_u32 << self.points) - 1) as u8
    }

    #[inline(always)]
    pub fn image(&self, symmetry: usize, pattern: Pattern) -> Pattern {
        let [first, second] = pattern;
        if self.points == 8 {
            [ring_image(symmetry, first), ring_image(symmetry, second)]
        } else {
            pattern
        }
    }

    #[inline(always)]
    pub fn place(&self, pattern: Pattern) -> Place {
        self.places[number(pattern)]
    }

    #[inline(always)]
    pub fn classes(&self, kind: u8) -> &[Class] {
        &self.kinds[usize::from(kind)].classes
    }
}

#[cfg(test)]
mod tests {
    use super::{KINDS, SQUARE};

    #[test]
    fn every_pattern_is_an_image_of_its_class() {
        let pairs =
            (0..=u8::MAX).flat_map(|first| (0..=u8::MAX).map(move |second| [first, second]));
        for pattern in pairs.filter(|[first, second]| first & second == 0) {
            let place = SQUARE.place(pattern);
            let class = SQUARE.classes(place.kind)[usize::from(place.class)];
            assert_eq!(
                SQUARE.image(place.symmetry.into(), class.canonical),
                pattern
            );
        }
        // By Burnside's lemma: (3^8 + 2 * 3^2 + 3^4 + 4 * 3^5) / 8.
        let classes: usize = SQUARE.kinds.iter().map(|kind| kind.classes.len()).sum();
        assert_eq!((SQUARE.kinds.len(), classes), (KINDS, 954));
    }
}
