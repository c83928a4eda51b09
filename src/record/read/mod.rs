//! Reading records.
//!
//! Text travels one way: `lines` decodes it, `lexer` makes tokens, `reader` finds where each game
//! begins and ends, and `draft` gathers one game, whose `main_line` is played by the rules.

mod annotations;
mod builder;
mod lexer;
mod lines;
mod location;
mod main_line;
mod opener;
mod playok;
mod reader;
mod tag;
mod token;

pub use location::{Location, ReadResult, RecordError};
pub use reader::{InputFormat, read};
