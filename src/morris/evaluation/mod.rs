//! Guessing how good a layout is for the side to move.

pub mod features;
pub mod network;
mod plain;

use std::sync::{LazyLock, OnceLock};

use self::features::Patterns;
use self::network::Network;
use super::hardware::cpu::Cpu;
use super::rules::{FastRules, Layout};

/// The score of a layout that a network takes to be won.
const SURE_WIN: f32 = 300.0;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);

/// The weights for each variant that has them, as `moriarty lab train` wrote them.
static WEIGHTS: [(FastRules, &[u8]); 3] = [
    (FastRules::NINE, include_bytes!("nine.net")),
    (FastRules::TWELVE, include_bytes!("twelve.net")),
    (FastRules::LASKER, include_bytes!("lasker.net")),
];

#[derive(Clone, Copy)]
pub enum Evaluation {
    Plain,
    Learned(&'static Network),
}

impl Evaluation {
    /// The best one that there is for a variant.
    pub fn best_for(variant: FastRules) -> Self {
        static NETWORKS: [OnceLock<Option<Network>>; 3] = [const { OnceLock::new() }; 3];
        let trained = WEIGHTS
            .iter()
            .zip(&NETWORKS)
            .find(|((trained, _), _)| *trained == variant);
        let network = trained.and_then(|((_, bytes), network)| {
            network
                .get_or_init(|| Network::from_bytes(bytes, &PATTERNS))
                .as_ref()
        });
        network.map_or(Self::Plain, Self::Learned)
    }

    #[inline(always)]
    pub fn score(self, cpu: impl Cpu, variant: FastRules, layout: Layout) -> i32 {
        match self {
            Self::Plain => plain::evaluate(variant, layout),
            Self::Learned(network) => (network.predict(cpu, variant, layout) * SURE_WIN) as i32,
        }
    }
}
