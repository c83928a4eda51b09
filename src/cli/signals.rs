//! All handling of signals.
//!
//! An *interrupt* is Ctrl-C, a request to end, or the closing of the terminal.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{io, thread};

use signal_hook::{consts, flag};

/// From now on, an interrupt sets `flag` and does not end the process.
pub fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    interrupts()
        .into_iter()
        .try_for_each(|signal| flag::register(signal, Arc::clone(flag)).map(drop))
}

/// Runs `action` on a thread of its own at the first interrupt, which does not end the process.
pub fn on_interrupt(action: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let wait = interrupt_waiter()?;
    let watch = move || {
        wait();
        action();
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Makes a write past a limit on file size fail, as on a full disk, instead of killing the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

#[cfg(unix)]
fn interrupts() -> Vec<c_int> {
    let mut signals = vec![consts::SIGINT, consts::SIGTERM];
    // `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
    if !is_ignored(consts::SIGHUP) {
        signals.push(consts::SIGHUP);
    }
    signals
}

#[cfg(windows)]
fn interrupts() -> Vec<c_int> {
    vec![consts::SIGINT, consts::SIGTERM, consts::SIGBREAK]
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// A function that returns at the first interrupt from now on.
#[cfg(unix)]
fn interrupt_waiter() -> io::Result<impl FnOnce() + Send> {
    let mut signals = signal_hook::iterator::Signals::new(interrupts())?;
    Ok(move || _ = signals.forever().next())
}

/// `signal_hook` cannot wait for a signal on Windows, so the flag is polled.
#[cfg(windows)]
fn interrupt_waiter() -> io::Result<impl FnOnce() + Send> {
    let is_interrupted = Arc::default();
    set_on_interrupt(&is_interrupted)?;
    Ok(move || {
        while !is_interrupted.load(std::sync::atomic::Ordering::Relaxed) {
            thread::sleep(std::time::Duration::from_millis(10));
        }
    })
}
