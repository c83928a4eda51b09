//! An analysis as JSON. Seats count from 1.

use serde_json::{Value, json};

use super::line::{Line, Worth};
use super::turn::Turn;
use super::{Analysis, Findings};
use crate::morra::Decision;

impl Analysis {
    pub fn json(&self) -> Value {
        let Self { record, .. } = self;
        let players: Vec<_> = (0..record.game.seats())
            .map(|seat| record.player(seat))
            .collect();
        let mut game = json!({
            "game": self.number,
            "variant": record.game.variant().to_string(),
            "start": record.game.start_fen(),
            "players": players,
            "result": record.result().ok().flatten().map(|result| result.to_string()),
        });
        match &self.findings {
            Findings::Morris(turns) => game["moves"] = turns.iter().map(turn).collect(),
            Findings::Morra(review) => {
                game["choices"] = review.decisions.iter().map(decision).collect();
                game["gap"] = review.gap.into();
            }
        }
        game
    }
}

fn turn(turn: &Turn) -> Value {
    json!({
        "number": turn.number,
        "seat": turn.mover as usize + 1,
        "move": turn.played.moves[0],
        "mistake": turn.is_mistake(),
        "basis": turn.basis(),
        "played": line(&turn.played),
        "best": line(&turn.best),
    })
}

fn line(Line { moves, worth }: &Line) -> Value {
    let mut line = json!({ "line": moves, "result": worth.outlook() });
    match *worth {
        Worth::Known(value) => line["value"] = value.to_string().into(),
        Worth::Guessed(score) => line["cp"] = score.into(),
        Worth::Mate { plies } => line["mate_plies"] = plies.into(),
    }
    line
}

fn decision(decision: &Decision) -> Value {
    json!({
        "round": decision.round,
        "seat": decision.seat + 1,
        "choice": decision.choice,
        "expected": decision.expected,
        "cost": decision.cost,
        "better": decision.better,
    })
}
