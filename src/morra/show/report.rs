//! The report of `moriarty board` on a solution.

use std::fmt;

use crate::morra::rules::{Place, Position};
use crate::morra::solver::{Solution, Statistics};

impl Solution {
    /// The statistics of equilibrium play, as lines of text.
    pub(crate) fn report(&self) -> impl fmt::Display {
        let start = self.start();
        let (board, statistics) = (self.board(), self.statistics());
        let scores = statistics.scores.iter().map(|score| format!("{score:.6}"));
        let rows = [
            ("strategies", self.verdict()),
            ("expected scores", scores.collect::<Vec<_>>().join(" ")),
            ("best starting places", self.best_openings(&start)),
            ("median game", median_game(&statistics)),
            ("endless play", probability(statistics.endless)),
            ("need a mixed strategy", mixed_shares(&statistics)),
            (
                "cannot be reached",
                listed(&board.unreachable(start.direction)),
            ),
            ("cannot be left", listed(&board.dead_ends(start.direction))),
        ];
        fmt::from_fn(move |f| {
            writeln!(f, "{} players, {}", start.players, start.direction)?;
            rows.iter()
                .try_for_each(|(name, value)| writeln!(f, "  {name:22} {value}"))
        })
    }

    fn verdict(&self) -> String {
        let not = if self.is_certified() { "" } else { "NOT " };
        let gap = rounded_up(self.gap());
        format!("{not}certified: a best reply gains at most {gap}")
    }

    /// Each seat's equally good places, when the seats before it take the first of theirs.
    fn best_openings(&self, start: &Position) -> String {
        let mut position = start.clone();
        let mut seats = Vec::new();
        while position.is_placing() {
            let best = self.best_places_at(&position);
            seats.push(format!("seat {}: {}", position.owner + 1, listed(&best)));
            position = position.after_placing(best[0]);
        }
        seats.join("; then ")
    }
}

fn median_game(statistics: &Statistics) -> String {
    match statistics.median_rounds {
        None => "most games go on and on".to_owned(),
        Some(1) => "1 round".to_owned(),
        Some(rounds) => format!("{rounds} rounds"),
    }
}

fn mixed_shares(statistics: &Statistics) -> String {
    format!(
        "{:.1}% of the {} states met; {:.1}% of the rounds played",
        100.0 * statistics.mixed_states,
        statistics.states_visited,
        100.0 * statistics.mixed_rounds
    )
}

fn listed(places: &[Place]) -> String {
    let names: Vec<String> = places.iter().map(Place::to_string).collect();
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(" ")
    }
}

/// A probability is written as 0 only if it is exactly 0.
fn probability(share: f64) -> String {
    if share == 0.0 {
        "probability 0".to_owned()
    } else if share < 1e-4 {
        format!("probability {share:.1e}")
    } else {
        format!("probability {share:.4}")
    }
}

/// An upper bound to two digits, rounded up so that it is still a bound.
pub fn rounded_up(bound: f64) -> String {
    let unit = 10f64.powf(bound.log10().floor() - 1.0);
    format!("{:.1e}", (bound / unit).ceil() * unit)
}
