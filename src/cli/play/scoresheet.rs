//! The record of the game in progress, shared with the signal handler so that Ctrl-C saves it too.

use std::path::PathBuf;
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::cli::error::{CliError, remark};
use crate::cli::files::check_is_not_the_output;
use crate::cli::signals;
use crate::record::{PgnFile, Record};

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

    /// Replaces the record that is waiting to be saved.
    pub fn update(&self, record: Option<Record>) {
        *self.unsaved() = record;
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
