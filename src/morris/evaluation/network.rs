//! A small neural network: a sum of one row of weights for each feature, a hidden layer, and one output.
//!
//! The arithmetic is written lane by lane in a fixed order, so vector and portable code agree.

use bytemuck::{Pod, Zeroable};

use super::features::{Features, HEADS, Patterns, may_have_blocked_points};
use crate::morris::hardware::cpu::Cpu;
use crate::morris::hardware::decompress;
use crate::morris::rules::{Bitboard, FastRules, Layout};

pub const WIDTH: usize = 32;
pub const HIDDEN: usize = 16;
/// A row's weights are stored as whole multiples of this.
pub const WEIGHT_UNIT: f32 = 1.0 / 64.0;
const MAGIC_AND_VERSION: &[u8; 8] = b"MoriNet\x01";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [i8; WIDTH]);

/// The layers after the sum.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub weights: [[f32; HIDDEN]; WIDTH],
    pub biases: [f32; HIDDEN],
    pub output_weights: [f32; HIDDEN],
    pub output_bias: f32,
}

impl Head {
    /// The hidden layer's activations, and the output.
    #[inline(always)]
    pub fn forward(&self, cpu: impl Cpu, inputs: &[f32; WIDTH]) -> ([f32; HIDDEN], f32) {
        // With one running sum, each addition would have to wait for the one before.
        let mut sums = [self.biases, [0.0; HIDDEN], [0.0; HIDDEN], [0.0; HIDDEN]];
        for (inputs, weights) in inputs
            .as_chunks::<4>()
            .0
            .iter()
            .zip(self.weights.as_chunks::<4>().0)
        {
            for part in 0..4 {
                add_scaled(cpu, &mut sums[part], &weights[part], inputs[part]);
            }
        }
        let [mut hidden, second, mut third, fourth] = sums;
        add_scaled(cpu, &mut hidden, &second, 1.0);
        add_scaled(cpu, &mut third, &fourth, 1.0);
        add_scaled(cpu, &mut hidden, &third, 1.0);
        let mut terms = [0.0; HIDDEN];
        for lane in 0..HIDDEN {
            hidden[lane] = relu(hidden[lane]);
            terms[lane] = hidden[lane] * self.output_weights[lane];
        }
        (hidden, total(terms) + self.output_bias)
    }
}

#[inline(always)]
pub fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(cpu: impl Cpu, sum: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, terms) in sum.as_chunks_mut().0.iter_mut().zip(terms.as_chunks().0) {
        *sum = cpu.add_scaled(*sum, terms, scale);
    }
}

/// A horizontal sum, which adds one half onto the other. `N` is a power of two.
#[inline(always)]
pub fn total<const N: usize>(mut terms: [f32; N]) -> f32 {
    let mut half = N / 2;
    while half > 0 {
        for lane in 0..half {
            terms[lane] += terms[lane + half];
        }
        half /= 2;
    }
    terms[0]
}

pub struct Network {
    pub patterns: &'static Patterns,
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
    /// It was trained for rules that block points, and is of no use for others.
    pub sees_blocked_points: bool,
}

impl Network {
    /// About 1 for a won layout, 0 for a drawn one and -1 for a lost one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn predict(&self, cpu: impl Cpu, rules: FastRules, layout: Layout) -> f32 {
        self.forward(cpu, self.patterns.features(rules, layout))
    }

    /// As [`Self::predict`], under rules that may block points.
    #[inline(always)]
    pub fn predict_with_blocked(
        &self,
        cpu: impl Cpu,
        rules: FastRules,
        layout: Layout,
        blocked: Bitboard,
    ) -> f32 {
        if self.sees_blocked_points && may_have_blocked_points(layout) {
            let features = self.patterns.features_with_blocked(rules, layout, blocked);
            self.forward(cpu, features)
        } else {
            self.predict(cpu, rules, layout)
        }
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(always)]
    fn forward<const ROWS: usize>(&self, cpu: impl Cpu, features: Features<ROWS>) -> f32 {
        let mut sums = [0_i16; WIDTH];
        for row in features.rows {
            for (sum, weight) in sums.iter_mut().zip(self.rows[usize::from(row)].0) {
                *sum += i16::from(weight);
            }
        }
        let mut inputs = [0.0; WIDTH];
        for (input, sum) in inputs.iter_mut().zip(sums) {
            *input = f32::from(sum.max(0)) * WEIGHT_UNIT;
        }
        self.heads[features.head].forward(cpu, &inputs).1
    }

    /// The network's file: the magic and version, then one zstd frame of the rows and the heads,
    /// little-endian.
    #[cfg(feature = "lab")]
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut plain = bytemuck::cast_slice(&self.rows).to_vec();
        plain.extend(
            bytemuck::cast_slice::<_, f32>(&self.heads)
                .iter()
                .flat_map(|weight| weight.to_le_bytes()),
        );
        Ok([&MAGIC_AND_VERSION[..], &zstd::bulk::compress(&plain, 19)?].concat())
    }

    pub fn from_bytes(
        bytes: &[u8],
        patterns: &'static Patterns,
        sees_blocked_points: bool,
    ) -> Option<Self> {
        let (mut rows, mut heads) = (
            vec![Row::zeroed(); patterns.rows(sees_blocked_points)],
            vec![Head::zeroed(); HEADS],
        );
        let length = size_of_val(&rows[..]) + size_of_val(&heads[..]);
        let plain = decompress(bytes.strip_prefix(MAGIC_AND_VERSION)?, length);
        let plain = plain.filter(|plain| plain.len() == length)?;
        let (row_bytes, head_bytes) = plain.split_at(size_of_val(&rows[..]));
        bytemuck::cast_slice_mut(&mut rows).copy_from_slice(row_bytes);
        for (weight, &bytes) in bytemuck::cast_slice_mut::<_, f32>(&mut heads)
            .iter_mut()
            .zip(head_bytes.as_chunks().0)
        {
            *weight = f32::from_le_bytes(bytes);
        }
        Some(Self {
            patterns,
            rows,
            heads,
            sees_blocked_points,
        })
    }
}

/// The same arithmetic in WebAssembly's vectors. The compiler's own use of them is far slower.
#[cfg(target_feature = "simd128")]
mod simd128 {
    use std::arch::wasm32::{
        f32x4_add, f32x4_convert_i32x4, f32x4_mul, f32x4_pmax, f32x4_splat, i16x8_add,
        i16x8_bitmask, i16x8_extend_high_i8x16, i16x8_extend_low_i8x16, i16x8_gt, i16x8_splat,
        i32x4_extend_high_i16x8, i32x4_extend_low_i16x8, v128,
    };
    use std::array::from_fn;

    use bytemuck::cast;

    use super::{Cpu, Features, HIDDEN, Head, Network, WEIGHT_UNIT, WIDTH, total};

    const _: () = assert!(WIDTH <= 32, "a `u32` has a bit for each input");

    /// A number for each unit of the hidden layer.
    type Units = [v128; HIDDEN / 4];

    impl Network {
        #[inline(always)]
        pub(super) fn forward<const ROWS: usize>(
            &self,
            _: impl Cpu,
            features: Features<ROWS>,
        ) -> f32 {
            let mut sums = [[i16x8_splat(0); 2]; WIDTH / 16];
            for row in features.rows {
                let weights: [v128; WIDTH / 16] = cast(self.rows[usize::from(row)]);
                for ([low, high], weights) in sums.iter_mut().zip(weights) {
                    *low = i16x8_add(*low, i16x8_extend_low_i8x16(weights));
                    *high = i16x8_add(*high, i16x8_extend_high_i8x16(weights));
                }
            }
            let sums: [v128; WIDTH / 8] = cast(sums);
            let scaled = |sum| f32x4_mul(f32x4_convert_i32x4(sum), f32x4_splat(WEIGHT_UNIT));
            let inputs: [[v128; 2]; WIDTH / 8] = from_fn(|index| {
                let sum = sums[index];
                let (low, high) = (i32x4_extend_low_i16x8(sum), i32x4_extend_high_i16x8(sum));
                [scaled(low), scaled(high)]
            });
            let active = sums.into_iter().rfold(0, |active, sum| {
                active << 8 | u32::from(i16x8_bitmask(i16x8_gt(sum, i16x8_splat(0))))
            });
            forward(&self.heads[features.head], &cast(inputs), active)
        }
    }

    /// [`Head::forward`], with its four running sums made one after another, since no more fit in the
    /// registers. `active` has a bit for each positive input. The others count as 0, and would add nothing.
    #[inline(always)]
    fn forward(head: &Head, inputs: &[f32; WIDTH], active: u32) -> f32 {
        let sum = |part: u32, mut sum| {
            let mut left = active & (0x1111_1111 << part);
            while left != 0 {
                let input = left.trailing_zeros() as usize;
                let weights: Units = cast(head.weights[input]);
                let scale = f32x4_splat(inputs[input]);
                sum = add(sum, from_fn(|i| f32x4_mul(weights[i], scale)));
                left &= left - 1;
            }
            sum
        };
        let zeros = [f32x4_splat(0.0); HIDDEN / 4];
        let first_half = add(sum(0, cast(head.biases)), sum(1, zeros));
        let hidden = add(first_half, add(sum(2, zeros), sum(3, zeros)));
        let weights: Units = cast(head.output_weights);
        let terms: Units = from_fn(|i| f32x4_mul(f32x4_pmax(zeros[i], hidden[i]), weights[i]));
        total::<HIDDEN>(cast(terms)) + head.output_bias
    }

    #[inline(always)]
    fn add(one: Units, other: Units) -> Units {
        from_fn(|i| f32x4_add(one[i], other[i]))
    }
}
