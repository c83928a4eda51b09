//! The balls that two players show in a round.

use std::fmt;

/// A hand is 0 to 3 balls.
pub const HANDS: usize = 4;
/// Two hands add up to 0 to 6.
pub const SUMS: usize = 2 * HANDS - 1;

/// The two hands of a round. They print as `2+1`.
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
    pub fn of_role(self, role: usize) -> usize {
        usize::from([self.owner, self.rival][role])
    }

    pub fn sum(self) -> u8 {
        self.owner + self.rival
    }
}

impl fmt::Display for Hands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.owner, self.rival)
    }
}
