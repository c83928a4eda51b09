//! Sharing out work: a thread puts off the moves that another is searching just now.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::node::Node;
use super::ordering::{History, Picker};
use crate::morris::rules::{FastRules, Layout, PackedMove};

const SLOTS: usize = 1 << 12;

/// The nodes being searched. Only a hint: a lost or stale claim costs time, and changes no result.
pub struct Claims(Vec<AtomicU64>);

/// Ends when it is dropped.
struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Nothing, if another thread has the node.
    #[inline]
    fn claim(&self, layout: Layout) -> Option<Claim<'_>> {
        let slot = &self.0[(layout.hash() >> 32) as usize % SLOTS];
        (slot.load(Relaxed) != layout.key()).then(|| {
            slot.store(layout.key(), Relaxed);
            Claim(slot)
        })
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// A move to search now.
pub struct Task<'a> {
    pub played: PackedMove,
    /// How many moves the picker put before it.
    pub earlier: usize,
    _claim: Option<Claim<'a>>,
}

/// A node's moves in the picker's order, except that those claimed by another thread come last.
pub struct Agenda<'a> {
    picker: Picker,
    picked: usize,
    claims: Option<&'a Claims>,
    deferred: ArrayVec<(PackedMove, usize), 32>,
}

impl<'a> Agenda<'a> {
    #[inline(always)]
    pub fn new(node: Node, hint: Option<PackedMove>, claims: Option<&'a Claims>) -> Self {
        Self {
            picker: Picker::new(node.layout, hint),
            picked: 0,
            claims,
            deferred: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn next(&mut self, variant: FastRules, history: &History, node: Node) -> Option<Task<'a>> {
        while let Some(played) = self.picker.next(variant, history, node.ply) {
            let earlier = self.picked;
            self.picked += 1;
            // Every thread searches the first move, as the others need its score.
            let claims = self
                .claims
                .filter(|_| earlier > 0 && !self.deferred.is_full());
            match claims.map(|claims| claims.claim(node.layout.after(played))) {
                Some(None) => self.deferred.push((played, earlier)),
                claim => {
                    return Some(Task {
                        played,
                        earlier,
                        _claim: claim.flatten(),
                    });
                }
            }
        }
        let (played, earlier) = self.deferred.pop_at(0)?;
        Some(Task {
            played,
            earlier,
            _claim: None,
        })
    }
}
