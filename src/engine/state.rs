//! What an engine holds, and the changes to its game.

use std::sync::Arc;

use super::current::{Current, Start};
use super::error::{Error, UnusedTable};
use super::go::Event;
use super::job::{Activity, Job, Notify};
use super::settings::Settings;
use super::shared_player::SharedPlayer;
use crate::any::{Game, Rules, Seat};
use crate::storage::default_tables_folder;
use crate::{morra, morris};

/// An opened seal, and the round that it was played in if it was.
pub struct Revealed {
    pub secret: morra::Secret,
    pub round: Option<morra::Hands>,
}

/// Whatever changes the game or a setting, or starts a search, is for when it is [`Activity::Idle`].
pub struct Engine {
    pub(super) current: Current,
    pub(super) settings: Settings,
    pub(super) morris: SharedPlayer,
    pub(super) oracle: morris::TablebaseCache,
    pub(super) morra: morra::Player,
    pub(super) job: Option<Job>,
    pub(super) notify: Notify,
}

impl Engine {
    /// `notify` is called from the search thread.
    pub fn new(notify: impl Fn(Event) + Send + Sync + 'static) -> Result<Self, Error> {
        let settings = Settings::default();
        let mut player =
            morris::Searcher::with_hash(settings.hash_megabytes).map_err(Error::Hash)?;
        player.set_seed(rand::random());
        let tables = default_tables_folder();
        Ok(Self {
            current: Current::new(Rules::default())?,
            settings,
            morris: SharedPlayer::new(player),
            oracle: morris::TablebaseCache::new(tables.clone()),
            morra: morra::Player::new(tables),
            job: None,
            notify: Arc::new(notify),
        })
    }

    /// Does any slow work that the current game needs, so that it is not done on the clock.
    pub fn prepare(&mut self) -> Result<(), Error> {
        if self.activity() != Activity::Idle {
            return Ok(());
        }
        match self.current.game() {
            Ok(Game::Morris(game)) => {
                self.oracle.prepare(game);
                self.morris.lock().prepare(game);
            }
            Ok(Game::Morra(game)) => self.morra.prepare(game)?,
            Err(_) => {}
        }
        Ok(())
    }

    /// What went wrong in table files since the last call. The engine goes on without them.
    pub fn take_faults(&self) -> Vec<UnusedTable> {
        let faults = self.oracle.take_errors();
        faults.into_iter().map(UnusedTable).collect()
    }

    /// What goes with the Morra answers given since the last call.
    pub fn take_notes(&mut self) -> Vec<morra::Note> {
        self.morra.take_notes()
    }

    pub fn new_game(&mut self) -> Result<(), Error> {
        self.restart_with(|_| {})
    }

    pub(super) fn restart_with(&mut self, change: impl FnOnce(&mut Rules)) -> Result<(), Error> {
        let mut rules = self.current.rules().clone();
        change(&mut rules);
        self.current = Current::new(rules)?;
        self.morris.lock().new_game();
        self.morra.reader.new_game();
        self.observe();
        Ok(())
    }

    /// Lets the Morra player learn from the game as it now stands.
    fn observe(&mut self) {
        if let Ok(Game::Morra(game)) = self.current.game() {
            self.morra.reader.observe(game);
        }
    }

    pub fn game(&self) -> Result<&Game, Error> {
        self.current.game()
    }

    /// Takes over a game with its history, and its board and seats for the games after it.
    pub fn set_game(&mut self, game: Game) {
        self.current.set_game(game);
        self.morris.lock().new_game();
    }

    pub fn set_position(&mut self, start: Start, moves: String) -> Result<(), Error> {
        self.current.set_position(start, moves)?;
        self.observe();
        Ok(())
    }

    /// Refuses whatever needs a position, until there is a new one.
    pub fn withhold_position(&mut self) {
        self.current.withhold();
    }

    /// Plays the words of `moves`, all or none.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        let count = moves.split_whitespace().count();
        self.current.game_to_extend(count)?.play_all(moves)?;
        self.observe();
        Ok(())
    }

    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        self.current.undo(count)
    }

    /// Opens the latest seal, of one seat or of any, and plays its round if the other hand is given.
    pub fn reveal(
        &mut self,
        seat: Option<Seat>,
        other_hand: Option<u8>,
    ) -> Result<Revealed, Error> {
        let Some(other_hand) = other_hand else {
            return Ok(Revealed {
                secret: self.morra.reveal(seat)?,
                round: None,
            });
        };
        let Game::Morra(game) = self.current.game_to_extend(1)? else {
            return Err(Error::MorraOnly("reveal"));
        };
        let (secret, round) = self.morra.reveal_and_play(game, seat, other_hand)?;
        Ok(Revealed {
            secret,
            round: Some(round),
        })
    }
}
