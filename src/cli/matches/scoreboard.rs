//! The live score of a match on stderr: a bar on a terminal, and a line a game elsewhere.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::error::{remark, warn};
use crate::record::{Annotation, Record};
use crate::tournament::{EngineLog, GameResult, MatchEvent, MatchReport, Tournament};

const EARLY_WARNING_DUPLICATES: u64 = 20;

pub struct Scoreboard {
    bar: ProgressBar,
    total: Option<u64>,
    pgn: PathBuf,
    /// This is cleared once its failure has been shown.
    log: Option<Arc<EngineLog>>,
    has_warned_of_duplicates: bool,
}

impl Scoreboard {
    /// Also takes over the warnings of `plan`, which must not tear the bar.
    pub fn new(plan: &mut Tournament) -> Self {
        let total = plan.schedule.total();
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                "{bar:24} {pos}/{len}, {eta} left  {wide_msg}",
            ),
            None => (
                ProgressBar::no_length(),
                "{pos} games in {elapsed}  {wide_msg}",
            ),
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = bar.with_style(style);
        let shared = bar.clone();
        plan.conditions.on_warning = Box::new(move |warning| shared.suspend(|| warn(warning)));
        Self {
            bar,
            total,
            pgn: plan.pgn.clone().unwrap_or_default(),
            log: plan.conditions.log.clone(),
            has_warned_of_duplicates: false,
        }
    }

    pub fn show(&mut self, event: &MatchEvent) {
        self.check_log();
        let pgn = self.pgn.display();
        match *event {
            MatchEvent::Unreadable(bad) => self.warn(&format!("{pgn}: {bad}")),
            MatchEvent::Begun {
                report,
                other_games,
            } => self.begin(report, other_games),
            MatchEvent::Finished {
                record,
                result,
                report,
            } => {
                if self.bar.is_hidden() || result.forfeit.is_some() || result.is_adjudicated {
                    self.say(&self.game_line(record, result, report));
                }
                self.update(report);
                self.check_duplicates(report);
            }
            MatchEvent::AlreadySaved(report) => {
                self.warn(&format!(
                    "another run of this match has saved this game in {pgn} first, and its result counts"
                ));
                self.update(report);
            }
            MatchEvent::Unsaved(record) => {
                self.bar
                    .suspend(|| record.to_string().lines().for_each(remark));
                self.say(&format!(
                    "The game above could not be saved. {pgn} keeps those before it, and --resume goes on from there"
                ));
            }
        }
    }

    pub fn finish(mut self) {
        self.check_log();
        self.bar.finish_and_clear();
    }

    fn begin(&self, report: &MatchReport, other_games: u64) {
        let (games, pgn) = (report.games, self.pgn.display());
        if games > 0 {
            self.say(&format!(
                "Resuming after {games} games: {}",
                report.headline()
            ));
        } else if other_games > 0 {
            self.warn(&format!(
                "no game in {pgn} has these engines, limits, rules and openings, so the match starts afresh"
            ));
        }
        self.update(report);
        self.bar.reset_eta();
    }

    fn check_log(&mut self) {
        if let Some(failure) = self.log.as_deref().and_then(EngineLog::failure) {
            self.log = None;
            self.warn(&format!("{failure}; nothing more is logged"));
        }
    }

    /// Warns early of a long match that keeps repeating its games. The report warns in any case.
    fn check_duplicates(&mut self, report: &MatchReport) {
        let is_long = self.total.is_none_or(|total| total > 2 * report.games);
        if !self.has_warned_of_duplicates
            && is_long
            && report.duplicates >= EARLY_WARNING_DUPLICATES
            && let Some(warning) = report.duplicates_warning()
        {
            self.has_warned_of_duplicates = true;
            self.warn(&format!("so far {warning}"));
        }
    }

    fn game_line(&self, record: &Record, result: &GameResult, report: &MatchReport) -> String {
        let total = self
            .total
            .map(|total| format!(" of {total}"))
            .unwrap_or_default();
        let summary = match record.annotations.last() {
            Some((_, Annotation::Comment(summary))) => summary,
            _ => "",
        };
        let names = result.names.join(" vs ");
        format!(
            "Game {}{total} ({names}): {} {{{summary}}}  {}",
            report.games,
            result.score,
            report.headline()
        )
    }

    fn update(&self, report: &MatchReport) {
        self.bar.set_message(report.headline());
        self.bar.set_position(report.games);
    }

    fn warn(&self, warning: &str) {
        self.bar.suspend(|| warn(warning));
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| remark(line));
    }
}
