//! Each player's errors, added up over the games of a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Analysis, Findings};
use crate::text::so_many;

/// A longer name does not widen the other rows.
const MAX_NAME_WIDTH: usize = 40;

/// A player is known by its name, or by its seat in a game that names none. It displays as a table.
#[derive(Default)]
pub struct Totals {
    games: u64,
    morris: BTreeMap<String, MorrisTotals>,
    morra: BTreeMap<String, MorraTotals>,
}

#[derive(Default, Serialize)]
struct MorrisTotals {
    games: u64,
    moves: u64,
    /// The moves that were judged exactly.
    exact: u64,
    /// The moves that changed the result.
    mistakes: u64,
    /// Those of them that turned a win into a loss.
    blunders: u64,
}

#[derive(Default, Serialize)]
struct MorraTotals {
    games: u64,
    choices: u64,
    /// The choices that cost anything.
    mistakes: u64,
    /// The expected points that they gave up.
    cost: f64,
}

impl Totals {
    /// A bare position has no players, and adds nothing.
    pub fn add(&mut self, analysis: &Analysis) {
        if analysis.values.is_some() {
            return;
        }
        self.games += 1;
        let names = analysis.player_names();
        let distinct: BTreeSet<_> = names.iter().collect();
        for name in distinct {
            let is_own = |seat: usize| names[seat] == *name;
            match &analysis.findings {
                Findings::Morris(verdicts) => {
                    let totals = self.morris.entry(name.clone()).or_default();
                    totals.games += 1;
                    for verdict in
                        (verdicts.iter()).filter(|made| is_own(made.position.turn() as usize))
                    {
                        totals.moves += 1;
                        totals.exact += u64::from(verdict.is_exact);
                        totals.mistakes += u64::from(verdict.is_mistake());
                        totals.blunders += u64::from(verdict.is_blunder());
                    }
                }
                Findings::Morra(review) => {
                    let totals = self.morra.entry(name.clone()).or_default();
                    totals.games += 1;
                    for decision in review.decisions.iter().filter(|made| is_own(made.seat)) {
                        totals.choices += 1;
                        totals.mistakes += u64::from(decision.cost > 0.0);
                        totals.cost += decision.cost;
                    }
                }
            }
        }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn json(&self) -> Value {
        json!({ "games": self.games, "morris": self.morris, "morra": self.morra })
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Totals over {}", so_many(self.games as usize, "game"))?;
        let names = self.morris.keys().chain(self.morra.keys());
        let widths = names.map(|name| name.chars().count());
        let width = widths.fold("player".len(), usize::max).min(MAX_NAME_WIDTH);
        if !self.morris.is_empty() {
            writeln!(
                f,
                "  {:<width$}    games    moves    exact  mistakes  blunders",
                "player"
            )?;
        }
        for (name, totals) in &self.morris {
            writeln!(
                f,
                "  {name:<width$}  {:>7}  {:>7}  {:>7}  {:>8}  {:>8}",
                totals.games, totals.moves, totals.exact, totals.mistakes, totals.blunders
            )?;
        }
        if !self.morra.is_empty() {
            writeln!(
                f,
                "  {:<width$}    games  choices  mistakes  points lost",
                "player"
            )?;
        }
        for (name, totals) in &self.morra {
            writeln!(
                f,
                "  {name:<width$}  {:>7}  {:>7}  {:>8}  {:>11.3}",
                totals.games, totals.choices, totals.mistakes, totals.cost
            )?;
        }
        Ok(())
    }
}
