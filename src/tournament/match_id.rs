//! The `Match` tag, by which `--resume` knows its games.
//! It is stored, so its recipe cannot change: `spec/matches.md` gives it line by line.

use sha2::{Digest, Sha256};

use super::engine::Entrant;
use super::openings::OpeningSuite;
use super::schedule::MatchSchedule;
use super::time_control::TimeControl;
use crate::any::{Rules, Variant};
use crate::morris;

/// A hash of all that decides the games. Programs are left out, since their paths differ between hosts.
pub fn match_id(
    entrants: &[Entrant],
    names: &[String],
    schedule: &MatchSchedule,
    openings: &OpeningSuite,
) -> String {
    let lines = (entrants.iter().zip(names))
        .flat_map(|(entrant, name)| engine_lines(entrant, name))
        .chain([format!("pairings {}", schedule.pairings())])
        .chain(rule_lines(openings.rules(), entrants))
        .chain(opening_lines(openings));
    let mut hash = Sha256::new();
    lines.for_each(|line| hash.update(line + "\n"));
    let id = hash.finalize()[..8]
        .iter()
        .fold(0, |id, &byte| id << 8 | u64::from(byte));
    format!("{id:016x}")
}

fn engine_lines(entrant: &Entrant, name: &str) -> Vec<String> {
    let TimeControl { time, depth, nodes } = entrant.time_control;
    let mut lines = vec![format!("engine {name}")];
    lines.extend(time.map(|time| format!("time {time}")));
    lines.extend(depth.map(|depth| format!("depth {depth}")));
    lines.extend(nodes.map(|nodes| format!("nodes {nodes}")));
    let options = entrant.options.iter();
    lines.extend(options.map(|(name, value)| format!("option {name}={value}")));
    lines
}

/// The rules that the openings' positions do not tell. A draw rule has a line only if it is not the
/// usual one, and no engine's option has told it already.
fn rule_lines(rules: &Rules, entrants: &[Entrant]) -> Vec<String> {
    let is_set = |option: &&str| (entrants.iter()).any(|entrant| entrant.option(option).is_some());
    let draw_rule = |name, options: &[&str], value: fn(&Rules) -> u32| {
        let is_usual = value(rules) == value(&Rules::default());
        (!is_usual && !options.iter().any(is_set)).then(|| format!("{name} {}", value(rules)))
    };
    let mut lines = Vec::new();
    match &rules.variant {
        Variant::Morris(variant) => {
            if !variant.is_built_in() {
                lines.extend(variant_lines(variant));
            }
            let options = ["DrawPlies", "NMoveRule"];
            lines.extend(draw_rule("draw-plies", &options, |rules| rules.draws.plies));
            let options = ["DrawRepetitions", "ThreefoldRepetitionRule"];
            lines.extend(draw_rule("draw-repetitions", &options, |rules| {
                rules.draws.repetitions
            }));
        }
        Variant::Morra => {
            lines.extend(board_lines(rules));
            lines.extend(draw_rule("max-rounds", &["MaxRounds"], |rules| {
                rules.max_rounds
            }));
        }
    }
    lines
}

/// Only keys that differ from `nine`'s count, so a key that is added later changes no tag.
fn variant_lines(variant: &morris::Variant) -> Vec<String> {
    let usual = morris::keys(morris::Variant::default().rules());
    let keys = morris::keys(variant.rules()).into_iter();
    let changed = keys.filter(|(key, value)| usual.get(key) != Some(value));
    let mut lines: Vec<_> = changed
        .map(|(key, value)| format!("rule {key}={value}"))
        .collect();
    lines.sort_unstable();
    lines
}

fn board_lines(rules: &Rules) -> Vec<String> {
    let rings = rules.board.rings().iter();
    let spots = rules.board.spots();
    let mut spots: Vec<_> = spots
        .map(|(from, to)| format!("spot {from}-{to}"))
        .collect();
    spots.sort_unstable();
    let rings = rings.map(|places| format!("ring {places}"));
    rings.chain(spots).collect()
}

fn opening_lines(openings: &OpeningSuite) -> impl Iterator<Item = String> {
    let random = openings.random();
    let random = (random.plies > 0).then(|| format!("random {} {}", random.plies, random.seed));
    let lines = openings.lines().map(|(start, moves)| match moves {
        "" => format!("opening {start}"),
        _ => format!("opening {start} moves {moves}"),
    });
    lines.chain(random)
}
