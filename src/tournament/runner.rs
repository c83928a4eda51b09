//! Runs a match: threads play the games, and the calling thread keeps the books.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError, mpsc};
use std::{io, thread};

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::archive::Archive;
use super::engine::Venue;
use super::entrant::Entrant;
use super::entry::Entry;
use super::fault::Fault;
use super::lineup::Lineup;
use super::openings::Openings;
use super::referee::{self, Contestant};
use super::schedule::{Schedule, Slot};
use super::scribe::{self, Billing};
use super::stats::{Report, Sprt, Standings};
use crate::game::Rules;
use crate::record::{self, BadRecord, Layout, Record};

pub struct Match {
    pub entrants: Vec<Entrant>,
    pub venue: Venue,
    pub schedule: Schedule,
    pub openings: Openings,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    pub pgn: Option<PathBuf>,
    /// Whether games that the archive already holds are counted and not played.
    pub resume: bool,
}

/// News of a match in progress.
pub enum Event<'a> {
    FailedHandshake {
        engine: &'a str,
        fault: &'a Fault,
    },
    /// A game in the archive that could not be read for resuming.
    Unreadable(&'a BadRecord),
    /// Play begins, with this many games of other matches in the archive.
    Begun {
        report: &'a Report,
        other_games: u64,
    },
    Finished {
        record: &'a Record,
        entry: &'a Entry,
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
    /// Plays until the schedule ends, the test is decided or the venue's `stop` is set.
    pub fn run(&self, mut notify: impl FnMut(Event)) -> io::Result<Report> {
        let mut lineup = Lineup::new(&self.entrants, &self.venue);
        let auditions = lineup.audition().map_err(io::Error::other)?;
        for audition in &auditions {
            if let Some(fault) = &audition.fault {
                notify(Event::FailedHandshake {
                    engine: &audition.name,
                    fault,
                });
            }
        }
        let run = Run::new(
            self,
            auditions
                .into_iter()
                .map(|audition| audition.name)
                .collect(),
        );
        let mut standings = Standings::of(run.names.clone());
        if self.venue.stop.load(Ordering::Relaxed) {
            return Ok(standings.report(self.sprt));
        }
        let mut archive = self.pgn.as_deref().map(Archive::open).transpose()?;
        let (played, other_games) = match archive.as_mut().filter(|_| self.resume) {
            Some(archive) => run.recall(archive, &mut standings, &mut notify)?,
            None => Default::default(),
        };
        let mut report = standings.report(self.sprt);
        notify(Event::Begun {
            report: &report,
            other_games,
        });
        let is_open = !report.is_decided();
        let slots = self
            .schedule
            .slots()
            .take_while(|_| is_open)
            .filter(|slot| !played.contains(slot));
        run.play_all(slots, lineup, |record| {
            if let Some(archive) = &mut archive {
                archive.append(&record.to_string())?;
            }
            if let Some(entry) = Entry::of(record).map_err(io::Error::other)? {
                standings.add(entry.clone());
                report = standings.report(self.sprt);
                notify(Event::Finished {
                    record,
                    entry: &entry,
                    report: &report,
                });
            }
            Ok(if report.is_decided() {
                Then::Stop
            } else {
                Then::GoOn
            })
        })?;
        Ok(report)
    }
}

#[derive(PartialEq, Eq)]
enum Then {
    GoOn,
    Stop,
}

impl<'a> Run<'a> {
    fn new(of: &'a Match, names: Vec<String>) -> Self {
        // Paths are left out, since they differ between the hosts of a sharded match.
        let engines = of.entrants.iter().zip(&names).map(|(entrant, name)| {
            let options: String = entrant
                .options
                .iter()
                .flat_map(|(name, value)| [name, "=", value, "\n"])
                .collect();
            format!("{name}\n{}\n{options}", entrant.limits)
        });
        let game = record::tags_of(&of.openings.get(0))
            .into_iter()
            .map(|(_, value)| value);
        let mut hash = Sha256::new();
        for part in engines
            .chain(game)
            .chain([of.schedule.identity()])
            .chain(of.openings.identity())
        {
            hash.update(part);
            hash.update([0]);
        }
        let id = hash.finalize()[..8]
            .iter()
            .fold(0, |id, &byte| id << 8 | u64::from(byte));
        Self {
            of,
            names,
            id: format!("{id:016x}"),
        }
    }

    /// Counts this match's games in the archive. Gives their slots, and the number of other games.
    fn recall(
        &self,
        archive: &mut Archive,
        standings: &mut Standings,
        notify: &mut impl FnMut(Event),
    ) -> io::Result<(HashSet<Slot>, u64)> {
        let (mut played, mut other_games) = (HashSet::new(), 0);
        let each = |reading: record::Reading| {
            match reading.and_then(|(place, record)| {
                Entry::of(&record).map_err(|cause| BadRecord { place, cause })
            }) {
                Ok(Some(entry)) if let Some(slot) = entry.slot_in(&self.id) => {
                    if self.of.schedule.contains(slot) && played.insert(slot) {
                        standings.add(entry);
                    }
                }
                Ok(_) => other_games += 1,
                Err(bad) => notify(Event::Unreadable(&bad)),
            }
            Ok(())
        };
        archive.read(|file| record::read(file, &Rules::default(), Layout::Free, each))?;
        Ok((played, other_games))
    }

    /// Games still going when `finished` stops the match, or fails, are abandoned.
    fn play_all(
        &self,
        slots: impl Iterator<Item = Slot> + Send,
        first: Lineup<'a>,
        mut finished: impl FnMut(&Record) -> io::Result<Then>,
    ) -> io::Result<()> {
        let Match {
            entrants,
            venue,
            concurrency,
            ..
        } = self.of;
        let slots = Mutex::new(slots);
        let next_slot = || slots.lock().unwrap_or_else(PoisonError::into_inner).next();
        let mut lineups = [first]
            .into_iter()
            .chain((1..*concurrency).map(|_| Lineup::new(entrants, venue)));
        thread::scope(|scope| {
            let (sender, records) = mpsc::sync_channel(*concurrency);
            let started = lineups.try_for_each(|mut lineup| {
                let sender = sender.clone();
                let work = move || {
                    while let Some(record) =
                        next_slot().and_then(|slot| self.play(slot, &mut lineup))
                        && sender.send(record).is_ok()
                    {}
                    lineup.dismiss();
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
            venue.stop.store(true, Ordering::Relaxed);
            last.map(drop)
        })
    }

    fn play(&self, slot: Slot, lineup: &mut Lineup) -> Option<Record> {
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
        let billing = Billing {
            match_id: &self.id,
            slot,
            started: Timestamp::now(),
            seats: &contestants,
        };
        let played = referee::play(openings.get(schedule.opening(slot)), &contestants, lineup)?;
        Some(scribe::record(&billing, played))
    }
}
