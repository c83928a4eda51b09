//! Draws by repetition: of positions in the game's history, and within the line being searched.
//!
//! Between two placements or removals the sides alternate in every rule set. So among positions
//! that can repeat, the side to move follows from whether the ply is even or odd.

use super::score::MAX_PLY;
use super::transposition::scramble;
use super::tree::GameTree;
use crate::morris::rules::Game;

/// The positions of the game's history that would draw it if they came once more.
///
/// These are all that a proof needs to know of the history. The quickest way to a mate never
/// passes through a position twice, so it cannot make a draw of any other.
pub struct DrawingPositions {
    /// The sorted keys of those in which the root's mover is to move, and then of the others.
    keys: [Vec<u64>; 2],
    /// A hash of them all as seen from an even ply, and from an odd one. It is 0 if there are none.
    salts: [u64; 2],
}

impl DrawingPositions {
    pub fn new<T: GameTree>(game: &Game) -> Self {
        let (mut keys, mut salts) = ([Vec::new(), Vec::new()], [0; 2]);
        for state in game.drawing_repetitions() {
            let parity = usize::from(state.turn != game.position().turn());
            let key = T::key_of(&state);
            keys[parity].push(key);
            salts[parity] ^= scramble(scramble(key));
            salts[1 - parity] ^= scramble(!scramble(key));
        }
        for keys in &mut keys {
            keys.sort_unstable();
        }
        Self { keys, salts }
    }

    #[inline(always)]
    pub fn contains(&self, ply: usize, key: u64) -> bool {
        let keys = &self.keys[ply % 2];
        !keys.is_empty() && keys.binary_search(&key).is_ok()
    }

    /// The salt for the TT key of a node that can still reach these positions. Without it, a mate
    /// that was found before they became draws would be trusted afterwards.
    #[inline(always)]
    pub fn salt(&self, ply: usize) -> u64 {
        self.salts[ply % 2]
    }
}

/// The keys of the positions from the root to the node being searched, by ply.
pub struct KeyStack([u64; MAX_PLY + 1]);

impl KeyStack {
    pub fn new(root: u64) -> Self {
        Self([root; MAX_PLY + 1])
    }

    /// Records the key at `ply`, and says whether the line has had it within the last `clock` plies.
    #[inline(always)]
    pub fn push_and_find(&mut self, ply: usize, key: u64, clock: u32) -> bool {
        self.0[ply] = key;
        let reach = ply.min(clock as usize);
        (2..=reach / 2).any(|moves| self.0[ply - 2 * moves] == key)
    }
}
