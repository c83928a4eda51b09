//! The tags that `match` both writes and reads.

/// The value of `Event`.
pub const EVENT: &str = crate::record::MATCH_EVENT;
/// Identifies the settings that the game was played under.
pub const MATCH_TAG: &str = "Match";
pub const SLOT_TAG: &str = crate::record::ROUND;
pub const START_TAG: &str = "GameStartTime";
pub const FORFEIT_TAG: &str = "Forfeit";
