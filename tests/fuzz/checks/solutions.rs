//! Input: edits to a stored Morra solution, with the checksum corrected. What is accepted must hold
//! probabilities, and the values that its play earns.

use std::fs;
use std::sync::LazyLock;

use super::common::{accepted, test_file};
use super::edits;
use crate::morra::{Board, Direction, Game, Solution};

/// The layers that edits are meant for: before the checksum is made, and after.
const CONTENT: u8 = 0;
const FILE: u8 = 1;

/// Where the format puts the mixed strategies and the values, for 6 places and 3 players.
const STRATEGIES: usize = 52;
const VALUES: usize = STRATEGIES + 64 * 6 * 6 * 6;

/// The fixture's game, and its file without the checksum.
static SOUND: LazyLock<(Game, Vec<u8>)> = LazyLock::new(|| {
    let board = Board::load(&test_file("boards/trap.toml")).unwrap();
    let path = test_file("fixtures/morra-solution-v1/morra-3e829aaf3d6a19c2.solution");
    let mut content = fs::read(path).unwrap();
    content.truncate(content.len() - size_of::<u32>());
    (Game::new(board, 3, Direction::Clockwise).unwrap(), content)
});

fn numbers(bytes: &[u8]) -> Vec<f64> {
    let doubles = bytes.as_chunks().0.iter();
    doubles.map(|&bytes| f64::from_le_bytes(bytes)).collect()
}

pub fn check(script: &[u8]) -> bool {
    let (game, sound) = &*SOUND;
    let mut file = sound.clone();
    edits::apply(script, CONTENT, &mut file);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    edits::apply(script, FILE, &mut file);
    let Some(solution) = accepted(Solution::from_bytes(game, &file)) else {
        return false;
    };
    assert_eq!(solution.to_bytes().as_ref(), Some(&file));
    let gap = numbers(&file[STRATEGIES - 8..STRATEGIES])[0];
    assert!((0.0..=1.0).contains(&gap), "{gap}");
    for row in numbers(&file[STRATEGIES..]).chunks(4) {
        let adds_up = (row.iter().sum::<f64>() - 1.0).abs() < 1e-6;
        assert!(adds_up && row.iter().all(|&x| x >= 0.0), "{row:?}");
    }
    if file[STRATEGIES..VALUES] == sound[STRATEGIES..VALUES] {
        for (value, earned) in numbers(&file[VALUES..])
            .iter()
            .zip(numbers(&sound[VALUES..]))
        {
            assert!((value - earned).abs() < 1e-6, "{value} for {earned}");
        }
    }
    true
}
