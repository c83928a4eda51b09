//! The bytes of a stored solution. `spec/morra-solver.md` gives the format.

use sha2::{Digest, Sha256};

use super::bimatrix::Profile;
use super::graph::{Graph, Scores};
use super::monitor::Monitor;
use super::solution::{Solution, live_states};
use super::strategies::Strategies;
use super::{audit, parallel};
use crate::morra::rules::{Board, Direction, Game, hex};

const MAGIC: &[u8; 8] = b"MORRASOL";
/// The format's version. It rises whenever the layout, the numbering of states or the rules change.
const VERSION: u32 = 1;
/// The magic, the version and the game's key.
const HEADER_LENGTH: usize = 8 + 4 + 32;

/// Why some bytes are not a solution of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// A later release wrote them, in this version of the format.
    #[error("it is of version {0}, and this Moriarty reads only version {VERSION}")]
    LaterVersion(u32),
    /// They are the solution of another game, or no solution at all.
    #[error("it is not a solution of this game")]
    Header,
    /// There are too few of them or too many.
    #[error("it is not as long as this game's solution")]
    Length,
    /// They have been damaged.
    #[error("its checksum is wrong")]
    Checksum,
    /// They are intact, but their strategies and values do not agree with the rules.
    #[error("its numbers do not fit this game")]
    Numbers,
}

impl Solution {
    /// The bytes to store, or `None` if the solve [was stopped](Self::was_stopped).
    ///
    /// ```
    /// use moriarty::morra::{Board, Direction, Game, Solution};
    ///
    /// let game = Game::new(Board::built_in(), 2, Direction::Clockwise)?;
    /// let solution = Solution::solve(&game)?;
    /// let bytes = solution.to_bytes().expect("nothing stopped it");
    /// assert_eq!(Solution::from_bytes(&game, &bytes)?.values(&game), solution.values(&game));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        if self.was_stopped {
            return None;
        }
        let (graph, strategies) = (&self.graph, &self.strategies);
        let numbers = [
            &[strategies.gap],
            strategies.profiles.as_flattened().as_flattened(),
            strategies.values.as_flattened(),
        ];
        let mut bytes = Vec::with_capacity(length_for(graph.live_states(), graph.players));
        bytes.extend(header(&graph.board, graph.players, graph.direction));
        bytes.extend(numbers.into_iter().flatten().flat_map(|x| x.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Some(bytes)
    }

    /// Reads what [`Self::to_bytes`] gave for this game's board, number of players and direction.
    /// Every state's numbers are checked against the rules, but the gap is not proved again.
    ///
    /// # Errors
    /// If the bytes are damaged, are of a later version, or are not this game's solution.
    pub fn from_bytes(game: &Game, bytes: &[u8]) -> Result<Self, DecodeError> {
        // No file can be the solution of a game that is too large to solve.
        Self::check_size(game).map_err(|_| DecodeError::Header)?;
        let mut stored = body(bytes, game)?.as_chunks().0.iter();
        let mut strategies = Strategies {
            profiles: vec![Profile::default(); live_states(game)],
            values: vec![Scores::default(); live_states(game) + game.players()],
            gap: 0.0,
        };
        for numbers in [
            std::slice::from_mut(&mut strategies.gap),
            strategies.profiles.as_flattened_mut().as_flattened_mut(),
            strategies.values.as_flattened_mut(),
        ] {
            for (number, &bytes) in numbers.iter_mut().zip(&mut stored) {
                *number = f64::from_le_bytes(bytes);
            }
        }
        let mut graph = Graph::empty(game.board(), game.players(), game.direction());
        let is_sound = parallel::with_threads(live_states(game), || {
            Monitor::run_to_end(|monitor| graph.build(monitor));
            audit::passes(&graph, &strategies)
        });
        let solution = Self {
            graph,
            strategies,
            was_stopped: false,
        };
        is_sound.then_some(solution).ok_or(DecodeError::Numbers)
    }
}

/// The name of the file that holds a game's solution.
pub fn name(game: &Game) -> String {
    let key = key(game.board(), game.players(), game.direction());
    format!("morra-{}.solution", hex(&key[..8]))
}

/// The number of bytes in that file, for a game that is small enough to solve.
pub fn length(game: &Game) -> usize {
    length_for(live_states(game), game.players())
}

fn length_for(live_states: usize, players: usize) -> usize {
    HEADER_LENGTH
        + size_of::<f64>()
        + live_states * size_of::<Profile>()
        + (live_states + players) * size_of::<Scores>()
        + size_of::<u32>()
}

/// Checks the header and the checksum, and returns what lies between them.
fn body<'a>(bytes: &'a [u8], game: &Game) -> Result<&'a [u8], DecodeError> {
    if let Some(version) = version(bytes).filter(|&version| version > VERSION) {
        return Err(DecodeError::LaterVersion(version));
    }
    let (checked, &checksum) = (bytes.split_last_chunk())
        .filter(|_| bytes.len() == length(game))
        .ok_or(DecodeError::Length)?;
    let header = header(game.board(), game.players(), game.direction());
    let body = checked.strip_prefix(&*header).ok_or(DecodeError::Header)?;
    let is_intact = crc32fast::hash(checked) == u32::from_le_bytes(checksum);
    is_intact.then_some(body).ok_or(DecodeError::Checksum)
}

fn version(bytes: &[u8]) -> Option<u32> {
    let &version = bytes.strip_prefix(MAGIC)?.first_chunk()?;
    Some(u32::from_le_bytes(version))
}

fn header(board: &Board, players: usize, direction: Direction) -> Vec<u8> {
    let key = key(board, players, direction);
    [MAGIC, &VERSION.to_le_bytes()[..], &key].concat()
}

/// The hash of a text such as `3 cw [4, 2] a1>b1 a3>centre`.
fn key(board: &Board, players: usize, direction: Direction) -> [u8; 32] {
    let rings: Vec<String> = board.rings().iter().map(u8::to_string).collect();
    let spots = board.spots().map(|(from, to)| format!("{from}>{to}"));
    let (rings, spots) = (rings.join(", "), spots.collect::<Vec<_>>().join(" "));
    Sha256::digest(format!("{players} {direction} [{rings}] {spots}")).into()
}

#[cfg(test)]
mod tests {
    use super::{DecodeError, Solution};
    use crate::morra::rules::{Board, Direction, Game};
    use crate::morra::testing::stored_solution;

    #[test]
    fn a_file_of_version_1_is_read_and_written_byte_for_byte() {
        let (game, bytes) = stored_solution();
        assert!(Solution::from_bytes(&game, &bytes).unwrap().to_bytes() == Some(bytes));
    }

    #[test]
    fn solving_again_gives_the_bytes_of_the_first_release() {
        let (game, bytes) = stored_solution();
        assert!(Solution::solve(&game).unwrap().to_bytes() == Some(bytes));
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let (game, bytes) = stored_solution();
        let error = |bytes: &[u8]| Solution::from_bytes(&game, bytes).unwrap_err();
        for at in 0..bytes.len() {
            assert_eq!(error(&bytes[..at]), DecodeError::Length);
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            let expected = match at {
                9..12 => DecodeError::LaterVersion(1 + (1 << (8 * (at - 8)))),
                0..44 => DecodeError::Header,
                _ => DecodeError::Checksum,
            };
            assert_eq!(error(&changed), expected);
        }
        assert_eq!(error(&[&bytes[..], &[0]].concat()), DecodeError::Length);
    }

    #[test]
    fn nonsense_under_a_right_checksum_is_refused() {
        let (game, bytes) = stored_solution();
        let mut solution = Solution::from_bytes(&game, &bytes).unwrap();
        solution.strategies.values.reverse();
        let crafted = Solution::from_bytes(&game, &solution.to_bytes().unwrap());
        assert_eq!(crafted.unwrap_err(), DecodeError::Numbers);
    }

    #[test]
    fn nothing_is_read_for_a_game_that_is_too_large_to_solve() {
        let board = Board::blank("huge".to_owned(), vec![99; 26]);
        let game = Game::new(board, 4, Direction::Clockwise).unwrap();
        let read = Solution::from_bytes(&game, &stored_solution().1);
        assert_eq!(read.unwrap_err(), DecodeError::Header);
    }
}
