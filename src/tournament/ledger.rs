//! Keeps the PGN file of a match and its standings in step.

use std::io;
use std::path::Path;

use super::pgn::GameResult;
use super::resume::Resume;
use super::stats::{Report, Sprt, Standings};
use crate::record::PgnFile;
use crate::record::{BadRecord, Record};

pub struct Ledger<'a> {
    file: Option<PgnFile<'a>>,
    /// With it, the match's games count whoever has put them in the file.
    resume: Option<Resume<'a>>,
    standings: Standings,
    sprt: Option<Sprt>,
}

impl<'a> Ledger<'a> {
    pub fn open(names: &[String], pgn: Option<&'a Path>, sprt: Option<Sprt>) -> io::Result<Self> {
        Ok(Self {
            file: pgn.map(PgnFile::open).transpose()?,
            resume: None,
            standings: Standings::of(names.to_vec()),
            sprt,
        })
    }

    /// Counts the games that the file holds already.
    pub fn resume(
        &mut self,
        mut resume: Resume<'a>,
        unreadable: impl FnMut(&BadRecord),
    ) -> io::Result<&Resume<'a>> {
        if let Some(file) = &mut self.file {
            file.read(|games| resume.read(games, &mut self.standings, unreadable))?;
        }
        Ok(self.resume.insert(resume))
    }

    /// A game counts only once it is in the file.
    /// It is dropped, with `None`, if another run of a resumed match has saved its slot first.
    pub fn enter(&mut self, record: &Record) -> io::Result<Option<GameResult>> {
        let result = GameResult::of(record)
            .ok()
            .flatten()
            .expect("the referee gives every game a result");
        if let Some(file) = &mut self.file {
            let is_saved = file.append_if(&record.to_string(), |added| {
                let Some(resume) = &mut self.resume else {
                    return Ok(true);
                };
                resume.read(added, &mut self.standings, |_| {})?;
                Ok(resume.claim(&result))
            })?;
            if !is_saved {
                return Ok(None);
            }
        }
        self.standings.add(&result);
        Ok(Some(result))
    }

    pub fn report(&self) -> Report {
        self.standings.report(self.sprt)
    }
}
