//! Compression of tables and networks. The `zstd` feature chooses the C library, which is faster.
//! Without it the pure Rust `ruzstd` does the work, so the core needs no C compiler.

/// Decompresses zstd data, unless it is damaged or holds more than `max_len` bytes.
pub fn decompress(data: &[u8], max_len: usize) -> Option<Vec<u8>> {
    #[cfg(feature = "zstd")]
    return decompress_in_c(data, max_len);
    #[cfg(not(feature = "zstd"))]
    return decompress_in_rust(data, max_len);
}

/// Compresses a block of a table into one zstd frame. It uses the fastest level and only long
/// matches, since a short match takes more room than it saves.
#[cfg(all(feature = "solve", feature = "zstd"))]
pub fn compress(plain: &[u8]) -> std::io::Result<Vec<u8>> {
    use std::cell::RefCell;
    use zstd::bulk::Compressor;

    thread_local!(static CONTEXT: RefCell<Compressor<'static>> = RefCell::default());
    CONTEXT.with_borrow_mut(|context| {
        context.set_compression_level(1)?;
        context.set_parameter(zstd::zstd_safe::CParameter::MinMatch(7))?;
        context.compress(plain)
    })
}

/// Wraps a block of a table in one zstd frame, uncompressed. Compressing it in pure Rust would
/// take longer than solving it.
#[cfg(all(feature = "solve", not(feature = "zstd")))]
#[expect(clippy::unnecessary_wraps, reason = "the C library's version can fail")]
pub fn compress(plain: &[u8]) -> std::io::Result<Vec<u8>> {
    const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
    /// The frame has no optional fields, and a window of 128 KiB.
    const DESCRIPTORS: [u8; 2] = [0, 7 << 3];
    let last_raw_block = (plain.len() << 3 | 1).to_le_bytes();
    Ok([&MAGIC[..], &DESCRIPTORS, &last_raw_block[..3], plain].concat())
}

#[cfg(feature = "zstd")]
fn decompress_in_c(data: &[u8], max_len: usize) -> Option<Vec<u8>> {
    use std::cell::RefCell;
    use zstd::bulk::Decompressor;

    // Making a context takes longer than decompressing a small block.
    thread_local!(static CONTEXT: RefCell<Decompressor<'static>> = RefCell::default());
    CONTEXT.with_borrow_mut(|context| context.decompress(data, max_len).ok())
}

#[cfg(any(test, not(feature = "zstd")))]
fn decompress_in_rust(data: &[u8], max_len: usize) -> Option<Vec<u8>> {
    /// The decoder may buffer a whole window, so a frame must not be free to ask for a huge one.
    const MAX_WINDOW_BYTES: u64 = 8 << 20;

    let mut decoder = ruzstd::decoding::FrameDecoder::new();
    decoder.set_max_window_size(MAX_WINDOW_BYTES);
    let mut plain = vec![0; max_len];
    let len = decoder.decode_all(data, &mut plain).ok()?;
    plain.truncate(len);
    plain.shrink_to_fit();
    Some(plain)
}

#[cfg(all(test, feature = "zstd"))]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{decompress_in_c, decompress_in_rust};

    fn both(data: &[u8], max_len: usize) -> Option<Vec<u8>> {
        let plain = decompress_in_c(data, max_len);
        assert!(plain == decompress_in_rust(data, max_len));
        plain
    }

    #[test]
    fn both_decoders_give_back_what_was_compressed() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for len in [0, 1, 16, 4096, 32_768, 200_000] {
            for (largest_byte, level) in [(0, 1), (1, 1), (7, 19), (255, 1)] {
                let byte = |_| rng.random_range(0..=largest_byte);
                let plain: Vec<u8> = (0..len).map(byte).collect();
                let data = zstd::bulk::compress(&plain, level).unwrap();
                assert!(both(&data, len).as_ref() == Some(&plain));
                assert!(both(&data, len + 100).as_ref() == Some(&plain));
                assert!(len == 0 || both(&data, len - 1).is_none());
                assert!(both(&data[..data.len() - 1], len).is_none());
            }
        }
    }

    #[test]
    fn both_decoders_read_the_networks() {
        let networks: [&[u8]; 3] = [
            include_bytes!("../evaluation/nine.net"),
            include_bytes!("../evaluation/twelve.net"),
            include_bytes!("../evaluation/lasker.net"),
        ];
        for network in networks {
            let (_magic, data) = network.split_at(8);
            assert!(both(data, 16 << 20).is_some_and(|plain| plain.len() > data.len()));
        }
    }

    #[test]
    fn both_decoders_refuse_nonsense() {
        let claims_an_exabyte = b"\x28\xB5\x2F\xFD\xE0\0\0\0\0\0\0\0\x10\x01\0\0";
        let far_too_long = zstd::encode_all(&vec![0; 1 << 24][..], 1).unwrap();
        for data in [&b"words"[..], claims_an_exabyte, &far_too_long] {
            assert_eq!(both(data, 4096), None);
        }
    }
}
