//! Checks that the machine has the memory, the threads or the file that an option asks for.
//!
//! An option can still be refused, whereas a search that ran out of memory could only abort.

#[cfg(not(feature = "protocol"))]
pub use bare::*;
#[cfg(feature = "protocol")]
pub use hosted::*;

/// The memory that is kept free for the main search thread, and for solving small games.
const SPARE_BYTES: usize = 32 << 20;

/// The checks for a build that runs on an operating system.
#[cfg(feature = "protocol")]
mod hosted {
    use std::fs::File;
    use std::hint::black_box;
    use std::io::{self, ErrorKind};
    use std::path::Path;
    use std::sync::{RwLock, mpsc};
    use std::thread;

    use memmap2::MmapMut;

    use super::SPARE_BYTES;
    use crate::morris::STACK_BYTES;
    pub use crate::storage::default_tables_folder;

    pub const HAS_FILES: bool = true;
    pub const HAS_THREADS: bool = true;
    pub const MAX_HASH_MEGABYTES: usize = 65_536;

    /// The most that each helper thread of a search allocates.
    const HEAP_BYTES: usize = 1 << 20;

    /// Reserves the memory that a search with this many threads will need, until the result is dropped.
    pub fn reserve_search_memory(threads: usize) -> io::Result<impl Sized> {
        // The pages are never touched, so they take address space and no real memory.
        MmapMut::map_anon(SPARE_BYTES + (threads - 1) * (STACK_BYTES + HEAP_BYTES))
    }

    /// Checks that this many threads can run at once, by starting them. No estimate would do: the system
    /// limits their number, and an allocator may reserve far more for a thread than it asks for.
    pub fn check_threads(threads: usize) -> io::Result<()> {
        let _spare = reserve_search_memory(1)?;
        let gate = &RwLock::new(());
        thread::scope(|scope| {
            let _closed = gate.write();
            for _ in 1..threads {
                // A thread that gets its stack and nothing more would abort as it starts.
                drop(MmapMut::map_anon(2 * (STACK_BYTES + HEAP_BYTES))?);
                let (started, has_started) = mpsc::channel();
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || {
                    let mut heap = Vec::<u8>::new();
                    let _ = started.send(black_box(&mut heap).try_reserve_exact(HEAP_BYTES));
                    drop(gate.read());
                })?;
                has_started.recv().map_err(io::Error::other)??;
            }
            Ok(())
        })
    }

    /// Reads a regular file. A pipe or a terminal could block the engine for ever, or take its commands.
    pub fn read_file<T, E: From<io::Error>>(
        path: &Path,
        read: impl FnOnce(File) -> Result<T, E>,
    ) -> Result<T, E> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not a file").into());
        }
        read(File::open(path)?)
    }

    /// A folder that does not exist yet will do, as it is made when something is stored.
    pub fn check_folder(path: &Path) -> io::Result<()> {
        if path.exists() && !path.is_dir() {
            return Err(io::Error::other("it is not a folder"));
        }
        match path.read_dir() {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

/// The checks for a build with one thread and no files, as in a browser.
#[cfg(not(feature = "protocol"))]
mod bare {
    use std::fs::File;
    use std::hint::black_box;
    use std::io;
    use std::path::{Path, PathBuf};

    use super::SPARE_BYTES;

    pub const HAS_FILES: bool = false;
    pub const HAS_THREADS: bool = false;
    /// WebAssembly has 4 GB at most, and the old table is held until the new one is made.
    pub const MAX_HASH_MEGABYTES: usize = 1024;

    pub fn default_tables_folder() -> Option<PathBuf> {
        None
    }

    pub fn reserve_search_memory(_threads: usize) -> io::Result<impl Sized> {
        let mut spare = Vec::<u8>::new();
        black_box(&mut spare).try_reserve_exact(SPARE_BYTES)?;
        Ok(spare)
    }

    pub fn check_threads(_threads: usize) -> io::Result<()> {
        Err(io::Error::other("this build has only one thread"))
    }

    pub fn read_file<T, E: From<io::Error>>(
        _: &Path,
        _: impl FnOnce(File) -> Result<T, E>,
    ) -> Result<T, E> {
        Err(no_files().into())
    }

    pub fn check_folder(_: &Path) -> io::Result<()> {
        Err(no_files())
    }

    fn no_files() -> io::Error {
        io::Error::other("this build reads no files")
    }
}
