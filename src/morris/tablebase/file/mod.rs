//! The table file: a header, the offsets of its blocks, and the blocks. `spec/tables.md` gives the
//! layout byte by byte.

mod reader;
#[cfg(all(test, feature = "solve"))]
mod tests;
#[cfg(feature = "solve")]
mod writer;

pub use reader::{ReadAt, TableFile, material_of};
#[cfg(feature = "solve")]
pub use writer::FileImage;

use super::{FileError, Material, PlyLimit};
use crate::morris::rules::FastRules;

pub const EXTENSION: &str = "mtb";
const VERSION: u16 = 1;
const HEADER_LENGTH: usize = 64;
const MAGIC: &[u8; 8] = b"MoriTab\0";
/// These are the offsets of the header's fields.
const VERSION_AT: usize = 8;
const RULES_AT: usize = 10;
const MATERIAL_AT: usize = 42;
const LIMIT_AT: usize = 46;
const MAX_DTZ_AT: usize = 47;
const FILE_LENGTH_AT: usize = 48;
const OFFSETS_CHECKSUM_AT: usize = 56;
const CHECKSUM_AT: usize = 60;

/// A page is this many words of a table. It is stored as one block for each [`Part`].
pub const PAGE_WORDS: usize = 512;
pub const PAGE_POSITIONS: usize = PAGE_WORDS * 64;

/// What a block holds for its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A bit for each position, set for a loss or a blessed loss.
    Losses,
    /// A byte for each of those losses, which encodes its DTZ.
    Distances,
    /// A bit for each position, set for a win or a cursed win.
    Wins,
    /// A bit for each position, set for a cursed win or a blessed loss.
    Cursed,
}

impl Part {
    /// The moving phase stores no wins, since a win is a position with a move to a loss.
    fn all_of(material: Material) -> &'static [Self] {
        if material.is_placing() {
            &[Self::Losses, Self::Wins, Self::Cursed]
        } else {
            &[Self::Losses, Self::Distances]
        }
    }
}

/// Which table a file holds, and the rules that it was solved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub rules: FastRules,
    pub material: Material,
    pub limit: PlyLimit,
}

impl Identity {
    pub fn usual(rules: FastRules, material: Material) -> Self {
        Self {
            rules,
            material,
            limit: PlyLimit::USUAL,
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}.{EXTENSION}", self.rules, self.material)
    }

    fn bytes(&self) -> [u8; MAX_DTZ_AT] {
        let Material {
            mover,
            other,
            mover_hand,
            other_hand,
        } = self.material;
        let name = self.rules.to_string();
        let mut bytes = [0; MAX_DTZ_AT];
        put(&mut bytes, 0, MAGIC);
        put(&mut bytes, VERSION_AT, &VERSION.to_le_bytes());
        put(&mut bytes, RULES_AT, name.as_bytes());
        put(
            &mut bytes,
            MATERIAL_AT,
            &[mover, other, mover_hand, other_hand],
        );
        bytes[LIMIT_AT] = self.limit.0;
        bytes
    }

    fn checksums(&self) -> BlockChecksums {
        BlockChecksums(crc32fast::hash(&self.bytes()))
    }
}

/// A block's checksum covers its table and its number too, so a block in the wrong place fails.
#[derive(Clone, Copy, Debug)]
struct BlockChecksums(u32);

impl BlockChecksums {
    fn of(self, number: usize, frame: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(&(number as u32).to_le_bytes());
        hasher.update(frame);
        hasher.finalize().to_le_bytes()
    }
}

/// The header's fields that do not follow from the table's [`Identity`].
#[derive(Clone, Copy, Debug)]
struct Header {
    /// The greatest DTZ within the ply limit.
    max_dtz: u8,
    file_length: u64,
    offsets_checksum: u32,
}

impl Header {
    #[cfg(feature = "solve")]
    fn write(&self, identity: &Identity) -> [u8; HEADER_LENGTH] {
        let mut bytes = [0; HEADER_LENGTH];
        put(&mut bytes, 0, &identity.bytes());
        bytes[MAX_DTZ_AT] = self.max_dtz;
        put(&mut bytes, FILE_LENGTH_AT, &self.file_length.to_le_bytes());
        put(
            &mut bytes,
            OFFSETS_CHECKSUM_AT,
            &self.offsets_checksum.to_le_bytes(),
        );
        let checksum = crc32fast::hash(&bytes[..CHECKSUM_AT]);
        put(&mut bytes, CHECKSUM_AT, &checksum.to_le_bytes());
        bytes
    }

    /// Parses the start of a file. The caller must still check that it holds the right table.
    fn parse(start: &[u8]) -> Result<Self, FileError> {
        if !start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(FileError::NotATable);
        }
        let bytes: &[u8; HEADER_LENGTH] = start.first_chunk().ok_or(FileError::Truncated)?;
        let version = u16::from_le_bytes(get(bytes, VERSION_AT));
        // Every format version keeps this checksum, so a later file can be told from a damaged one.
        let checksum = u32::from_le_bytes(get(bytes, CHECKSUM_AT));
        let is_whole = checksum == crc32fast::hash(&bytes[..CHECKSUM_AT]);
        if is_whole && version > VERSION {
            Err(FileError::LaterVersion {
                found: version,
                known: VERSION,
            })
        } else if version != VERSION {
            Err(FileError::Version(version))
        } else if !is_whole || bytes[MAX_DTZ_AT] > bytes[LIMIT_AT] {
            Err(FileError::Header)
        } else {
            Ok(Self {
                max_dtz: bytes[MAX_DTZ_AT],
                file_length: u64::from_le_bytes(get(bytes, FILE_LENGTH_AT)),
                offsets_checksum: u32::from_le_bytes(get(bytes, OFFSETS_CHECKSUM_AT)),
            })
        }
    }
}

fn put(bytes: &mut [u8], at: usize, field: &[u8]) {
    bytes[at..][..field.len()].copy_from_slice(field);
}

fn get<const N: usize>(bytes: &[u8; HEADER_LENGTH], at: usize) -> [u8; N] {
    std::array::from_fn(|offset| bytes[at + offset])
}
