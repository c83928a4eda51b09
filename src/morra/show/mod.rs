//! Boards, games and solutions as people and GUIs see them.

mod drawing;
mod json;
mod report;
mod svg;

pub use json::{MatrixView, StateView, ValuesView};
pub use report::rounded_up;
