//! A memo of the values that have been probed in a small game. It takes one byte for each position,
//! up to symmetry.
//!
//! Tables leave most positions to a search of up to three plies, which takes a hundred times as
//! long as finding a byte here.

use std::collections::HashMap;

use crate::morris::{Bitboard, Dtz, Layout, Material, Move, ProbeError, Tablebase};

/// The code of a position that has no value yet. The others are 0 for a draw, or else one more than
/// the distance, and negative for a loss.
const UNKNOWN: i8 = i8::MIN;

/// The memo works only on a board of at most 16 points, under rules that have the fast path.
pub struct Memo<'a> {
    tablebase: &'a Tablebase,
    /// The class of each set of the mover's men, which is filled in when that set is first met.
    classes: Vec<Option<Class>>,
    /// The number of each canonical form that has been met.
    numbers: HashMap<Bitboard, u16>,
    /// The slices, indexed by that number and then by the two hands. A slice has a code for each
    /// way to put the other side's men on the remaining points.
    slices: Vec<Vec<i8>>,
}

/// The sets of men that a symmetry maps to one another.
#[derive(Clone, Copy)]
struct Class {
    number: u16,
    /// The symmetry that gives this set's canonical form.
    symmetry: u8,
}

impl<'a> Memo<'a> {
    pub fn new(tablebase: &'a Tablebase) -> Self {
        Self {
            tablebase,
            classes: vec![None; 1 << tablebase.rules.fast.board.size()],
            numbers: HashMap::new(),
            slices: Vec::new(),
        }
    }

    /// Each legal move with its value for the mover, and none once the game is over.
    pub fn move_values(&mut self, layout: Layout) -> Result<Vec<(Move, Dtz)>, ProbeError> {
        let rules = self.tablebase.rules;
        if rules.fast.terminal(layout).is_some() {
            return Ok(Vec::new());
        }
        let moves = rules.moves(layout);
        let mut values = Vec::with_capacity(moves.len());
        for &played in &moves {
            let after = self.value(layout.after(played))?;
            values.push((played.into(), rules.limit.before(played, after)));
        }
        Ok(values)
    }

    /// The value for the side to move, with no plies used.
    pub fn value(&mut self, layout: Layout) -> Result<Dtz, ProbeError> {
        let (slice, index) = self.locate(layout);
        if let Some(value) = decode(self.slices[slice][index]) {
            return Ok(value);
        }
        let value = self.probe(layout)?;
        self.slices[slice][index] = encode(value);
        Ok(value)
    }

    /// The placements that no table stores are searched here, so that their searches share results.
    fn probe(&mut self, layout: Layout) -> Result<Dtz, ProbeError> {
        let rules = self.tablebase.rules;
        if Material::of(layout).is_stored(rules) || rules.fast.terminal(layout).is_some() {
            return self.tablebase.dtz(layout);
        }
        let mut best = Dtz::Loss(0);
        for &played in &rules.moves(layout) {
            let after = self.value(layout.after(played))?;
            best = best.max(rules.limit.before(played, after));
            if best == Dtz::Win(1) {
                break;
            }
        }
        Ok(best)
    }

    /// A layout's slice, which is made if it is new, and its index there.
    fn locate(&mut self, layout: Layout) -> (usize, usize) {
        let rules = self.tablebase.rules.fast;
        let (board, hands) = (rules.board, usize::from(rules.men) + 1);
        let class = *self.classes[layout.mover.0 as usize].get_or_insert_with(|| {
            let (canonical, symmetry) = board.canonical(layout.mover);
            let unused = self.numbers.len() as u16;
            let number = *self.numbers.entry(canonical).or_insert(unused);
            (self.slices).resize(self.numbers.len() * hands * hands, Vec::new());
            let symmetry = symmetry as u8;
            Class { number, symmetry }
        });
        let by_mover = usize::from(class.number) * hands + usize::from(layout.mover_hand);
        let slice = by_mover * hands + usize::from(layout.other_hand);
        if self.slices[slice].is_empty() {
            self.slices[slice] = vec![UNKNOWN; 1 << (board.points() & !layout.mover).len()];
        }
        let image = board.layout_image(class.symmetry.into(), layout);
        (slice, without_points(image.other, image.mover))
    }
}

/// Deletes the bits at the points of `removed` from `set`, and shifts the higher bits down to close
/// the gaps.
fn without_points(Bitboard(mut set): Bitboard, Bitboard(mut removed): Bitboard) -> usize {
    while removed != 0 {
        let below = !removed & (removed - 1);
        set = set & below | set >> 1 & !below;
        removed = (removed & (removed - 1)) >> 1;
    }
    set as usize
}

/// A value that has no code, such as a cursed win, is probed afresh each time.
fn encode(value: Dtz) -> i8 {
    let code = match value {
        Dtz::Draw => 0,
        Dtz::Win(plies) => i64::from(plies) + 1,
        Dtz::Loss(plies) => -i64::from(plies) - 1,
        Dtz::CursedWin(_) | Dtz::BlessedLoss(_) => return UNKNOWN,
    };
    i8::try_from(code).unwrap_or(UNKNOWN)
}

fn decode(code: i8) -> Option<Dtz> {
    let plies = u32::from(code.unsigned_abs()).saturating_sub(1);
    match code {
        UNKNOWN => None,
        0 => Some(Dtz::Draw),
        1.. => Some(Dtz::Win(plies)),
        _ => Some(Dtz::Loss(plies)),
    }
}
