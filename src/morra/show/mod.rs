//! Boards, games and solutions as people and GUIs see them.

mod drawing;
mod report;
mod svg;
mod view;

pub use report::rounded_up;
pub use view::StateView;
