//! All of the solver's use of threads. Without the `parallel` feature the same tasks run in turn.
//!
//! Work is split in the same way whatever the number of threads, and no task reads what a
//! concurrent one writes. So the results are the same to the last bit.

use super::linear::max_of;

/// For a game with fewer states than this, starting threads costs more than it saves.
#[cfg(feature = "parallel")]
const MIN_STATES: usize = 2_000;

/// Runs `work` where [`for_each_chunk`] can use every core, if there are enough `states`. A caller
/// that is already in a rayon pool keeps it. If no thread can be started, `work` runs on this one.
#[cfg(feature = "parallel")]
pub fn with_threads<R: Send>(states: usize, work: impl FnOnce() -> R + Send) -> R {
    if states >= MIN_STATES
        && rayon::current_thread_index().is_none()
        && let Ok(pool) = rayon::ThreadPoolBuilder::new().build()
    {
        return pool.install(work);
    }
    work()
}

#[cfg(not(feature = "parallel"))]
pub fn with_threads<R: Send>(_states: usize, work: impl FnOnce() -> R + Send) -> R {
    work()
}

fn join(left: impl FnOnce() -> f64 + Send, right: impl FnOnce() -> f64 + Send) -> [f64; 2] {
    // Outside a pool, rayon would start its global one.
    #[cfg(feature = "parallel")]
    if rayon::current_thread_index().is_some() {
        return rayon::join(left, right).into();
    }
    [left(), right()]
}

/// Calls `task` on the chunks of `items`, each with the index of its first item.
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk_size: usize,
    task: impl Fn(usize, &mut [T]) + Sync,
) {
    let nothing = &mut vec![(); items.len()];
    max_over_chunks(0, items, nothing, chunk_size, &|start, chunk, _| {
        task(start, chunk);
        0.0
    });
}

/// Calls `task` on the chunks of two slices of equal length, and returns the greatest result.
/// The items are numbered from `start`, and `task` is given the number of its first.
pub fn max_over_chunks<A: Send, B: Send>(
    start: usize,
    first: &mut [A],
    second: &mut [B],
    chunk_size: usize,
    task: &(impl Fn(usize, &mut [A], &mut [B]) -> f64 + Sync),
) -> f64 {
    if first.len() <= chunk_size {
        return task(start, first, second);
    }
    let middle = first.len().div_ceil(chunk_size) / 2 * chunk_size;
    let (first, second) = (first.split_at_mut(middle), second.split_at_mut(middle));
    max_of(join(
        || max_over_chunks(start, first.0, second.0, chunk_size, task),
        || max_over_chunks(start + middle, first.1, second.1, chunk_size, task),
    ))
}
