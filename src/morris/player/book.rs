//! Opening books: the start of a rule set's solution, built in.
//!
//! A book holds the tables of the first plies. So it knows every position of those plies, and no
//! opponent can leave it early. Where one side has a forced win, it also holds *winning lines*, which
//! run further into the placing phase against the likeliest defences. All that it says is exact.

use std::sync::OnceLock;

use crate::morris::embedded::{Embedded, embedded};
use crate::morris::hardware::decompress;
use crate::morris::rules::{DrawRules, Game, Move, Position, Rules, State, Variant};
use crate::morris::tablebase::{Dtz, PlyLimit, Tablebase};

/// A book's file is this, and then its sections, each after its length in four bytes. A section is a
/// table's file, or the winning lines.
const MAGIC_AND_VERSION: &[u8; 8] = b"MoriBok\x01";
/// The winning lines are this, their number of positions in four bytes, and a zstd frame of the
/// differences between those positions' sorted keys, in eight bytes each.
const LINES_MAGIC: &[u8; 8] = b"MoriWin\x01";

/// The files that `moriarty lab book` wrote, each with the variant that it was made for.
const BOOK_FILES: &[(&str, Embedded)] = &[
    ("nine", embedded!("nine.book")),
    ("nine-nofly", embedded!("nine-nofly.book")),
    ("twelve", embedded!("twelve.book")),
    ("morabaraba", embedded!("morabaraba.book")),
    ("lasker", embedded!("lasker.book")),
];

#[derive(Debug)]
pub struct Book {
    /// The tables of the first plies.
    pub tablebase: Tablebase,
    /// The sorted [keys](line_key) of the positions after the winner's moves in the winning lines.
    losses: Vec<u64>,
}

impl Book {
    /// The built-in book for a variant's rules, whatever its name. It is read on first use.
    pub fn of(variant: &Variant) -> Option<&'static Self> {
        type Slot = (OnceLock<Option<Variant>>, OnceLock<Option<Book>>);
        static SLOTS: [Slot; BOOK_FILES.len()] =
            [const { (OnceLock::new(), OnceLock::new()) }; BOOK_FILES.len()];
        let mut files = BOOK_FILES.iter().zip(&SLOTS);
        files.find_map(|(&(name, file), (made_for, book))| {
            let made_for = made_for.get_or_init(|| name.parse().ok()).as_ref()?;
            if !is_same_game(variant.rules(), made_for.rules()) {
                return None;
            }
            book.get_or_init(|| Self::read(made_for, file.bytes()))
                .as_ref()
        })
    }

    pub(super) fn read(variant: &Variant, file: &'static [u8]) -> Option<Self> {
        let mut rest = file.strip_prefix(MAGIC_AND_VERSION)?;
        let (mut tablebase, mut losses) = (Tablebase::new(variant).ok()?, Vec::new());
        while let Some((length, after)) = rest.split_first_chunk() {
            let section;
            (section, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            match section.strip_prefix(LINES_MAGIC) {
                Some(lines) => losses = read_keys(lines)?,
                None => tablebase.add_table(section).ok()?,
            }
        }
        Some(Self { tablebase, losses })
    }

    /// The file of a book with these tables' files, and these keys of lost positions.
    #[cfg(feature = "lab")]
    pub(super) fn write(
        mut sections: Vec<Vec<u8>>,
        mut losses: Vec<u64>,
    ) -> std::io::Result<Vec<u8>> {
        if !losses.is_empty() {
            losses.sort_unstable();
            let earlier = [0].iter().chain(&losses);
            let differences = losses.iter().zip(earlier).map(|(key, last)| key - last);
            let plain: Vec<_> = differences.flat_map(u64::to_le_bytes).collect();
            let count = (losses.len() as u32).to_le_bytes();
            sections.push([&LINES_MAGIC[..], &count, &zstd::bulk::compress(&plain, 19)?].concat());
        }
        let mut file = MAGIC_AND_VERSION.to_vec();
        for section in sections {
            file.extend((section.len() as u32).to_le_bytes());
            file.extend(section);
        }
        Ok(file)
    }

    /// The value of a game's position, if the book knows it for certain under the game's ply limit.
    pub fn value(&self, game: &Game) -> Option<Dtz> {
        let position = game.position();
        self.tablebase.probe_game(game).ok().or_else(|| {
            if self.losses.is_empty() || !Self::lines_hold_under(game.draw_rules()) {
                None
            } else if self.is_lost(position) {
                Some(Dtz::Loss(1))
            } else {
                let wins = self.winning_moves(position, &position.legal_moves());
                (!wins.is_empty()).then_some(Dtz::Win(1))
            }
        })
    }

    /// Those of `moves` that follow a winning line. Others may win too.
    pub fn winning_moves(&self, position: &Position, moves: &[Move]) -> Vec<Move> {
        let wins = |&played: &Move| {
            let after = position.after(played);
            after.turn() != position.turn() && self.is_lost(&after)
        };
        moves.iter().copied().filter(wins).collect()
    }

    /// Whether the winning lines are sure to win. A stricter ply limit than the solution's may stop them.
    pub fn lines_hold_under(draw_rules: DrawRules) -> bool {
        !draw_rules.clock_has_run_out(PlyLimit::USUAL.plies() - 1)
    }

    fn is_lost(&self, position: &Position) -> bool {
        !self.losses.is_empty()
            && line_key(position).is_some_and(|key| self.losses.binary_search(&key).is_ok())
    }
}

/// A key that a position shares only with its symmetric images, or `None` if a winning line cannot
/// hold the position. In those that it can hold, the men and the hands are the whole state, and
/// every move is a placement with a DTZ of 1.
pub(super) fn line_key(position: &Position) -> Option<u64> {
    let (rules, state) = (position.rules(), position.state);
    let fits = rules.hands_alternate()
        && position.hand(state.turn) > 0
        && state == State::new(state.men, state.hands, state.turn);
    let rings = rules.board.rings().filter(|_| fits)?;
    Some(rings.canonical_key(position.layout()))
}

fn read_keys(section: &[u8]) -> Option<Vec<u64>> {
    let (count, frame) = section.split_first_chunk()?;
    let plain = decompress(
        frame,
        u32::from_le_bytes(*count) as usize * size_of::<u64>(),
    )?;
    let differences = plain.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    let keys = differences.scan(0, |key, difference| {
        *key += difference;
        Some(*key)
    });
    Some(keys.collect())
}

/// Whether two rule sets differ at most in the order in which they list a board's lines. That order
/// matters only to intervention.
fn is_same_game(rules: &Rules, other: &Rules) -> bool {
    let has_same_rings =
        rules.board.rings().is_some() && rules.board.rings() == other.board.rings();
    if !has_same_rings || rules.intervention {
        return rules == other;
    }
    let board = other.board.clone();
    *other
        == Rules {
            board,
            ..rules.clone()
        }
}
