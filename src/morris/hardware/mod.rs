//! What depends on the machine or the build: instruction sets, large blocks of memory, and zstd.

#[cfg(feature = "fs")]
mod cgroup;
mod compression;
pub mod cpu;
pub mod memory;

#[cfg(feature = "solve")]
pub use compression::compress;
pub use compression::decompress;
