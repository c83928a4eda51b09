//! The standard streams, made to wait even if the parent process left them non-blocking.
//!
//! The mode itself is not changed, because the parent may share it.

use std::io::{self, ErrorKind, Read, Stderr, Stdin, Stdout, Write};

pub fn stdin() -> Blocking<Stdin> {
    Blocking(io::stdin())
}

pub fn stdout() -> Blocking<Stdout> {
    Blocking(io::stdout())
}

pub fn stderr() -> Blocking<Stderr> {
    Blocking(io::stderr())
}

/// Whether the reader of stdout has gone. It writes nothing, and only Unix can tell.
pub fn is_stdout_closed() -> bool {
    system::has_hung_up(&io::stdout())
}

/// A stream that waits until it is ready instead of failing with [`ErrorKind::WouldBlock`].
pub struct Blocking<S>(pub S);

#[derive(Clone, Copy)]
enum Interest {
    Readable,
    Writable,
}

impl<S: system::Stream> Blocking<S> {
    fn retry<T>(
        &mut self,
        interest: Interest,
        mut call: impl FnMut(&mut S) -> io::Result<T>,
    ) -> io::Result<T> {
        loop {
            match call(&mut self.0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    system::wait(&self.0, interest);
                }
                result => return result,
            }
        }
    }
}

impl<S: system::Stream + Read> Read for Blocking<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(Interest::Readable, |stream| stream.read(buffer))
    }
}

impl<S: system::Stream + Write> Write for Blocking<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(Interest::Writable, |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(Interest::Writable, Write::flush)
    }
}

#[cfg(unix)]
mod system {
    pub use std::os::fd::AsRawFd as Stream;

    use super::Interest;

    /// It may return early, as after a signal.
    pub fn wait(stream: &impl Stream, interest: Interest) {
        const NO_TIMEOUT: i32 = -1;
        poll(stream, interest, NO_TIMEOUT);
    }

    pub fn has_hung_up(stream: &impl Stream) -> bool {
        poll(stream, Interest::Writable, 0) & (libc::POLLERR | libc::POLLHUP) != 0
    }

    /// The events that have occurred, which are none if the call fails.
    fn poll(stream: &impl Stream, interest: Interest, timeout_ms: i32) -> i16 {
        let mut request = libc::pollfd {
            fd: stream.as_raw_fd(),
            events: match interest {
                Interest::Readable => libc::POLLIN,
                Interest::Writable => libc::POLLOUT,
            },
            revents: 0,
        };
        // SAFETY: the pointer is to one valid `pollfd`, which outlives the call.
        unsafe { libc::poll(&raw mut request, 1, timeout_ms) };
        request.revents
    }
}

#[cfg(not(unix))]
mod system {
    use super::Interest;

    pub trait Stream {}

    impl<S> Stream for S {}

    pub fn wait(_: &impl Stream, _: Interest) {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }

    pub fn has_hung_up(_: &impl Stream) -> bool {
        false
    }
}
