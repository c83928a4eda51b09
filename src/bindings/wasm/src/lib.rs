//! The engine as a WebAssembly module: one blocking call that speaks the protocol.
//!
//! `js/index.js` provides the imports. Three of them wait for JavaScript's event loop, which a plain
//! module cannot do. So `build.sh` runs Binaryen's Asyncify on this one, and those three then save the
//! call stack and return to JavaScript, which restores it later.
#![cfg(target_family = "wasm")]

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use moriarty::cooperative::{self, Host};
use moriarty::morris::TimeSource;

/// The room for a saved call stack. It is far more than the deepest search needs.
const SAVED_STACK_BYTES: usize = 2 << 20;

mod imports {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Gives the number of bytes read, 0 at the end of the input, or -1 if there is none yet.
        pub fn read(buffer: *mut u8, capacity: usize) -> isize;
        pub fn write(bytes: *const u8, len: usize);
        /// Takes the cause of a failure, which ends this instance.
        pub fn fail(message: *const u8, len: usize);
        pub fn fill_random(buffer: *mut u8, len: usize);
        pub fn fetch(name: *const u8, name_len: usize, buffer: *mut u8, len: usize) -> bool;
        /// In milliseconds.
        pub safe fn now() -> f64;
        pub safe fn yield_now();
        pub safe fn has_input() -> bool;
        /// The timeout is in milliseconds, and may be infinite.
        pub safe fn wait_for_input(timeout: f64);
    }
}

#[derive(Clone, Copy)]
struct JavaScript;

impl Read for JavaScript {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the host writes only within the buffer.
        let len = unsafe { imports::read(buffer.as_mut_ptr(), buffer.len()) };
        len.try_into().map_err(|_| ErrorKind::WouldBlock.into())
    }
}

impl Write for JavaScript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the host only reads the bytes, and keeps no pointer to them.
        unsafe { imports::write(bytes.as_ptr(), bytes.len()) };
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TimeSource for JavaScript {
    fn now(&self) -> Duration {
        Duration::try_from_secs_f64(imports::now() / 1000.0).unwrap_or_default()
    }
}

impl Host for JavaScript {
    fn entropy(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        // SAFETY: the host writes only within the array.
        unsafe { imports::fill_random(bytes.as_mut_ptr(), bytes.len()) };
        bytes
    }

    fn fetch(name: &str, buffer: &mut [u8]) -> bool {
        // SAFETY: the host only reads the name, and writes only within the buffer.
        unsafe { imports::fetch(name.as_ptr(), name.len(), buffer.as_mut_ptr(), buffer.len()) }
    }

    fn yield_now(&self) {
        imports::yield_now();
    }

    fn has_input(&self) -> bool {
        imports::has_input()
    }

    fn wait_for_input(&self, timeout: Option<Duration>) {
        imports::wait_for_input(timeout.map_or(f64::INFINITY, |time| 1000.0 * time.as_secs_f64()));
    }
}

fn fail(cause: &dyn ToString) {
    let message = cause.to_string();
    // SAFETY: the host only reads the message, and keeps no pointer to it.
    unsafe { imports::fail(message.as_ptr(), message.len()) };
}

/// Speaks the protocol until `quit` or the end of the input.
#[unsafe(no_mangle)]
pub extern "C" fn serve() {
    std::panic::set_hook(Box::new(|panic| fail(panic)));
    if let Err(error) = cooperative::serve(JavaScript) {
        fail(&error);
    }
}

/// Allocates Asyncify's data: the start and the end of the room for a saved call stack.
#[unsafe(no_mangle)]
pub extern "C" fn new_asyncify_data() -> *mut [*mut u64; 2] {
    let room = vec![0; SAVED_STACK_BYTES / size_of::<u64>()].leak();
    let room = room.as_mut_ptr_range();
    Box::into_raw(Box::new([room.start, room.end]))
}
