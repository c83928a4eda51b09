//! Input: a byte that picks a Morris table, then edits to its file, whose checksums are then repaired.
//! A table that passes verification must give the right values.

use std::sync::LazyLock;

use super::common::{assert_one_line, test_file};
use super::edits;
use crate::morris::Position;
use crate::morris::tablebase::verifier::{Coverage, verify};
use crate::morris::tablebase::{Dtz, Material, TableRules, Tablebase};

/// Where the header's fields start, and the offsets after it: see `spec/tables.md`.
const VERSION_AT: usize = 8;
const FILE_LENGTH_AT: usize = 48;
const OFFSETS_CHECKSUM_AT: usize = 56;
const CHECKSUM_AT: usize = 60;
const OFFSETS_AT: usize = 64;
/// An edit names the layer that it applies to. The blocks take these layer numbers in rotation.
const FILE: u8 = 0;
const FRAMES: [u8; 3] = [1, 2, 3];
const CONTENTS: [u8; 3] = [4, 5, 6];
/// More positions than any table of three men has.
const ALL: usize = 400;
/// The larger table is there for its many pages, and is slow to verify.
const SOME: usize = 2;

/// An undamaged table file, with the decompressed content of each block.
struct Original {
    rules: TableRules,
    table: Material,
    bytes: Vec<u8>,
    contents: Vec<Vec<u8>>,
}

static ORIGINALS: LazyLock<Vec<Original>> = LazyLock::new(|| {
    let of_variant = |(folder, name): (&str, &str)| {
        let tablebase = Tablebase::open_folder(&test_file(folder), name.parse().unwrap());
        let original = tablebase
            .present()
            .map(|table| Original::of(&tablebase, table));
        original.collect::<Vec<_>>()
    };
    let versions = ["fixtures/tables-v1", "fixtures/tables-v2"];
    let sets = versions
        .into_iter()
        .flat_map(|folder| [(folder, "three"), (folder, "nine")]);
    sets.flat_map(of_variant).collect()
});

/// A spread of the positions of three men, with the values that the undamaged tables give.
static VALUES: LazyLock<Vec<(Position, Dtz)>> = LazyLock::new(|| {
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
    let tablebase = ORIGINALS[0].tablebase();
    let valued = positions
        .filter_map(|position| Some((position.clone(), tablebase.probe_dtz(&position).ok()?)));
    let values: Vec<_> = valued.step_by(7).collect();
    assert!(values.len() > 100);
    values
});

pub fn check(input: &[u8]) -> bool {
    let Some((&choice, script)) = input.split_first() else {
        return false;
    };
    let original = &ORIGINALS[usize::from(choice) % ORIGINALS.len()];
    let mut tablebase = original.tablebase();
    let is_small = original.rules.fast.board.is_small();
    let coverage = Coverage::Sample {
        positions: if is_small { ALL } else { SOME },
        seed: 1,
    };
    if let Err(error) = tablebase.insert(original.table, original.edited(script)) {
        assert_one_line(&error);
        return false;
    }
    let verified = verify(&tablebase, original.table, coverage);
    tablebase.check_all();
    tablebase.take_unreported().iter().for_each(assert_one_line);
    match &verified {
        Ok(_) if is_small => assert_same_values(&tablebase),
        Ok(_) => {}
        Err(error) => assert_one_line(error),
    }
    verified.is_ok()
}

fn assert_same_values(tablebase: &Tablebase) {
    for (position, original) in &*VALUES {
        let value = tablebase.probe_dtz(position).ok();
        assert!(value.is_none_or(|value| value == *original), "{position}");
    }
}

impl Original {
    fn of(tablebase: &Tablebase, table: Material) -> Self {
        let bytes = tablebase.bytes(table).unwrap();
        let offsets = bytes[OFFSETS_AT..].as_chunks().0.iter();
        let offsets = offsets.map(|&offset| u64::from_le_bytes(offset) as usize);
        let starts: Vec<_> = offsets.take_while(|&start| start < bytes.len()).collect();
        let ends = starts.iter().copied().skip(1).chain([bytes.len()]);
        let content = |(&start, end): (&usize, usize)| {
            zstd::decode_all(&bytes[start..end - 4]).unwrap_or_default()
        };
        Self {
            rules: tablebase.rules,
            table,
            contents: starts.iter().zip(ends).map(content).collect(),
            bytes,
        }
    }

    fn tablebase(&self) -> Tablebase {
        let mut tablebase = Tablebase::empty(self.rules);
        for original in ORIGINALS.iter().filter(|other| other.rules == self.rules) {
            let bytes = original.bytes.as_slice();
            tablebase.add_table(bytes).unwrap();
        }
        tablebase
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
        let has_frame = !content.is_empty() || self.bytes[VERSION_AT] == 1;
        let mut block = if has_frame {
            zstd::bulk::compress(&content, 1).unwrap()
        } else {
            Vec::new()
        };
        edits::apply(script, FRAMES[number % 3], &mut block);
        let identity = &self.bytes[..if self.bytes[VERSION_AT] == 1 { 47 } else { 46 }];
        let covered = [identity, &(number as u32).to_le_bytes(), &block].concat();
        block.extend(crc32fast::hash(&covered).to_le_bytes());
        block
    }
}
