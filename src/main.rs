//! The `moriarty` binary.

fn main() {}
