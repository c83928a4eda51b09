//! The solver's one inner loop, for AVX2, for NEON and in plain Rust: it permutes the bits of each
//! tile of a row, masks them, and ORs them into another row.

use crate::morris::hardware::cpu::{Cpu, Portable};
use crate::morris::tablebase::ring::{PRODUCTS, QUOTIENTS, SYMMETRIES};

/// Which version of the inner loop to run. Both write the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    /// The fastest that this processor supports.
    Best,
    Portable,
}

/// Evaluates an expression with `$simd` bound to an instruction set, and compiled for it.
macro_rules! with_simd {
    ($kernels:expr, |$simd:ident| $code:expr) => {{
        use $crate::morris::hardware::cpu::{Cpu, Portable, Tuned, tuned};
        match Tuned::detect().filter(|_| $kernels == $crate::morris::solver::Kernels::Best) {
            Some($simd) => tuned!($simd, $code),
            None => {
                let $simd = Portable;
                tuned!($simd, $code)
            }
        }
    }};
}
pub(super) use with_simd;

/// No vector holds more tiles than this.
pub const MAX_WIDTH: usize = 4;

/// The mask `base ^ (varying & columns[n])` for the nth tile of a row.
#[derive(Clone, Copy)]
pub struct RowMask<'a> {
    pub base: u64,
    pub varying: u64,
    pub columns: &'a [u64],
}

/// One row of tiles, and the permutation to apply to each.
#[derive(Clone, Copy)]
pub struct SourceRow<'a> {
    pub tiles: &'a [u64],
    /// All ones to take the complement of the tiles, and otherwise zero.
    pub complement: u64,
    pub permutation: &'a Permutation,
}

pub trait Simd: Cpu {
    /// How many tiles a vector holds.
    const WIDTH: usize;

    /// ORs a permuted and masked row into `to`, whose length is a multiple of the width. Unless
    /// `PERMUTES_BITS` is true, the bits within each byte stay where they are.
    fn or_row<const PERMUTES_BITS: bool>(
        self,
        to: &mut [u64],
        from: SourceRow<'_>,
        mask: RowMask<'_>,
    );
}

/// A permutation of a tile's bytes, and one of the bits within each byte.
pub struct Permutation {
    /// For each byte of two tiles, the byte that it comes from.
    #[cfg_attr(
        not(any(target_arch = "x86_64", target_arch = "aarch64")),
        expect(dead_code)
    )]
    bytes: [u8; 16],
    /// Where the bits of a byte's low half go, and those of its high half.
    #[cfg_attr(
        not(any(target_arch = "x86_64", target_arch = "aarch64")),
        expect(dead_code)
    )]
    nibbles: [[u8; 16]; 2],
    /// The same permutations as butterfly networks, for the portable code. The three stages swap
    /// pairs that are 1, 2 and 4 apart, and a stage's mask marks the lower item of each pair to
    /// swap.
    byte_swaps: [u64; 3],
    bit_swaps: [u64; 3],
}

/// `PERMUTATIONS[base][second]` maps a tile of the positions after a move to the tile of those
/// before it. After the move, the pattern on each of the first two rings is a symmetric image of a
/// canonical one, and `base` and `second` are those two symmetries.
pub static PERMUTATIONS: [[Permutation; SYMMETRIES]; SYMMETRIES] = {
    let mut table = [const { [const { Permutation::new(0, 0) }; SYMMETRIES] }; SYMMETRIES];
    let mut cell = 0;
    while cell < SYMMETRIES * SYMMETRIES {
        table[cell / 8][cell % 8] = Permutation::new(cell / 8, cell % 8);
        cell += 1;
    }
    table
};

impl Permutation {
    const fn new(base: usize, second: usize) -> Self {
        let (bits_from, mut bytes_from) = (QUOTIENTS[base], [0; SYMMETRIES]);
        let (mut bytes, mut nibbles) = ([0; 16], [[0; 16]; 2]);
        let mut cell = 0;
        while cell < 16 * 8 {
            let (nibble, to) = (cell / 8, cell % 8);
            let from = bits_from[to] as usize;
            nibbles[from / 4][nibble] |= (nibble as u8 >> (from % 4) & 1) << to;
            bytes_from[to] = PRODUCTS[from][second];
            (bytes[to], bytes[to + 8]) = (bytes_from[to], bytes_from[to] + 8);
            cell += 1;
        }
        Self {
            bytes,
            nibbles,
            byte_swaps: butterfly(bytes_from, 8, 0xFF),
            bit_swaps: butterfly(bits_from, 1, 0x0101_0101_0101_0101),
        }
    }
}

/// Routes a permutation of eight items through three stages of swaps. Item n covers the bits
/// `first << (n * spacing)`. Three stages are enough for every product of symmetries of the square.
const fn butterfly(from: [u8; 8], spacing: usize, first: u64) -> [u64; 3] {
    let mut masks = [0; 3];
    let mut to = 0;
    while to < 8 {
        let (mut at, mut stage) = (from[to] as usize, 0);
        // Rotations carry into the middle bit of an item's number, so that bit is settled last.
        while stage < 3 {
            let bit = STAGES[stage];
            if (at ^ to) >> bit & 1 != 0 {
                masks[bit] |= first << ((at & !(1 << bit)) * spacing);
                at ^= 1 << bit;
            }
            stage += 1;
        }
        to += 1;
    }
    masks
}

/// The order in which the stages of a butterfly network run.
const STAGES: [usize; 3] = [2, 0, 1];

/// Exchanges the bits in `mask` with those that lie `distance` above them.
#[inline(always)]
fn delta_swap(word: u64, mask: u64, distance: usize) -> u64 {
    let differences = (word ^ word >> distance) & mask;
    word ^ differences ^ differences << distance
}

/// Swaps the roles of a tile's bytes and bits.
#[inline(always)]
pub fn transpose(tile: u64) -> u64 {
    let tile = delta_swap(tile, 0x00AA_00AA_00AA_00AA, 7);
    let tile = delta_swap(tile, 0x0000_CCCC_0000_CCCC, 14);
    delta_swap(tile, 0x0000_0000_F0F0_F0F0, 28)
}

impl Simd for Portable {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn or_row<const PERMUTES_BITS: bool>(
        self,
        to: &mut [u64],
        from: SourceRow<'_>,
        mask: RowMask<'_>,
    ) {
        let (byte_swaps, bit_swaps) = (from.permutation.byte_swaps, from.permutation.bit_swaps);
        for ((to, &tile), column) in to.iter_mut().zip(from.tiles).zip(mask.columns) {
            let mut tile = tile ^ from.complement;
            for stage in STAGES {
                tile = delta_swap(tile, byte_swaps[stage], 8 << stage);
                if PERMUTES_BITS {
                    tile = delta_swap(tile, bit_swaps[stage], 1 << stage);
                }
            }
            *to |= tile & (mask.base ^ mask.varying & column);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm256_and_si256 as and, _mm256_broadcastsi128_si256, _mm256_or_si256 as or,
        _mm256_set1_epi8, _mm256_set1_epi64x, _mm256_shuffle_epi8 as look_up, _mm256_srli_epi16,
        _mm256_xor_si256 as xor,
    };

    use bytemuck::cast;

    use super::{RowMask, Simd, SourceRow};
    use crate::morris::hardware::cpu::Tuned;

    impl Simd for Tuned {
        const WIDTH: usize = 4;

        #[inline(always)]
        fn or_row<const PERMUTES_BITS: bool>(
            self,
            to: &mut [u64],
            from: SourceRow<'_>,
            mask: RowMask<'_>,
        ) {
            let (to, _) = to.as_chunks_mut::<4>();
            let (tiles, columns) = (
                from.tiles.as_chunks::<4>().0,
                mask.columns.as_chunks::<4>().0,
            );
            // SAFETY: `self` exists only where AVX2 was detected. No intrinsic here touches memory.
            unsafe {
                let bytes = _mm256_broadcastsi128_si256(cast(from.permutation.bytes));
                let low = _mm256_broadcastsi128_si256(cast(from.permutation.nibbles[0]));
                let high = _mm256_broadcastsi128_si256(cast(from.permutation.nibbles[1]));
                let complement = _mm256_set1_epi64x(from.complement as i64);
                let base = _mm256_set1_epi64x(mask.base as i64);
                let varying = _mm256_set1_epi64x(mask.varying as i64);
                let nibble = _mm256_set1_epi8(0xF);
                for ((to, &tiles), &columns) in to.iter_mut().zip(tiles).zip(columns) {
                    let mut tiles: __m256i = look_up(xor(cast(tiles), complement), bytes);
                    if PERMUTES_BITS {
                        let high_halves = and(_mm256_srli_epi16::<4>(tiles), nibble);
                        tiles = or(look_up(low, and(tiles, nibble)), look_up(high, high_halves));
                    }
                    let mask = xor(base, and(varying, cast(columns)));
                    *to = cast(or(cast(*to), and(tiles, mask)));
                }
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::{
        uint8x16_t, vandq_u8 as and, vdupq_n_u8, veorq_u8 as xor, vld1q_u8, vorrq_u8 as or,
        vqtbl1q_u8 as look_up, vshrq_n_u8, vst1q_u8,
    };

    use super::{RowMask, Simd, SourceRow};
    use crate::morris::hardware::cpu::Tuned;

    impl Simd for Tuned {
        const WIDTH: usize = 2;

        #[inline(always)]
        fn or_row<const PERMUTES_BITS: bool>(
            self,
            to: &mut [u64],
            from: SourceRow<'_>,
            mask: RowMask<'_>,
        ) {
            let (to, _) = to.as_chunks_mut::<2>();
            let (tiles, columns) = (
                from.tiles.as_chunks::<2>().0,
                mask.columns.as_chunks::<2>().0,
            );
            // SAFETY: `self` exists only where NEON was detected, and each load and store is of an
            // array of 16 bytes.
            unsafe {
                let load = |tiles: &[u64; 2]| -> uint8x16_t { vld1q_u8(tiles.as_ptr().cast()) };
                let bytes = vld1q_u8(from.permutation.bytes.as_ptr());
                let low = vld1q_u8(from.permutation.nibbles[0].as_ptr());
                let high = vld1q_u8(from.permutation.nibbles[1].as_ptr());
                let complement = load(&[from.complement; 2]);
                let (base, varying) = (load(&[mask.base; 2]), load(&[mask.varying; 2]));
                for ((to, tiles), columns) in to.iter_mut().zip(tiles).zip(columns) {
                    let mut tiles = look_up(xor(load(tiles), complement), bytes);
                    if PERMUTES_BITS {
                        let low_halves = and(tiles, vdupq_n_u8(0xF));
                        tiles = or(
                            look_up(low, low_halves),
                            look_up(high, vshrq_n_u8::<4>(tiles)),
                        );
                    }
                    let mask = xor(base, and(varying, load(columns)));
                    let merged = or(load(to), and(tiles, mask));
                    vst1q_u8(to.as_mut_ptr().cast(), merged);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{Kernels, PERMUTATIONS, PRODUCTS, QUOTIENTS, RowMask, Simd, SourceRow, transpose};

    #[test]
    fn every_kernel_moves_each_bit_as_the_symmetries_say() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for (base, second) in (0..64).map(|cell| (cell / 8, cell % 8)) {
            let [before, tiles, columns]: [[u64; 8]; 3] = rng.random();
            let [complement, fixed, varying] = [
                u64::from(base > second).wrapping_neg(),
                rng.random(),
                rng.random(),
            ];
            let expected: [u64; 8] = std::array::from_fn(|n| {
                let moved = (0..64).fold(0, |moved, bit| {
                    let byte = QUOTIENTS[base][usize::from(PRODUCTS[bit / 8][second])];
                    moved | (tiles[n] >> (byte * 8 + QUOTIENTS[base][bit % 8]) & 1) << bit
                });
                before[n] | (moved ^ complement) & (fixed ^ varying & columns[n])
            });
            for kernels in [Kernels::Best, Kernels::Portable] {
                let permutation = &PERMUTATIONS[base][second];
                let from = SourceRow {
                    tiles: &tiles,
                    complement,
                    permutation,
                };
                let mask = RowMask {
                    base: fixed,
                    varying,
                    columns: &columns,
                };
                let mut row = before;
                with_simd!(kernels, |simd| simd.or_row::<true>(&mut row, from, mask));
                assert_eq!(row, expected, "{kernels:?} {base} {second}");
            }
        }
    }

    #[test]
    fn a_transpose_swaps_bytes_and_bits() {
        assert!((0..64).all(|bit| transpose(1 << bit) == 1 << (bit % 8 * 8 + bit / 8)));
    }
}
