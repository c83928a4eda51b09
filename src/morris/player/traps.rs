//! Comparing moves that a tablebase calls equal, by how likely a fallible opponent is to go wrong.

use rand::{Rng, RngExt};

use crate::morris::rules::{Game, Layout, PackedMove, Wdl};
use crate::morris::search::RootLine;
use crate::morris::tablebase::{Dtz, Material, Tablebase};

/// What a sure error by the opponent adds to a search's score.
const ERROR_BONUS: f32 = 500.0;
/// What going back to an earlier position takes off it.
const REPETITION_PENALTY: f32 = 60.0;
/// The most noise that is added to a placement's, so that openings vary.
const OPENING_NOISE: f32 = 10.0;
/// A losing reply with this DTZ is as tempting as a sound one. Quicker losses are easier to see.
const INVISIBLE_DTZ: f32 = 20.0;
/// While placing, DTZ is always 1 and says nothing. These weigh a losing placement instead: the first
/// if it loses a man at once, and the second if it does not.
const DROPS_A_MAN: f32 = 0.05;
const LOOKS_SOUND: f32 = 0.4;

/// How good a trap the first move of a short search's line is. Greater is better.
pub fn appeal(
    game: &Game,
    tablebase: &Tablebase,
    line: &RootLine,
    varies_openings: bool,
    rng: &mut impl Rng,
) -> f32 {
    let played = line.pv[0];
    // Among placements, only the search knows which ends the game soonest.
    if played.is_placement() && line.is_mate() {
        return line.score as f32;
    }
    let after = game.position().after(played);
    let noise = if varies_openings && played.is_placement() {
        OPENING_NOISE * rng.random::<f32>()
    } else {
        0.0
    };
    line.score as f32 + ERROR_BONUS * chance_of_error(tablebase, after.layout())
        - REPETITION_PENALTY * f32::from(game.occurrences(&after.state).next().is_some())
        + noise
}

/// The chance that the side to move picks a losing move, if it picks each move in proportion to
/// how hard that move is to refute. It is 0 where finding out would take long.
fn chance_of_error(tablebase: &Tablebase, layout: Layout) -> f32 {
    // The last three placing plies have no tables, so each reply would take a deep search.
    let is_slow = (layout.mover_hand, layout.other_hand) == (2, 1);
    if is_slow || tablebase.rules.fast.terminal(layout).is_some() {
        return 0.0;
    }
    let (mut losing, mut sound) = (0.0, 0.0);
    for reply in tablebase.rules.moves(layout) {
        match temptation(tablebase, layout, reply) {
            Some(weight) => losing += weight,
            None => sound += 1.0,
        }
    }
    losing / (losing + sound).max(f32::MIN_POSITIVE)
}

/// How tempting a reply is, where a sound one counts 1, or `None` unless it loses.
fn temptation(tablebase: &Tablebase, layout: Layout, reply: PackedMove) -> Option<f32> {
    let (rules, after) = (tablebase.rules.fast, layout.after(reply));
    if Material::of(after).is_placing() {
        let gaps = rules.board.closing_points(after.mover);
        let weight = if gaps.intersects(rules.free_points(after)) {
            DROPS_A_MAN
        } else {
            LOOKS_SOUND
        };
        let loses = tablebase.is_at_least(after, Wdl::Win).ok()?;
        return loses.then_some(weight);
    }
    match tablebase.dtz(after) {
        Ok(Dtz::Win(plies)) => Some((plies as f32 / INVISIBLE_DTZ).powi(2).min(1.0)),
        _ => None,
    }
}
