//! Runs a match: threads play the games, and the calling thread keeps the ledger.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{io, iter, thread};

use jiff::Timestamp;

use super::engine::{Conditions, EnginePool, Entrant};
use super::forfeit::AbortError;
use super::ledger::{Ledger, SavedGames};
use super::match_id::match_id;
use super::openings::OpeningSuite;
use super::pgn::{GameResult, ScheduledGame};
use super::referee::{self, Contestant};
use super::schedule::{GameSlot, MatchSchedule};
use super::stats::{MatchReport, Sprt, Standings};
use crate::record::{Record, RecordError};

/// Everything that decides a match.
pub struct Tournament {
    pub entrants: Vec<Entrant>,
    pub conditions: Conditions,
    pub schedule: MatchSchedule,
    pub openings: OpeningSuite,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    pub pgn: Option<PathBuf>,
    /// Whether games that the PGN file already holds are counted and not played.
    pub resume: bool,
}

/// What a match tells its caller while it runs.
pub enum MatchEvent<'a> {
    /// A game in the PGN file that could not be read for resuming.
    Unreadable(&'a RecordError),
    /// Play begins, with this many games of other matches in the PGN file.
    Begun {
        report: &'a MatchReport,
        other_games: u64,
    },
    Finished {
        record: &'a Record,
        result: &'a GameResult,
        report: &'a MatchReport,
    },
    /// A finished game is dropped, since another run of this match has saved its slot first.
    AlreadySaved(&'a MatchReport),
    /// A finished game that the PGN file would not take. It does not count, and the match ends.
    Unsaved(&'a Record),
}

/// A match whose engines are known.
struct RunningMatch<'a> {
    plan: &'a Tournament,
    names: Vec<String>,
    id: &'a str,
}

/// What a thread that plays sends back: a finished game, or why it cannot go on.
type FinishedGame = io::Result<Record>;

impl Tournament {
    /// Plays until the schedule ends, the test is decided or the conditions' `stop` is set.
    pub fn run(&self, mut notify: impl FnMut(MatchEvent)) -> io::Result<MatchReport> {
        let mut pool = EnginePool::new(&self.entrants, &self.conditions);
        let names = pool.start_all().map_err(io::Error::other)?;
        if self.conditions.is_stopped() {
            return Ok(Standings::of(names).report(self.sprt));
        }
        let id = &match_id(&self.entrants, &names, &self.schedule, &self.openings);
        let mut ledger = Ledger::open(&names, self.pgn.as_deref(), self.sprt)?;
        let (played, other_games) = if self.resume {
            let resume = SavedGames::new(id, &self.schedule);
            let found = ledger.resume(resume, |bad| notify(MatchEvent::Unreadable(bad)))?;
            (found.played.clone(), found.other_games)
        } else {
            (HashSet::new(), 0)
        };
        let report = &ledger.report();
        notify(MatchEvent::Begun {
            report,
            other_games,
        });
        let slots = self.schedule.slots().take_while(|_| !report.is_decided());
        let slots = slots.filter(|slot| !played.contains(slot));
        let plan = self;
        RunningMatch { plan, names, id }.play_all(slots, pool, &mut ledger, notify)?;
        Ok(ledger.report())
    }
}

impl<'a> RunningMatch<'a> {
    /// The first thread takes over the engines that are running already.
    fn play_all(
        &self,
        slots: impl Iterator<Item = GameSlot> + Send,
        running: EnginePool<'a>,
        ledger: &mut Ledger,
        notify: impl FnMut(MatchEvent),
    ) -> io::Result<()> {
        let plan = self.plan;
        let slots = Mutex::new(slots);
        let next_slot = || slots.lock().unwrap_or_else(PoisonError::into_inner).next();
        let fresh = iter::repeat_with(|| EnginePool::new(&plan.entrants, &plan.conditions));
        let mut pools = iter::once(running).chain(fresh).take(plan.concurrency);
        thread::scope(|scope| {
            let (sender, finished_games) = mpsc::sync_channel(plan.concurrency);
            let started = pools.try_for_each(|pool| {
                let sender = sender.clone();
                let work = move || self.play_each(iter::from_fn(next_slot), pool, &sender);
                thread::Builder::new().spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            if started.is_err() {
                plan.conditions.stop();
            }
            let entered = self.enter_all(finished_games, ledger, notify);
            started
                .map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))
                .and(entered)
        })
    }

    /// Stops the match when the SPRT is decided or at an error. After an error, games that have ended still count.
    fn enter_all(
        &self,
        finished_games: Receiver<FinishedGame>,
        ledger: &mut Ledger,
        mut notify: impl FnMut(MatchEvent),
    ) -> io::Result<()> {
        let mut first_error = None;
        for finished in finished_games {
            match finished.and_then(|record| enter(&record, ledger, &mut notify)) {
                Ok(report) if report.is_decided() => break,
                Ok(_) => {}
                Err(error) => {
                    self.plan.conditions.stop();
                    first_error.get_or_insert(error);
                }
            }
        }
        self.plan.conditions.stop();
        first_error.map_or(Ok(()), Err)
    }

    fn play_each(
        &self,
        slots: impl Iterator<Item = GameSlot>,
        mut pool: EnginePool,
        sender: &SyncSender<FinishedGame>,
    ) {
        for slot in slots.take_while(|_| !self.plan.conditions.is_stopped()) {
            let finished = match self.play(slot, &mut pool) {
                Ok(record) => Ok(record),
                Err(AbortError::Setup(cause)) => Err(io::Error::other(cause)),
                Err(AbortError::Stopped) => break,
            };
            if sender.send(finished).is_err() {
                break;
            }
        }
        pool.quit();
    }

    fn play(&self, slot: GameSlot, pool: &mut EnginePool) -> Result<Record, AbortError> {
        let plan = self.plan;
        let contestant = |engine: usize| Contestant {
            engine,
            name: &self.names[engine],
            entrant: &plan.entrants[engine],
        };
        let seating = plan.schedule.seating(slot);
        let contestants: Vec<_> = seating.into_iter().map(contestant).collect();
        let scheduled = ScheduledGame {
            match_id: self.id,
            slot,
            started: Timestamp::now(),
            seats: &contestants,
        };
        let opening = plan.openings.get(plan.schedule.opening(slot));
        let played = referee::play(opening, &contestants, pool)?;
        Ok(scheduled.record(played))
    }
}

/// Saves and counts a game, and tells how that went.
fn enter(
    record: &Record,
    ledger: &mut Ledger,
    mut notify: impl FnMut(MatchEvent),
) -> io::Result<MatchReport> {
    let result = ledger
        .enter(record)
        .inspect_err(|_| notify(MatchEvent::Unsaved(record)))?;
    let report = ledger.report();
    notify(match &result {
        Some(result) => MatchEvent::Finished {
            record,
            result,
            report: &report,
        },
        None => MatchEvent::AlreadySaved(&report),
    });
    Ok(report)
}
