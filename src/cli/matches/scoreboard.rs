//! The live score of a match on stderr: a bar on a terminal, and a line a game elsewhere.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::problem::remark;
use crate::record::{Note, Record};
use crate::tournament::{Event, GameResult, Log, Match, Report};

pub struct Scoreboard<'a> {
    bar: ProgressBar,
    total: Option<u64>,
    pgn: &'a Path,
    /// Until its failure has been shown.
    log: Option<&'a Log>,
}

impl<'a> Scoreboard<'a> {
    pub fn new(plan: &'a Match) -> Self {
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
        Self {
            bar: bar.with_style(style),
            total,
            pgn: plan.pgn.as_deref().unwrap_or("".as_ref()),
            log: plan.conditions.log.as_deref(),
        }
    }

    pub fn show(&mut self, event: &Event) {
        self.check_log();
        let pgn = self.pgn.display();
        match *event {
            Event::FailedHandshake(engine, fault) => {
                self.say(&format!("warning: {engine} fails its handshake by {fault}"));
            }
            Event::Unreadable(bad) => self.say(&format!("warning: {pgn}: {bad}")),
            Event::Begun {
                report,
                other_games,
            } => self.begin(report, other_games),
            Event::Finished {
                record,
                result,
                report,
            } => {
                if self.bar.is_hidden() || result.forfeit.is_some() {
                    self.say(&self.game_line(record, result, report));
                }
                self.update(report);
            }
            Event::Forestalled(report) => {
                self.say(&format!(
                    "warning: another run of this match has saved this game in {pgn} first, and its result counts"
                ));
                self.update(report);
            }
            Event::Unsaved(record) => {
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

    fn begin(&self, report: &Report, other_games: u64) {
        let (games, pgn) = (report.games, self.pgn.display());
        if games > 0 {
            self.say(&format!(
                "Resuming after {games} games: {}",
                report.headline()
            ));
        } else if other_games > 0 {
            self.say(&format!(
                "warning: no game in {pgn} has these engines, limits and openings, so the match starts afresh"
            ));
        }
        self.update(report);
        self.bar.reset_eta();
    }

    fn check_log(&mut self) {
        if let Some(failure) = self.log.and_then(Log::failure) {
            self.log = None;
            self.say(&format!("warning: {failure}; nothing more is logged"));
        }
    }

    fn game_line(&self, record: &Record, result: &GameResult, report: &Report) -> String {
        let total = self
            .total
            .map(|total| format!(" of {total}"))
            .unwrap_or_default();
        let summary = match record.notes.last() {
            Some((_, Note::Comment(summary))) => summary,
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

    fn update(&self, report: &Report) {
        self.bar.set_message(report.headline());
        self.bar.set_position(report.games);
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| remark(line));
    }
}
