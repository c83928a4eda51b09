//! Writes down a game that the referee has finished.

use jiff::Timestamp;

use super::tags::{EVENT, FORFEIT_TAG, MATCH_TAG, SLOT_TAG, START_TAG};
use crate::record::{self, Note, Record, SEAT_TAGS, Score};
use crate::tournament::limits::Limits;
use crate::tournament::referee::{Contestant, Played, Verdict};
use crate::tournament::schedule::Slot;

/// What is known of a game before it is played.
pub struct Heading<'a> {
    pub match_id: &'a str,
    pub slot: Slot,
    pub started: Timestamp,
    pub seats: &'a [Contestant<'a>],
}

/// The record. Its last note says how the game ended.
pub fn record(heading: &Heading, played: Played) -> Record {
    let (game, mut notes) = (played.game, played.notes);
    let seats = heading.seats.len();
    let name = |seat: usize| heading.seats[seat].name;
    let (score, summary, cause) = match played.verdict {
        Verdict::ByRules(outcome) => {
            let result = outcome
                .winner
                .map_or("Draw".to_owned(), |seat| format!("{} wins", name(seat)));
            (
                Score::of(outcome, seats),
                format!("{result}: {}", outcome.reason.name()),
                None,
            )
        }
        Verdict::Forfeit(loser, fault) => (
            Score::shared(seats, |seat| seat != loser),
            format!("{} forfeits by {fault}", name(loser)),
            Some(fault.cause),
        ),
    };
    notes.push((game.length(), Note::Comment(summary)));
    let mut tags = heading.tags();
    tags.push(tag(
        "Termination",
        cause.map_or("normal", |cause| cause.termination()),
    ));
    tags.extend(cause.map(|cause| tag(FORFEIT_TAG, cause.name())));
    Record {
        title: String::new(),
        tags,
        game,
        notes,
        ending: Some(score),
    }
}

impl Heading<'_> {
    fn tags(&self) -> Vec<(String, String)> {
        let mut tags = vec![
            tag(record::EVENT, EVENT),
            tag(record::DATE, self.started.strftime("%Y.%m.%d")),
            tag(SLOT_TAG, self.slot),
        ];
        tags.extend(
            SEAT_TAGS
                .iter()
                .zip(self.seats)
                .map(|(seat, contestant)| tag(seat, contestant.name)),
        );
        tags.extend([
            tag(MATCH_TAG, self.match_id),
            tag(START_TAG, format_args!("{:.6}", self.started)),
        ]);
        let first = self.seats[0].limits;
        if self
            .seats
            .iter()
            .all(|contestant| contestant.limits == first)
        {
            tags.extend(limit_tags("", first));
        } else {
            tags.extend(
                SEAT_TAGS
                    .iter()
                    .zip(self.seats)
                    .flat_map(|(seat, contestant)| limit_tags(seat, contestant.limits)),
            );
        }
        tags
    }
}

fn limit_tags(
    prefix: &str,
    Limits { time, depth, nodes }: Limits,
) -> impl Iterator<Item = (String, String)> {
    let name = |name| format!("{prefix}{name}");
    let tags = [
        time.map(|time| tag(&name("TimeControl"), time)),
        depth.map(|depth| tag(&name("DepthLimit"), depth)),
        nodes.map(|nodes| tag(&name("NodeLimit"), nodes)),
    ];
    tags.into_iter().flatten()
}

fn tag(name: &str, value: impl std::fmt::Display) -> (String, String) {
    (name.to_owned(), value.to_string())
}
