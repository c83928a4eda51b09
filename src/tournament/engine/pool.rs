//! One running copy of each engine, started when needed and again after a forfeit.

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::player::Player;
use crate::record::printable;
use crate::tournament::fault::{Cause, Failure, Fault};

pub struct Pool<'a> {
    entrants: &'a [Entrant],
    conditions: &'a Conditions,
    players: Vec<Option<Seated<'a>>>,
}

struct Seated<'a> {
    player: Player<'a>,
    /// Options that go out with the first game.
    unsent: Vec<String>,
}

/// What starting an engine before the match has shown.
pub struct Audition {
    pub name: String,
    /// An engine that starts but fails its handshake is still entered, and forfeits when it does so again.
    pub fault: Option<Fault>,
}

/// Why an engine could not be started.
enum Refusal {
    /// The command line asks for something impossible.
    Mistake(String),
    Failure(Failure),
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
        let mut auditions: Vec<Audition> = Vec::new();
        for (index, entrant) in self.entrants.iter().enumerate() {
            let fault = match self.start(index) {
                Err(Refusal::Mistake(cause)) => {
                    return Err(format!(
                        "engine {} ({}): {cause}",
                        index + 1,
                        entrant.label()
                    ));
                }
                Err(Refusal::Failure(Failure::Fault(fault))) => Some(fault),
                Ok(()) | Err(Refusal::Failure(Failure::Stopped)) => None,
            };
            let own_name = self.players[index]
                .as_ref()
                .and_then(|seated| seated.player.name.as_ref());
            let wanted = entrant
                .name
                .as_ref()
                .or(own_name)
                .map_or_else(|| entrant.label(), |name| printable(name).into_owned());
            let is_free = |name: &String| auditions.iter().all(|earlier| earlier.name != *name);
            let mut candidates = [wanted.clone()]
                .into_iter()
                .chain((2..=index + 1).map(|copy| format!("{wanted} #{copy}")));
            auditions.push(Audition {
                name: candidates.find(is_free).unwrap_or_default(),
                fault,
            });
        }
        Ok(auditions)
    }

    /// Has an engine ready for a new game.
    pub fn prepare(&mut self, engine: usize, opponents: &str) -> Result<(), Failure> {
        if self.players[engine].is_none() {
            self.start(engine).map_err(|refusal| match refusal {
                Refusal::Mistake(cause) => Cause::Crash.because(cause),
                Refusal::Failure(failure) => failure,
            })?;
        }
        let Seated { player, unsent } = self.seated(engine)?;
        player.begin_game(std::mem::take(unsent), opponents)
    }

    pub fn player(&mut self, engine: usize) -> Result<&mut Player<'a>, Failure> {
        Ok(&mut self.seated(engine)?.player)
    }

    /// Kills an engine, since after a forfeit nothing is known of its state.
    pub fn expel(&mut self, engine: usize) {
        self.players[engine] = None;
    }

    /// Lets each engine quit by itself. Dropping the pool instead kills them.
    pub fn dismiss(self) {
        self.players
            .into_iter()
            .flatten()
            .for_each(|seated| seated.player.dismiss());
    }

    fn seated(&mut self, engine: usize) -> Result<&mut Seated<'a>, Failure> {
        self.players[engine]
            .as_mut()
            .ok_or_else(|| Cause::Crash.because("it is not running"))
    }

    fn start(&mut self, engine: usize) -> Result<(), Refusal> {
        let entrant = &self.entrants[engine];
        let mut player = Player::spawn(entrant, self.conditions).map_err(|error| {
            let folder = entrant
                .folder
                .as_ref()
                .map(|folder| format!(" in '{}'", folder.display()))
                .unwrap_or_default();
            Refusal::Mistake(format!(
                "cannot start '{}'{folder}: {error}",
                entrant.command.display()
            ))
        })?;
        player.shake_hands().map_err(Refusal::Failure)?;
        let unsent = player.option_commands().map_err(Refusal::Mistake)?;
        self.players[engine] = Some(Seated { player, unsent });
        Ok(())
    }
}
