//! Parallel search by simplified ABDADA: every thread searches the whole tree, and defers the moves
//! that another thread is searching just now. By the time it returns to them, the TT has their scores.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::ordering::{MoveHistory, MovePicker};
use super::tree::{Edge, GameTree, Node};

const SLOTS: usize = 1 << 12;

/// The nodes that some thread is searching. A lost or stale mark costs time, and changes no result.
pub struct BusyNodes(Vec<AtomicU64>);

/// Marks a node as busy until it is dropped.
struct BusyMark<'a>(&'a AtomicU64);

impl BusyNodes {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Marks the node, unless another thread has done so.
    #[inline]
    fn try_mark<T: GameTree>(&self, node: &Node<T::State>) -> Option<BusyMark<'_>> {
        let slot = &self.0[(T::hash(node) >> 32) as usize % SLOTS];
        (slot.load(Relaxed) != T::key(node)).then(|| {
            slot.store(T::key(node), Relaxed);
            BusyMark(slot)
        })
    }
}

impl Drop for BusyMark<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// A move to search now. Its node counts as busy for as long as this lives.
pub struct PickedMove<'a, E> {
    pub edge: E,
    /// Its place in the move ordering, from 0.
    pub index: usize,
    _mark: Option<BusyMark<'a>>,
}

/// A node's moves in the picker's order, except that deferred moves come last.
pub struct DeferringPicker<'a, E> {
    picker: MovePicker<E>,
    picked: usize,
    busy_nodes: Option<&'a BusyNodes>,
    deferred: ArrayVec<(E, usize), 32>,
}

impl<'a, E: Edge> DeferringPicker<'a, E> {
    /// Without `busy_nodes` it defers nothing.
    #[inline(always)]
    pub fn new(tt_move: Option<E>, busy_nodes: Option<&'a BusyNodes>) -> Self {
        Self {
            picker: MovePicker::new(tt_move),
            picked: 0,
            busy_nodes,
            deferred: ArrayVec::new(),
        }
    }

    /// As [`MovePicker::waiting`].
    #[inline(always)]
    pub fn waiting(&self) -> impl Iterator<Item = E> {
        self.picker.waiting()
    }

    #[inline(always)]
    pub fn next<T: GameTree<Edge = E>>(
        &mut self,
        tree: &T,
        history: &MoveHistory<E>,
        node: &Node<T::State>,
    ) -> Option<PickedMove<'a, E>> {
        while let Some(edge) = self.picker.next(tree, history, node) {
            let index = self.picked;
            self.picked += 1;
            // Every thread searches the first move, because the other moves need its score.
            let busy_nodes = self
                .busy_nodes
                .filter(|_| index > 0 && !self.deferred.is_full());
            match busy_nodes.map(|busy| busy.try_mark::<T>(&tree.child(node, edge))) {
                Some(None) => self.deferred.push((edge, index)),
                mark => {
                    return Some(PickedMove {
                        edge,
                        index,
                        _mark: mark.flatten(),
                    });
                }
            }
        }
        let (edge, index) = self.deferred.pop_at(0)?;
        Some(PickedMove {
            edge,
            index,
            _mark: None,
        })
    }
}
