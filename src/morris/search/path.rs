//! The line from the game's past to the node being searched, for spotting repetitions.

use super::score::MAX_PLY;
use crate::morris::rules::{Game, Layout};

/// How far back a search looks, which bounds its cost where no ply limit does.
const MEMORY: usize = 256;
/// Stands for an earlier position that may still come again without a draw.
const HARMLESS: u64 = 0;

#[derive(Clone)]
pub struct Path {
    keys: Vec<u64>,
    root: usize,
}

impl Path {
    pub fn new(game: &Game) -> Self {
        let last_chances = game.drawing_repetitions();
        let recent = game.repeatable_positions().take(MEMORY).enumerate();
        let mut keys: Vec<_> = recent
            .map(|(age, seen)| {
                let is_last_chance = last_chances.contains(&seen.state);
                if age == 0 || is_last_chance {
                    seen.layout().key()
                } else {
                    HARMLESS
                }
            })
            .collect();
        keys.reverse();
        let root = keys.len() - 1;
        keys.resize(root + MAX_PLY + 1, HARMLESS);
        Self { keys, root }
    }

    /// Notes the layout at `ply`, and says whether it ends the game by repetition or closes a
    /// cycle of the search's own, which gains nothing and so counts as a draw too.
    #[inline]
    pub fn repeats(&mut self, ply: usize, layout: Layout, clock: u32) -> bool {
        let here = self.root + ply;
        self.keys[here] = layout.key();
        let reach = here.min(clock as usize);
        (2..=reach / 2).any(|turns| self.keys[here - 2 * turns] == layout.key())
    }
}
