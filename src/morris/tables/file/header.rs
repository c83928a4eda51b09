//! The first 64 bytes of a table file, and the checksums that tie the rest to them.

use super::defect::Defect;
use crate::morris::rules::FastRules;
use crate::morris::tables::entry::Limit;
use crate::morris::tables::material::Material;

pub const EXTENSION: &str = "mtb";
const VERSION: u16 = 1;
pub const LENGTH: usize = 64;
const MAGIC: &[u8; 8] = b"MoriTab\0";
/// Where each field starts.
const VERSION_AT: usize = 8;
const VARIANT_AT: usize = 10;
const MATERIAL_AT: usize = 42;
const LIMIT_AT: usize = 46;
const LONGEST_AT: usize = 47;
const FILE_LENGTH_AT: usize = 48;
const OFFSETS_CHECKSUM_AT: usize = 56;
const CHECKSUM_AT: usize = 60;

/// Which table a file holds, and the rules that it was solved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub variant: FastRules,
    pub material: Material,
    pub limit: Limit,
}

impl Identity {
    pub fn usual(variant: FastRules, material: Material) -> Self {
        Self {
            variant,
            material,
            limit: Limit::USUAL,
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}.{EXTENSION}", self.variant, self.material)
    }

    fn bytes(&self) -> [u8; LONGEST_AT] {
        let Material {
            mover,
            other,
            mover_hand,
            other_hand,
        } = self.material;
        let name = self.variant.to_string();
        let mut bytes = [0; LONGEST_AT];
        put(&mut bytes, 0, MAGIC);
        put(&mut bytes, VERSION_AT, &VERSION.to_le_bytes());
        put(&mut bytes, VARIANT_AT, name.as_bytes());
        put(
            &mut bytes,
            MATERIAL_AT,
            &[mover, other, mover_hand, other_hand],
        );
        bytes[LIMIT_AT] = self.limit.0;
        bytes
    }

    pub(super) fn checksums(&self) -> BlockChecksums {
        BlockChecksums(crc32fast::hash(&self.bytes()))
    }
}

/// A block's checksum covers its table and its number too, so a block in the wrong place fails.
#[derive(Clone, Copy, Debug)]
pub struct BlockChecksums(u32);

impl BlockChecksums {
    pub fn of(self, number: usize, frame: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(&(number as u32).to_le_bytes());
        hasher.update(frame);
        hasher.finalize().to_le_bytes()
    }
}

/// The fields that do not follow from a table's identity.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The longest distance within the limit.
    pub longest: u8,
    pub file_length: u64,
    pub offsets_checksum: u32,
}

impl Header {
    pub fn write(&self, identity: &Identity) -> [u8; LENGTH] {
        let mut bytes = [0; LENGTH];
        put(&mut bytes, 0, &identity.bytes());
        bytes[LONGEST_AT] = self.longest;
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

    /// Reads the start of a file that should hold `identity`.
    pub fn read(start: &[u8], identity: &Identity) -> Result<Self, Defect> {
        if !start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(Defect::Foreign);
        }
        let bytes: &[u8; LENGTH] = start.first_chunk().ok_or(Defect::Truncated)?;
        let version = u16::from_le_bytes(get(bytes, VERSION_AT));
        // Every version keeps this checksum, which tells a later file from a damaged one.
        let checksum = u32::from_le_bytes(get(bytes, CHECKSUM_AT));
        let is_whole = checksum == crc32fast::hash(&bytes[..CHECKSUM_AT]);
        if is_whole && version > VERSION {
            Err(Defect::Later {
                found: version,
                known: VERSION,
            })
        } else if version != VERSION {
            Err(Defect::Version(version))
        } else if !is_whole || bytes[LONGEST_AT] > bytes[LIMIT_AT] {
            Err(Defect::Header)
        } else if !bytes.starts_with(&identity.bytes()) {
            Err(Defect::OtherTable)
        } else {
            Ok(Self {
                longest: bytes[LONGEST_AT],
                file_length: u64::from_le_bytes(get(bytes, FILE_LENGTH_AT)),
                offsets_checksum: u32::from_le_bytes(get(bytes, OFFSETS_CHECKSUM_AT)),
            })
        }
    }
}

fn put(bytes: &mut [u8], at: usize, field: &[u8]) {
    bytes[at..][..field.len()].copy_from_slice(field);
}

fn get<const N: usize>(bytes: &[u8; LENGTH], at: usize) -> [u8; N] {
    std::array::from_fn(|offset| bytes[at + offset])
}
