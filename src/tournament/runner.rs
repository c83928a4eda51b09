//! Runs a match: threads play the games, and the calling thread keeps the ledger.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{io, iter, thread};

use jiff::Timestamp;

use super::engine::{Audition, Conditions, Entrant, Pool};
use super::fault::{Fault, Halt};
use super::ledger::Ledger;
use super::match_id::match_id;
use super::openings::Openings;
use super::pgn::{self, GameResult, Heading};
use super::referee::{self, Contestant};
use super::resume::Resume;
use super::schedule::{Schedule, Slot};
use super::stats::{Report, Sprt, Standings};
use crate::record::{BadRecord, Record};

pub struct Match {
    pub entrants: Vec<Entrant>,
    pub conditions: Conditions,
    pub schedule: Schedule,
    pub openings: Openings,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    pub pgn: Option<PathBuf>,
    /// Whether games that the PGN file already holds are counted and not played.
    pub resume: bool,
}

/// News of a match in progress.
pub enum Event<'a> {
    /// The engine of this name is entered all the same.
    FailedHandshake(&'a str, &'a Fault),
    /// A game in the PGN file that could not be read for resuming.
    Unreadable(&'a BadRecord),
    /// Play begins, with this many games of other matches in the PGN file.
    Begun {
        report: &'a Report,
        other_games: u64,
    },
    Finished {
        record: &'a Record,
        result: &'a GameResult,
        report: &'a Report,
    },
    /// A finished game is dropped, since another run of this match has saved its slot first.
    Forestalled(&'a Report),
    /// A finished game that the PGN file would not take. It does not count, and the match ends.
    Unsaved(&'a Record),
}

/// A match whose engines are known.
struct Run<'a> {
    plan: &'a Match,
    names: Vec<String>,
    id: &'a str,
}

/// What a thread that plays sends back: a finished game, or why it cannot go on.
type Delivery = io::Result<Record>;

impl Match {
    /// Plays until the schedule ends, the test is decided or the conditions' `stop` is set.
    pub fn run(&self, mut notify: impl FnMut(Event)) -> io::Result<Report> {
        let mut pool = Pool::new(&self.entrants, &self.conditions);
        let mut names = Vec::new();
        for Audition { name, fault } in pool.audition().map_err(io::Error::other)? {
            if let Some(fault) = &fault {
                notify(Event::FailedHandshake(&name, fault));
            }
            names.push(name);
        }
        if self.conditions.is_stopped() {
            return Ok(Standings::of(names).report(self.sprt));
        }
        let id = &match_id(&self.entrants, &names, &self.schedule, &self.openings);
        let mut ledger = Ledger::open(&names, self.pgn.as_deref(), self.sprt)?;
        let (played, other_games) = if self.resume {
            let resume = Resume::new(id, &self.schedule);
            let found = ledger.resume(resume, |bad| notify(Event::Unreadable(bad)))?;
            (found.played.clone(), found.other_games)
        } else {
            (HashSet::new(), 0)
        };
        let report = &ledger.report();
        notify(Event::Begun {
            report,
            other_games,
        });
        let slots = self.schedule.slots().take_while(|_| !report.is_decided());
        let slots = slots.filter(|slot| !played.contains(slot));
        let plan = self;
        Run { plan, names, id }.play_all(slots, pool, &mut ledger, notify)?;
        Ok(ledger.report())
    }
}

impl<'a> Run<'a> {
    /// The first thread takes over the engines that are running already.
    fn play_all(
        &self,
        slots: impl Iterator<Item = Slot> + Send,
        running: Pool<'a>,
        ledger: &mut Ledger,
        notify: impl FnMut(Event),
    ) -> io::Result<()> {
        let plan = self.plan;
        let slots = Mutex::new(slots);
        let next_slot = || slots.lock().unwrap_or_else(PoisonError::into_inner).next();
        let fresh = iter::repeat_with(|| Pool::new(&plan.entrants, &plan.conditions));
        let mut pools = iter::once(running).chain(fresh).take(plan.concurrency);
        thread::scope(|scope| {
            let (sender, deliveries) = mpsc::sync_channel(plan.concurrency);
            let started = pools.try_for_each(|pool| {
                let sender = sender.clone();
                let work = move || self.play_each(iter::from_fn(next_slot), pool, &sender);
                thread::Builder::new().spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            if started.is_err() {
                plan.conditions.stop();
            }
            let entered = self.enter_all(deliveries, ledger, notify);
            started
                .map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))
                .and(entered)
        })
    }

    /// Stops the match at a verdict or an error. After an error, games that have ended still count.
    fn enter_all(
        &self,
        deliveries: Receiver<Delivery>,
        ledger: &mut Ledger,
        mut notify: impl FnMut(Event),
    ) -> io::Result<()> {
        let mut first_error = None;
        for delivery in deliveries {
            match delivery.and_then(|record| enter(&record, ledger, &mut notify)) {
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
        slots: impl Iterator<Item = Slot>,
        mut pool: Pool,
        sender: &SyncSender<Delivery>,
    ) {
        for slot in slots.take_while(|_| !self.plan.conditions.is_stopped()) {
            let delivery = match self.play(slot, &mut pool) {
                Ok(record) => Ok(record),
                Err(Halt::CannotEnter(cause)) => Err(io::Error::other(cause)),
                Err(Halt::Stopped) => break,
            };
            if sender.send(delivery).is_err() {
                break;
            }
        }
        pool.dismiss();
    }

    fn play(&self, slot: Slot, pool: &mut Pool) -> Result<Record, Halt> {
        let plan = self.plan;
        let contestant = |engine: usize| Contestant {
            engine,
            name: &self.names[engine],
            limits: plan.entrants[engine].limits,
        };
        let seating = plan.schedule.seating(slot);
        let contestants: Vec<_> = seating.into_iter().map(contestant).collect();
        let heading = Heading {
            match_id: self.id,
            slot,
            started: Timestamp::now(),
            seats: &contestants,
        };
        let opening = plan.openings.get(plan.schedule.opening(slot));
        let played = referee::play(opening, &contestants, pool)?;
        Ok(pgn::record(&heading, played))
    }
}

/// Saves and counts a game, and tells how that went.
fn enter(
    record: &Record,
    ledger: &mut Ledger,
    mut notify: impl FnMut(Event),
) -> io::Result<Report> {
    let result = ledger
        .enter(record)
        .inspect_err(|_| notify(Event::Unsaved(record)))?;
    let report = ledger.report();
    notify(match &result {
        Some(result) => Event::Finished {
            record,
            result,
            report: &report,
        },
        None => Event::Forestalled(&report),
    });
    Ok(report)
}
