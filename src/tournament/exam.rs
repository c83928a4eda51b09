//! Asking one engine for its move in each of many positions.

use super::engine::Venue;
use super::entrant::Entrant;
use super::fault::Failure;
use super::lineup::Lineup;
use super::referee::{self, Contestant};
use crate::game::Game;

/// The engine's move in each game, each met as a new game.
pub fn first_moves(
    entrant: &Entrant,
    venue: &Venue,
    games: &[Game],
) -> Result<Vec<String>, String> {
    let mut lineup = Lineup::new(std::slice::from_ref(entrant), venue);
    lineup.audition()?;
    let contestants = [(); 2].map(|()| Contestant {
        engine: 0,
        name: "",
        limits: entrant.limits,
    });
    let moves = games.iter().map(|game| {
        referee::first_move(game.clone(), &contestants, &mut lineup).map_err(
            |failure| match failure {
                Failure::Fault(fault) => format!("in {}: {fault}", game.fen()),
                Failure::Stopped => "stopped".to_owned(),
            },
        )
    });
    let moves = moves.collect();
    lineup.dismiss();
    moves
}
