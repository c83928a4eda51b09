//! How a table is cut into blocks.

use crate::morris::tables::material::Material;

/// A page is this many words of a table. It is stored as one block for each [`Part`].
pub const PAGE_WORDS: usize = 512;
pub const PAGE_POSITIONS: usize = PAGE_WORDS * 64;

/// What a block holds for its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A bit for each position: a loss, blessed or not.
    Losses,
    /// A byte for each loss.
    Distances,
    /// A bit for each position: a win, cursed or not.
    Wins,
    /// A bit for each position: cursed or blessed.
    Slow,
}

impl Part {
    /// Moving-phase wins are not stored: a win is a position with a move to a loss.
    pub fn all_of(material: Material) -> &'static [Self] {
        if material.is_placing() {
            &[Self::Losses, Self::Wins, Self::Slow]
        } else {
            &[Self::Losses, Self::Distances]
        }
    }
}
