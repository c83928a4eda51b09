//! What all engines of a match play under.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::log::Log;
use crate::any::{Rules, Variant};
use crate::text::printable;

#[derive(Debug)]
pub struct Conditions {
    pub rules: Rules,
    pub board_file: Option<PathBuf>,
    /// How late a move may be.
    pub margin: Duration,
    /// How long any answer may take that has no time limit of its own.
    pub patience: Duration,
    pub log: Option<Arc<Log>>,
    /// Once it is set, games in progress are given up.
    pub stop: Arc<AtomicBool>,
}

impl Conditions {
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// The options that tell an engine the rules.
    pub(super) fn options(&self) -> Vec<(&'static str, String)> {
        let Rules {
            variant,
            players,
            direction,
            ..
        } = &self.rules;
        let mut options = vec![
            ("Variant", variant.to_string()),
            ("UCI_Variant", variant.to_string()),
        ];
        if *variant == Variant::Morra {
            options.extend(
                self.board_file
                    .iter()
                    .map(|path| ("BoardFile", printable(&path.to_string_lossy()).into_owned())),
            );
            options.extend([
                ("Players", players.to_string()),
                ("Direction", direction.to_string()),
            ]);
        }
        options
    }
}
