//! Sealed hands: a commitment that is shown first and opened later.

use std::collections::VecDeque;
use std::fmt;

use sha2::{Digest, Sha256};

use super::position::Position;

/// How many of its seals the engine can still open.
const REMEMBERED: usize = 1024;

/// The SHA-256 of a [`Secret`]. It prints as lower-case hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal(pub [u8; 32]);

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        hex(&self.0).fmt(f)
    }
}

pub fn hex(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |f| bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")))
}

/// What a seal hides.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret {
    pub balls: u8,
    pub nonce: String,
}

impl Secret {
    pub(super) fn seal(&self) -> Seal {
        Seal(Sha256::digest(format!("{}:{}", self.balls, self.nonce)).into())
    }
}

/// Shows only the seal, so that no log can give a hand away.
impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({})", self.seal())
    }
}

/// A seal that the engine made, and what for.
#[derive(Debug)]
pub struct Sealed {
    pub seal: Seal,
    pub secret: Secret,
    pub seat: usize,
    pub position: Position,
}

/// The engine's latest seals, newest first.
#[derive(Debug, Default)]
pub struct Vault(VecDeque<Sealed>);

impl Vault {
    pub fn keep(&mut self, secret: Secret, seat: usize, position: Position) -> Seal {
        let hash = secret.seal();
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front(Sealed {
            seal: hash,
            secret,
            seat,
            position,
        });
        hash
    }

    pub fn find(&self, seal: Seal) -> Option<&Sealed> {
        self.0.iter().find(|kept| kept.seal == seal)
    }

    /// The newest seal of one seat, or of any.
    pub fn latest(&self, seat: Option<usize>) -> Option<&Sealed> {
        self.0
            .iter()
            .find(|kept| seat.is_none_or(|seat| kept.seat == seat))
    }
}
