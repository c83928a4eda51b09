//! The record of the game in progress, shared with the signal handler so that Ctrl-C saves it too.

use std::path::PathBuf;
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::any::{Game, Seat};
use crate::cli::error::{CliError, remark};
use crate::cli::files::check_is_not_the_output;
use crate::cli::signals;
use crate::record::{DATE, EVENT, PgnFile, Record, SEAT_TAGS};

#[derive(Clone)]
pub struct Scoresheet {
    /// Without a file, nothing is saved.
    path: Option<PathBuf>,
    unsaved: Arc<Mutex<Option<Record>>>,
}

impl Scoresheet {
    /// Checks now that the file can be written, so that no game is played in vain.
    pub fn new(path: Option<PathBuf>) -> Result<Self, CliError> {
        if let Some(path) = &path {
            check_is_not_the_output(path)?;
            PgnFile::open(path)?;
        }
        let unsaved = Arc::default();
        let sheet = Self { path, unsaved };
        let shared = sheet.clone();
        // At the prompt, the line editor reads Ctrl-C as a key. A signal comes while the engine
        // thinks, or when the terminal closes.
        signals::on_interrupt(move || {
            let error = shared.save().err().unwrap_or(CliError::Interrupted(None));
            process::exit(error.report().into());
        })?;
        Ok(sheet)
    }

    /// Brings the record up to date with the game.
    pub fn update(&self, game: &Game, person: Seat, engine: &str) {
        let name = |seat| if seat == person { "You" } else { engine };
        let mut unsaved = self.unsaved();
        // PGN dates a game by its start.
        let date = match unsaved.as_ref().and_then(|record| record.tag(DATE)) {
            Some(date) => date.to_owned(),
            None => jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string(),
        };
        let players = (0..game.seats()).map(|seat| (SEAT_TAGS[seat], name(seat)));
        let tags = [(EVENT, "Moriarty play"), (DATE, &date)]
            .into_iter()
            .chain(players);
        *unsaved = (game.length() > 0).then(|| Record {
            tags: tags
                .map(|(tag, value)| (tag.into(), value.into()))
                .collect(),
            ..Record::new(game.clone())
        });
    }

    /// Adds the game to the file, once.
    pub fn save(&self) -> Result<(), CliError> {
        // The lock is held throughout, so that an interrupt waits for the write.
        let mut unsaved = self.unsaved();
        let (Some(path), Some(record)) = (&self.path, unsaved.take()) else {
            return Ok(());
        };
        let pgn = record.to_string();
        if let Err(error) = PgnFile::open(path).and_then(|mut file| file.append(&pgn)) {
            pgn.lines().for_each(remark);
            return Err(CliError::Failed(format!("{error}; the game is above")));
        }
        remark(format_args!("Saved the game in {}", path.display()));
        Ok(())
    }

    fn unsaved(&self) -> MutexGuard<'_, Option<Record>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::any::Rules;

    #[test]
    fn a_game_keeps_its_date_past_midnight() {
        let (path, unsaved) = (None, Arc::default());
        let sheet = Scoresheet { path, unsaved };
        let mut game = Game::new(&Rules::default()).unwrap();
        game.play(game.parse_move("d2").unwrap()).unwrap();
        sheet.update(&game, 0, "Engine");
        sheet.unsaved().as_mut().unwrap().tags = vec![(DATE.into(), "1999.12.31".into())];
        sheet.update(&game, 0, "Engine");
        let record = sheet.unsaved().take().unwrap();
        assert_eq!(record.tag(DATE), Some("1999.12.31"));
    }
}
