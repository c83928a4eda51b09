//! Runs a match: threads play the games, and the calling thread keeps the books.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError, mpsc};
use std::{io, thread};

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::engine::{Audition, Conditions, Entrant, Pool};
use super::fault::Fault;
use super::ledger::{Ledger, Recalled};
use super::openings::Openings;
use super::pgn::{self, GameResult, Heading};
use super::referee::{self, Contestant};
use super::schedule::{Schedule, Slot};
use super::stats::{Report, Sprt, Standings};
use crate::record::{self, BadRecord, Record};

pub struct Match {
    pub entrants: Vec<Entrant>,
    pub conditions: Conditions,
    pub schedule: Schedule,
    pub openings: Openings,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    pub pgn: Option<PathBuf>,
    /// Whether games that the file already holds are counted and not played.
    pub resume: bool,
}

/// News of a match in progress.
pub enum Event<'a> {
    /// The engine of this name is entered all the same.
    FailedHandshake(&'a str, &'a Fault),
    /// A game in the file that could not be read for resuming.
    Unreadable(&'a BadRecord),
    /// Play begins, with this many games of other matches in the file.
    Begun {
        report: &'a Report,
        other_games: u64,
    },
    Finished {
        record: &'a Record,
        result: &'a GameResult,
        report: &'a Report,
    },
}

/// A match whose engines are known.
struct Run<'a> {
    of: &'a Match,
    names: Vec<String>,
    id: String,
}

impl Match {
    /// Plays until the schedule ends, the test is decided or the conditions's `stop` is set.
    pub fn run(&self, mut notify: impl FnMut(Event)) -> io::Result<Report> {
        let mut pool = Pool::new(&self.entrants, &self.conditions);
        let mut names = Vec::new();
        for Audition { name, fault } in pool.audition().map_err(io::Error::other)? {
            if let Some(fault) = &fault {
                notify(Event::FailedHandshake(&name, fault));
            }
            names.push(name);
        }
        if self.conditions.stop.load(Ordering::Relaxed) {
            return Ok(Standings::of(names).report(self.sprt));
        }
        let mut ledger = Ledger::open(&names, self.pgn.as_deref(), self.sprt)?;
        let run = Run {
            of: self,
            id: self.id(&names),
            names,
        };
        let Recalled {
            played,
            other_games,
        } = if self.resume {
            ledger.recall(&run.id, &self.schedule, |bad| {
                notify(Event::Unreadable(bad));
            })?
        } else {
            Recalled::default()
        };
        let report = &ledger.report();
        notify(Event::Begun {
            report,
            other_games,
        });
        let slots = self.schedule.slots().take_while(|_| !report.is_decided());
        run.play_all(
            slots.filter(|slot| !played.contains(slot)),
            pool,
            |record| {
                let (result, report) = (&ledger.enter(record)?, &ledger.report());
                notify(Event::Finished {
                    record,
                    result,
                    report,
                });
                Ok(if report.is_decided() {
                    Then::Stop
                } else {
                    Then::GoOn
                })
            },
        )?;
        Ok(ledger.report())
    }

    /// A hash of all that decides the games. Paths are left out, since they differ between hosts.
    fn id(&self, names: &[String]) -> String {
        let mut hash = Sha256::new();
        let mut add = |part: &str| hash.update([part, "\0"].concat());
        for (entrant, name) in self.entrants.iter().zip(names) {
            let options = entrant
                .options
                .iter()
                .flat_map(|(name, value)| [name, "=", value, "\n"]);
            add(&format!(
                "{name}\n{}\n{}",
                entrant.limits,
                options.collect::<String>()
            ));
        }
        for (_, value) in record::tags_of(&self.openings.get(0)) {
            add(&value);
        }
        add(&self.schedule.identity());
        self.openings.identity().for_each(|part| add(&part));
        let id = hash.finalize()[..8]
            .iter()
            .fold(0, |id, &byte| id << 8 | u64::from(byte));
        format!("{id:016x}")
    }
}

#[derive(PartialEq, Eq)]
enum Then {
    GoOn,
    Stop,
}

impl<'a> Run<'a> {
    /// Games still going when `finished` stops the match, or fails, are abandoned.
    fn play_all(
        &self,
        slots: impl Iterator<Item = Slot> + Send,
        first: Pool<'a>,
        mut finished: impl FnMut(&Record) -> io::Result<Then>,
    ) -> io::Result<()> {
        let Match {
            entrants,
            conditions,
            concurrency,
            ..
        } = self.of;
        let slots = Mutex::new(slots);
        let next_slot = || slots.lock().unwrap_or_else(PoisonError::into_inner).next();
        let mut pools = [first]
            .into_iter()
            .chain((1..*concurrency).map(|_| Pool::new(entrants, conditions)));
        thread::scope(|scope| {
            let (sender, records) = mpsc::sync_channel(*concurrency);
            let started = pools.try_for_each(|mut pool| {
                let sender = sender.clone();
                let work = move || {
                    while let Some(record) = next_slot().and_then(|slot| self.play(slot, &mut pool))
                        && sender.send(record).is_ok()
                    {}
                    pool.dismiss();
                };
                thread::Builder::new().spawn_scoped(scope, work).map(drop)
            });
            drop(sender);
            let is_last = |then: &io::Result<Then>| !matches!(then, Ok(Then::GoOn));
            let last = started.and_then(|()| {
                records
                    .into_iter()
                    .map(|record| finished(&record))
                    .find(is_last)
                    .transpose()
            });
            conditions.stop.store(true, Ordering::Relaxed);
            last.map(drop)
        })
    }

    fn play(&self, slot: Slot, pool: &mut Pool) -> Option<Record> {
        let Match {
            entrants,
            schedule,
            openings,
            ..
        } = self.of;
        let contestant = |engine: usize| Contestant {
            engine,
            name: &self.names[engine],
            limits: entrants[engine].limits,
        };
        let contestants: Vec<_> = schedule.seating(slot).into_iter().map(contestant).collect();
        let heading = Heading {
            match_id: &self.id,
            slot,
            started: Timestamp::now(),
            seats: &contestants,
        };
        let played = referee::play(openings.get(schedule.opening(slot)), &contestants, pool)?;
        Some(pgn::record(&heading, played))
    }
}
