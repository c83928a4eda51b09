//! Reads the fuzzer's input as edits to a sound file, since no guess would pass its checksums.

/// Applies those edits of `script` that are meant for this `layer` of a file, from 0 to 15.
///
/// An edit is four bytes: its layer and kind, a place, and a value.
pub fn apply(script: &[u8], layer: u8, bytes: &mut Vec<u8>) {
    for &[what, low, high, value] in script.as_chunks().0 {
        if what & 15 != layer {
            continue;
        }
        let at = usize::from(u16::from_le_bytes([low, high])) % (bytes.len() + 1);
        match (what >> 4, bytes.get_mut(at)) {
            (0..=7, Some(byte)) => *byte = value,
            (8..=12, Some(byte)) => *byte ^= 1 << (value % 8),
            (13, Some(_)) => _ = bytes.remove(at),
            (14, _) => bytes.truncate(at),
            _ => bytes.insert(at, value),
        }
    }
}
