//! Yield points, at which long work lets a session that shares its thread read commands.
//!
//! Every loop that polls a stop flag passes a yield point first, because with only one thread
//! nothing else could set the flag. Without the `cooperative` feature, yield points compile to
//! nothing.

#[cfg(feature = "cooperative")]
pub use hooked::{is_interrupted, with_hook, yield_point};

/// Whether a yield point does anything in this build.
pub const YIELDS: bool = cfg!(feature = "cooperative");

/// Does nothing in this build.
#[cfg(not(feature = "cooperative"))]
#[inline]
pub fn yield_point() {}

/// Nothing is interrupted in this build.
#[cfg(all(feature = "solve", not(feature = "cooperative")))]
#[inline]
pub fn is_interrupted() -> bool {
    false
}

#[cfg(feature = "cooperative")]
mod hooked {
    use std::cell::Cell;

    /// A hook reads the clock, which takes longer than the work between the closest yield points.
    const POINTS_PER_CALL: u32 = 16;

    thread_local! {
        static HOOK: Cell<Option<Box<dyn FnMut() -> bool>>> = const { Cell::new(None) };
        static POINTS_PASSED: Cell<u32> = const { Cell::new(0) };
    }

    /// Runs `work`, whose yield points on this thread call `hook` every so often. The hook's result
    /// is that of [`is_interrupted`].
    pub fn with_hook<R>(hook: impl FnMut() -> bool + 'static, work: impl FnOnce() -> R) -> R {
        let outer = HOOK.replace(Some(Box::new(hook)));
        let result = work();
        HOOK.set(outer);
        result
    }

    /// The hook may execute any command that is allowed during a search. So the caller must hold
    /// no lock that such a command takes, and must not be filling a `OnceLock`.
    #[inline]
    pub fn yield_point() {
        let passed = POINTS_PASSED.get().wrapping_add(1);
        POINTS_PASSED.set(passed);
        if passed.is_multiple_of(POINTS_PER_CALL) {
            is_interrupted();
        }
    }

    /// A yield point for work that has no stop flag, and that may be set aside. It always calls the
    /// hook, which is taken out meanwhile, so that the yield points of its own work cannot reach it.
    #[cold]
    #[inline(never)]
    pub fn is_interrupted() -> bool {
        HOOK.take().is_some_and(|mut hook| {
            let is_interrupted = hook();
            HOOK.set(Some(hook));
            is_interrupted
        })
    }
}
