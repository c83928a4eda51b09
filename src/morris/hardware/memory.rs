//! Large blocks of zeroed memory, for the search's table and the solver's.

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

/// Zeroed words on pages of their own, which go back to the system when they are dropped.
#[derive(Debug)]
pub struct Words {
    pages: MmapMut,
    len: usize,
}

impl Words {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let pages = MmapMut::map_anon(len.max(1).saturating_mul(size_of::<u64>()))?;
        // Access is random, so huge pages save most address translations. It is only a hint.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages, len })
    }

    #[inline]
    pub fn get(&self) -> &[u64] {
        &bytemuck::cast_slice(&self.pages)[..self.len]
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(&mut self.pages)[..self.len]
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.get())
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self.get_mut())
    }

    /// The words, for several threads to write at once.
    pub fn share(&mut self) -> &[AtomicU64] {
        let words = self.get_mut();
        // SAFETY: the two types have the same layout, pages are aligned for both, and the
        // exclusive borrow keeps plain access away for as long as the result lives.
        unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
    }
}

/// How many of the `wanted` bytes this process could use, as far as the system tells.
pub fn available(wanted: u64) -> u64 {
    let told = sysinfo::System::new().ok().and_then(|mut system| {
        system.refresh_memory();
        let container = system
            .cgroup_limits()
            .map(|limits| limits.total_memory.saturating_sub(limits.rss));
        container
            .into_iter()
            .chain([system.available_memory()])
            .filter(|&bytes| bytes > 0)
            .min()
    });
    // A limit on the address space shows only by trying. Windows promises a try its pages, which
    // other processes then lack, so it is no larger than need be.
    let most = wanted.min(told.unwrap_or(1 << 40));
    let tries = std::iter::successors(Some(most), |bytes| Some(bytes / 8 * 7));
    let mut fitting = tries.take_while(|&bytes| bytes > 0).filter(|&bytes| {
        usize::try_from(bytes).is_ok_and(|bytes| MmapMut::map_anon(bytes).is_ok())
    });
    fitting.next().unwrap_or(0)
}
