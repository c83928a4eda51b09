//! From finished games to a report.

mod elo;
mod report;
mod sprt;
mod standings;

pub use report::Report;
pub use sprt::Sprt;
pub use standings::Standings;
