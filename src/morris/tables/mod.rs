//! Tables of true values: making them, storing them, reading them and proving them.

mod build;
mod cache;
mod entry;
mod file;
mod index;
mod judge;
mod material;
mod probe;
mod set;
mod solver;
mod stored;
#[cfg(test)]
mod tests;
mod value;
mod verify;

pub use build::{BuildError, Milestone, build, build_in_memory};
pub use entry::{Entry, Limit};
pub use judge::Judge;
pub use material::Material;
pub use set::{Fault, Tables};
pub use solver::{Kernels, Plan, Product};
pub use value::Value;
pub use verify::{Coverage, Survey};
