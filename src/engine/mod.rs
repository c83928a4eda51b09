//! The engine, typed and textless: its settings, the current game, and searches.

mod current;
mod error;
mod go;
mod job;
mod morris_search;
mod perft;
mod settings;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use current::Start;
pub use error::Error;
pub use go::{BestMove, Ending, Event, Go, Info, Perft};
pub use job::Activity;
pub use settings::{Setting, Settings};

use self::current::Current;
use self::job::{Hold, Job, Notify};
use self::morris_search::MorrisSearch;
use crate::game::{Game, Rules, Seat};
use crate::morris::Score;
use crate::{morra, morris};

/// What is known of the current position.
pub enum Value {
    /// For the side to move.
    Morris(Option<morris::Value>),
    /// Each seat's expected score.
    Morra(Vec<f64>),
}

/// An opened seal, and the round that it was played in if it was.
pub struct Revealed {
    pub secret: morra::Secret,
    pub round: Option<morra::Hands>,
}

/// Whatever changes the game or a setting, or starts a search, is for when it is [`Activity::Idle`].
pub struct Engine {
    current: Current,
    settings: Settings,
    /// Locked by the search thread while that runs.
    morris: Arc<Mutex<morris::Player>>,
    oracle: morris::Oracle,
    morra: morra::Player,
    job: Option<Job>,
    notify: Notify,
}

impl Engine {
    /// `notify` is called from the search thread.
    pub fn new(notify: impl Fn(Event) + Send + Sync + 'static) -> Result<Self, Error> {
        let player = morris::Player::new(Settings::HASH_MEGABYTES).map_err(Error::Hash)?;
        Ok(Self {
            current: Current::new(Rules::default())?,
            settings: Settings::default(),
            morris: Arc::new(Mutex::new(player)),
            oracle: morris::Oracle::default(),
            morra: morra::Player::default(),
            job: None,
            notify: Arc::new(notify),
        })
    }

    /// Does any slow work that the current game needs, so that it is not done on the clock.
    pub fn prepare(&mut self) -> Result<(), Error> {
        match self.current.game() {
            _ if self.job.is_some() => {}
            Ok(Game::Morris(game)) => self.oracle.prepare(game),
            Ok(Game::Morra(game)) => self.morra.prepare(game)?,
            Err(_) => {}
        }
        Ok(())
    }

    /// What went wrong in table files since the last call. The engine goes on without them.
    pub fn take_faults(&self) -> Vec<String> {
        self.oracle.take_faults()
    }

    pub fn new_game(&mut self) -> Result<(), Error> {
        self.restart_with(|_| {})
    }

    fn restart_with(&mut self, change: impl FnOnce(&mut Rules)) -> Result<(), Error> {
        let mut rules = self.current.rules().clone();
        change(&mut rules);
        self.current = Current::new(rules)?;
        lock(&self.morris).new_game();
        Ok(())
    }

    pub fn game(&self) -> Result<&Game, Error> {
        self.current.game()
    }

    pub fn set_position(&mut self, start: Start, moves: String) -> Result<(), Error> {
        self.current.set_position(start, moves)
    }

    /// Refuses whatever needs a position, until there is a new one.
    pub fn withhold_position(&mut self) {
        self.current.withhold();
    }

    /// Plays the words of `moves`, all or none.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        Ok(self.current.game_mut()?.play_all(moves)?)
    }

    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        self.current.undo(count)
    }

    /// Starts on a move, which [`Self::take_ending`] will give. Returns a score that is known at once.
    pub fn go(&mut self, go: &Go) -> Result<Option<Info>, Error> {
        let (info, best) = match self.current.game()? {
            Game::Morris(_) if go.seat.is_some() => return Err(Error::MorraOnly("seat")),
            Game::Morris(game) => {
                if let Some(outcome) = game.outcome() {
                    (Some(morris_search::final_info(outcome)), None)
                } else {
                    let search = MorrisSearch::new(self, game, go)?;
                    let hold = Hold {
                        until_stop: go.infinite || !go.has_limit(),
                        ..Hold::of(go)
                    };
                    self.job = Some(Job::spawn(hold, &self.notify, |signals, report| {
                        Ending::Move(search.run(signals, report))
                    })?);
                    return Ok(None);
                }
            }
            Game::Morra(_) if !go.search_moves.is_empty() => {
                return Err(Error::MorrisOnly("searchmoves"));
            }
            Game::Morra(game) if game.outcome().is_some() => (None, None),
            Game::Morra(game) => {
                let morra::Choice { token, centipoints } = match go.seat {
                    Some(seat) => self.morra.choose_for(game, seat)?,
                    None => self.morra.choose(game)?,
                };
                let info = Info::at_once(Score::Centipawns(centipoints), Some(token.clone()));
                (
                    Some(info),
                    Some(BestMove {
                        token,
                        ponder: None,
                    }),
                )
            }
        };
        self.job = Some(Job::ready(Hold::of(go), Ending::Move(best)));
        Ok(info)
    }

    /// Starts a count, which [`Self::take_ending`] will give.
    pub fn perft(&mut self, depth: u32) -> Result<(), Error> {
        let game = self.game()?.clone();
        self.job = Some(Job::spawn(
            Hold::default(),
            &self.notify,
            move |signals, _| Ending::Perft(perft::perft(game, depth, &signals.stop)),
        )?);
        Ok(())
    }

    pub fn activity(&self) -> Activity {
        self.job.as_ref().map_or(Activity::Idle, Job::activity)
    }

    pub fn stop(&mut self) {
        self.job.iter_mut().for_each(Job::stop);
    }

    pub fn ponder_hit(&mut self) {
        self.job.iter_mut().for_each(Job::ponder_hit);
    }

    /// Collects the search thread's result, after [`Event::Finished`].
    pub fn join_search(&mut self) {
        self.job.iter_mut().for_each(Job::join);
    }

    /// The search's last word, once it is known and no longer held back. The engine is then idle.
    pub fn take_ending(&mut self) -> Option<Ending> {
        let ending = self.job.as_mut()?.take_ending()?;
        self.job = None;
        Some(ending)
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
        let Game::Morra(game) = self.current.game_mut()? else {
            return Err(Error::MorraOnly("reveal"));
        };
        let (secret, round) = self.morra.reveal_and_play(game, seat, other_hand)?;
        Ok(Revealed {
            secret,
            round: Some(round),
        })
    }

    pub fn value(&mut self) -> Result<Value, Error> {
        Ok(match self.current.game()? {
            Game::Morris(game) => Value::Morris(self.oracle.value(game)),
            Game::Morra(game) => Value::Morra(self.morra.values(game)?),
        })
    }

    /// The probability of each hand under best play.
    pub fn strategy(&mut self, seat: Seat) -> Result<Vec<f64>, Error> {
        match self.current.game()? {
            Game::Morris(_) => Err(Error::MorraOnly("strategy")),
            Game::Morra(game) => Ok(self.morra.strategy(game, seat)?.into()),
        }
    }

    /// All that a GUI shows.
    pub fn state(&mut self) -> Result<serde_json::Value, Error> {
        Ok(match self.current.game()? {
            Game::Morris(game) => serde_json::json!(game.view()),
            Game::Morra(game) => serde_json::json!(self.morra.state(game)),
        })
    }

    /// What a GUI draws.
    pub fn board(&self) -> Result<serde_json::Value, Error> {
        Ok(match self.game()? {
            Game::Morris(game) => serde_json::json!(game.position().variant().view()),
            Game::Morra(game) => serde_json::json!(game.board().view()),
        })
    }
}

/// A panic in the search thread is passed on when that is joined, so poison needs no handling here.
fn lock(player: &Mutex<morris::Player>) -> MutexGuard<'_, morris::Player> {
    player.lock().unwrap_or_else(PoisonError::into_inner)
}
