//! Gauss-Seidel sweeps on many threads, by level scheduling.
//!
//! A sweep updates states in a given order. Each update reads the new values of the successors that
//! come earlier in that order, and the old values of the others. A state's *level* is one more than
//! the highest level among its earlier successors, so the states of one level can all be updated at
//! once. The arithmetic is exactly that of a sequential sweep.

use super::graph::Graph;
use super::linear::max_of;
use super::monitor::{Monitor, StopFlag, Stopped};
use super::parallel;
use crate::morra::rules::SUMS;

/// The states in one task, so that it takes some tens of microseconds. The stop flag is polled
/// before each task.
pub const CHEAP_UPDATES: usize = 512;
pub const COSTLY_UPDATES: usize = 64;
/// The states that one task of [`Scatter::run`] adds to.
const SCATTER_BLOCK: usize = 1024;
const NONE: u32 = u32::MAX;

/// The order of a sweep. A state's *index* is its place in that order, which is sorted by level.
///
/// A sweep works on a vector of *slots*: first the old values by index, then the constant values of
/// the successors that are not swept, and then the new values by index.
pub struct Schedule {
    states: Vec<usize>,
    /// By index, the state's place in the sequential order.
    ranks: Vec<u32>,
    /// The index after each level's last.
    level_ends: Vec<usize>,
    /// By index, the slot to read for each sum.
    successors: Vec<[u32; SUMS]>,
    /// The states that are read but not swept.
    constants: Vec<usize>,
}

/// What one update can read.
pub struct SweepNode<'a, T> {
    pub index: usize,
    successors: &'a [u32; SUMS],
    slots: &'a [T],
}

impl<'a, T> SweepNode<'a, T> {
    /// The state's own value before this sweep.
    #[inline]
    pub fn old(&self) -> &'a T {
        &self.slots[self.index]
    }

    /// The value of the state that each sum leads to.
    #[inline]
    pub fn successors(&self) -> [&'a T; SUMS] {
        std::array::from_fn(|sum| &self.slots[self.successors[sum] as usize])
    }

    /// Whether this sum leads back to the same state.
    #[inline]
    pub fn is_loop(&self, sum: usize) -> bool {
        self.successors[sum] as usize == self.index
    }
}

impl Schedule {
    /// The schedule whose sweeps give the same values as updating `order` in turn.
    pub fn new(graph: &Graph, order: &[usize], stop: StopFlag) -> Result<Self, Stopped> {
        // A state's level is 0 until its turn comes, so only earlier successors count.
        let mut levels = vec![0u32; graph.all_states()];
        let mut rank_of = vec![NONE; graph.all_states()];
        for (rank, &state) in (0..).zip(order) {
            stop.check()?;
            let below = graph.next[state].map(|next| levels[next as usize]);
            levels[state] = 1 + below.into_iter().fold(0, u32::max);
            rank_of[state] = rank;
        }
        let mut by_level = Vec::new();
        for &state in order {
            stop.check()?;
            let level = levels[state] as usize;
            by_level.resize_with(by_level.len().max(level), Vec::new);
            by_level[level - 1].push(state);
        }
        let (states, mut level_ends) = (by_level.concat(), Vec::new());
        for level in by_level {
            level_ends.push(level_ends.last().unwrap_or(&0) + level.len());
        }

        let mut slot_of = vec![NONE; graph.all_states()];
        for (index, &state) in (0..).zip(&states) {
            slot_of[state] = index;
        }
        let mut constants = Vec::new();
        for &state in order {
            stop.check()?;
            for next in graph.next[state] {
                if slot_of[next as usize] == NONE {
                    slot_of[next as usize] = (states.len() + constants.len()) as u32;
                    constants.push(next as usize);
                }
            }
        }
        let first_new = (states.len() + constants.len()) as u32;
        let successors = |&state: &usize| {
            graph.next[state].map(|next| {
                let is_earlier = rank_of[next as usize] < rank_of[state];
                slot_of[next as usize] + if is_earlier { first_new } else { 0 }
            })
        };
        Ok(Self {
            ranks: states.iter().map(|&state| rank_of[state]).collect(),
            successors: stop.collect(states.iter().map(successors))?,
            states,
            level_ends,
            constants,
        })
    }

    /// The number of states that are swept.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// The states that are swept, by index.
    pub fn states(&self) -> &[usize] {
        &self.states
    }

    /// The place of a state in the sequential order.
    #[inline]
    pub fn rank(&self, index: usize) -> usize {
        self.ranks[index] as usize
    }

    /// The slots for sweeps that start from `table`, which is by state.
    pub fn load<T: Copy>(&self, table: &[T]) -> Vec<T> {
        let states = self.states.iter().chain(&self.constants);
        states.chain(&self.states).map(|&s| table[s]).collect()
    }

    /// Copies values by index, such as the first of the slots, into a table by state.
    pub fn store<T: Copy>(&self, by_index: &[T], table: &mut [T]) {
        for (&state, &value) in self.states.iter().zip(by_index) {
            table[state] = value;
        }
    }

    /// Makes one sweep. `update` may change the state's own entry of `data`, which is by index. It
    /// returns the state's new value and a residual, of which the sweep returns the greatest.
    pub fn sweep<T: Copy + Send + Sync, D: Send>(
        &self,
        slots: &mut [T],
        data: &mut [D],
        chunk_size: usize,
        monitor: &mut Monitor,
        update: impl Fn(SweepNode<T>, &mut D) -> (T, f64) + Sync,
    ) -> Result<f64, Stopped> {
        let stop = monitor.begin(self.len());
        let first_new = self.len() + self.constants.len();
        let (mut start, mut residual) = (0, 0.0);
        for &end in &self.level_ends {
            let (known, level) = slots[..first_new + end].split_at_mut(first_new + start);
            let task = |first: usize, values: &mut [T], data: &mut [D]| {
                let mut residual = 0.0;
                if stop.check().is_ok() {
                    for (index, (value, data)) in (first..).zip(values.iter_mut().zip(data)) {
                        let node = SweepNode {
                            index,
                            successors: &self.successors[index],
                            slots: known,
                        };
                        let (new, own_residual) = update(node, data);
                        (*value, residual) = (new, max_of([residual, own_residual]));
                    }
                }
                residual
            };
            let data = &mut data[start..end];
            let of_level = parallel::max_over_chunks(start, level, data, chunk_size, &task);
            (start, residual) = (end, max_of([residual, of_level]));
        }
        stop.check()?;
        let (old, new) = slots.split_at_mut(first_new);
        parallel::for_each_chunk(&mut old[..self.len()], 8 * CHEAP_UPDATES, |first, old| {
            old.copy_from_slice(&new[first..first + old.len()]);
        });
        Ok(residual)
    }
}

/// Lets every state add to its successors' totals, on many threads.
///
/// Floating-point addition is not associative. So each block of totals belongs to one task, which
/// goes through the states that lead into it in the sequential order.
pub struct Scatter {
    blocks: Vec<Vec<Source>>,
}

struct Source {
    index: u32,
    /// For each sum, the successor's place in the block, or a place past its end.
    targets: [u16; SUMS],
}

impl Scatter {
    pub fn new(graph: &Graph, schedule: &Schedule, stop: StopFlag) -> Result<Self, Stopped> {
        let mut rank_of = vec![None; graph.all_states()];
        let mut by_rank = vec![0; schedule.len()];
        for (index, &state) in schedule.states.iter().enumerate() {
            rank_of[state] = Some(schedule.ranks[index]);
            by_rank[schedule.rank(index)] = index as u32;
        }
        let mut blocks = Vec::new();
        blocks.resize_with(schedule.len().div_ceil(SCATTER_BLOCK), Vec::<Source>::new);
        for index in by_rank {
            stop.check()?;
            let successors = graph.next[schedule.states[index as usize]];
            for (sum, next) in successors.into_iter().enumerate() {
                let Some(rank) = rank_of[next as usize] else {
                    continue;
                };
                let block = &mut blocks[rank as usize / SCATTER_BLOCK];
                if block.last().is_none_or(|source| source.index != index) {
                    let targets = [u16::MAX; SUMS];
                    block.push(Source { index, targets });
                }
                let last = block.len() - 1;
                block[last].targets[sum] = (rank as usize % SCATTER_BLOCK) as u16;
            }
        }
        Ok(Self { blocks })
    }

    /// Sets `totals`, which are by rank, to `initial`. Then calls `add` with a state's index, some
    /// totals, and the place among them of each sum's successor. It must skip places past their end.
    pub fn run<T: Copy + Send + Sync>(
        &self,
        totals: &mut [T],
        initial: T,
        monitor: &mut Monitor,
        add: impl Fn(usize, &mut [T], [usize; SUMS]) + Sync,
    ) -> Result<(), Stopped> {
        let stop = monitor.begin(totals.len());
        parallel::for_each_chunk(totals, SCATTER_BLOCK, |first, totals| {
            if let (Ok(()), Some(block)) = (stop.check(), self.blocks.get(first / SCATTER_BLOCK)) {
                totals.fill(initial);
                for source in block {
                    let targets = std::array::from_fn(|sum| usize::from(source.targets[sum]));
                    add(source.index as usize, totals, targets);
                }
            }
        });
        stop.check()
    }
}

#[cfg(test)]
mod tests {
    use super::{Graph, Monitor, Scatter, Schedule, parallel};
    use crate::morra::rules::{Board, Direction};
    use crate::morra::solver::tests::graph;

    /// A sum that depends on the order of its terms.
    fn hash(total: u64, term: u64) -> u64 {
        total.wrapping_mul(1_000_003).wrapping_add(term)
    }

    fn schedule(graph: &Graph) -> Schedule {
        Monitor::run_to_end(|monitor| Schedule::new(graph, &graph.recurrent, monitor.stop_flag()))
    }

    #[test]
    fn a_sweep_gives_what_updating_the_states_in_turn_does() {
        let graph = graph(&Board::built_in(), 3, Direction::Clockwise);
        let mut expected: Vec<u64> = (0..graph.all_states() as u64).collect();
        let mut found = expected.clone();
        let schedule = schedule(&graph);
        let mut slots = schedule.load(&found);
        for _ in 0..3 {
            for &state in &graph.recurrent {
                let successors = graph.next[state].map(|next| expected[next as usize]);
                expected[state] = successors.into_iter().fold(expected[state], hash);
            }
            parallel::with_threads(graph.live_states(), || {
                Monitor::run_to_end(|monitor| {
                    let data = &mut vec![(); schedule.len()];
                    schedule.sweep(&mut slots, data, 16, monitor, |node, ()| {
                        let successors = node.successors().into_iter().copied();
                        (successors.fold(*node.old(), hash), 0.0)
                    })
                })
            });
        }
        schedule.store(&slots, &mut found);
        assert!(found == expected);
    }

    #[test]
    fn a_scatter_adds_in_the_sequential_order() {
        let graph = graph(&Board::built_in(), 3, Direction::Anticlockwise);
        let mut expected = vec![1; graph.all_states()];
        for &state in &graph.recurrent {
            for next in graph.next[state] {
                expected[next as usize] = hash(expected[next as usize], state as u64);
            }
        }
        let schedule = schedule(&graph);
        let mut found = vec![0; schedule.len()];
        parallel::with_threads(graph.live_states(), || {
            Monitor::run_to_end(|monitor| {
                let scatter = Scatter::new(&graph, &schedule, monitor.stop_flag())?;
                scatter.run(&mut found, 1, monitor, |index, totals, targets| {
                    for target in targets {
                        if let Some(total) = totals.get_mut(target) {
                            *total = hash(*total, schedule.states()[index] as u64);
                        }
                    }
                })
            });
        });
        assert!(graph.recurrent.iter().map(|&s| expected[s]).eq(found));
    }
}
