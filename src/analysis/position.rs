//! A bare position, with no moves to judge: the value of each move that could come next.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use serde_json::{Value, json};

use super::AnalysisError;
use super::judge::Judge;
use super::report::{basis, percent, variation_json};
use super::variation::{Variation, numbered};
use crate::morra::{self, Solution, ValuesView};
use crate::morris::{self, Dtz, MoveValues};

/// Only a turn of many removals has more moves, since each order of them counts.
const MAX_LINES: usize = 400;

/// It displays as a row for each move.
pub enum PositionValues {
    Morris {
        game: morris::Game,
        value: Option<Dtz>,
        values: MoveValues,
        /// The line that each move starts, the best first.
        lines: Vec<Variation>,
    },
    Morra {
        /// Each seat's expected score.
        expected: Vec<f64>,
        values: ValuesView,
    },
}

impl PositionValues {
    /// A move that has no exact value is searched.
    pub fn of_morris(game: &morris::Game, judge: &mut Judge) -> Result<Self, AnalysisError> {
        let probe = |game: &morris::Game| judge.tablebases().value(game);
        let (value, values) = (
            morris::position_value(game, probe),
            MoveValues::new(game, probe),
        );
        let known = &values.values[..values.values.len().min(MAX_LINES)];
        let mut lines = judge.lines_after(game, known.iter().map(|&(played, _)| played))?;
        for (line, &(_, value)) in lines.iter_mut().zip(known) {
            line.value = value.or(line.value);
        }
        let text = |line: &Variation| game.position().format_move(line.moves[0]);
        lines.sort_by_cached_key(|line| (Reverse(line.centipawns()), text(line)));
        Ok(Self::Morris {
            game: game.clone(),
            value,
            values,
            lines,
        })
    }

    pub fn of_morra(game: &morra::Game, solution: &Solution) -> Result<Self, AnalysisError> {
        Ok(Self::Morra {
            expected: solution.values(game)?,
            values: ValuesView::new(game, solution)?,
        })
    }

    /// Adds its fields to a game's object. The game's own list is there too, and is empty.
    pub fn add_to_json(&self, object: &mut Value) {
        match self {
            Self::Morris {
                game,
                value,
                values,
                lines,
            } => {
                let line_json = |line: &Variation| {
                    let mut object = variation_json(game.position(), line);
                    object["move"] = game.position().format_move(line.moves[0]).into();
                    object["basis"] = basis(line.is_proven()).into();
                    object
                };
                object["value"] = value
                    .map_or("unknown".into(), |value| value.to_string())
                    .into();
                object["values"] = values.view();
                object["lines"] = lines.iter().map(line_json).collect();
            }
            Self::Morra { expected, values } => {
                object["value"] = json!(expected);
                object["values"] = json!(values);
            }
        }
    }

    /// All the values in one sentence, for a comment in PGN.
    pub fn comment(&self) -> String {
        let rows = self.rows().into_iter();
        let rows: Vec<_> = rows
            .map(|(choice, value)| format!("{choice} {value}"))
            .collect();
        format!("Values: {}", rows.join("; "))
    }

    /// Each move, place or sum, with its value in words.
    fn rows(&self) -> Vec<(String, String)> {
        let scores = |scores: &Vec<f64>| {
            let shares: Vec<_> = scores.iter().map(|&score| percent(score)).collect();
            shares.join(" ")
        };
        match self {
            Self::Morris { game, lines, .. } => {
                let row = |line: &Variation| {
                    let value = line.value.map(|value| value.to_string());
                    let value = value.unwrap_or_else(|| line.describe(game.draw_rules()));
                    let played = game.position().format_move(line.moves[0]);
                    (played, format!("{value} ({})", basis(line.is_proven())))
                };
                lines.iter().map(row).collect()
            }
            Self::Morra {
                values: ValuesView::Places(places),
                ..
            } => {
                let row = |(place, after): (&morra::Place, _)| (place.to_string(), scores(after));
                places.iter().map(row).collect()
            }
            Self::Morra {
                values: ValuesView::Sums(sums),
                ..
            } => {
                let row = |(sum, after)| (format!("sum {sum}"), scores(after));
                sums.iter().map(row).collect()
            }
        }
    }
}

impl Display for PositionValues {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.rows();
        let widest =
            |width: fn(&(String, String)) -> usize| rows.iter().map(width).max().unwrap_or(0);
        let (first, second) = (widest(|row| row.0.len()), widest(|row| row.1.len()));
        let Self::Morris {
            game,
            lines,
            values,
            ..
        } = self
        else {
            writeln!(f, "  Each seat's expected score after:")?;
            return (rows.iter())
                .try_for_each(|(choice, value)| writeln!(f, "  {choice:<first$}  {value}"));
        };
        writeln!(
            f,
            "  The value of each move for {}:",
            game.position().turn()
        )?;
        for ((played, value), line) in rows.iter().zip(lines) {
            let line = numbered(game.position(), &line.moves);
            writeln!(f, "  {played:<first$}  {value:<second$}  {line}")?;
        }
        match values.values.len() - lines.len() {
            0 => Ok(()),
            more => writeln!(f, "  Another {more} moves are left out."),
        }
    }
}
