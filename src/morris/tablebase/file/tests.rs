//! Tests of forged files, whose checksums are right but whose content is nonsense.

use super::reader::MAX_BLOCK_BYTES;
use super::writer::Run;
use super::{
    FileError, FileImage, HEADER_LENGTH, Header, Identity, PAGE_POSITIONS, Part, TableFile,
};
use crate::morris::tablebase::Material;

const HEAD: u64 = HEADER_LENGTH as u64 + 3 * 8;

/// This table is one page, so its file has two blocks and three offsets.
fn identity() -> Identity {
    Identity {
        rules: "three".parse().unwrap(),
        material: Material::moving(3, 3),
    }
}

fn open(bytes: Vec<u8>) -> TableFile {
    TableFile::new(bytes, identity()).unwrap()
}

fn with_offsets(offsets: [u64; 3], file_length: u64) -> TableFile {
    let offsets = offsets.map(u64::to_le_bytes).concat();
    let header = Header::new(&identity(), 0, file_length, crc32fast::hash(&offsets));
    let mut bytes = [&header.bytes[..], &offsets].concat();
    bytes.resize(file_length as usize, 0);
    open(bytes)
}

/// A file whose two blocks both hold `frame`.
fn with_frame(frame: &[u8]) -> TableFile {
    let mut run = Run::default();
    (0..2).for_each(|number| run.push(&identity(), number, frame));
    open(FileImage::assemble(&identity(), 0, vec![run]).to_bytes())
}

#[test]
fn a_nonsense_header_is_refused() {
    let error = |max_dtz, file_length| {
        let header = Header::new(&identity(), max_dtz, file_length, 0);
        TableFile::new(header.bytes.to_vec(), identity()).err()
    };
    let length = HEADER_LENGTH as u64;
    assert!(error(100, length).is_none());
    assert!(matches!(error(101, length), Some(FileError::Header)));
    assert!(matches!(error(0, u64::MAX), Some(FileError::Truncated)));
    assert!(matches!(error(0, 0), Some(FileError::Overlong)));
}

#[test]
fn nonsense_offsets_are_refused() {
    let (end, far) = (HEAD + 20, HEAD + MAX_BLOCK_BYTES + 1);
    for (offsets, length) in [
        ([0, HEAD, end], end),
        ([HEAD + 1, HEAD + 10, end], end),
        ([HEAD, HEAD - 1, end], end),
        ([HEAD, u64::MAX, end], end),
        ([HEAD, HEAD + 10, end + 1], end),
        ([u64::MAX; 3], end),
        ([HEAD, far, far], far),
    ] {
        let checked = with_offsets(offsets, length).check();
        assert!(matches!(checked, Err(FileError::Offsets)), "{offsets:?}");
    }
    let too_short_for_a_checksum = with_offsets([HEAD, HEAD + 3, end], end).check();
    assert!(matches!(too_short_for_a_checksum, Err(FileError::Block(0))));
    let no_room_for_offsets = with_offsets([HEAD; 3], HEAD - 1).check();
    assert!(matches!(no_room_for_offsets, Err(FileError::Truncated)));
}

#[test]
fn a_block_unpacks_to_no_more_than_its_page() {
    let stating_its_size = |bytes| zstd::bulk::compress(&vec![0; bytes], 1).unwrap();
    let silent_on_its_size = |bytes| zstd::encode_all(&vec![0; bytes][..], 1).unwrap();
    for pack in [stating_its_size, silent_on_its_size] {
        let reads = |bytes, part| with_frame(&pack(bytes)).read(0, part).is_ok();
        let page = identity().shapes()[0].tiles * size_of::<u64>();
        let bits = [0, page - 1, page, page + 1, 1 << 24].map(|bytes| reads(bytes, Part::Losses));
        assert_eq!(bits, [false, false, true, false, false]);
        let distances = [PAGE_POSITIONS, PAGE_POSITIONS + 1, 1 << 24];
        let distances = distances.map(|bytes| reads(bytes, Part::Distances));
        assert_eq!(distances, [true, false, false]);
    }
}

#[test]
fn a_block_that_is_no_frame_is_refused() {
    let of_an_exabyte = b"\x28\xB5\x2F\xFD\xE0\0\0\0\0\0\0\0\x10\x01\0\0";
    for frame in [&b"words"[..], of_an_exabyte] {
        let read = with_frame(frame).read(0, Part::Losses);
        assert!(matches!(read, Err(FileError::Block(0))), "{frame:?}");
    }
}
