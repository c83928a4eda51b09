//! Asking one engine for its move in each of many positions.

use super::engine::{Conditions, Entrant, Pool};
use super::fault::{Failure, Halt};
use super::referee::{self, Contestant};
use crate::any::Game;

/// The engine's move in each game, each met as a new game.
pub fn first_moves(
    entrant: &Entrant,
    conditions: &Conditions,
    games: &[Game],
) -> Result<Vec<String>, String> {
    let mut pool = Pool::new(std::slice::from_ref(entrant), conditions);
    pool.audition()?;
    let contestants = [(); 2].map(|()| Contestant {
        engine: 0,
        name: "",
        limits: entrant.limits,
    });
    let moves = games.iter().map(|game| {
        referee::first_move(game.clone(), &contestants, &mut pool).map_err(
            |failure| match failure {
                Failure::Fault(fault) => format!("in {}: {fault}", game.fen()),
                Failure::Halt(Halt::CannotEnter(cause)) => cause,
                Failure::Halt(Halt::Stopped) => "stopped".to_owned(),
            },
        )
    });
    let moves = moves.collect();
    pool.dismiss();
    moves
}
