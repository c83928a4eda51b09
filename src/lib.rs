#![doc = include_str!("../spec/library.md")]
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "parts of the core serve only the front ends"
    )
)]
#![cfg_attr(
    feature = "bindings",
    allow(
        missing_docs,
        clippy::missing_errors_doc,
        clippy::missing_panics_doc,
        clippy::must_use_candidate,
        reason = "what `bindings` exports is no part of the public library"
    )
)]

#[cfg(feature = "cli")]
mod analysis;
mod any;
mod api;
#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[path = "../tests/fuzz/checks/mod.rs"]
pub mod fuzz;
pub mod morra;
pub mod morris;
#[cfg(any(feature = "protocol", feature = "cooperative"))]
mod protocol;
#[cfg(any(feature = "protocol", feature = "cooperative"))]
mod record;
#[cfg(feature = "cli")]
mod sample;
#[cfg(feature = "cli")]
mod stdio;
#[cfg(feature = "fs")]
mod storage;
mod text;
#[cfg(feature = "cli")]
mod tournament;
mod yielding;

#[cfg(feature = "protocol")]
pub use api::serve;
pub use api::{Error, Game, Outcome};
#[cfg(feature = "cli")]
pub use cli::run;
#[cfg(feature = "cooperative")]
#[doc(hidden)]
pub use protocol::cooperative;
