//! Finds out whether there is memory for a setting. A search that ran out could only abort.

use std::hint::black_box;
use std::io;
use std::sync::{RwLock, mpsc};
use std::thread;

use memmap2::MmapMut;

use crate::morris::STACK_BYTES;

/// What is kept free for the search's own thread, and for solving small games.
const SPARE_BYTES: usize = 32 << 20;
/// The most that each further thread of a search allocates.
const HEAP_BYTES: usize = 1 << 20;

/// Holds the memory that a search with so many threads will need, until the result is dropped.
pub fn reserve_for(threads: usize) -> io::Result<impl Sized> {
    // Pages that are never touched are only promised, not provided.
    MmapMut::map_anon(SPARE_BYTES + (threads - 1) * (STACK_BYTES + HEAP_BYTES))
}

/// Runs so many threads at once. Only that tells: the system limits their number, and an allocator
/// may set aside far more for a thread than the thread asks for.
pub fn try_threads(threads: usize) -> io::Result<()> {
    let _spare = reserve_for(1)?;
    let gate = &RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        for _ in 1..threads {
            // A thread that gets its stack and nothing more would abort as it starts.
            drop(MmapMut::map_anon(2 * (STACK_BYTES + HEAP_BYTES))?);
            let (started, has_started) = mpsc::channel();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, move || {
                let _heap = black_box(Vec::<u8>::with_capacity(HEAP_BYTES));
                let _ = started.send(());
                drop(gate.read());
            })?;
            has_started.recv().map_err(io::Error::other)?;
        }
        Ok(())
    })
}
