//! What Sanmill needs that other UCI engines do not.

use std::time::Duration;

use crate::any::Variant;
use crate::tournament::limits::{Clock, Limits};

/// Its strongest play without its database.
const STRENGTH: [(&str, &str); 7] = [
    ("SkillLevel", "30"),
    ("Algorithm", "2"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "true"),
    ("MoveTimeMs", "0"),
    ("IDSEnabled", "true"),
    ("StrictFailurePolicy", "true"),
];
const FULL_BOARD_DRAWS: &str = "4";
/// A clock with no periods is spread over this many searches.
const SEARCHES_TO_GO: u32 = 30;

/// The options that set its strength and the rules.
pub fn options(variant: &Variant) -> Result<Vec<(&'static str, String)>, String> {
    let morris = match variant {
        Variant::Morris(morris) if morris.men() >= 9 && !morris.first_mill_wins() => morris,
        _ => return Err(format!("Sanmill does not play {variant}")),
    };
    let has_diagonals = morris.board().has_diagonals();
    let slides_early = morris.slides_while_placing();
    let rules = [
        ("PiecesCount", morris.men().to_string()),
        ("HasDiagonalLines", has_diagonals.to_string()),
        ("MayMoveInPlacingPhase", slides_early.to_string()),
        ("MayFly", morris.has_flying().to_string()),
        ("BoardFullAction", FULL_BOARD_DRAWS.into()),
    ];
    let strength = STRENGTH.map(|(name, value)| (name, value.to_owned()));
    Ok(strength.into_iter().chain(rules).collect())
}

/// When to send `stop`. Sanmill overshoots any time that it is given, so the referee keeps its time.
pub fn search_time(limits: Limits, clock: Option<Clock>) -> Option<Duration> {
    let share = |clock: Clock| {
        let even = clock.left / clock.moves_to_go().unwrap_or(SEARCHES_TO_GO);
        (even + clock.increment()).min(clock.left / 2)
    };
    limits.move_time().or(clock.map(share))
}
