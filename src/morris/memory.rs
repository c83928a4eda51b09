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

    /// The words, for several threads to write at once.
    pub fn share(&mut self) -> &[AtomicU64] {
        let words = self.get_mut();
        // SAFETY: the two types have the same layout, pages are aligned for both, and the
        // exclusive borrow keeps plain access away for as long as the result lives.
        unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
    }
}
