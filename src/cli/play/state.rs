//! A game with all that the rules do not know of it: who plays, the clocks, and an end that was
//! declared. It is written as a record, and read back from one to be resumed.

use super::clocks::Clocks;
use super::input::parse_level;
use crate::any::{Game, Seat};
use crate::morris::Skill;
use crate::record::{Annotation, DATE, EVENT, PgnResult, Record, SEAT_TAGS};

/// The names in a record.
const PERSON: &str = "You";
pub const ENGINE_NAME_PREFIX: &str = "Moriarty level ";

/// The seats that the person plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    One(Seat),
    All,
}

/// An end that does not follow from the moves.
pub enum DeclaredEnd {
    Resignation(Seat),
    Agreement,
    OutOfTime(Seat),
    /// A resumed record states this result.
    Recorded(PgnResult),
}

pub struct PlayState {
    pub game: Game,
    pub sides: Sides,
    pub clocks: Option<Clocks>,
    pub declared_end: Option<DeclaredEnd>,
    /// Whether it is as it was read from a file, so that saving it would only make a copy.
    pub is_as_resumed: bool,
    /// PGN dates a game by its start.
    date: String,
}

impl Sides {
    pub fn has(self, seat: Seat) -> bool {
        self == Self::All || self == Self::One(seat)
    }

    /// The person's seats among those that act next. There are none on the engine's turn.
    pub fn acting(self, game: &Game) -> Vec<Seat> {
        let seats = acting_seats(game).into_iter();
        seats.filter(|&seat| self.has(seat)).collect()
    }

    /// The seats that a record gives to the person, or else the one to move.
    fn of_record(record: &Record) -> Self {
        let seats = 0..record.game.seats();
        let mut own = (seats.clone()).filter(|&seat| record.player(seat) == Some(PERSON));
        if own.clone().eq(seats) {
            return Self::All;
        }
        Self::One(own.next().unwrap_or(record.game.turn()))
    }
}

/// The seat to move, or the two that show their hands in a round of Morra-board.
pub fn acting_seats(game: &Game) -> Vec<Seat> {
    match game {
        Game::Morra(game) if !game.is_placing() => game.round_seats().into(),
        _ => vec![game.turn()],
    }
}

/// The level that the engine played at in a record.
pub fn level_of(record: &Record) -> Option<Skill> {
    let mut names = (0..record.game.seats()).filter_map(|seat| record.player(seat));
    names.find_map(|name| parse_level(name.strip_prefix(ENGINE_NAME_PREFIX)?).ok())
}

impl PlayState {
    /// A game that starts today, in which the person has the side to move and there are no clocks.
    pub fn new(game: Game) -> Self {
        Self {
            sides: Sides::One(game.turn()),
            game,
            clocks: None,
            declared_end: None,
            is_as_resumed: false,
            date: jiff::ZonedDateTime::now().strftime("%Y.%m.%d").to_string(),
        }
    }

    pub fn resume(mut record: Record) -> Self {
        // Nobody here can open the seal of an unfinished round, so that round is played again.
        while record.game.is_in_a_round() {
            record.game.undo();
        }
        let stated = record.result().ok().flatten();
        let stated = stated.filter(|_| record.game.outcome().is_none());
        let new = Self::new(record.game.clone());
        Self {
            sides: Sides::of_record(&record),
            clocks: Clocks::of_record(&record),
            declared_end: stated.map(DeclaredEnd::Recorded),
            is_as_resumed: true,
            date: record.tag(DATE).map_or(new.date, Into::into),
            game: record.game,
        }
    }

    /// Starts afresh in `game`, with the same sides and full clocks.
    pub fn restart(&mut self, game: Game) {
        *self = Self {
            sides: self.sides,
            clocks: (self.clocks.as_ref()).map(|clocks| Clocks::new(clocks.setting(), &game)),
            ..Self::new(game)
        };
    }

    pub fn is_over(&self) -> bool {
        self.declared_end.is_some() || self.game.outcome().is_some()
    }

    pub fn declare(&mut self, end: DeclaredEnd) {
        (self.declared_end, self.is_as_resumed) = (Some(end), false);
    }

    /// Charges these seats for the time that has passed, and ends the game if one has run out.
    pub fn charge(&mut self, seats: &[Seat]) {
        if !self.is_over()
            && let Some(late) = self.clocks.as_mut().and_then(|clocks| clocks.charge(seats))
        {
            self.declare(DeclaredEnd::OutOfTime(late));
        }
    }

    /// Moves on to `game`, which is this one after one more move or removal.
    pub fn advance(&mut self, game: Game) {
        if let Some(clocks) = &mut self.clocks
            && !game.is_mid_turn()
            && self.declared_end.is_none()
        {
            clocks.end_turn(&acting_seats(&self.game), game.length());
        }
        (self.game, self.is_as_resumed) = (game, false);
    }

    /// Goes back to `game`, which is this one as it was earlier, and takes back any declared end.
    pub fn rewind(&mut self, game: Game) {
        if let Some(clocks) = &mut self.clocks {
            clocks.rewind(game.length());
        }
        (self.game, self.declared_end, self.is_as_resumed) = (game, None, false);
    }

    /// The record to save, unless it would hold nothing new.
    pub fn record(&self, engine: &str) -> Option<Record> {
        let game = &self.game;
        if game.length() == 0 || self.is_as_resumed {
            return None;
        }
        let name = |seat| if self.sides.has(seat) { PERSON } else { engine };
        let mut tags = vec![(EVENT, "Moriarty play".into()), (DATE, self.date.clone())];
        tags.extend((0..game.seats()).map(|seat| (SEAT_TAGS[seat], name(seat).into())));
        let clocks = self.clocks.iter();
        tags.extend(clocks.flat_map(|clocks| clocks.tags(self.is_over())));
        let end = self.declared_end.as_ref();
        if let Some(DeclaredEnd::OutOfTime(_)) = end {
            tags.push(("Termination", "time forfeit".into()));
        }
        let comment = |end: &DeclaredEnd| (game.length(), Annotation::Comment(end.cause(game)));
        Some(Record {
            tags: (tags.into_iter())
                .map(|(tag, value)| (tag.into(), value))
                .collect(),
            annotations: end.map(comment).into_iter().collect(),
            termination: end.map(|end| end.result(game.seats())),
            ..Record::new(game.clone())
        })
    }
}

impl DeclaredEnd {
    /// As after a forfeit in a match, the other seats share the point of one that has lost.
    pub fn result(&self, seats: usize) -> PgnResult {
        match *self {
            Self::Resignation(loser) | Self::OutOfTime(loser) => {
                PgnResult::shared(seats, |seat| seat != loser)
            }
            Self::Agreement => PgnResult::shared(seats, |_| true),
            Self::Recorded(ref result) => result.clone(),
        }
    }

    /// A sentence without its full stop.
    pub fn cause(&self, game: &Game) -> String {
        match *self {
            Self::Resignation(seat) => format!("{} resigns", game.seat_name(seat)),
            Self::OutOfTime(seat) => format!("{} has run out of time", game.seat_name(seat)),
            Self::Agreement => "A draw is agreed".into(),
            Self::Recorded(_) => "The record ends the game here".into(),
        }
    }
}
