//! How likely a fallible opponent is to go wrong after a move.

use crate::morris::rules::{Layout, Move};
use crate::morris::tables::{Entry, Grade, Material, Tables};

/// A loss this far from its first capture is as tempting as a sound move. Nearer ones are seen.
const OUT_OF_SIGHT: f32 = 20.0;
/// While placing, distances say nothing: how tempting a loss is if it drops a man at once, and if not.
const DROPS_A_MAN: f32 = 0.05;
const LOOKS_SOUND: f32 = 0.4;

/// The chance that the side to move picks a move that loses, if it is as likely to pick any move
/// as that move is hard to refute. It is 0 where finding out would take long.
pub fn chance_of_error(tables: &Tables, layout: Layout) -> f32 {
    let is_dear = (layout.mover_hand, layout.other_hand) == (2, 1);
    if is_dear || tables.variant.ending(layout).is_some() {
        return 0.0;
    }
    let (mut errors, mut sound) = (0.0, 0.0);
    for reply in tables.variant.moves(layout) {
        match temptation(tables, layout, reply) {
            Some(weight) => errors += weight,
            None => sound += 1.0,
        }
    }
    errors / (errors + sound).max(f32::MIN_POSITIVE)
}

/// How tempting a reply is beside a sound one, if it loses.
fn temptation(tables: &Tables, layout: Layout, reply: Move) -> Option<f32> {
    let after = layout.after(reply);
    if Material::of(after).is_placing() {
        let drops_a_man =
            tables.variant.board.closers(after.mover) & tables.variant.free_points(after) != 0;
        return tables
            .reaches(after, Grade::Win)?
            .then_some(if drops_a_man {
                DROPS_A_MAN
            } else {
                LOOKS_SOUND
            });
    }
    match tables.entry(after)? {
        Entry::Win(distance) if distance <= tables.limit.plies() => {
            Some((distance as f32 / OUT_OF_SIGHT).powi(2).min(1.0))
        }
        _ => None,
    }
}
