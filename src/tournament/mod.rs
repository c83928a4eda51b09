//! Matches between engines, and reports on them.
//!
//! `runner` takes slots from the `schedule` and has the `referee` play each with a `lineup` of
//! engines. The `scribe` makes the record. The `ledger` appends it to the `archive` and passes it,
//! as an `entry`, to the `stats`.

mod archive;
mod engine;
mod entrant;
mod entry;
mod exam;
mod fault;
mod ledger;
mod limits;
mod lineup;
mod openings;
mod referee;
mod runner;
mod schedule;
mod scribe;
mod stats;
mod words;

pub use archive::Archive;
pub use engine::{Log, Venue};
pub use entrant::Entrant;
pub use entry::Entry;
pub use exam::first_moves;
pub use limits::MAX_SECONDS;
pub use openings::Openings;
pub use runner::{Event, Match};
pub use schedule::{Format, Schedule, Shard};
pub use stats::{Report, Sprt, Standings};
