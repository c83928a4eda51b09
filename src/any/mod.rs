//! The one interface to both games, for the engine, the referee and records: tokens as text,
//! seats and an outcome. A third game would be a folder beside the two and an arm in each method.

mod either;
mod error;
mod outcome;
mod variant;

pub use either::{Game, Move};
pub use error::Error;
pub use outcome::{Outcome, Reason, Seat};
pub use variant::{Rules, Variant};
