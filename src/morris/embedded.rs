//! The files that are built in: networks and opening books.
//!
//! The WebAssembly binding leaves them out of its module. Its host fetches each one when it is first
//! needed, so a page downloads only those of the rule sets that are played.

/// Like `include_bytes!`, but gives an [`Embedded`]. No two files may have the same name.
macro_rules! embedded {
    ($path:literal) => {
        $crate::morris::embedded::Embedded::new($path, include_bytes!($path))
    };
}
pub(in crate::morris) use embedded;

#[cfg(all(feature = "cooperative", target_family = "wasm"))]
pub use fetched::{Embedded, set_fetcher};
#[cfg(not(all(feature = "cooperative", target_family = "wasm")))]
pub use included::Embedded;

#[cfg(not(all(feature = "cooperative", target_family = "wasm")))]
mod included {
    #[derive(Clone, Copy)]
    pub struct Embedded(&'static [u8]);

    impl Embedded {
        pub const fn new(_path: &'static str, bytes: &'static [u8]) -> Self {
            Self(bytes)
        }

        /// In WebAssembly each call is a download, and one that fails gives no bytes.
        pub fn bytes(self) -> &'static [u8] {
            self.0
        }
    }
}

#[cfg(all(feature = "cooperative", target_family = "wasm"))]
mod fetched {
    use std::sync::OnceLock;

    /// Fills a buffer with the whole of the file of that name, and tells whether it could.
    type Fetcher = fn(&str, &mut [u8]) -> bool;

    static FETCHER: OnceLock<Fetcher> = OnceLock::new();

    pub fn set_fetcher(fetcher: Fetcher) {
        FETCHER.get_or_init(|| fetcher);
    }

    #[derive(Clone, Copy)]
    pub struct Embedded {
        path: &'static str,
        len: usize,
    }

    impl Embedded {
        /// As long as this makes a constant, the bytes themselves are not linked in.
        pub const fn new(path: &'static str, bytes: &'static [u8]) -> Self {
            let len = bytes.len();
            Self { path, len }
        }

        pub fn bytes(self) -> &'static [u8] {
            let name = self.path.rsplit('/').next().unwrap_or(self.path);
            let mut bytes = vec![0; self.len];
            match FETCHER.get() {
                Some(fetch) if fetch(name, &mut bytes) => bytes.leak(),
                _ => &[],
            }
        }
    }
}
