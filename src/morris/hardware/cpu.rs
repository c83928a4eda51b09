//! The instruction sets that hot code is compiled for, and the choice among them at run time.
//!
//! Hot code is generic over [`Cpu`] and marked `#[inline(always)]`, so that [`tuned`] compiles
//! it with that processor's instructions.

/// The numbers that fit in one vector register.
pub type Lanes = [f32; 8];

/// An instruction set, with the operations that depend on it. Holding a value proves that the
/// processor supports it.
pub trait Cpu: Copy + Send + Sync {
    /// Runs `code`, compiled for this instruction set as far as it is inlined.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// The bits of `word` that `mask` selects, packed into the low bits, as by `pext`.
    fn extract(self, word: u64, mask: u64) -> u64;

    /// The low bits of `word`, spread over the bits of `mask`, as by `pdep`.
    fn deposit(self, word: u64, mask: u64) -> u64;

    /// `sum + terms * scale` in each lane, rounded after each of the two steps.
    fn add_scaled(self, sum: Lanes, terms: &Lanes, scale: f32) -> Lanes;

    /// Starts to bring `place` into the cache.
    fn prefetch<T>(self, place: &T);
}

/// Evaluates an expression with `$cpu` bound to the best instruction set of this processor.
macro_rules! with_best_cpu {
    (|$cpu:ident| $code:expr) => {
        match $crate::morris::hardware::cpu::Tuned::detect() {
            Some($cpu) => $code,
            None => {
                let $cpu = $crate::morris::hardware::cpu::Portable;
                $code
            }
        }
    };
}
pub(in crate::morris) use with_best_cpu;

/// Evaluates an expression as compiled for `$cpu`. A `return` leaves only the expression.
macro_rules! tuned {
    ($cpu:expr, $code:expr) => {
        $cpu.run(
            #[inline(always)]
            || $code,
        )
    };
}
pub(in crate::morris) use tuned;

/// Plain Rust, for any processor.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline]
    fn extract(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |packed, (run, gap)| packed | (word & run) >> gap)
    }

    #[inline]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |spread, (run, gap)| spread | word << gap & run)
    }

    #[inline]
    fn add_scaled(self, sum: Lanes, terms: &Lanes, scale: f32) -> Lanes {
        std::array::from_fn(|lane| sum[lane] + terms[lane] * scale)
    }

    #[inline]
    fn prefetch<T>(self, _: &T) {}
}

/// Each run of set bits, with the number of clear bits below it.
#[inline]
fn runs(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let (mut gap, mut end) = (0, 0);
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let carried = mask.wrapping_add(mask & mask.wrapping_neg());
            let run = mask & !carried;
            gap += mask.trailing_zeros() - end;
            end = carried.trailing_zeros();
            mask ^= run;
            (run, gap)
        })
    })
}

#[cfg(not(target_arch = "x86_64"))]
pub use Portable as Tuned;
#[cfg(target_arch = "x86_64")]
pub use x86::Avx2 as Tuned;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    /// This architecture has no tuned code.
    pub fn detect() -> Option<Self> {
        None
    }

    #[expect(clippy::unused_self, reason = "it stands in for a method that has one")]
    pub fn has_fast_extract(self) -> bool {
        false
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __cpuid, _MM_HINT_T0, _mm_prefetch, _mm256_add_ps, _mm256_mul_ps, _mm256_set1_ps,
        _pdep_u64, _pext_u64,
    };

    use super::{Cpu, Lanes};

    /// AVX2 with BMI1 and BMI2. Only [`Self::detect`] can make a value of this type.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            present.then_some(Self(()))
        }

        /// AMD processors before Zen 3 run `pext` and `pdep` slower than the portable loops.
        #[expect(
            clippy::unused_self,
            reason = "only a processor that has them can be asked"
        )]
        pub fn has_fast_extract(self) -> bool {
            const ZEN_3: u32 = 0x19;
            let is_amd = [*b"Auth", *b"Hygo"].contains(&__cpuid(0).ebx.to_le_bytes());
            let signature = __cpuid(1).eax;
            let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
            !is_amd || family >= ZEN_3
        }
    }

    impl Cpu for Avx2 {
        #[inline]
        fn run<R>(self, code: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn compiled<R>(code: impl FnOnce() -> R) -> R {
                code()
            }
            // SAFETY: `self` exists only where every one of those features was detected.
            unsafe { compiled(code) }
        }

        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only where BMI2 was detected.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn deposit(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only where BMI2 was detected.
            unsafe { _pdep_u64(word, mask) }
        }

        #[inline(always)]
        fn add_scaled(self, sum: Lanes, terms: &Lanes, scale: f32) -> Lanes {
            let (sum, terms) = (bytemuck::cast(sum), bytemuck::cast(*terms));
            // SAFETY: `self` exists only where AVX2 was detected.
            bytemuck::cast(unsafe {
                _mm256_add_ps(sum, _mm256_mul_ps(terms, _mm256_set1_ps(scale)))
            })
        }

        #[inline(always)]
        fn prefetch<T>(self, place: &T) {
            // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast()) }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{Cpu, Portable};
    use crate::morris::rules::set_bits;

    #[test]
    fn every_path_extracts_and_deposits_bit_by_bit() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for mask in [0, u64::MAX, 1 << 63]
            .into_iter()
            .chain(rng.random::<[u64; 32]>())
        {
            let word: u64 = rng.random();
            let packed: u64 = set_bits(mask)
                .enumerate()
                .map(|(low, high)| (word >> high & 1) << low)
                .sum();
            assert_eq!(Portable.extract(word, mask), packed);
            assert_eq!(Portable.deposit(packed, mask), word & mask);
            assert_eq!(with_best_cpu!(|cpu| cpu.extract(word, mask)), packed);
            assert_eq!(with_best_cpu!(|cpu| cpu.deposit(packed, mask)), word & mask);
        }
    }
}
