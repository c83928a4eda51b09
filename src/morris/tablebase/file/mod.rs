//! The table file: a header, the offsets of its blocks, and the blocks. `spec/tables.md` gives the
//! layout byte by byte.

mod reader;
#[cfg(all(test, feature = "solve", feature = "zstd"))]
mod tests;
#[cfg(feature = "solve")]
mod writer;

pub use reader::{ReadAt, TableFile, material_of};
#[cfg(feature = "solve")]
pub use writer::FileImage;

use super::index::Shape;
use super::slices::Slices;
use super::{FileError, Material, PlyLimit, TableRules};
use crate::morris::rules::{Layout, Protection, Variant};

pub const EXTENSION: &str = "mtb";
/// The version that is written.
const VERSION: u16 = 2;
const HEADER_LENGTH: usize = 64;
const MAGIC: &[u8; 8] = b"MoriTab\0";
/// These are the offsets of the header's fields.
const VERSION_AT: usize = 8;
const RULES_AT: usize = 10;
const MATERIAL_AT: usize = 42;
const MAX_DTZ_AT: usize = 46;
const FILE_LENGTH_AT: usize = 48;
const OFFSETS_CHECKSUM_AT: usize = 56;
const CHECKSUM_AT: usize = 60;
/// Version 1 has a byte for its ply limit and a byte for its greatest DTZ.
const V1_LIMIT_AT: usize = 46;
const V1_MAX_DTZ_AT: usize = 47;

/// A page is this many words of a table. It is stored as one block for each [`Part`].
pub const PAGE_WORDS: usize = 512;
pub const PAGE_POSITIONS: usize = PAGE_WORDS * 64;

/// What a block holds for its page. All but the distances are a bit for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The losses, blessed or not.
    Losses,
    /// The encoded DTZ of each of those losses.
    Distances,
    BlessedLosses,
    /// The wins, cursed or not.
    Wins,
    CursedWins,
    /// The wins that would be cursed if the two plies of a re-mill ban had been used.
    LateWins,
}

impl Part {
    /// Whether its positions are indexed with the mover as the winner.
    pub fn is_of_wins(self) -> bool {
        matches!(self, Self::Wins | Self::CursedWins | Self::LateWins)
    }
}

/// Which table a file holds, and the rules that it was solved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub rules: TableRules,
    pub material: Material,
}

impl Identity {
    pub fn file_name(&self) -> String {
        format!("{}.{}.{EXTENSION}", self.rules, self.material)
    }

    /// The parts of each page, in order. A table with slides needs no wins, since a win is a
    /// position with a move to a loss. Under the re-mill ban that search could grow without bound.
    pub fn parts(&self) -> &'static [Part] {
        use Part::{BlessedLosses, CursedWins, Distances, LateWins, Losses, Wins};
        match (self.material.has_slides(self.rules), self.rules.remill_ban) {
            (true, false) => &[Losses, Distances],
            (true, true) => &[Losses, Distances, Wins, CursedWins, LateWins],
            (false, _) => &[Losses, BlessedLosses, Wins, CursedWins],
        }
    }

    /// How many bytes a distance takes.
    pub fn distance_bytes(&self) -> usize {
        let limit = self.rules.limit_in(self.material);
        1 + usize::from(limit.plies() > PlyLimit::USUAL.plies())
    }

    /// The `nth` code in a block of distances. If there are high bytes, they follow all the low ones.
    #[inline]
    pub fn distance(&self, block: &[u8], nth: usize) -> Option<u32> {
        let (low, high) = block.split_at(block.len() / self.distance_bytes());
        let high = high.get(nth).copied().unwrap_or(0);
        Some(u16::from_le_bytes([*low.get(nth)?, high]).into())
    }

    /// The order of the table's losses, and of its wins.
    pub fn shapes(&self) -> [&'static Shape; 2] {
        let Material { mover, other, .. } = self.material;
        [[other, mover], [mover, other]].map(|men| Shape::of(self.rules.fast.board, men))
    }

    /// The start of the header. Rules that give the same table give the same bytes.
    fn bytes(&self) -> [u8; MAX_DTZ_AT] {
        let TableRules { fast, .. } = self.rules;
        let keys = [
            fast.board.rings() as u8,
            fast.board.has_diagonals().into(),
            fast.flying.into(),
            fast.first_mill_wins.into(),
            (fast.slide_while_placing && self.material.is_placing()).into(),
            match self.rules.protection {
                Protection::UnlessAll => 0,
                Protection::None => 1,
                Protection::Always => 2,
            },
            self.rules.remill_ban.into(),
        ];
        let limits = [self.rules.limit.0, self.rules.endgame_plies].map(u16::to_le_bytes);
        let mut bytes = [0; MAX_DTZ_AT];
        put(&mut bytes, 0, MAGIC);
        put(&mut bytes, VERSION_AT, &VERSION.to_le_bytes());
        put(
            &mut bytes,
            RULES_AT,
            &[&keys, limits.as_flattened()].concat(),
        );
        put(&mut bytes, MATERIAL_AT, &self.material.to_bytes());
        bytes
    }

    /// Whether a valid header says that its file holds this table.
    fn matches(&self, header: &Header) -> bool {
        if header.version == VERSION {
            return header.identity() == self.bytes();
        }
        let name = str::from_utf8(&header.bytes[RULES_AT..MATERIAL_AT]).unwrap_or_default();
        let variant = name.trim_end_matches('\0').parse().ok();
        // Version 1 was written only for the rules of the fast path.
        let variant = variant.filter(|variant: &Variant| variant.fast_rules().is_some());
        variant
            .as_ref()
            .and_then(TableRules::of)
            .is_some_and(|rules| {
                let (rules, material) = (
                    rules.with_limit(PlyLimit(header.bytes[V1_LIMIT_AT].into())),
                    header.material(),
                );
                let was_written = !(rules.fast.slide_while_placing && material.is_placing());
                was_written
                    && rules.limit == PlyLimit::USUAL
                    && Self { rules, material }.bytes() == self.bytes()
            })
    }
}

/// The order of the positions in a file, which depends on its format version.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Slices(Slices),
    /// The shapes of the losses and of the wins, which have equally many tiles.
    Tiles([&'static Shape; 2]),
}

impl Order {
    pub fn words(self) -> usize {
        match self {
            Self::Slices(slices) => slices.words(),
            Self::Tiles([losses, _]) => losses.tiles,
        }
    }

    /// The distance between the bits that stand for positions. With no third ring, only the lowest
    /// bit of each byte does.
    #[inline]
    pub fn spacing(self) -> usize {
        match self {
            Self::Tiles([losses, _]) if !losses.has_twins() => 8,
            _ => 1,
        }
    }

    /// The number of a layout's bit in a part.
    #[inline]
    pub fn locate(self, layout: Layout, part: Part) -> usize {
        match self {
            Self::Slices(slices) => slices.locate(layout),
            Self::Tiles([_, wins]) if part.is_of_wins() => {
                wins.stored_bit([layout.mover, layout.other])
            }
            Self::Tiles([losses, _]) => losses.stored_bit([layout.other, layout.mover]),
        }
    }

    /// The layout of table `material` that a bit of the losses stands for, if it stands for any.
    #[cfg(feature = "solve")]
    pub fn layout_at(self, material: Material, bit: usize) -> Option<Layout> {
        match self {
            Self::Slices(slices) => slices.layout_at(bit),
            Self::Tiles([losses, _]) => {
                let tile = losses.tile(bit / 64);
                let [other, mover] = tile.men(bit % 64);
                (tile.stored_bits() >> (bit % 64) & 1 != 0).then(|| material.layout([mover, other]))
            }
        }
    }
}

/// A block's checksum covers its table and its number too, so a block in the wrong place fails.
#[derive(Clone, Copy, Debug)]
struct BlockChecksums(u32);

impl BlockChecksums {
    fn new(identity: &[u8]) -> Self {
        Self(crc32fast::hash(identity))
    }

    fn of(self, number: usize, frame: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(&(number as u32).to_le_bytes());
        hasher.update(frame);
        hasher.finalize().to_le_bytes()
    }
}

/// A header of either version, whose checksum holds.
#[derive(Clone, Copy, Debug)]
struct Header {
    version: u16,
    bytes: [u8; HEADER_LENGTH],
}

impl Header {
    #[cfg(feature = "solve")]
    fn new(identity: &Identity, max_dtz: u16, file_length: u64, offsets_checksum: u32) -> Self {
        let mut bytes = [0; HEADER_LENGTH];
        put(&mut bytes, 0, &identity.bytes());
        put(&mut bytes, MAX_DTZ_AT, &max_dtz.to_le_bytes());
        put(&mut bytes, FILE_LENGTH_AT, &file_length.to_le_bytes());
        put(
            &mut bytes,
            OFFSETS_CHECKSUM_AT,
            &offsets_checksum.to_le_bytes(),
        );
        let checksum = crc32fast::hash(&bytes[..CHECKSUM_AT]);
        put(&mut bytes, CHECKSUM_AT, &checksum.to_le_bytes());
        Self {
            version: VERSION,
            bytes,
        }
    }

    /// Parses the start of a file. The caller must still check that it holds the right table.
    fn parse(start: &[u8]) -> Result<Self, FileError> {
        if !start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(FileError::NotATable);
        }
        let bytes = *start.first_chunk().ok_or(FileError::Truncated)?;
        let version = u16::from_le_bytes(get(&bytes, VERSION_AT));
        // Every format version keeps this checksum, so a later file can be told from a damaged one.
        let checksum = u32::from_le_bytes(get(&bytes, CHECKSUM_AT));
        match (checksum == crc32fast::hash(&bytes[..CHECKSUM_AT]), version) {
            (true, 1..=VERSION) => Ok(Self { version, bytes }),
            (false, 1..=VERSION) => Err(FileError::Header),
            (true, found @ 1..) => Err(FileError::LaterVersion {
                found,
                known: VERSION,
            }),
            _ => Err(FileError::Version(version)),
        }
    }

    /// The bytes that say which table it is.
    fn identity(&self) -> &[u8] {
        &self.bytes[..if self.version == 1 {
            V1_MAX_DTZ_AT
        } else {
            MAX_DTZ_AT
        }]
    }

    fn material(&self) -> Material {
        let [mover, other, mover_hand, other_hand] = get(&self.bytes, MATERIAL_AT);
        Material {
            mover,
            other,
            mover_hand,
            other_hand,
        }
    }

    /// The greatest DTZ within the ply limit.
    fn max_dtz(&self) -> u32 {
        if self.version == 1 {
            self.bytes[V1_MAX_DTZ_AT].into()
        } else {
            u16::from_le_bytes(get(&self.bytes, MAX_DTZ_AT)).into()
        }
    }

    fn file_length(&self) -> u64 {
        u64::from_le_bytes(get(&self.bytes, FILE_LENGTH_AT))
    }

    fn offsets_checksum(&self) -> u32 {
        u32::from_le_bytes(get(&self.bytes, OFFSETS_CHECKSUM_AT))
    }
}

fn put(bytes: &mut [u8], at: usize, field: &[u8]) {
    bytes[at..][..field.len()].copy_from_slice(field);
}

fn get<const N: usize>(bytes: &[u8; HEADER_LENGTH], at: usize) -> [u8; N] {
    std::array::from_fn(|offset| bytes[at + offset])
}
