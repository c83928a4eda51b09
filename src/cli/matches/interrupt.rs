//! Ends a match in good order on Ctrl-C or a request to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::problem::Problem;

/// Tells an interrupt from the other reasons for which a match stops.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on an interrupt sets `stop`.
    pub fn watch(stop: Arc<AtomicBool>) -> Result<Self, Problem> {
        let has_come = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_come);
        #[cfg(unix)]
        let is_under_nohup = ignore_hang_ups() == libc::SIG_IGN;
        ctrlc::set_handler(move || {
            flag.store(true, Ordering::Relaxed);
            stop.store(true, Ordering::Relaxed);
        })
        .map_err(|error| Problem::Failed(error.to_string()))?;
        // `ctrlc` takes over SIGHUP even where it was ignored.
        #[cfg(unix)]
        if is_under_nohup {
            ignore_hang_ups();
        }
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Gives what a hang-up did before.
#[cfg(unix)]
fn ignore_hang_ups() -> libc::sighandler_t {
    // SAFETY: the signal is valid, and ignoring it installs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) }
}
