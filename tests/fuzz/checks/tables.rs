//! Input: a byte that picks a Morris table, then edits to its file, with the checksums mended.
//! A table that passes its proof must give the right values.

use std::sync::LazyLock;

use super::common::{assert_one_line, test_file};
use super::edits;
use crate::morris::tables::{Coverage, Limit, Material, Tables, Value};
use crate::morris::{FastRules, Position, Variant};

/// Where the header's fields start, and the offsets after it: see `spec/tables.md`.
const IDENTITY_LENGTH: usize = 47;
const FILE_LENGTH_AT: usize = 48;
const OFFSETS_CHECKSUM_AT: usize = 56;
const CHECKSUM_AT: usize = 60;
const OFFSETS_AT: usize = 64;
/// The layers that edits are meant for. Blocks share theirs in turn.
const FILE: u8 = 0;
const FRAMES: [u8; 3] = [1, 2, 3];
const CONTENTS: [u8; 3] = [4, 5, 6];
/// More positions than any table of three men has.
const ALL: usize = 400;
/// The larger table is there for its many pages, and is slow to prove.
const SOME: usize = 2;

/// A table file taken apart.
struct Sound {
    variant: FastRules,
    table: Material,
    bytes: Vec<u8>,
    contents: Vec<Vec<u8>>,
}

static SOUND: LazyLock<Vec<Sound>> = LazyLock::new(|| {
    let of_variant = |name: &str| {
        let tables = Tables::open(
            &test_file("fixtures/tables-v1"),
            name.parse::<Variant>().unwrap().fast_rules().unwrap(),
        );
        let sound = tables.present().map(|table| Sound::of(&tables, table));
        sound.collect::<Vec<_>>()
    };
    ["three", "nine"].into_iter().flat_map(of_variant).collect()
});

/// A spread of the positions of three men, with the values that the sound tables give.
static VALUES: LazyLock<Vec<(Position, Value)>> = LazyLock::new(|| {
    let boards = (0..3_usize.pow(9)).map(|number| {
        let man = |point: u32| ['.', 'W', 'B'][number / 3_usize.pow(point) % 3];
        let row = |row: u32| (0..3).map(|file| man(3 * row + file)).collect::<String>();
        [row(0), row(1), row(2)].join("/")
    });
    let in_hand = |board: &str, man| 3_usize.saturating_sub(board.matches(man).count());
    let fens = boards.map(|board| {
        let (white, black) = (in_hand(&board, 'W'), in_hand(&board, 'B'));
        let turn = if white == black { 'w' } else { 'b' };
        format!("three {board} {turn} {white} {black}")
    });
    let positions = fens.filter_map(|fen| fen.parse::<Position>().ok());
    let tables = SOUND[0].with_its_fellows();
    let valued =
        positions.filter_map(|position| Some((position.clone(), tables.value_of(&position)?)));
    let values: Vec<_> = valued.step_by(7).collect();
    assert!(values.len() > 100);
    values
});

pub fn check(input: &[u8]) -> bool {
    let Some((&choice, script)) = input.split_first() else {
        return false;
    };
    let sound = &SOUND[usize::from(choice) % SOUND.len()];
    let mut tables = sound.with_its_fellows();
    let is_small = sound.variant != FastRules::NINE;
    let coverage = Coverage::Sample {
        positions: if is_small { ALL } else { SOME },
        seed: 1,
    };
    let proof = tables
        .insert_bytes(sound.table, sound.edited(script).into())
        .and_then(|()| tables.prove(sound.table, coverage));
    tables.check_all();
    tables.take_faults().iter().for_each(assert_one_line);
    match &proof {
        Ok(_) if is_small => assert_same_values(&tables),
        Ok(_) => {}
        Err(fault) => assert_one_line(fault),
    }
    proof.is_ok()
}

fn assert_same_values(tables: &Tables) {
    for (position, sound) in &*VALUES {
        let value = tables.value_of(position);
        assert!(value.is_none_or(|value| value == *sound), "{position}");
    }
}

impl Sound {
    fn of(tables: &Tables, table: Material) -> Self {
        let bytes = tables.bytes(table).unwrap();
        let offsets = bytes[OFFSETS_AT..].as_chunks().0.iter();
        let offsets = offsets.map(|&offset| u64::from_le_bytes(offset) as usize);
        let starts: Vec<_> = offsets.take_while(|&start| start < bytes.len()).collect();
        let content = |start: usize| {
            let length = zstd::zstd_safe::find_frame_compressed_size(&bytes[start..]).unwrap();
            zstd::decode_all(&bytes[start..][..length]).unwrap()
        };
        Self {
            variant: tables.variant,
            table,
            contents: starts.into_iter().map(content).collect(),
            bytes,
        }
    }

    fn with_its_fellows(&self) -> Tables {
        let mut tables = Tables::empty(self.variant, Limit::USUAL);
        for fellow in SOUND.iter().filter(|other| other.variant == self.variant) {
            let bytes = fellow.bytes.as_slice().into();
            tables.insert_bytes(fellow.table, bytes).unwrap();
        }
        tables
    }

    fn edited(&self, script: &[u8]) -> Vec<u8> {
        let blocks = (0..self.contents.len()).map(|number| self.block(number, script));
        let blocks: Vec<_> = blocks.collect();
        let offsets_end = OFFSETS_AT + 8 * (blocks.len() + 1);
        let mut file = self.bytes[..OFFSETS_AT].to_vec();
        let mut offset = offsets_end as u64;
        for block in &blocks {
            file.extend(offset.to_le_bytes());
            offset += block.len() as u64;
        }
        file.extend(offset.to_le_bytes());
        file.extend(blocks.concat());
        file[FILE_LENGTH_AT..][..8].copy_from_slice(&offset.to_le_bytes());

        edits::apply(script, FILE, &mut file);
        if file.len() >= offsets_end {
            for (at, covered) in [
                (OFFSETS_CHECKSUM_AT, OFFSETS_AT..offsets_end),
                (CHECKSUM_AT, 0..CHECKSUM_AT),
            ] {
                let checksum = crc32fast::hash(&file[covered]);
                file[at..][..4].copy_from_slice(&checksum.to_le_bytes());
            }
        }
        file
    }

    fn block(&self, number: usize, script: &[u8]) -> Vec<u8> {
        let mut content = self.contents[number].clone();
        edits::apply(script, CONTENTS[number % 3], &mut content);
        let mut block = zstd::bulk::compress(&content, 1).unwrap();
        edits::apply(script, FRAMES[number % 3], &mut block);
        let identity = &self.bytes[..IDENTITY_LENGTH];
        let covered = [identity, &(number as u32).to_le_bytes(), &block].concat();
        block.extend(crc32fast::hash(&covered).to_le_bytes());
        block
    }
}
