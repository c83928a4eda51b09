//! The live score of a match on stderr: a bar on a terminal, and a line a game elsewhere.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use super::problem::remark;
use crate::record::{Note, Record};
use crate::tournament::{Event, GameResult, Report};

pub struct Scoreboard<'a> {
    bar: ProgressBar,
    total: Option<u64>,
    pgn: &'a Path,
}

impl<'a> Scoreboard<'a> {
    pub fn new(total: Option<u64>, pgn: Option<&'a Path>) -> Self {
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
            pgn: pgn.unwrap_or("".as_ref()),
        }
    }

    pub fn show(&self, event: &Event) {
        let pgn = self.pgn.display();
        match *event {
            Event::FailedHandshake(engine, fault) => {
                self.say(&format!("warning: {engine} fails its handshake by {fault}"));
            }
            Event::Unreadable(bad) => self.say(&format!("warning: {pgn}: {bad}")),
            Event::Begun {
                report,
                other_games,
            } => {
                if report.games > 0 {
                    self.say(&format!(
                        "Resuming after {} games: {}",
                        report.games,
                        report.headline()
                    ));
                } else if other_games > 0 {
                    self.say(&format!("warning: no game in {pgn} has these engines, limits and openings, so the match starts afresh"));
                }
                self.update(report);
                self.bar.reset_eta();
            }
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

impl Drop for Scoreboard<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
