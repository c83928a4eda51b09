//! What hot code needs of the machine: its instruction sets, and large blocks of memory.

pub mod cpu;
pub mod memory;
