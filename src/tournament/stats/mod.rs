//! From finished games to a report: the `standings` count them, `elo` and `sprt` judge the counts,
//! and `report` prints the result.

mod elo;
mod report;
mod sprt;
mod standings;

pub use report::MatchReport;
pub use sprt::Sprt;
pub use standings::Standings;
