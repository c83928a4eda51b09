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
    fn add_scaled(self, sum: Lanes, terms: &Lanes, scale: f32) -> Lanes {
        std::array::from_fn(|lane| sum[lane] + terms[lane] * scale)
    }

    #[inline]
    fn prefetch<T>(self, _: &T) {}
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use Portable as Tuned;
#[cfg(target_arch = "aarch64")]
pub use arm::Neon as Tuned;
#[cfg(target_arch = "x86_64")]
pub use x86::Avx2 as Tuned;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Portable {
    /// This architecture has no tuned code.
    pub fn detect() -> Option<Self> {
        None
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::{Cpu, Lanes, Portable};

    /// NEON. Only [`Self::detect`] can make a value of this type.
    #[derive(Clone, Copy, Debug)]
    pub struct Neon(());

    impl Neon {
        pub fn detect() -> Option<Self> {
            std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
        }
    }

    // The compiler already uses NEON for plain Rust.
    impl Cpu for Neon {
        #[inline]
        fn run<R>(self, code: impl FnOnce() -> R) -> R {
            code()
        }

        #[inline(always)]
        fn add_scaled(self, sum: Lanes, terms: &Lanes, scale: f32) -> Lanes {
            Portable.add_scaled(sum, terms, scale)
        }

        #[inline(always)]
        fn prefetch<T>(self, place: &T) {
            // SAFETY: a prefetch reads and changes nothing.
            unsafe {
                std::arch::asm!(
                    "prfm pldl1keep, [{}]",
                    in(reg) std::ptr::from_ref(place),
                    options(nostack, preserves_flags, readonly),
                );
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        _MM_HINT_T0, _mm_prefetch, _mm256_add_ps, _mm256_mul_ps, _mm256_set1_ps,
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
