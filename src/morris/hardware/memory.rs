//! Large blocks of zeroed memory, for the transposition table and the solver.

use std::io;
use std::sync::atomic::AtomicU64;

#[cfg(not(feature = "fs"))]
use heap as source;
#[cfg(feature = "fs")]
use mapped as source;

/// A block of words that starts zeroed, and is aligned to a cache line.
#[derive(Debug, Default)]
pub struct Words {
    pages: Option<source::Pages>,
    len: usize,
}

impl Words {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let pages = Some(source::allocate(
            len.max(1).saturating_mul(size_of::<u64>()),
        )?);
        Ok(Self { pages, len })
    }

    #[inline]
    pub fn get(&self) -> &[u64] {
        self.pages
            .as_ref()
            .map_or(&[], |pages| &bytemuck::cast_slice(pages)[..self.len])
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut [u64] {
        self.pages.as_mut().map_or(&mut [], |pages| {
            &mut bytemuck::cast_slice_mut(pages)[..self.len]
        })
    }

    /// The words, for several threads to write at once.
    pub fn share(&mut self) -> &[AtomicU64] {
        let words = self.get_mut();
        // SAFETY: the two types have the same layout, the block is aligned for both, and the
        // exclusive borrow keeps plain access away for as long as the result lives.
        unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
    }
}

/// How many of the `wanted` bytes this process could use, as far as the system tells.
pub fn available(wanted: u64) -> u64 {
    // A limit on the address space shows only when an allocation fails. Windows commits the pages
    // of such a trial allocation, which takes them from other processes. So the trial is no larger
    // than what is wanted.
    let most = wanted.min(source::free_bytes().unwrap_or(1 << 40));
    let trials = std::iter::successors(Some(most), |bytes| Some(bytes / 8 * 7));
    let mut trials = trials.take_while(|&bytes| bytes > 0);
    let fitting = trials.find(|&bytes| usize::try_from(bytes).is_ok_and(source::can_allocate));
    fitting.unwrap_or(0)
}

/// Memory straight from the operating system, which gets it back as soon as it is dropped.
#[cfg(feature = "fs")]
mod mapped {
    use std::io;

    use crate::morris::hardware::cgroup;

    pub type Pages = memmap2::MmapMut;

    pub fn allocate(bytes: usize) -> io::Result<Pages> {
        let pages = Pages::map_anon(bytes)?;
        // Access is random, so huge pages save most address translations. This is only a hint.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(pages)
    }

    pub fn can_allocate(bytes: usize) -> bool {
        Pages::map_anon(bytes).is_ok()
    }

    /// The free memory of the machine or of the process's control group, whichever is less.
    pub fn free_bytes() -> Option<u64> {
        let machine = sysinfo::System::new().ok().and_then(|mut system| {
            system.refresh_memory();
            // A total of zero means that the system would not tell.
            (system.total_memory() > 0).then(|| system.available_memory())
        });
        let group = cfg!(target_os = "linux").then(|| cgroup::available("/".as_ref()));
        machine.into_iter().chain(group.flatten()).min()
    }
}

/// Memory from the global allocator, for builds that make no system calls of their own.
#[cfg(any(test, not(feature = "fs")))]
mod heap {
    use std::io;

    #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C, align(64))]
    pub struct CacheLine([u64; 8]);

    pub type Pages = Vec<CacheLine>;

    pub fn allocate(bytes: usize) -> io::Result<Pages> {
        let (lines, mut pages) = (bytes.div_ceil(size_of::<CacheLine>()), Pages::new());
        pages.try_reserve_exact(lines)?;
        pages.resize(lines, CacheLine([0; 8]));
        Ok(pages)
    }

    pub fn can_allocate(bytes: usize) -> bool {
        let mut trial = Vec::<u8>::new();
        // The compiler may otherwise remove an allocation that is never used.
        std::hint::black_box(&mut trial)
            .try_reserve_exact(bytes)
            .is_ok()
    }

    pub fn free_bytes() -> Option<u64> {
        None
    }

    #[test]
    fn the_heap_gives_zeroed_lines_or_an_error() {
        let pages = allocate(65).unwrap();
        assert_eq!(bytemuck::cast_slice::<_, u64>(&pages), [0; 16]);
        assert_eq!(pages.as_ptr().addr() % 64, 0);
        assert!(allocate(usize::MAX).is_err());
        assert!(can_allocate(4096) && !can_allocate(usize::MAX));
        assert_eq!(free_bytes(), None);
    }
}
