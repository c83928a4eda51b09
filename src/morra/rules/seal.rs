//! Sealed hands: a commitment that is shown first and opened later.

use std::fmt;

use sha2::{Digest, Sha256};

/// The SHA-256 of a [`Secret`]. It prints as lower-case hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret {
    pub balls: u8,
    pub nonce: String,
}

impl Secret {
    pub fn seal(&self) -> Seal {
        Seal(Sha256::digest(format!("{}:{}", self.balls, self.nonce)).into())
    }
}

/// Shows only the seal, so that no log can give a hand away.
impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({})", self.seal())
    }
}
