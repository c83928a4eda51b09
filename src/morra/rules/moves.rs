//! Moves: starting places, hands, and the commitment scheme that lets hands be shown in turn.

use std::fmt;

use sha2::{Digest, Sha256};

use super::board::Place;
use crate::morra::error::Error;

/// The number of different hands, which are 0 to 3 balls.
pub(crate) const HANDS: usize = 4;
/// The number of different sums of two hands, which are 0 to 6.
pub(crate) const SUMS: usize = 2 * HANDS - 1;
pub(super) const MAX_NONCE_LENGTH: usize = 64;

/// A move. It parses from and prints as the text that is given with each kind.
///
/// A round is either one move with both hands, or three moves in which nobody has to be trusted:
/// the owner commits to a hand, the rival answers openly, and the owner reveals.
///
/// ```
/// use moriarty::morra::{Hands, Move};
///
/// assert_eq!("2+1".parse(), Ok(Move::Round(Hands { owner: 2, rival: 1 })));
/// assert_eq!(Move::Answer(3).to_string(), "3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A starting place: `a5`.
    Start(Place),
    /// A whole round: `2+1`.
    Round(Hands),
    /// Step 1 of a round in three steps, the owner's commitment: `seal:HASH`.
    Commit(Commitment),
    /// Step 2, the rival's number of balls: `1`.
    Answer(u8),
    /// Step 3, the secret behind the commitment: `open:N:NONCE`.
    Reveal(Secret),
}

/// The two hands of a round, each of 0 to 3 balls. They print as `2+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hands {
    /// The balls of the player whose piece moves.
    pub owner: u8,
    /// The balls of the next player.
    pub rival: u8,
}

impl Hands {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..HANDS as u8).flat_map(|owner| (0..HANDS as u8).map(move |rival| Self { owner, rival }))
    }

    /// The owner's balls for role 0, and the rival's for role 1.
    pub(crate) fn of_role(self, role: usize) -> usize {
        usize::from([self.owner, self.rival][role])
    }

    pub(crate) fn sum(self) -> u8 {
        self.owner + self.rival
    }
}

pub(super) fn is_hand(balls: u8) -> bool {
    usize::from(balls) < HANDS
}

/// The SHA-256 of a [`Secret`], which the protocol calls a seal. It prints as lower-case hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Commitment(pub(super) [u8; 32]);

/// A hand, and the nonce that keeps its [`Commitment`] from being guessed.
///
/// ```
/// use moriarty::morra::{Board, Game, Move, Secret};
///
/// let mut game = Game::from_fen(Board::built_in(), "morra a1,a6 1 cw 0")?;
/// let secret = Secret::new(2, "4f0c9be1d27a63588e10c7b2a95d3e46")?;
/// game.play(Move::Commit(secret.commitment()))?;
/// game.play(Move::Answer(1))?;
/// game.play(Move::Reveal(secret))?;
/// assert_eq!(game.position().to_string(), "morra a4,a6 2 cw 1");
/// # Ok::<(), moriarty::morra::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret {
    pub(crate) balls: u8,
    pub(crate) nonce: String,
}

impl Secret {
    /// Hides 0 to 3 balls behind a nonce of 1 to 64 of `0-9a-z`, which must be random and used once.
    ///
    /// # Errors
    /// If the hand or the nonce is outside those limits.
    pub fn new(balls: u8, nonce: &str) -> Result<Self, Error> {
        if !is_hand(balls) {
            return Err(Error::Hand(balls));
        }
        if !(1..=MAX_NONCE_LENGTH).contains(&nonce.len()) || !nonce.chars().all(is_nonce_char) {
            return Err(Error::Nonce);
        }
        let nonce = nonce.to_owned();
        Ok(Self { balls, nonce })
    }

    /// The hidden hand.
    #[must_use]
    pub fn balls(&self) -> u8 {
        self.balls
    }

    /// The random text that is hashed with it.
    #[must_use]
    pub fn nonce(&self) -> &str {
        &self.nonce
    }

    /// The hash of the text `BALLS:NONCE`.
    #[must_use]
    pub fn commitment(&self) -> Commitment {
        Commitment(Sha256::digest(format!("{}:{}", self.balls, self.nonce)).into())
    }
}

/// Shows only the commitment, so that no log can give a hand away.
impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({})", self.commitment())
    }
}

pub(super) fn is_nonce_char(c: char) -> bool {
    c.is_ascii_digit() || c.is_ascii_lowercase()
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(place) => place.fmt(f),
            Self::Round(hands) => hands.fmt(f),
            Self::Commit(commitment) => write!(f, "seal:{commitment}"),
            Self::Answer(balls) => balls.fmt(f),
            Self::Reveal(Secret { balls, nonce }) => write!(f, "open:{balls}:{nonce}"),
        }
    }
}

impl fmt::Display for Hands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.owner, self.rival)
    }
}

impl fmt::Display for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        hex(&self.0).fmt(f)
    }
}

pub(crate) fn hex(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |f| bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")))
}
