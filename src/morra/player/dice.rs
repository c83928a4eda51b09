//! The randomness behind hands and nonces.

use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

use crate::morra::rules::MAX_PLAYERS;

/// A cryptographic stream for each seat, so that one seat's draws say nothing of another's.
#[derive(Debug)]
pub struct Dice([ChaCha20Rng; MAX_PLAYERS]);

impl Default for Dice {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Dice {
    /// Streams keyed by `seed`, or by the system's randomness if it is 0.
    pub fn new(seed: u64) -> Self {
        Self(std::array::from_fn(|seat| match seed {
            0 => rand::make_rng(),
            _ => ChaCha20Rng::from_seed(Sha256::digest(format!("{seed}:{seat}")).into()),
        }))
    }

    /// An index drawn in proportion to `weights`, of which one at least must be positive.
    pub fn pick(&mut self, seat: usize, weights: &[f64]) -> usize {
        let odds = WeightedIndex::new(weights).expect("a mix has a positive weight");
        self.0[seat].sample(odds)
    }

    pub fn nonce(&mut self, seat: usize) -> String {
        format!("{:032x}", self.0[seat].random::<u128>())
    }
}
