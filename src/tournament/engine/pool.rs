//! One running copy of each engine, started when it is needed and again after a forfeit.

use std::time::Duration;

use super::client::EngineClient;
use super::conditions::Conditions;
use super::entrant::Entrant;
use crate::tournament::forfeit::{AbortError, PlayError};

/// An engine is known by its index among the entrants.
pub struct EnginePool<'a> {
    entrants: &'a [Entrant],
    conditions: &'a Conditions,
    clients: Vec<Option<EngineClient<'a>>>,
}

impl<'a> EnginePool<'a> {
    pub fn new(entrants: &'a [Entrant], conditions: &'a Conditions) -> Self {
        Self {
            entrants,
            conditions,
            clients: entrants.iter().map(|_| None).collect(),
        }
    }

    /// Starts every engine, to find mistakes before the first game. Gives each a name of its own.
    ///
    /// An engine that fails its handshake is still entered, and forfeits when it does so again.
    pub fn start_all(&mut self) -> Result<Vec<String>, AbortError> {
        // An engine that sits out the first game would otherwise show a set-up error only later.
        let needs_early_set_up = self.entrants.len() > self.conditions.rules.players;
        let mut names = Vec::new();
        for (engine, entrant) in self.entrants.iter().enumerate() {
            let mut wanted = entrant.name.clone();
            let started = self.client(engine).and_then(|client| {
                wanted = wanted.take().or_else(|| client.name.clone());
                needs_early_set_up.then(|| client.set_up(None)).transpose()
            });
            let name = unused_name(&wanted.unwrap_or_else(|| entrant.label()), &names);
            match started {
                Ok(_) | Err(PlayError::Abort(AbortError::Stopped)) => {}
                Err(PlayError::Abort(error)) => return Err(error),
                Err(error) => {
                    self.kill(engine);
                    let warning = format!("{name} fails its handshake by {error}");
                    self.conditions.warn(&warning);
                }
            }
            names.push(name);
        }
        Ok(names)
    }

    /// Starts the engine if it is not running.
    pub fn client(&mut self, engine: usize) -> Result<&mut EngineClient<'a>, PlayError> {
        let entrant = &self.entrants[engine];
        Ok(match &mut self.clients[engine] {
            Some(client) => client,
            vacant => vacant.insert(EngineClient::start(entrant, self.conditions)?),
        })
    }

    /// Kills an engine whose state is no longer known, as after a forfeit.
    pub fn kill(&mut self, engine: usize) {
        self.clients[engine] = None;
    }

    /// Lets an engine quit if it is to be started afresh for each game.
    pub fn end_game(&mut self, engine: usize) {
        if let Some(client) = self.clients[engine].take_if(|_| self.entrants[engine].restarts) {
            client.quit(Duration::ZERO);
        }
    }

    /// Lets each engine quit by itself. Dropping the pool instead kills them.
    pub fn quit(self) {
        let clients = self.clients.into_iter().flatten();
        clients.for_each(|client| _ = client.quit(Duration::ZERO));
    }
}

/// `wanted`, with ` #2` or a higher number if it is taken.
fn unused_name(wanted: &str, taken: &[String]) -> String {
    let (mut name, mut copy) = (wanted.to_owned(), 1);
    while taken.contains(&name) {
        copy += 1;
        name = format!("{wanted} #{copy}");
    }
    name
}
