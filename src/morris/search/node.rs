//! A place in the tree that is searched.

use crate::morris::rules::{Layout, PackedMove};

#[derive(Clone, Copy)]
pub struct Node {
    pub layout: Layout,
    /// Plies since a placement or a capture.
    pub clock: u32,
    pub ply: usize,
}

impl Node {
    #[inline]
    pub fn after(self, played: PackedMove) -> Self {
        Self {
            layout: self.layout.after(played),
            clock: if played.is_zeroing() {
                0
            } else {
                self.clock.saturating_add(1)
            },
            ply: self.ply + 1,
        }
    }
}
