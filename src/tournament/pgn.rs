//! The PGN of a match: the record of a finished game, and the result that is read back from it.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::forfeit::ForfeitCause;
use super::referee::{Contestant, PlayedGame, Termination};
use super::schedule::GameSlot;
use super::time_control::TimeControl;
use crate::any::{Game, Move};
use crate::morra;
use crate::record::{self, Annotation, MATCH_EVENT, PgnResult, Record, SEAT_TAGS};
use crate::text::printable;

/// Identifies the settings that the game was played under.
const MATCH_TAG: &str = "Match";
const SLOT_TAG: &str = record::ROUND;
const START_TAG: &str = "GameStartTime";
const TERMINATION_TAG: &str = "Termination";
const FORFEIT_TAG: &str = "Forfeit";
const ADJUDICATION: &str = "adjudication";

/// What is known of a game before it is played.
pub struct ScheduledGame<'a> {
    pub match_id: &'a str,
    pub slot: GameSlot,
    pub started: Timestamp,
    pub seats: &'a [Contestant<'a>],
}

/// What the standings need to know of a game. It is always read from the game's record,
/// so a match, a resumed match and a report on its file cannot disagree.
#[derive(Clone, Debug)]
pub struct GameResult {
    pub names: Vec<String>,
    pub score: PgnResult,
    /// Why the seat with no points lost, unless it was by the rules.
    pub forfeit: Option<ForfeitCause>,
    /// Whether our referee scored it as a draw because it could not be played out.
    pub is_adjudicated: bool,
    /// A hash of the players and the moves of a game that was played out. Duplicates share it.
    pub fingerprint: Option<u64>,
    /// `None` for a game that `match` did not play.
    pub id: Option<GameId>,
}

/// Which game of which match a record is of.
#[derive(Clone, Debug, Hash)]
pub struct GameId {
    pub match_id: String,
    pub slot: GameSlot,
    started: String,
}

impl ScheduledGame<'_> {
    /// The game's record. Its last note says how the game ended.
    pub fn record(&self, played: PlayedGame) -> Record {
        let (game, mut notes) = (played.game, played.notes);
        let seats = self.seats.len();
        let name = |seat: usize| self.seats[seat].name;
        let mut tags = self.tags();
        let (score, summary, termination) = match played.termination {
            Termination::ByRules(outcome) => {
                let result = outcome
                    .winner
                    .map_or("Draw".to_owned(), |seat| format!("{} wins", name(seat)));
                let summary = format!("{result}: {}", outcome.reason.name());
                (PgnResult::of(outcome, seats), summary, "normal")
            }
            Termination::Forfeit(loser, forfeit) => {
                tags.push(tag(FORFEIT_TAG, forfeit.cause.name()));
                let summary = format!("{} forfeits by {forfeit}", name(loser));
                let score = PgnResult::shared(seats, |seat| seat != loser);
                (score, summary, forfeit.cause.termination())
            }
            Termination::Adjudication(cause) => {
                let summary = format!("Draw by adjudication: {cause}");
                (PgnResult::shared(seats, |_| true), summary, ADJUDICATION)
            }
        };
        tags.push(tag(TERMINATION_TAG, termination));
        let summary = match played.rules_difference {
            Some(difference) => format!("{summary}; {difference}"),
            None => summary,
        };
        notes.push((game.length(), Annotation::Comment(summary)));
        Record {
            tags,
            annotations: notes,
            termination: Some(score),
            ..Record::new(game)
        }
    }

    fn tags(&self) -> Vec<(String, String)> {
        let mut tags = vec![
            tag(record::EVENT, MATCH_EVENT),
            tag(record::DATE, self.started.strftime("%Y.%m.%d")),
            tag(SLOT_TAG, self.slot),
        ];
        let seats = || SEAT_TAGS.iter().zip(self.seats);
        tags.extend(seats().map(|(seat, contestant)| tag(seat, contestant.name)));
        tags.extend([
            tag(MATCH_TAG, self.match_id),
            tag(START_TAG, format_args!("{:.6}", self.started)),
        ]);
        let controls = || seats().map(|(seat, contestant)| (seat, contestant.entrant.time_control));
        let first = self.seats[0].entrant.time_control;
        if controls().all(|(_, control)| control == first) {
            tags.extend(time_control_tags("", first));
        } else {
            tags.extend(controls().flat_map(|(seat, control)| time_control_tags(seat, control)));
        }
        tags
    }
}

fn time_control_tags(
    prefix: &str,
    TimeControl { time, depth, nodes }: TimeControl,
) -> impl Iterator<Item = (String, String)> {
    let name = |name| format!("{prefix}{name}");
    let tags = [
        time.map(|time| tag(&name("TimeControl"), time)),
        depth.map(|depth| tag(&name("DepthLimit"), depth)),
        nodes.map(|nodes| tag(&name("NodeLimit"), nodes)),
    ];
    tags.into_iter().flatten()
}

fn tag(name: &str, value: impl Display) -> (String, String) {
    (name.to_owned(), value.to_string())
}

impl GameResult {
    /// `None` if the game is unfinished.
    pub fn of(record: &Record) -> Result<Option<Self>, String> {
        let id = GameId::of(record);
        if id.is_some() && record.termination.is_none() {
            return Err("the record is cut short".into());
        }
        let Some(score) = record.result()? else {
            return Ok(None);
        };
        let name = |tag: &&str| printable(record.tag(tag).unwrap_or(tag)).into_owned();
        let names: Vec<_> = SEAT_TAGS[..score.by_seat().len()]
            .iter()
            .map(name)
            .collect();
        let forfeit = ForfeitCause::ALL
            .into_iter()
            .find(|cause| record.tag(FORFEIT_TAG) == Some(cause.name()));
        let is_adjudicated = id.is_some() && record.tag(TERMINATION_TAG) == Some(ADJUDICATION);
        let is_played_out = record.game.outcome().is_some();
        Ok(Some(Self {
            is_adjudicated,
            fingerprint: is_played_out.then(|| fingerprint(&names, &record.game)),
            names,
            score,
            forfeit,
            id,
        }))
    }

    /// The game's slot, if it belongs to this match.
    pub fn slot_in(&self, match_id: &str) -> Option<GameSlot> {
        self.id
            .as_ref()
            .filter(|id| id.match_id == match_id)
            .map(|id| id.slot)
    }
}

impl GameId {
    fn of(record: &Record) -> Option<Self> {
        Some(Self {
            match_id: record.tag(MATCH_TAG)?.to_owned(),
            slot: GameSlot::parse(record.tag(SLOT_TAG)?)?,
            started: record.tag(START_TAG)?.to_owned(),
        })
    }

    /// The same for copies of one record, and different if the slot was played again.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

fn fingerprint(names: &[String], game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    (names, game.start_fen()).hash(&mut hasher);
    for played in game.moves() {
        match played {
            // A fresh nonce hides a hand, but does not make the game another one.
            Move::Morra(morra::Move::Commit(_)) => {}
            Move::Morra(morra::Move::Reveal(secret)) => secret.balls.hash(&mut hasher),
            other => other.hash(&mut hasher),
        }
    }
    hasher.finish()
}
