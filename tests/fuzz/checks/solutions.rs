//! Input: edits to a stored Morra solution, with the checksum mended. What is accepted must hold
//! probabilities, and the values that its play earns.

use std::fs;
use std::sync::LazyLock;

use super::common::{accepted, test_file};
use super::edits;
use crate::morra::for_fuzzing::{Graph, Strategies, name, parse};
use crate::morra::{Board, Direction};

/// The layers that edits are meant for: before the checksum is made, and after.
const CONTENT: u8 = 0;
const FILE: u8 = 1;

struct Sound {
    graph: Graph,
    content: Vec<u8>,
    strategies: Strategies,
}

static SOUND: LazyLock<Sound> = LazyLock::new(|| {
    let board = Board::load(&test_file("boards/trap.toml")).unwrap();
    let graph = Graph::new(&board.into(), 3, Direction::Clockwise);
    let file = fs::read(test_file("fixtures/morra-solution-v1").join(name(&graph))).unwrap();
    Sound {
        strategies: parse(&file, &graph).unwrap(),
        content: file[..file.len() - size_of::<u32>()].to_vec(),
        graph,
    }
});

pub fn check(script: &[u8]) -> bool {
    let mut file = SOUND.content.clone();
    edits::apply(script, CONTENT, &mut file);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    edits::apply(script, FILE, &mut file);
    let Some(Strategies { mixes, values, gap }) = accepted(parse(&file, &SOUND.graph)) else {
        return false;
    };
    assert!((0.0..=1.0).contains(&gap), "{gap}");
    for shares in mixes.as_flattened().iter().chain(&values) {
        let is_whole = (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6;
        assert!(is_whole && shares.iter().all(|&x| x >= 0.0), "{shares:?}");
    }
    if mixes == SOUND.strategies.mixes {
        let earned = SOUND.strategies.values.as_flattened();
        for (value, earned) in values.as_flattened().iter().zip(earned) {
            assert!((value - earned).abs() < 1e-6, "{value} for {earned}");
        }
    }
    true
}
