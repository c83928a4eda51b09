//! Comparing moves that the tables call equal, by how likely a fallible opponent is to go wrong.

use crate::morris::rules::Wdl;
use rand::{Rng, RngExt};

use super::request::Request;
use crate::morris::rules::{Layout, PackedMove};
use crate::morris::search::Line;
use crate::morris::tables::{Entry, Material, Tables};

/// Beside a search's score: what a sure error by the opponent is worth, what going back to an
/// earlier position costs, and how much chance may add while men are placed.
const ERROR_WORTH: f32 = 500.0;
const REPETITION_COST: f32 = 60.0;
const VARIETY: f32 = 10.0;
/// A loss this far from its first capture is as tempting as a sound move. Nearer ones are seen.
const OUT_OF_SIGHT: f32 = 20.0;
/// While placing, distances say nothing: how tempting a loss is if it drops a man at once, and if not.
const DROPS_A_MAN: f32 = 0.05;
const LOOKS_SOUND: f32 = 0.4;

/// How much there is to be said for the first move of a line that a short search found.
pub fn appeal(request: Request<'_>, tables: &Tables, line: &Line, dice: &mut impl Rng) -> f32 {
    let (game, played) = (request.game, line.pv[0]);
    // While placing every distance is 1, so only the search knows how soon a game ends.
    if played.is_placement() && line.ends_game() {
        return line.score as f32;
    }
    let after = game.position().after(played.into());
    let luck = if request.settings.own_book && played.is_placement() {
        VARIETY * dice.random::<f32>()
    } else {
        0.0
    };
    line.score as f32 + ERROR_WORTH * chance_of_error(tables, after.layout())
        - REPETITION_COST * f32::from(game.occurrences(&after.state).next().is_some())
        + luck
}

/// The chance that the side to move picks a move that loses, if it is as likely to pick any move
/// as that move is hard to refute. It is 0 where finding out would take long.
fn chance_of_error(tables: &Tables, layout: Layout) -> f32 {
    // The last three placing plies have no files, so each reply would take a deep search.
    let is_dear = (layout.mover_hand, layout.other_hand) == (2, 1);
    if is_dear || tables.variant.terminal(layout).is_some() {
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
fn temptation(tables: &Tables, layout: Layout, reply: PackedMove) -> Option<f32> {
    let after = layout.after(reply);
    if Material::of(after).is_placing() {
        let drops_a_man = tables
            .variant
            .board
            .closing_points(after.mover)
            .intersects(tables.variant.free_points(after));
        return tables.reaches(after, Wdl::Win)?.then_some(if drops_a_man {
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
