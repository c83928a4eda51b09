//! One running copy of each engine, started when needed and again after a forfeit.

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::player::Player;
use crate::tournament::fault::{Failure, Fault, Halt};

/// An engine is known by its index among the entrants.
pub struct Pool<'a> {
    entrants: &'a [Entrant],
    conditions: &'a Conditions,
    players: Vec<Option<Player<'a>>>,
}

/// What starting an engine before the match has shown.
pub struct Audition {
    /// No other engine of the match has it.
    pub name: String,
    /// An engine that fails its handshake is still entered, and forfeits when it does so again.
    pub fault: Option<Fault>,
}

impl<'a> Pool<'a> {
    pub fn new(entrants: &'a [Entrant], conditions: &'a Conditions) -> Self {
        Self {
            entrants,
            conditions,
            players: entrants.iter().map(|_| None).collect(),
        }
    }

    /// Starts every engine, to find mistakes before the first game and to learn the names.
    pub fn audition(&mut self) -> Result<Vec<Audition>, String> {
        let mut auditions = Vec::new();
        for (engine, entrant) in self.entrants.iter().enumerate() {
            let (own_name, fault) = match self.player(engine) {
                Ok(player) => (player.name.clone(), None),
                Err(Failure::Fault(fault)) => (None, Some(fault)),
                Err(Failure::Halt(Halt::Stopped)) => (None, None),
                Err(Failure::Halt(Halt::CannotEnter(cause))) => return Err(cause),
            };
            let wanted = entrant.name.clone().or(own_name);
            let name = free_name(&wanted.unwrap_or_else(|| entrant.label()), &auditions);
            auditions.push(Audition { name, fault });
        }
        Ok(auditions)
    }

    /// Starts the engine if it is not running.
    pub fn player(&mut self, engine: usize) -> Result<&mut Player<'a>, Failure> {
        Ok(match &mut self.players[engine] {
            Some(player) => player,
            vacant => vacant.insert(Player::start(&self.entrants[engine], self.conditions)?),
        })
    }

    /// Kills an engine, since after a forfeit nothing is known of its state.
    pub fn expel(&mut self, engine: usize) {
        self.players[engine] = None;
    }

    /// Lets each engine quit by itself. Dropping the pool instead kills them.
    pub fn dismiss(self) {
        self.players.into_iter().flatten().for_each(Player::dismiss);
    }
}

/// `wanted`, with ` #2` or a higher number if it is taken.
fn free_name(wanted: &str, earlier: &[Audition]) -> String {
    let (mut name, mut copy) = (wanted.to_owned(), 1);
    while earlier.iter().any(|audition| audition.name == name) {
        copy += 1;
        name = format!("{wanted} #{copy}");
    }
    name
}
