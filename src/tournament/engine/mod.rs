//! The engines of a match: their processes, and how they are spoken to.

mod dialect;
mod log;
mod options;
mod player;
mod process;
mod reply;

pub use dialect::Dialect;
pub use log::Log;
pub use player::{Answer, Player, Venue};
