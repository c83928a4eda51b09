//! The `moriarty` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    env_logger::init();
    moriarty::run()
}
