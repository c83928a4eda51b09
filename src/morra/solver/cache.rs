//! Solutions kept in the tables folder. `spec/morra-solver.md` gives the format.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::{Strategies, graph};
use crate::morra::rules::{Board, Direction, hex};
use crate::storage;

const MAGIC: &[u8; 8] = b"MORRASOL";
/// Rises when the layout, the numbering of states or the rules change.
const VERSION: u32 = 1;

/// Where the solution of one game is kept.
pub struct Slot {
    path: PathBuf,
    /// What its file starts with.
    header: Vec<u8>,
    players: usize,
    states: usize,
}

impl Slot {
    pub fn new(tables: &Path, board: &Board, players: usize, direction: Direction) -> Self {
        let spots: Vec<String> = board
            .spots()
            .map(|(from, to)| format!("{from}>{to}"))
            .collect();
        let game = format!(
            "{players} {direction} {:?} {}",
            board.rings(),
            spots.join(" ")
        );
        let key = Sha256::digest(game);
        Self {
            path: tables.join(format!("morra-{}.solution", hex(&key[..8]))),
            header: [MAGIC, &VERSION.to_le_bytes()[..], &key].concat(),
            players,
            states: graph::live_states(board, players),
        }
    }

    /// The stored strategies if they are sound, or else those of `solve`, which are then stored.
    pub fn load_or(&self, solve: impl FnOnce() -> Strategies) -> Strategies {
        if let Ok(strategies) = self.load() {
            return strategies;
        }
        // Engines that start together take turns, so that only the first one solves.
        let _turn = self.lock();
        self.load().unwrap_or_else(|cause| {
            log::info!("{}: {cause}; solving", self.path.display());
            let strategies = solve();
            debug_assert!(is_plausible(&strategies), "it could not be read back");
            if let Err(cause) =
                storage::write_whole(&self.path, |file| self.write(file, &strategies))
            {
                log::warn!(
                    "cannot keep the solution in {}: {cause}",
                    self.path.display()
                );
            }
            strategies
        })
    }

    fn lock(&self) -> io::Result<File> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::create(self.path.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn load(&self) -> io::Result<Strategies> {
        let mut file = File::open(&self.path)?;
        let mut header = vec![0; self.header.len()];
        file.read_exact(&mut header)?;
        if header != self.header {
            return Err(io::Error::other("not this version's solution of this game"));
        }
        let mut strategies = Strategies {
            mixes: vec![Default::default(); self.states],
            values: vec![Default::default(); self.states + self.players],
            gap: 0.0,
        };
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&header);
        let gap = std::slice::from_mut(&mut strategies.gap);
        let mixes = strategies.mixes.as_flattened_mut().as_flattened_mut();
        for numbers in [gap, mixes, strategies.values.as_flattened_mut()] {
            file.read_exact(bytemuck::cast_slice_mut(numbers))?;
            checksum.update(bytemuck::cast_slice(numbers));
            for number in numbers {
                *number = f64::from_le_bytes(number.to_ne_bytes());
            }
        }
        let mut rest = Vec::new();
        file.take(5).read_to_end(&mut rest)?;
        if rest != checksum.finalize().to_le_bytes() || !is_plausible(&strategies) {
            return Err(io::Error::other("damaged"));
        }
        Ok(strategies)
    }

    fn write(&self, file: &mut dyn Write, strategies: &Strategies) -> io::Result<()> {
        let mixes = strategies.mixes.as_flattened().as_flattened();
        let numbers = [&strategies.gap]
            .into_iter()
            .chain(mixes)
            .chain(strategies.values.as_flattened());
        let mut bytes = self.header.clone();
        bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
        file.write_all(&bytes)?;
        file.write_all(&crc32fast::hash(&bytes).to_le_bytes())
    }
}

/// A checksum does not stop a made-up file, which must not be able to crash the engine.
fn is_plausible(strategies: &Strategies) -> bool {
    let is_distribution = |shares: &[f64; 4]| {
        shares.iter().all(|&share| share >= 0.0) && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6
    };
    let mut all = strategies
        .mixes
        .as_flattened()
        .iter()
        .chain(&strategies.values);
    strategies.gap >= 0.0 && all.all(is_distribution)
}

#[cfg(test)]
mod tests {
    use super::super::graph::Graph;
    use super::super::zero_sum;
    use super::*;
    use crate::morra::testing::board;

    /// Whether the slot had to solve.
    fn solves(tables: &Path, board: &Board, direction: Direction) -> bool {
        let fresh = || zero_sum::solve(&Graph::new(board, 2, direction));
        let mut solved = false;
        let found = Slot::new(tables, board, 2, direction).load_or(|| {
            solved = true;
            fresh()
        });
        assert_eq!(found, fresh());
        solved
    }

    #[test]
    fn a_solution_is_found_again_by_the_board_s_content_and_the_direction() {
        let (tables, trap) = (tempfile::tempdir().unwrap(), board("trap"));
        let edited = |from, to| Board::parse(&trap.to_toml().replace(from, to)).unwrap();
        assert!(solves(tables.path(), &trap, Direction::Clockwise));
        assert!(!solves(
            tables.path(),
            &edited("trap", "renamed"),
            Direction::Clockwise
        ));
        assert!(solves(
            tables.path(),
            &edited("a3", "a4"),
            Direction::Clockwise
        ));
        assert!(solves(tables.path(), &trap, Direction::Anticlockwise));
    }

    #[test]
    fn a_damaged_file_is_solved_again_and_replaced() {
        let (tables, trap) = (tempfile::tempdir().unwrap(), board("trap"));
        let solves = || solves(tables.path(), &trap, Direction::Clockwise);
        let path = Slot::new(tables.path(), &trap, 2, Direction::Clockwise).path;
        assert!(solves());
        let sound = fs::read(&path).unwrap();
        let flipped = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
        let mut made_up = sound[..sound.len() - 4].to_vec();
        made_up[60..].fill(0xff);
        made_up.extend(crc32fast::hash(&made_up).to_le_bytes());
        let resized = [
            Vec::new(),
            sound[..sound.len() - 1].to_vec(),
            [&sound[..], &[0]].concat(),
        ];
        for bytes in [0, 8, 20, 44, 1000]
            .map(flipped)
            .into_iter()
            .chain(resized)
            .chain([made_up])
        {
            fs::write(&path, bytes).unwrap();
            assert!(solves());
            assert!(!solves());
        }
    }

    #[test]
    fn a_folder_that_cannot_be_written_only_costs_time() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(solves(file.path(), &board("trap"), Direction::Clockwise));
    }
}
