//! Where the pieces stand between rounds, and how a round moves them.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::board::{Board, Direction, Place};

pub(crate) const MAX_PLAYERS: usize = 4;
pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=MAX_PLAYERS;

/// One item for each seat.
pub(crate) type BySeat<T> = ArrayVec<T, MAX_PLAYERS>;

/// A position between rounds. It prints as the text that [`Game::from_fen`](super::Game::from_fen) reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) players: usize,
    pub(crate) pieces: BySeat<Place>,
    pub(crate) owner: usize,
    pub(crate) direction: Direction,
    pub(crate) rounds: u32,
}

impl Position {
    pub(crate) fn start(players: usize, direction: Direction) -> Self {
        Self {
            players,
            pieces: BySeat::new(),
            owner: 0,
            direction,
            rounds: 0,
        }
    }

    /// How many play.
    #[must_use]
    pub fn players(&self) -> usize {
        self.players
    }

    /// The pieces that have been placed, in seat order.
    #[must_use]
    pub fn pieces(&self) -> &[Place] {
        &self.pieces
    }

    /// The seat whose piece is next to be placed or moved.
    #[must_use]
    pub fn owner(&self) -> usize {
        self.owner
    }

    /// The seat that shows a hand against the owner, and owns the next round.
    #[must_use]
    pub fn rival(&self) -> usize {
        (self.owner + 1) % self.players
    }

    /// The way that pieces go round their rings.
    #[must_use]
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// How many rounds have been played.
    #[must_use]
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// Whether a piece still needs its starting place.
    #[must_use]
    pub fn is_placing(&self) -> bool {
        self.pieces.len() < self.players
    }

    /// How many turns after the owner a seat comes: 0 for the owner, and 1 for the rival.
    pub(crate) fn role(&self, seat: usize) -> usize {
        self.turns_between(self.owner, seat)
    }

    pub(crate) fn turns_between(&self, first: usize, later: usize) -> usize {
        (later + self.players - first) % self.players
    }

    /// The other of this round's two seats.
    pub(crate) fn opponent_of(&self, seat: usize) -> usize {
        if seat == self.owner {
            self.rival()
        } else {
            self.owner
        }
    }

    pub(crate) fn winner(&self) -> Option<usize> {
        self.pieces.iter().position(|&p| p == Place::CENTRE)
    }

    /// The position after the owner chooses a starting place.
    pub(crate) fn after_placing(&self, place: Place) -> Self {
        let mut next = self.clone();
        next.pieces.push(place);
        next.owner = self.rival();
        next
    }

    /// The position after a round whose hands add up to `sum`, and how the pieces got there.
    pub(crate) fn after_round(&self, board: &Board, sum: u8) -> (Self, BySeat<Journey>) {
        let mut next = self.clone();
        let journeys = play_round(board, self.direction, &mut next.pieces, self.owner, sum);
        next.owner = self.rival();
        next.rounds = self.rounds.saturating_add(1);
        (next, journeys)
    }
}

/// The path of one piece in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Journey {
    pub seat: usize,
    pub from: Place,
    pub landing: Place,
    /// The landing place, or its spot's target.
    pub to: Place,
}

/// Plays a round on `pieces`, which are in seat order. Returns the owner's journey, and then those
/// of the pushed pieces in the order made.
pub(crate) fn play_round(
    board: &Board,
    direction: Direction,
    pieces: &mut [Place],
    owner: usize,
    sum: u8,
) -> BySeat<Journey> {
    let players = pieces.len();
    let mut journeys = BySeat::new();
    // The queue of pieces that have moved or are about to. No piece moves twice.
    let mut movers = BySeat::new();
    movers.push(owner);
    while let Some(&seat) = movers.get(journeys.len()) {
        let from = pieces[seat];
        let landing = board.landing(from, if seat == owner { sum } else { 1 }, direction);
        let to = board.follow_spot(landing);
        pieces[seat] = to;
        journeys.push(Journey {
            seat,
            from,
            landing,
            to,
        });
        if to == Place::CENTRE {
            break;
        }
        for stood_on in [landing, to] {
            for other in (owner + 1..players).chain(0..owner) {
                if pieces[other] == stood_on && !movers.contains(&other) {
                    movers.push(other);
                }
            }
        }
    }
    journeys
}
