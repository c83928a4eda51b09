//! The verdict on one turn of a Morris game.

use super::line::{Line, Outlook};
use crate::morris::Color;

pub struct Turn {
    /// How many of the game's moves come before it.
    pub index: usize,
    pub number: u32,
    pub mover: Color,
    /// Both lines start in the position before the turn.
    pub played: Line,
    pub best: Line,
}

impl Turn {
    pub fn is_exact(&self) -> bool {
        self.played.worth.is_exact() && self.best.worth.is_exact()
    }

    /// The word for what the verdict rests on.
    pub fn basis(&self) -> &'static str {
        if self.is_exact() { "exact" } else { "search" }
    }

    /// Whether it changed the result.
    pub fn is_mistake(&self) -> bool {
        self.played.worth.falls_short_of(self.best.worth)
    }

    /// Whether it turned a win into a loss.
    pub fn is_blunder(&self) -> bool {
        (self.best.worth.outlook(), self.played.worth.outlook()) == (Outlook::Win, Outlook::Loss)
    }

    /// What is said of a mistake, after its move.
    pub fn verdict(&self) -> String {
        let Self { played, best, .. } = self;
        let (better, basis) = (&best.moves[0], self.basis());
        format!("{}, where {better} {} ({basis})", played.worth, best.worth)
    }

    /// Moves from this turn on, with their numbers as in PGN.
    pub fn numbered(&self, moves: &[String]) -> String {
        let words = moves.iter().enumerate().map(|(index, played)| {
            let ply = index as u64 + self.mover as u64;
            let number = u64::from(self.number) + ply / 2;
            match (ply % 2, index) {
                (0, _) => format!("{number}. {played}"),
                (_, 0) => format!("{number}... {played}"),
                _ => played.clone(),
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}
