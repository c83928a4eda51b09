//! The answer to a `query`, and its `response` line, which is the same in every dialect.

use std::fmt::{self, Display, Formatter, Write};

use serde_json::json;

use super::command::Query;
use super::error::CommandError;
use super::game::CurrentGame;
use crate::any::{Game, Outcome, Seat, Variant};
use crate::morra;
use crate::morris::{self, Dtz, Skill, TablebaseCache};
use crate::text::is_unprintable;

pub enum Response {
    Bool(bool),
    Seat(Seat),
    Result(Option<Outcome>),
    Position(String),
    Moves(Vec<String>),
    Json(serde_json::Value),
    /// The value of a Morris position, if it is known.
    Value(Option<Dtz>),
    /// Morra's expected scores, or a mixed strategy.
    Numbers(Vec<f64>),
    Error,
}

impl Response {
    /// Answers a query that needs no Morra solution. `morra_engine` answers those that do.
    pub fn for_query(
        query: Query,
        current: &CurrentGame,
        tablebases: &TablebaseCache,
    ) -> Result<Self, CommandError> {
        let game = current.game();
        let probe = |game: &morris::Game| tablebases.value(game);
        Ok(match query {
            // A manager that sent a bad position needs these two answers to end the game.
            Query::GameOver => Self::Bool(game.map_or(true, |game| game.outcome().is_some())),
            Query::Result => Self::Result(game.ok().and_then(Game::outcome)),
            Query::P1Turn => Self::Bool(game?.turn() == 0),
            Query::Turn => Self::Seat(game?.turn()),
            Query::Fen => Self::Position(game?.fen()),
            Query::Moves => Self::Moves(game?.legal_tokens()),
            Query::Variants => Self::variants(&current.rules().variants),
            Query::Levels => Self::levels(),
            Query::State => Self::Json(match game? {
                Game::Morris(game) => json!(game.view()),
                Game::Morra(game) => json!(morra::StateView::new(game, None)),
            }),
            Query::Board => Self::Json(match game? {
                Game::Morris(game) => json!(game.position().variant().view()),
                Game::Morra(game) => json!(game.board().view()),
            }),
            Query::Rules => Self::Json(match game? {
                Game::Morris(game) => game.position().variant().rules_view(game.draw_rules()),
                Game::Morra(game) => json!({ "text": game.rules_text() }),
            }),
            Query::Value => Self::Value(match game? {
                Game::Morris(game) => morris::position_value(game, probe),
                Game::Morra(_) => None,
            }),
            Query::Values => Self::Json(match game? {
                Game::Morris(game) => morris::MoveValues::new(game, probe).view(),
                // Only a finished game is answered without a solution.
                Game::Morra(_) => json!({}),
            }),
            Query::Matrix => return game.and(Err(CommandError::MorraOnly("matrix"))),
            Query::Strategy(_) => return game.and(Err(CommandError::MorraOnly("strategy"))),
        })
    }

    fn variants(variants: &morris::Variants) -> Self {
        let describe = |variant: Variant| {
            json!({
                "name": variant.to_string(),
                "title": variant.title(),
                "description": variant.description(),
            })
        };
        Self::Json(Variant::listed(variants).map(describe).collect())
    }

    fn levels() -> Self {
        let describe = |&(name, Skill(level))| json!({ "name": name, "level": level });
        Self::Json(Skill::NAMED.iter().map(describe).collect())
    }
}

impl Display for Response {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "response")?;
        match self {
            Self::Bool(answer) => write!(f, " {answer}"),
            Self::Seat(seat) => write!(f, " {}", seat + 1),
            Self::Result(None) => write!(f, " none"),
            Self::Result(Some(outcome)) => match outcome.winner {
                Some(seat) => write!(f, " p{}win", seat + 1),
                None => write!(f, " draw"),
            },
            Self::Position(position) => write!(f, " {position}"),
            Self::Moves(tokens) => tokens.iter().try_for_each(|token| write!(f, " {token}")),
            Self::Json(json) => write!(f, " {}", json_line(json)),
            Self::Value(Some(value)) => write!(f, " {value}"),
            Self::Value(None) => write!(f, " unknown"),
            Self::Numbers(numbers) => numbers.iter().try_for_each(|n| write!(f, " {n:.12}")),
            Self::Error => write!(f, " error"),
        }
    }
}

/// JSON in which a user's text can neither end the line nor be taken for a `bestmove`. Escapes
/// do that, so a JSON parser still gets the text unchanged.
fn json_line(json: &serde_json::Value) -> String {
    let mut line = String::new();
    for c in json.to_string().chars() {
        if is_unprintable(c) {
            _ = write!(line, "\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line.replace("bestmove", "best\\u006dove")
}
