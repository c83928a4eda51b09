//! Reading records.
//!
//! Text travels one way: `lines` decodes it, `lexer` makes tokens, `reader` finds where each game
//! begins and ends, and `draft` gathers one game, whose `main_line` is played by the rules.

mod draft;
mod fault;
mod lexer;
mod lines;
mod main_line;
mod notes;
mod opener;
mod playok;
mod reader;
mod tag;
mod token;

pub use fault::{BadRecord, Place, Reading};
pub use reader::{Layout, read};
