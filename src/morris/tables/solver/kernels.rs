//! The choice of instruction set for a solve.

use crate::morris::hardware::cpu::Tuned;

/// Which code solves. Both write the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernels {
    /// The quickest that this processor has.
    Best,
    Portable,
}

impl Kernels {
    /// The vector instructions to use, if any.
    pub(super) fn tuned(self) -> Option<Tuned> {
        Tuned::detect().filter(|cpu| self == Self::Best && cpu.has_fast_extract())
    }
}
