//! Boards, games and solutions as people and GUIs see them.

mod drawing;
mod json;
mod report;
mod svg;

pub use json::StateView;
pub use report::rounded_up;
