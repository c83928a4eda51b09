//! Watches and signals the processes of a match.
#![cfg(unix)]

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

/// Enters `faulty_engine.sh`. Its arguments follow.
pub const FAULTY: &str = "--engine name=Faulty cmd=sh arg=TESTS/suite/faulty_engine.sh";

pub fn await_that(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !condition() {
        assert!(Instant::now() < deadline, "never: {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

/// `ids` has a process id on each line.
pub fn await_end_of(ids: &str) {
    for id in ids.lines() {
        await_that("the process ends", || !is_running(id));
    }
}

/// An orphan that nobody has reaped yet does not count.
fn is_running(id: &str) -> bool {
    if cfg!(target_os = "linux") {
        let state = std::fs::read_to_string(format!("/proc/{id}/stat"));
        return state.is_ok_and(|state| !state.contains(") Z "));
    }
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", id])
        .output()
        .unwrap()
        .stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

pub fn signal(name: &str, id: &str) {
    let kill = Command::new("sh")
        .args(["-c", "kill -s $0 $1", name, id])
        .status();
    assert!(kill.unwrap().success());
}
