//! The public Rust API, over types that are private and so free to change.

mod game;
mod serve;

pub use game::{Error, Game, Outcome};
pub use serve::serve;
